"""The user's terms as events.

Events that exclude each other become the values of one variable. So with `partition(A, B, C)` it is plain
logic that `A and not C` is `A`, and that `not C` is `A or B`.
"""

import math
from collections.abc import Sequence
from itertools import compress, pairwise, product, starmap

from probwork.base.errors import ProbworkError
from probwork.measures.solver import Solver
from probwork.model import terms
from probwork.model.evaluate import evaluator, settled
from probwork.model.kinds import NUMBER
from probwork.model.model import EVENT, Domain, Model, Origin
from probwork.model.terms import Apply, Const, Term, Variable
from probwork.model.values import Label, Value, in_order
from probwork.solvers.facts.derivation import events, search_limits
from probwork.solvers.facts.derivation.choices import Choice
from probwork.solvers.facts.derivation.events import ALWAYS, NEVER, Event
from probwork.solvers.facts.derivation.phrases import Phrases
from probwork.solvers.facts.outcomes import is_direct_test

_COMPARISONS = ("=", "<", "<=", ">", ">=", "in", "even", "odd", "prime")
_STRICT_OPPOSITES = {"<=": ">", ">=": "<"}


class Vocabulary:
    def __init__(self, model: Model, chances: Solver) -> None:
        self.model, self.chances = model, chances
        self.choices: dict[int, Choice] = {}
        self.phrases = Phrases(self.choices)
        # The variables whose probabilities come from an experiment, a table or a network.
        self._sourced = 0
        # For a result that stated events switch between trials, as in `x ~ if D then …`, those events.
        self.switches: dict[int, tuple[Term, ...]] = {}
        self._subjects: dict[Term, Choice | None] = {}
        self._events: dict[Term, Event] = {}

    def is_stated(self, term: Term) -> bool:
        return Origin.STATED in self.model.origins_of(term)

    def is_sourced(self, scope: int) -> bool:
        return scope & ~self._sourced == 0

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
        choice = self._add(Choice.of_rivals(self._next_scope, list(map(_bare, members)), is_complete))
        for member, event in zip(choice.names, choice.outcomes, strict=False):
            self._events[member], self.phrases.typed[event] = event, member
        return True

    def choice_of(self, subject: Term) -> Choice | None:
        """The variable for a term with several values, if they can be listed."""
        if subject not in self._subjects:
            self._subjects[subject] = None
            if domain := self.domain(subject) or self._listed(subject):
                choice = Choice.of_values(self._next_scope, _bare(subject), domain)
                self._subjects[subject] = self._add(choice)
        return self._subjects[subject]

    def _listed(self, subject: Term) -> Domain | None:
        if self.is_stated(subject) or subject.kind.is_collection or subject.has_trial:
            return None
        try:
            rows = self.chances.joint((subject,))
        except ProbworkError:  # It has endlessly many values.
            return None
        return (
            Domain(tuple(in_order(value for (value,) in rows))) if len(rows) <= search_limits.VALUES else None
        )

    @property
    def _next_scope(self) -> int:
        return 1 << len(self.choices)

    def _add(self, choice: Choice) -> Choice:
        self.choices[choice.scope] = choice
        origins = self.model.origins_of(*choice.names[:1])
        if origins and Origin.STATED not in origins:
            self._sourced |= choice.scope
        elif len(origins) > 1:
            self._note_switches(choice.scope, choice.names[0])
        return choice

    def _note_switches(self, scope: int, term: Term) -> None:
        stated = terms.separate((term,), lambda part: self.model.origins_of(part) == {Origin.STATED})
        if all(map(self.is_event, stated)) and events.scope_of(map(self.event, stated)).bit_count() == 1:
            self.switches[scope] = stated

    def switched(self, event: Event, given: Event) -> Term | None:
        """An event about results, once the condition has settled which trials they come from."""
        settings: dict[Term, Value] = {}
        for scope in events.bits(event.scope):
            for switch in self.switches.get(scope, ()):
                both = events.all_of(self.event(switch), given)
                if both not in (given, NEVER) or given.scope.bit_count() != 1:
                    return None
                settings[switch] = both == given
        term = settled(self.phrases.term(event), settings) if settings else None
        return None if term is None or self.is_stated(term) else term

    def event(self, term: Term) -> Event:
        if term not in self._events:
            self._events[term] = self._read(term)
        event = self._events[term]
        if term.span and event not in self.phrases.typed and not self.is_roundabout(term):
            self.phrases.typed[event] = _bare(term) if self.domain(term) is EVENT else _in_own_words(term)
        return event

    def is_roundabout(self, term: Term) -> bool:
        """Whether an event has a plainer name, as `B and not A` has if A and B exclude each other."""
        if not isinstance(term, Apply) or term.operation not in ("and", "or", "not"):
            return False
        whole, parts = self._events[term], [self._events[part] for part in term.operands]
        if term.operation == "not":
            return isinstance(self.phrases.typed.get(whole), Variable) or self.is_roundabout(term.operands[0])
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
                if event := self._comparison(term, [side for side in sides if side.is_random]):
                    return event
                if sign in _STRICT_OPPOSITES and all(side.kind == NUMBER for side in sides):
                    return events.opposite(self.event(Apply(_STRICT_OPPOSITES[sign], sides)))
        return self._add(Choice.of_event(self._next_scope, term)).taking(1)

    def _comparison(self, term: Term, subjects: Sequence[Term]) -> Event | None:
        match subjects:
            case [Apply("count", (Apply("list", parts),)) as count] if self.is_stated(term):
                holds = evaluator(term, frozenset(subjects))
                counts = sum(1 << k for k in range(len(parts) + 1) if holds({count: k}))
                return events.count_of(map(self.event, parts), counts)
        if not self.is_stated(term):
            return self._where(term, subjects) if len(subjects) == 1 else None
        domains = [self.domain(variable) or EVENT for variable in term.variables]
        is_listed = not term.has_trial and all(domain is not EVENT and domain.complete for domain in domains)
        return self._where(term, term.variables) if is_listed or is_direct_test(term, self.model) else None

    def _where(self, term: Term, subjects: Sequence[Term]) -> Event | None:
        """The values of some variables for which a test holds."""
        choices = [choice for subject in subjects if (choice := self.choice_of(subject))]
        if len(choices) < len(subjects):
            return None
        if (place := choices[0].places.get(term)) is not None:
            return choices[0].taking(1 << place)
        if choices[1:] and math.prod(len(choice.values) for choice in choices) > search_limits.VALUES:
            return None
        holds = evaluator(term, frozenset(subjects))
        cells = product(*(choice.outcomes for choice in choices))
        outcomes = (dict(zip(subjects, row, strict=True)) for row in product(*(c.values for c in choices)))
        return events.any_of(*starmap(events.all_of, compress(cells, map(holds, outcomes))))


def _bare(term: Term) -> Term:
    """A variable under its own name, and not as `not A'` or whatever else led to it."""
    is_other = isinstance(term, Variable) and term.span and Label(term.span.text.strip('"')) != term.name
    return term.at(None) if is_other else term


def _in_own_words(term: Term) -> Term:
    """In `neither A nor B` and `x != 6`, the words of the whole also stand on the event that it negates."""
    if isinstance(term, Apply) and term.operation == "not" and term.span and term.parts[0].span == term.span:
        return term.with_parts(lambda part: part.at(None))
    return term
