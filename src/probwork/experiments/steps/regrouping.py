"""The same trials in other groups: named picks as one sample, and the parts of a draw as hands of their own."""

from collections.abc import Sequence
from dataclasses import replace

from probwork.answers import Note
from probwork.errors import listing
from probwork.experiments.shapes import indexings, item_at, linear, operands_of
from probwork.experiments.steps.question import Question
from probwork.experiments.steps.samples import dealt_from, is_uniform, picked_from, sample_of
from probwork.experiments.steps.words import words_for
from probwork.model.kinds import NUMBER, list_of
from probwork.model.terms import Apply, Const, Repeat, Term, Trial, Variable, const
from probwork.model.values import as_list
from probwork.steps.working import Working


def by_gathering_picks(question: Question) -> Working | None:
    """Picks that have a name each, but are listed or added up together, are one sample."""
    for part in (*question.term.walk(), *question.condition.walk()):
        if (picks := _picks_in(part)) and (trial := _as_one_trial(question, picks)):
            name = words_for(part) if part.kind.list else listing(pick.name for pick in picks)
            sample = question.search.new_variable(name, trial)
            question.search.place_names[sample] = [pick.name for pick in picks]
            changes = {pick: item_at(sample, place) for place, pick in enumerate(picks, 1)}
            whole = sample if part.kind.list else Apply("sum", (sample,), kind=NUMBER)
            return question.rewritten({part: whole, **changes}, {sample: trial}).worked()
    return None


def _picks_in(term: Term) -> Sequence[Variable]:
    """The user's own variables that a list holds, or that a sum of three or more adds, once each."""
    items = operands_of(term, "list")
    if operands_of(term, "+") and len(addends := linear(term)) > 2 and set(addends.values()) == {1}:
        items = tuple(addends)
    picks = {item: None for item in items if isinstance(item, Variable) and item.version >= 0}
    return list(picks) if len(picks) == len(items) > 1 else ()


def _as_one_trial(question: Question, picks: Sequence[Variable]) -> Term | None:
    """Draws are interchangeable, so they may be listed in any order."""
    others = (trial for variable, trial in question.trials.items() if variable not in picks)
    if any(pick.kind.list for pick in picks) or any(set(picks) & set(trial.variables) for trial in others):
        return None
    trials, size, kind = [question.trials[pick] for pick in picks], const(len(picks)), list_of(picks[0].kind)
    if picked_from(trials[0]) and is_uniform(trials):
        return Repeat(size, trials[0], kind=kind)
    bag = dealt_from(question, [variable for variable in question.trials if variable in picks])
    return Trial("draw", (size, const(bag)), kind=kind) if bag else None


def by_dealing_in_parts(question: Question) -> Working | None:
    """Parts of a draw that share no place, such as `x[1..3]` and `x[4..7]`, are dealt one after another."""
    if len(question.trials) != 1:
        return None
    ((variable, trial),) = question.trials.items()
    parts = indexings((question.term, question.condition), variable)
    places = [_places_of(part) for part in parts]
    if len(parts) < 2 or not all(places) or len(set().union(*places)) < sum(map(len, places)):
        return None
    if not (sample := sample_of(question, variable)):
        return None
    hands: dict[Term, Term] = {}
    trials: dict[Variable, Term] = {}
    left: Term = const(sample.bag)
    for part, held in zip(parts, places, strict=True):
        hands[part] = hand = question.search.new_variable(words_for(part), part)
        size = const(len(held))
        drawn = Trial("draw", (size, left), kind=part.kind)
        trials[hand] = replace(trial, times=size) if isinstance(trial, Repeat) else drawn
        left = Apply("take out", (left, hand), kind=left.kind)
    working = question.rewritten(hands, trials).worked()
    if not working or sample.is_replaced:
        return working
    names = listing(map(words_for, parts))
    return working.opened_by(Note(f"By symmetry, {names} may be taken as drawn one after another."))


def _places_of(part: Term) -> Sequence[object]:
    match operands_of(part, "index"):
        case (_, Const(value=places)) if part.kind.list:
            return as_list(places)
    return ()
