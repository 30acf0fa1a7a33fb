"""A variable's distribution as a table, and what is read from it: mean, median, quantile and mode."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate

from probwork import exact
from probwork.answers import Equation, Grid, Line, Note, Step, maths
from probwork.answers.maths import Math
from probwork.errors import listing
from probwork.exact import Number
from probwork.experiments.steps.cases import cases_for_evidence
from probwork.experiments.steps.question import OutOfBudget, Question
from probwork.experiments.steps.samples import is_uniform
from probwork.experiments.steps.words import value_words
from probwork.measures.summaries import distribution
from probwork.model.evaluate import evaluate
from probwork.model.kinds import TRUTH
from probwork.model.operations import OPERATIONS
from probwork.model.terms import TRUE, Apply, const
from probwork.model.values import Value, matches, spell
from probwork.steps import rules
from probwork.steps.shorten import Row, grid, long_sum, places_shown
from probwork.steps.working import Working, are_equal, combined, is_short, raised

_CELL = 11
_MOST_WORKED = 4


@dataclass(frozen=True)
class Distribution:
    """The values of a question's term, in order, with their probabilities."""

    question: Question
    chances: dict[Value, Number]
    # The working for each value that has been tried.
    tried: dict[Value, Working | None] = field(default_factory=dict)

    @classmethod
    def of(cls, question: Question, cost: int = 1) -> "Distribution | None":
        if question.condition == TRUE:
            table = question.table(question.term)
        elif table := question.table(question.term, question.condition):
            evidence = exact.total(chance for (_, holds), chance in table.items() if holds)
            table = {(x,): exact.divide(chance, evidence) for (x, holds), chance in table.items() if holds}
        question.search.spend(len(table or ()) * cost)
        return cls(question, distribution(table)) if table else None

    @cached_property
    def values(self) -> list[Value]:
        return list(self.chances)

    @cached_property
    def _prepared(self) -> Question:
        return self.question.prepared()

    def worked(self, value: Value) -> Working | None:
        if value not in self.tried:
            self.tried[value] = self._worked(value)
        return self.tried[value]

    def _worked(self, value: Value) -> Working | None:
        question = self._prepared
        event = Apply("=", (question.term, const(value)))
        words = question.words if question.term.kind != TRUTH else f"({question.words})"
        with suppress(OutOfBudget):
            working = question.about(event, f"{words} = {spell(value)}").worked()
            return working if working and are_equal(working.result, self.chances[value]) else None
        return None

    def formulas(self, around: int = 0) -> dict[int, Math]:
        """How the probabilities that a table shows are found, if each of them fits in a cell."""
        found = {}
        for place in places_shown(len(self.values), around):
            working = self.worked(self.values[place])
            if not working or working.rule == rules.BAYES or not is_short(working.written_out, _CELL):
                return {}
            found[place] = working.written_out
        return found

    def grid(
        self,
        found: dict[int, Math],
        more: Row = (),
        cells: Callable[[int], Row] = lambda _: (),
        totals: Row = (),
        around: int = 0,
    ) -> Grid:
        """The table, with any `more` columns. Those probabilities that have formulas are `found`."""
        has_formulas = not all(map(_is_number, found.values()))

        def row(place: int) -> Row:
            chance = maths.Num(self.chances[self.values[place]])
            chances = (found[place], chance) if has_formulas else (found.get(place, chance),)
            return (value_words(self.values[place]), *chances, *cells(place))

        chance = "Probability" if self.question.condition == TRUE else "Conditional probability"
        header = (self.question.words, chance, *[""] * has_formulas, *more)
        footer = ("Total", *[""] * has_formulas, maths.Num(1), *totals) if totals else ()
        return grid(header, len(self.values), row, footer, around)

    def powers(self, power: int) -> list[Math]:
        """In arithmetic, a label such as `k` is an unknown."""
        return [raised(maths.Num(OPERATIONS["number"](x)), power) for x in self.values]

    def moment(self, power: int) -> list[Math]:
        return list(map(maths.times, self.powers(power), map(maths.Num, self.chances.values())))

    def posterior_steps(self) -> tuple[Step, ...]:
        """Bayes' theorem for each value, if the term is a stage and the condition is evidence about it."""
        with suppress(OutOfBudget):
            question = self._prepared
            if (
                question.condition != TRUE
                and question.is_defined
                and (found := cases_for_evidence(question))
                and len(self.values) <= 12
            ):
                lines = []
                for value, chance in self.chances.items():
                    chosen = [
                        c
                        for c in found.cases
                        if matches(evaluate(question.term, {found.stage: c.values[0]}), value)
                    ]
                    working = found.bayes(
                        maths.chance_of(f"{question.words} = {spell(value)}", found.evidence), chosen
                    )
                    if not are_equal(working.result, chance):
                        return ()
                    lines.append(Equation(working.name, working.formula))
                return (*found.total.steps, working.rule.step(*lines))
        return ()


def _is_number(math: Math) -> bool:
    sides = (math.top, math.bottom) if isinstance(math, maths.Over) else (math,)
    return all(isinstance(side, maths.Num) for side in sides)


def by_table(question: Question) -> Working | None:
    """A mean, or a variance as E(X²) − E(X)², from each value times its probability."""
    if not (found := Distribution.of(question, cost=4)):
        return None
    powers = (1,) if question.measure == "E" else (1, 2)
    squared = f"{question.words}²" if question.words.isidentifier() else f"({question.words})²"
    names = [question.named(words, "E") for words in (question.words, squared)]
    if len(found.values) > 2 and is_uniform(found.chances.values()):
        rule, tables = rules.EQUALLY_LIKELY_MEAN, list[Line]()
        sums = [long_sum(found.powers(power)) for power in powers]
        formulas = [maths.over(each, len(found.values)) for each in sums]
    else:
        rule, products = rules.MEAN, [found.moment(power) for power in powers]
        formulas = list(map(long_sum, products))
        tables = [
            found.grid(
                found.formulas(),
                ("Value × probability", "Value² × probability")[: len(powers)],
                lambda place: tuple(maths.Num(exact.simplest(column[place].value)) for column in products),
                tuple(maths.Num(exact.simplest(each.value)) for each in formulas),
            )
        ]
    mean = Working(rule, names[0], formulas[0], tuple(tables), found.posterior_steps())
    if question.measure == "E":
        return mean
    square = Working(rule, names[1], formulas[1])
    return combined(
        rules.VARIANCE,
        question.name,
        lambda x, xx: maths.minus(xx, maths.power(x, 2)),
        [mean, square],
    )


def distribution_steps(found: Distribution) -> tuple[Step, ...]:
    """Bayes' theorem for each value, or a table of short formulas, or the longer working for a few."""
    if steps := found.posterior_steps():
        return steps
    if formulas := found.formulas():
        return (rules.DISTRIBUTION.step(found.grid(formulas)),)
    values, (too_long, working) = found.values, list(found.tried.items())[-1]
    is_few = len(values) <= _MOST_WORKED
    examples = values if is_few else [too_long if working else values[len(values) // 2]]
    parts = [part for value in examples if (part := found.worked(value))]
    if len(parts) < len(examples):
        return ()
    steps = tuple(step for part in parts for step in part.steps)
    if is_few:
        return steps
    table = found.grid({}, around=values.index(examples[0]))
    return (*steps, rules.OTHER_VALUES.step(table))


def quantile_steps(found: Distribution, level: Number) -> tuple[Value, tuple[Step, ...]]:
    running = list(accumulate(found.chances.values()))
    place = next(place for place, so_far in enumerate(running) if exact.compare(so_far, level) >= 0)
    table = found.grid(
        found.formulas(place),
        ("Running total",),
        lambda at: (maths.Num(exact.tidy(running[at])),),
        around=place,
    )
    note = Note(f"The running total first reaches {spell(level)} at {spell(found.values[place])}.")
    step = rules.CUMULATIVE.step(table, note)
    return found.values[place], (*found.posterior_steps(), step)


def mode_steps(found: Distribution, modes: tuple[Value, ...]) -> tuple[Step, ...]:
    place = found.values.index(modes[0])
    table = found.grid(found.formulas(place), around=place)
    note = Note(f"The probability is greatest at {listing(map(spell, modes))}.")
    return (*found.posterior_steps(), rules.MODE.step(table, note))
