"""Cards dealt in stages, as a bag of just the sorts that a question names: 13 clubs and 39 others."""

from dataclasses import replace

from probwork.model.terms import Apply, Const, For, Term, Trial, const
from probwork.model.values import Bag, Card, Label, Value, matches, spell
from probwork.solvers.experiments.shapes import holds_cards, operands_of
from probwork.solvers.experiments.steps.question import Question
from probwork.solvers.experiments.steps.samples import dealt_from
from probwork.solvers.experiments.steps.words import traits_words
from probwork.steps.working import Working

# What may be done to cards, or lists of them, without looking at which they are.
_BLIND = ("take out", "list", "index", "joined")


def by_sorts_of_card(question: Question) -> Working | None:
    dealt = [variable for variable in question.trials if holds_cards(variable.kind)]
    if len(dealt) < 2 or not (deck := dealt_from(question, dealt)):
        return None
    terms = (question.term, question.condition, *question.trials.values())
    traits = _traits([part for term in terms for part in term.walk()], deck)
    if traits is None or not all(isinstance(card, Card) for card in deck.counts):
        return None
    held = {card: tuple(spell(trait) for trait in traits if matches(card, trait)) for card in deck.counts}
    names = {own: Label(traits_words(own, held.values())) for own in set(held.values())}
    sorts = {card: names[own] for card, own in held.items()}
    bag = Bag.of((sorts[card], deck.counts[card]) for card in sorted(deck.counts, key=lambda c: not held[c]))

    def sorted_out(term: Term) -> Term:
        if isinstance(term, Const) and term.value == deck:
            return const(bag, term.span)
        if (sides := operands_of(term, "=")) and sides[0].kind.card and isinstance(sides[1], Const):
            passing = list(
                dict.fromkeys(sorts[card] for card in deck.counts if matches(card, sides[1].value))
            )
            test, value = ("=", passing[0]) if len(passing) == 1 else ("in", tuple(passing))
            return Apply(test, (sorted_out(sides[0]), const(value)), span=term.span)
        return term.with_parts(sorted_out)

    trials = {variable: sorted_out(trial) for variable, trial in question.trials.items()}
    term, condition = sorted_out(question.term), sorted_out(question.condition)
    return replace(question, trials=trials, term=term, condition=condition).worked()


def _traits(parts: list[Term], deck: Bag) -> list[Value] | None:
    """What cards are tested for, unless something else is done with them."""
    traits: dict[Value, None] = {}
    for part in parts:
        cards = [inner for inner in part.parts if holds_cards(inner.kind)]
        sides = operands_of(part, "=")
        if sides and sides[0].kind.card and isinstance(sides[1], Const) and not sides[1].kind.is_collection:
            traits[sides[1].value] = None
        elif any(isinstance(inner, Const) and inner.value != deck for inner in cards) or (
            cards and not (isinstance(part, For | Trial) or operands_of(part, *_BLIND))
        ):
            return None
    return list(traits)
