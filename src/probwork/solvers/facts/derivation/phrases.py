"""Events in words: the user's own where they typed them, and otherwise put together from those."""

from collections.abc import Mapping, Sequence

from probwork.model import terms
from probwork.model.describe import describe
from probwork.model.terms import Apply, Term
from probwork.model.values import Bag, Value, spell
from probwork.solvers.facts.derivation import events, search_limits
from probwork.solvers.facts.derivation.choices import Choice
from probwork.solvers.facts.derivation.events import Event, Form
from probwork.steps.shorten import long_list


class Phrases:
    def __init__(self, choices: Mapping[int, Choice]) -> None:
        self.choices = choices
        self.typed: dict[Event, Term] = {}

    def is_typed(self, event: Event) -> bool:
        return event in self.typed

    def is_negation(self, event: Event) -> bool:
        """Whether its name is `not …` of another."""
        return isinstance(term := self.term(event), Apply) and term.operation == "not"

    def term(self, event: Event) -> Term:
        """The event as the user typed it, or else put together from the pieces that they typed."""
        if event in self.typed:
            return self.typed[event]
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
        if event.values.bit_count() == 1 and not choice.is_event:
            return choice.terms[event.values.bit_length() - 1]
        is_easier = other in self.typed or (event.others.bit_count() == 1 and not choice.is_event)
        if choice.has_all_the_rest(event.values) or (is_easier and not choice.has_all_the_rest(event.others)):
            return terms.negation(self.term(other))
        return terms.either(*(self._outcome_term(choice, bit) for bit in events.bits(event.values)))

    def _outcome_term(self, choice: Choice, bit: int) -> Term:
        return self.typed.get(choice.taking(bit), choice.terms[bit.bit_length() - 1])

    def words(self, event: Event, joint: str = " and ") -> str:
        """The event in words, with the middle of a long list left out."""
        if event.form is Form.COUNT and len(event.parts) > search_limits.SHOWN:
            sign, counts = _count_test(event)
            return f"count({self.listed(event.parts)}) {sign} {spell(counts)}"
        if len(event.parts) > search_limits.SHOWN or (event.conjuncts[1:] and event not in self.typed):
            parts = [self._part(part, joint) for part in event.parts]
            return (joint if event.form is Form.ALL else " or ").join(long_list(parts))
        return describe(self.term(event))

    def _part(self, event: Event, joint: str) -> str:
        text = self.words(event)
        return f"({text})" if " or " in text or (event.parts and joint != ", ") else text

    def listed(self, members: Sequence[Event]) -> str:
        return ", ".join(long_list([self.words(member) for member in members]))


def _count_test(event: Event) -> tuple[str, Value]:
    counts = events.counts_in(event)
    if len(counts) == 1:
        return "=", counts[0]
    if counts[-1] - counts[0] == len(counts) - 1 and (counts[0] == 0 or counts[-1] == len(event.parts)):
        return ("<=", counts[-1]) if counts[0] == 0 else (">=", counts[0])
    if event.others.bit_count() == 1:
        return "!=", event.others.bit_length() - 1
    return "in", Bag(dict.fromkeys(counts, 1))
