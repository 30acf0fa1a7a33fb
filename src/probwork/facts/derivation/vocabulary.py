"""The user's terms as events, and events back in the user's words.

Events that exclude each other become the values of one variable. So with `partition(A, B, C)` it is plain
logic that `A and not C` is `A`, and that `not C` is `A or B`.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, product

from probwork.errors import ProbworkError
from probwork.facts.derivation import events, limits
from probwork.facts.derivation.events import ALWAYS, NEVER, Event, Form
from probwork.inference.tables import Chances
from probwork.model import terms
from probwork.model.describe import describe
from probwork.model.evaluate import evaluator
from probwork.model.kinds import NUMBER
from probwork.model.model import EVENT, Domain, Model, Origin
from probwork.model.terms import Apply, Const, Term, Variable
from probwork.model.values import Bag, Label, Value, in_order, spell

_COMPARISONS = ("=", "<", "<=", ">", ">=", "in", "even", "odd", "prime")
_STRICT_OPPOSITES = {"<=": ">", ">=": "<"}
_ANOTHER_VALUE = Label("another value")


@dataclass(frozen=True)
class Choice:
    """A variable, as the event of each of its values. If not complete, it has one more for the rest."""

    scope: int
    cases: tuple[Term, ...]
    values: tuple[Value, ...] = ()
    is_complete: bool = True

    def taking(self, values: int) -> Event:
        return events.literal(self.scope, values, (1 << (len(self.cases) + (not self.is_complete))) - 1)

    @cached_property
    def places(self) -> dict[Term, int]:
        return {case: place for place, case in enumerate(self.cases)}

    @cached_property
    def outcomes(self) -> list[Event]:
        return [self.taking(1 << place) for place in range(len(self.cases) + (not self.is_complete))]


class Vocabulary:
    def __init__(self, model: Model, chances: Chances) -> None:
        self.model, self.chances = model, chances
        self.choices: dict[int, Choice] = {}
        # The variables whose probabilities come from an experiment, a table or a network.
        self.sourced = 0
        self._subjects: dict[Term, Choice | None] = {}
        self._events: dict[Term, Event] = {}
        self._typed: dict[Event, Term] = {}

    def is_stated(self, term: Term) -> bool:
        return Origin.STATED in self.model.origins_of(term)

    def is_event(self, term: Term) -> bool:
        """`independent(X, Y)` may have taken X for an event before it proved to be a number."""
        domain = self.domain(term)
        return term.kind.truth if domain is None else domain is EVENT

    def domain(self, term: Term) -> Domain | None:
        return self.model.domains.get(term) if isinstance(term, Variable) else None

    def unite(self, members: Sequence[Term], is_complete: bool) -> bool:
        """Make plain events that exclude each other into one variable, unless one is already in use."""
        are_free = all(self.domain(member) is EVENT and member not in self._events for member in members)
        if not are_free or len(set(members)) < len(members):
            return False
        choice = self._add(tuple(member.at(None) for member in members), (), is_complete)
        for member, event in zip(choice.cases, choice.outcomes, strict=False):
            self._events[member], self._typed[event] = event, member
        return True

    def choice_of(self, subject: Term) -> Choice | None:
        """The variable for a term with several values, if they can be listed."""
        if subject not in self._subjects:
            self._subjects[subject] = None
            if domain := self.domain(subject) or self._listed(subject):
                cases = tuple(terms.equals(subject, value) for value in domain.values)
                self._subjects[subject] = self._add(cases, domain.values, domain.complete)
        return self._subjects[subject]

    def _listed(self, subject: Term) -> Domain | None:
        if self.is_stated(subject) or subject.kind.is_collection or subject.has_trial:
            return None
        try:
            rows = self.chances.joint((subject,))
        except ProbworkError:  # It has endlessly many values.
            return None
        return Domain(tuple(in_order(value for (value,) in rows))) if len(rows) <= limits.VALUES else None

    def _add(self, cases: tuple[Term, ...], values: tuple[Value, ...], is_complete: bool) -> Choice:
        choice = Choice(1 << len(self.choices), cases, values, is_complete)
        self.choices[choice.scope] = choice
        if cases and not self.is_stated(cases[0]):
            self.sourced |= choice.scope
        return choice

    def event(self, term: Term) -> Event:
        if term not in self._events:
            self._events[term] = self._read(term)
        event = self._events[term]
        if term.span and event not in self._typed and not self.is_roundabout(term):
            self._typed[event] = term.at(None) if self.domain(term) is EVENT else _in_own_words(term)
        return event

    def is_roundabout(self, term: Term) -> bool:
        """Whether an event has a plainer name, as `B and not A` has if A and B exclude each other."""
        if not isinstance(term, Apply) or term.operation not in ("and", "or", "not"):
            return False
        whole, parts = self._events[term], [self._events[part] for part in term.operands]
        if term.operation == "not":
            return isinstance(self._typed.get(whole), Variable) or self.is_roundabout(term.operands[0])
        if ALWAYS in parts or NEVER in parts:
            return whole not in (ALWAYS, NEVER)
        if events.scope_of(parts).bit_count() == sum(part.scope.bit_count() for part in parts):
            return any(map(self.is_roundabout, term.operands))
        has_lost = whole.scope != events.scope_of(parts) or whole in parts or len(set(parts)) < len(parts)
        return has_lost and whole not in (ALWAYS, NEVER)

    def rivals_in(self, mentioned: Sequence[Term]) -> tuple[Event, ...]:
        """Two named events in these terms that exclude each other, if there are any."""
        named = {self.event(v) for term in mentioned for v in term.variables if self.domain(v) is EVENT}
        return next((pair for pair in pairwise(sorted(named)) if pair[0].scope == pair[1].scope), ())

    def _read(self, term: Term) -> Event:
        match _in_own_words(term):
            case Const(value=holds):
                return ALWAYS if holds else NEVER
            case Apply("not", (inner,)):
                return events.opposite(self.event(inner))
            case Apply("and", parts) | Apply("all", (Apply("list", parts),)):
                return events.all_of(*map(self.event, parts))
            case Apply("or", parts) | Apply("any", (Apply("list", parts),)):
                return events.any_of(*map(self.event, parts))
            case Apply("implies", (cause, effect)):
                return events.any_of(events.opposite(self.event(cause)), self.event(effect))
            case Apply(sign, sides) if sign in _COMPARISONS and not (term.unknowns or term.measures):
                if event := self._comparison(term, sign, [side for side in sides if side.is_random]):
                    return event
                if sign in _STRICT_OPPOSITES and all(side.kind == NUMBER for side in sides):
                    return events.opposite(self.event(Apply(_STRICT_OPPOSITES[sign], sides)))
        return self._add((term, terms.negation(term)), (True, False), is_complete=True).taking(1)

    def _comparison(self, term: Term, sign: str, subjects: Sequence[Term]) -> Event | None:
        match subjects:
            case [Apply("count", (Apply("list", parts),)) as count] if self.is_stated(term):
                holds = evaluator(term, frozenset(subjects))
                counts = sum(1 << k for k in range(len(parts) + 1) if holds({count: k}))
                return events.count_of(map(self.event, parts), counts)
        if not self.is_stated(term):
            return self._where(term, subjects) if len(subjects) == 1 else None
        # Of a variable whose values are not all listed, only a match can be judged.
        is_match = sign in ("=", "in") and tuple(subjects) == term.variables[:1]
        domains = [self.domain(variable) or EVENT for variable in term.variables]
        if term.has_trial or any(domain is EVENT or not (domain.complete or is_match) for domain in domains):
            return None
        return self._where(term, term.variables)

    def _where(self, term: Term, subjects: Sequence[Term]) -> Event | None:
        """The values of some variables for which a test holds."""
        choices = [choice for subject in subjects if (choice := self.choice_of(subject))]
        if len(choices) < len(subjects):
            return None
        if (place := choices[0].places.get(term)) is not None:
            return choices[0].taking(1 << place)
        if choices[1:] and math.prod(len(choice.values) for choice in choices) > limits.VALUES:
            return None
        holds = evaluator(term, frozenset(subjects))
        rows = product(*(zip(c.outcomes, (*c.values, _ANOTHER_VALUE), strict=False) for c in choices))
        return events.any_of(
            *(
                events.all_of(*(event for event, _ in row))
                for row in rows
                if holds({subject: value for subject, (_, value) in zip(subjects, row, strict=True)})
            )
        )

    def is_typed(self, event: Event) -> bool:
        return event in self._typed

    def term(self, event: Event) -> Term:
        """The event as the user typed it, or else put together from the pieces that they typed."""
        if event in self._typed:
            return self._typed[event]
        if event.form is Form.IS:
            return self._literal_term(event)
        parts = tuple(map(self.term, event.parts))
        if event.form is Form.COUNT:
            sign, counts = _count_test(event)
            test = Apply(sign.lstrip("!"), (Apply("count", parts), terms.const(counts)))
            return terms.negation(test) if sign == "!=" else test
        return terms.both(*parts) if event.form is Form.ALL else terms.either(*parts)

    def _literal_term(self, event: Event) -> Term:
        choice, other = self.choices[event.scope], events.opposite(event)
        is_single, rest = event.values.bit_count() == 1, 1 << len(choice.cases)
        is_easier = not is_single and (other in self._typed or event.others.bit_count() == 1)
        if event.values & rest or (is_easier and not event.others & rest):
            return terms.negation(self.term(other))
        if choice.values == (True, False) and other in self._typed:
            return terms.negation(self._typed[other])
        if not is_single:
            return terms.either(*(self.term(choice.taking(bit)) for bit in events.bits(event.values)))
        return choice.cases[event.values.bit_length() - 1]

    def words(self, event: Event, joint: str = " and ") -> str:
        """The event in words, with the middle of a long list left out."""
        if event.form is Form.COUNT and len(event.parts) > limits.SHOWN:
            sign, counts = _count_test(event)
            return f"count({self.listed(event.parts)}) {sign} {spell(counts)}"
        if len(event.parts) > limits.SHOWN or (event.form is Form.ALL and event not in self._typed):
            parts = (
                f"({text})" if " or " in text or (part.parts and joint != ", ") else text
                for part in event.parts
                for text in [self.words(part)]
            )
            return (joint if event.form is Form.ALL else " or ").join(limits.abridged(list(parts)))
        return describe(self.term(event))

    def listed(self, members: Sequence[Event]) -> str:
        return ", ".join(limits.abridged([self.words(member) for member in members]))


def _in_own_words(term: Term) -> Term:
    """In `neither A nor B` and `x != 6`, the words of the whole also stand on the event that it negates."""
    if isinstance(term, Apply) and term.operation == "not" and term.span and term.parts[0].span == term.span:
        return term.with_parts(lambda part: part.at(None))
    return term


def _count_test(event: Event) -> tuple[str, Value]:
    counts = events.counts_in(event)
    if len(counts) == 1:
        return "=", counts[0]
    if counts[-1] - counts[0] == len(counts) - 1 and (counts[0] == 0 or counts[-1] == len(event.parts)):
        return ("<=", counts[-1]) if counts[0] == 0 else (">=", counts[0])
    if event.others.bit_count() == 1:
        return "!=", event.others.bit_length() - 1
    return "in", Bag(dict.fromkeys(counts, 1))
