"""What a statement of independence lets a probability be split into."""

import math
from collections.abc import Iterator, Sequence
from itertools import product

from probwork.answers import maths
from probwork.model.terms import Measure, Term
from probwork.solvers.facts.derivation import events, search_limits
from probwork.solvers.facts.derivation.events import ALWAYS, Event, Form
from probwork.solvers.facts.derivation.relations import (
    INDEPENDENCE,
    CostedRule,
    Quantity,
    Relation,
    chance,
    equal,
)
from probwork.solvers.facts.derivation.vocabulary import Vocabulary
from probwork.steps import rules


def outcomes_of(vocabulary: Vocabulary, term: Term) -> list[Event]:
    """An event and its opposite, or each value of a variable. There are none if they cannot be listed."""
    if vocabulary.is_event(term):
        event = vocabulary.event(term)
        return [event, events.opposite(event)]
    choice = vocabulary.choice_of(term)
    return choice.outcomes if choice else []


def strata_of(vocabulary: Vocabulary, measure: Measure) -> list[Event]:
    """The conditions under each of which `independent(… | D)` holds, if they can be listed."""
    given = vocabulary.event(measure.given)
    across = [outcomes_of(vocabulary, term) for term in measure.across]
    if math.prod(map(len, across)) > search_limits.VALUES:
        return []
    return [events.all_of(given, *cases) for cases in product(*across)]


class Independence:
    """Members are numbered by bits, so a set of them is a mask."""

    def __init__(self, vocabulary: Vocabulary, measure: Measure) -> None:
        self.measure, self._vocabulary = measure, vocabulary
        self.is_pairwise = measure.name == "pairwise_independent"
        self.strata = strata_of(vocabulary, measure)
        self._strata, self._stratum_scope = set(self.strata), events.scope_of(self.strata)
        self._places = {term: 1 << place for place, term in enumerate(measure.operands)}
        self._events: dict[Event, int] = {}
        self._variables: dict[int, int] = {}
        self.scope = 0
        for term, place in self._places.items():
            outcomes = outcomes_of(vocabulary, term)
            self.scope |= events.scope_of(outcomes)
            if vocabulary.is_event(term):
                self._events |= dict.fromkeys(outcomes, place)
            elif outcomes:
                self._variables[outcomes[0].scope] = place

    def _members(self, event: Event) -> int:
        """The members that decide an event, or 0 if they do not."""
        if found := self._events.get(event):
            return found
        if event.form is Form.IS:
            return self._variables.get(event.scope) or self._unlisted_member(event)
        members = 0
        for part in event.parts:
            if not (found := self._members(part)):
                return 0
            members |= found
        return members

    def _unlisted_member(self, event: Event) -> int:
        """`income > 100` is decided by `income`, though its values cannot be listed."""
        variables = [v for case in self._vocabulary.choices[event.scope].names[:1] for v in case.variables]
        is_decided = len(variables) == 1 and not self._vocabulary.is_event(variables[0])
        return self._places.get(variables[0], 0) if is_decided else 0

    def groups(self, parts: Sequence[Event]) -> list[list[Event]]:
        """The events in groups that are independent of each other. There are none if that cannot be told."""
        groups: dict[int, list[Event]] = {}
        seen = 0
        for part in parts:
            if not (members := self._members(part)):
                return []
            group = [part]
            for linked in [mask for mask in groups if mask & members] if seen & members else ():
                group, members = groups.pop(linked) + group, members | linked
            groups[members], seen = group, seen | members
        return [] if self.is_pairwise and seen.bit_count() > 2 else list(groups.values())

    def splits(self, outcomes: Sequence[Sequence[Event]]) -> bool:
        """Whether each list of events is decided by members of its own."""
        is_decided = all(each and all(map(self._members, each)) for each in outcomes)
        return is_decided and len(self.groups([each[0] for each in outcomes])) == len(outcomes)

    def stratum_in(self, given: Event) -> Event | None:
        """The part of a condition under which the members are independent."""
        stratum = events.all_of(*(part for part in given.conjuncts if part.scope & self._stratum_scope))
        return stratum if stratum in self._strata else None

    def separates(self, first: Sequence[Term], second: Sequence[Term], given: Event) -> bool:
        """Whether two sets of random variables are independent of each other."""
        both = {*first, *second}
        is_within = given in self._strata and both <= self._places.keys() and set(first).isdisjoint(second)
        return is_within and not (self.is_pairwise and len(both) > 2)

    def relations(self, quantity: Quantity) -> Iterator[Relation]:
        event, given = quantity.subject, quantity.given
        if not self._members(event) or (stratum := self.stratum_in(given)) is None:
            return
        rule = INDEPENDENCE
        if stratum != ALWAYS:
            rule = CostedRule(rules.CONDITIONAL_INDEPENDENCE)
        seen = events.without(given, stratum.conjuncts).conjuncts
        groups = self.groups([*event.conjuncts, *seen])
        unrelated = [part for group in groups if set(group).isdisjoint(event.conjuncts) for part in group]
        if unrelated:
            yield equal(rule, quantity, chance(event, events.without(given, unrelated)))
        elif len(groups) > 1 and not seen:
            factors = [chance(events.all_of(*group), given) for group in groups]
            yield Relation(rule, quantity, factors, maths.times)
