"""Events that a book first puts another way: extremes, parity, and where named items land in a shuffle."""

from dataclasses import replace

from probwork.answers import Note, maths
from probwork.errors import listing
from probwork.experiments.shapes import operands_of
from probwork.experiments.steps.question import Question
from probwork.experiments.steps.samples import sample_of, survey_of
from probwork.experiments.steps.words import words_for
from probwork.model.kinds import NUMBER, TRUTH, list_of
from probwork.model.terms import TRUE, Apply, Const, For, Local, Term, Trial, const, substitute
from probwork.model.values import Bag
from probwork.steps import rules
from probwork.steps.working import Working, combined, complement


def _tests(listed: Term, operation: str, *settings: Term) -> Term:
    """The list that says, of each item, whether it passes a test."""
    item = Local(-1, kind=NUMBER, span=listed.span)
    return For(item, listed, Apply(operation, (item, *settings)), TRUE, kind=list_of(TRUTH))


def _restated(question: Question, event: Term, why: str) -> Working | None:
    working = question.about(event, question.words).worked()
    return working.opened_by(Note(why)) if working else None


def by_bounding_all(question: Question) -> Working | None:
    """The largest item is at most k when every item is, and is exactly k when it is not less as well."""
    match question.term:
        case Apply(
            "=" | "<" | "<=" | ">" | ">=" as sign, (Apply("max" | "min" as end, (listed,)), Const()) as sides
        ) if not operands_of(listed, "pattern"):
            strict, loose = ("<", "<=") if end == "max" else (">", ">=")
        case _:
            return None
    if sign in (strict, loose):
        every = Apply("all", (_tests(listed, sign, sides[1]),))
        return _restated(question, every, f"Every item must be {sign} {words_for(sides[1])}.")
    if sign != "=":
        found = question.opposite.worked()
        return complement(question.name, found) if found else None
    if not (parts := question.each_worked([Apply(loose, sides), Apply(strict, sides)])):
        return None
    return combined(rules.DIFFERENCE, question.name, maths.minus, parts)


def by_parity(question: Question) -> Working | None:
    """Whether a sum or a product of whole numbers is even depends only on which of them are."""
    match question.term:
        case Apply("even" | "odd" as parity, (Apply("sum" | "product" as operation, (listed,)),)):
            survey = survey_of(question)
        case _:
            return None
    if not survey or survey.known or any(type(x) is not int for sort in survey.sorts for x in sort.seen[0]):
        return None
    if operation == "sum":
        event = Apply(parity, (Apply("count", (_tests(listed, "odd"),), kind=NUMBER),))
        return _restated(
            question, event, f"The sum is {parity} when an {parity} number of the items are odd."
        )
    word, how_many = ("any", "at least one") if parity == "even" else ("all", "every")
    event = Apply(word, (_tests(listed, parity),))
    return _restated(question, event, f"The product is {parity} when {how_many} item is.")


def by_places_of_items(question: Question) -> Working | None:
    """The places of some different items in a shuffle are themselves a draw from 1, 2, …, n."""
    sample = sample_of(question, *question.trials) if len(question.trials) == 1 else None
    if not sample or sample.is_replaced or sample.size != sample.bag.size:
        return None
    sought: dict[Term, Term] = {}
    for part in question.term.walk():
        match operands_of(part, "position"):
            case (listed, Const(value=item) as named) if listed in question.trials:
                if sample.bag.counts.get(item) == 1:
                    sought[part] = named
    seats = const(Bag(dict.fromkeys(range(1, sample.size + 1), 1)))
    trial = Trial("draw", (const(len(sought)), seats), kind=list_of(NUMBER))
    places = question.search.new_variable(f"the places of {listing(map(words_for, sought.values()))}", trial)
    picked = {part: Apply("index", (places, const(at)), kind=NUMBER) for at, part in enumerate(sought, 1)}
    event = substitute(question.term, picked)
    if event.variables != (places,):
        return None
    return _restated(replace(question, trials={places: trial}), event, f"Only {places.name} matter.")
