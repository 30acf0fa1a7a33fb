"""Lists taken place by place, so that each place is a trial of its own."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from probwork.experiments.steps.question import Question, put_in, short_circuited
from probwork.experiments.steps.samples import Sample, readings_of, sample_of
from probwork.experiments.steps.words import operands_of
from probwork.model.describe import describe
from probwork.model.evaluate import folded
from probwork.model.kinds import NUMBER
from probwork.model.terms import (
    TRUE,
    Apply,
    Const,
    For,
    Repeat,
    Term,
    Trial,
    Variable,
    both,
    const,
    either,
    negation,
)
from probwork.model.values import Bag, as_list

_MOST_PLACES = 120


class Items(NamedTuple):
    """A list whose length is fixed. `at` counts from 0."""

    length: int
    at: Callable[[int], Term]

    def listed(self) -> list[Term]:
        return [self.at(place) for place in range(self.length)]


@dataclass
class Places:
    """Rewrites terms about a question's lists as terms about their places."""

    question: Question
    samples: dict[Term, Sample | None] = field(default_factory=dict)
    made: dict[Variable, dict[int, Variable]] = field(default_factory=dict)

    def items(self, term: Term) -> Items | None:
        match term:
            case Variable() if term.kind.list:
                sample = self._sample(term)
                return Items(sample.size, lambda place: self._place(term, place)) if sample else None
            case Const(value=tuple() | Bag() as held):
                values = as_list(held)
                return Items(len(values), lambda place: const(values[place]))
            case Apply("list", operands):
                return Items(len(operands), lambda place: self.rewritten(operands[place]))
            case Apply("reverse", (listed,)) if whole := self.items(listed):
                return Items(whole.length, lambda place: whole.at(whole.length - 1 - place))
            case Apply("index", (listed, Const(value=tuple() | Bag() as held))) if whole := self.items(
                listed
            ):
                chosen = as_list(held)
                return Items(len(chosen), lambda place: whole.at(chosen[place] - 1))
            case For(local, source, body, condition) if condition == TRUE and (whole := self.items(source)):
                return Items(
                    whole.length, lambda place: self.rewritten(_for_item(body, local, whole.at(place)))
                )
        return None

    def _few(self, term: Term) -> list[Term] | None:
        items = self.items(term) if term.kind.list else None
        if not items or items.length > _MOST_PLACES:
            return None
        self.question.search.spend(items.length * 4)
        return items.listed()

    def rewritten(self, term: Term) -> Term:
        if not term.is_random or term.free_locals or isinstance(term, For):
            return term
        if (changed := self._by_places(term)) is not None:
            return changed.at(term.span) if term.span else changed
        return short_circuited(folded(term.with_parts(self.rewritten)))

    def _by_places(self, term: Term) -> Term | None:
        match term:
            case Apply("index", (listed, Const(value=int(place)))) if items := self.items(listed):
                return items.at(place - 1)
            case Apply("all" | "any" as word, (listed,)) if events := self._few(listed):
                return short_circuited((both if word == "all" else either)(*events))
            case Apply("=", (Apply("position", (listed, sought)), Const(value=int(place)))):
                return self._first_at(listed, sought, place)
            case Apply("=", (left, right)) if (lefts := self._few(left)) and (rights := self._few(right)):
                if len(lefts) == len(rights):
                    pairs = zip(lefts, rights, strict=True)
                    return short_circuited(both(*(folded(Apply("=", pair)) for pair in pairs)))
            case Apply("count" | "sum" | "product" | "min" | "max", (listed,)) if not readings_of(term):
                if items_listed := self._few(listed):
                    return replace(term, operands=(Apply("list", tuple(items_listed), kind=listed.kind),))
        return None

    def _first_at(self, listed: Term, sought: Term, place: int) -> Term | None:
        items = self.items(listed)
        if not items or not 0 <= place <= items.length or (place or items.length) > _MOST_PLACES:
            return None
        hits = [Apply("=", (items.at(earlier), sought)) for earlier in range(place or items.length)]
        return both(*map(negation, hits[:-1]), hits[-1] if place else negation(hits[-1]))

    def _sample(self, variable: Term) -> Sample | None:
        if variable not in self.samples:
            is_free = variable not in self.question.stages
            self.samples[variable] = sample_of(self.question, variable) if is_free else None
        return self.samples[variable]

    def _place(self, variable: Variable, place: int) -> Variable:
        places = self.made.setdefault(variable, {})
        if place not in places:
            like = replace(variable, kind=variable.kind.item)
            places[place] = self.question.search.new_variable(f"{variable.name}[{place + 1}]", like)
        return places[place]

    def asking(self, term: Term, condition: Term = TRUE) -> Question:
        """The question about rewritten terms, with a definition for each place that they mention."""
        trials = dict(self.question.trials)
        mentioned = {*term.variables, *condition.variables}
        for variable, made in self.made.items():
            sample, trial = self.samples[variable], trials[variable]
            assert sample
            used = [made[place] for place in sorted(made) if made[place] in mentioned]
            if variable in mentioned and used:
                is_blind = all(
                    variable not in part.variables or readings_of(part)
                    for part in _whole_uses((term, condition), variable)
                )
                if not is_blind or len(used) == sample.size:
                    used = [self._place(variable, place) for place in range(sample.size)]
                whole: Term = Apply("list", tuple(used), kind=variable.kind)
                others = self.question.search.new_variable(f"the other {variable.name}", variable)
                if len(used) < sample.size:
                    whole = Apply("joined", (Apply("list", (whole, others)),), kind=variable.kind)
                term, condition = (put_in(each, {variable: whole}) for each in (term, condition))
            else:
                others = None
            for count, place in enumerate(used):
                trials[place] = (
                    trial.body if isinstance(trial, Repeat) else _pick(_left(sample, used[:count]), place)
                )
            if others and len(used) < sample.size:
                size = const(sample.size - len(used))
                is_repeat = isinstance(trial, Repeat)
                trials[others] = (
                    replace(trial, times=size)
                    if is_repeat
                    else Trial("draw", (size, _left(sample, used)), kind=trial.kind)
                )
        return replace(self.question, trials=trials, term=term, condition=condition)


def _whole_uses(terms: tuple[Term, ...], variable: Variable) -> list[Term]:
    """The smallest parts that use the list and are not lists themselves. One that goes by place is not blind."""
    found = []
    for term in terms:
        if variable in term.variables:
            is_smallest = any(variable in part.variables and part.kind.list for part in term.parts)
            found += [term] if is_smallest or term.kind.list else _whole_uses(term.parts, variable)
    return [variable if any(operands_of(part, "index") for part in use.walk()) else use for use in found]


def _left(sample: Sample, taken: list[Variable]) -> Term:
    bag = const(sample.bag)
    return Apply("take out", (bag, Apply("list", tuple(taken))), kind=bag.kind) if taken else bag


def _pick(bag: Term, place: Variable) -> Term:
    return Trial("pick", (bag,), kind=place.kind)


def _for_item(body: Term, local: Term, item: Term) -> Term:
    """A loop's body for one item. Its old words spoke of every item, so they go."""
    if body == local:
        return item
    if local not in body.free_locals:
        return body
    changed = folded(body.with_parts(lambda part: _for_item(part, local, item)))
    return short_circuited(changed.at(None) if isinstance(changed, Apply | Const) else changed)


def place_by_place(question: Question) -> Question | None:
    """The same question about the places of its lists, if that changes it."""
    places = Places(question)
    term, condition = places.rewritten(question.term), places.rewritten(question.condition)
    return (
        None if (term, condition) == (question.term, question.condition) else places.asking(term, condition)
    )
