"""The user's terms as events, and events back in the user's words.

Events that exclude each other become the values of one variable. So with `partition(A, B, C)` it is plain logic
that `A and not C` is `A`, and that `not C` is `A or B`.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from probwork.facts.derivation import events, limits
from probwork.facts.derivation.events import ALWAYS, NEVER, Event, Form
from probwork.inference.tables import Chances
from probwork.model import terms
from probwork.model.describe import describe
from probwork.model.evaluate import evaluator
from probwork.model.model import EVENT, Model, Origin
from probwork.model.terms import Apply, Const, Term, Variable
from probwork.model.values import Label, Value, in_order

_COMPARISONS = ("=", "<", "<=", ">", ">=", "in", "even", "odd", "prime")
_ANOTHER_VALUE = Label("another value")


@dataclass(frozen=True)
class Choice:
    """A variable, as the event of each of its values. If it is not complete, one more value is all the rest."""

    scope: int
    cases: tuple[Term, ...]
    values: tuple[Value, ...] = ()
    is_complete: bool = True

    def taking(self, values: int) -> Event:
        return events.literal(self.scope, values, (1 << (len(self.cases) + (not self.is_complete))) - 1)

    @property
    def outcomes(self) -> list[Event]:
        return [self.taking(1 << place) for place in range(len(self.cases) + (not self.is_complete))]


class Vocabulary:
    def __init__(self, model: Model, chances: Chances) -> None:
        self.model, self.chances = model, chances
        self.choices: dict[int, Choice] = {}
        # The variables whose probabilities come from an experiment, a table or a network.
        self.sourced = 0
        self._subjects: dict[Term, Choice] = {}
        self._events: dict[Term, Event] = {}
        self._typed: dict[Event, Term] = {}

    def is_stated(self, term: Term) -> bool:
        return Origin.STATED in self.model.origins_of(term)

    def is_event(self, term: Term) -> bool:
        """`independent(X, Y)` may have taken X for an event before it proved to be a number."""
        return self.model.domains[term] is EVENT if term in self.model.domains else term.kind.truth

    def unite(self, members: Sequence[Term], is_complete: bool) -> bool:
        """Make plain events that exclude each other into one variable, unless one is already in use."""
        are_free = all(self.model.domains.get(m) is EVENT and m not in self._events for m in members)  # type: ignore[call-overload]
        if not are_free or len(set(members)) < len(members):
            return False
        choice = self._add(tuple(member.at(None) for member in members), (), is_complete)
        for member, event in zip(choice.cases, choice.outcomes, strict=False):
            self._events[member], self._typed[event] = event, member
        return True

    def choice_of(self, subject: Term) -> Choice:
        """The variable for a term with several values."""
        if subject not in self._subjects:
            domain = self.model.domains.get(subject) if isinstance(subject, Variable) else None
            values = (
                domain.values if domain else tuple(in_order(v for (v,) in self.chances.joint((subject,))))
            )
            cases = tuple(terms.equals(subject, value) for value in values)
            self._subjects[subject] = self._add(cases, values, domain is None or domain.complete)
        return self._subjects[subject]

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
            self._typed[event] = term.at(None) if self.model.domains.get(term) is EVENT else term  # type: ignore[call-overload]
        return event

    def is_roundabout(self, term: Term) -> bool:
        """Whether an event has a plainer name, as `B and not A` has if A and B exclude each other."""
        if not isinstance(term, Apply) or term.operation not in ("and", "or", "not"):
            return False
        whole, parts = self._events[term], [self._events[part] for part in term.operands]
        if term.operation == "not":
            return isinstance(self._typed.get(whole), Variable) or self.is_roundabout(term.operands[0])
        if events.scope_of(parts).bit_count() == sum(part.scope.bit_count() for part in parts):
            return any(map(self.is_roundabout, term.operands))
        has_lost = whole.scope != events.scope_of(parts) or whole in parts or len(set(parts)) < len(parts)
        return has_lost and whole not in (ALWAYS, NEVER)

    def _read(self, term: Term) -> Event:
        match term:
            case Const(value=holds):
                return ALWAYS if holds else NEVER
            case Apply(operation="not", operands=(inner,)):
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
        return self._add((term, terms.negation(term)), (True, False), is_complete=True).taking(1)

    def _comparison(self, term: Apply, subjects: list[Term]) -> Event | None:
        match subjects:
            case [Apply("count", (Apply("list", parts),)) as count] if self.is_stated(term):
                holds = evaluator(term, frozenset(subjects))
                counts = sum(1 << k for k in range(len(parts) + 1) if holds({count: k}))
                return events.count_of(map(self.event, parts), counts)
            case [subject] if not self.is_stated(term):
                is_single = not (subject.kind.is_collection or subject.has_trial)
                return self._where(term, subjects) if is_single and self.chances.is_finite(subject) else None
        domains = [self.model.domains.get(variable) for variable in term.variables]
        is_match = term.operation in ("=", "in") and subjects == list(term.variables[:1])
        if all(domain not in (None, EVENT) and (domain.complete or is_match) for domain in domains if domain):
            return self._where(term, term.variables) if all(domains) and not term.has_trial else None
        return None

    def _where(self, term: Term, subjects: Sequence[Term]) -> Event | None:
        """The values of some variables for which a test holds."""
        *firsts, last = choices = [self.choice_of(subject) for subject in subjects]
        if firsts and math.prod(len(choice.values) for choice in choices) > limits.CASES:
            return None
        holds, found = evaluator(term, frozenset(subjects)), []
        listed = (*last.values, *[_ANOTHER_VALUE] * (not last.is_complete))
        if isinstance(term, Apply) and term in last.cases:
            return last.taking(1 << last.cases.index(term))
        for start in product(*(zip(choice.values, choice.outcomes, strict=True) for choice in firsts)):
            outcome = {subject: value for subject, (value, _) in zip(subjects, start, strict=False)}
            for place, value in enumerate(listed):
                if holds({**outcome, subjects[-1]: value}):
                    found.append(events.all_of(*(event for _, event in start), last.taking(1 << place)))
        return events.any_of(*found)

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
            count = Apply("count", parts)
            return terms.either(*(terms.equals(count, k) for k in events.counts_in(event)))
        return terms.both(*parts) if event.form is Form.ALL else terms.either(*parts)

    def _literal_term(self, event: Event) -> Term:
        choice, other = self.choices[event.scope], events.opposite(event)
        is_single, has_rest = event.values.bit_count() == 1, event.values >> len(choice.cases)
        if has_rest or (not is_single and (other in self._typed or event.others.bit_count() == 1)):
            return terms.negation(self.term(other))
        if choice.values == (True, False) and other in self._typed:
            return terms.negation(self._typed[other])
        if not is_single:
            return terms.either(*(self.term(choice.taking(bit)) for bit in events.bits(event.values)))
        return choice.cases[event.values.bit_length() - 1]

    def words(self, event: Event, joint: str = " and ") -> str:
        """The event in words, with the middle of a long list left out."""
        if event.form is Form.COUNT and len(event.parts) > limits.SHOWN:
            counts = limits.abridged([str(count) for count in events.counts_in(event)])
            return f"count({self.listed(event.parts)}) = {' or '.join(counts)}"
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
