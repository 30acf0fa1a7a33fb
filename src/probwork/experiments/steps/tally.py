"""Where no textbook form applies: how the count was organised, and the numbers that matter."""

from probwork import exact
from probwork.answers import Line, Note, Step, maths
from probwork.answers.maths import Math
from probwork.errors import listing
from probwork.experiments.steps.question import Question
from probwork.experiments.steps.samples import is_counted, picked_from, readings_of, sample_of
from probwork.experiments.steps.words import value_words, words_for
from probwork.experiments.steps.working import Row, equation, grid, shown
from probwork.inference.wording import name_of
from probwork.model.evaluate import evaluator
from probwork.model.kinds import TRUTH
from probwork.model.program import Loop, Program, flattened
from probwork.model.terms import TRUE, Measure, Term, separate
from probwork.model.values import Value, in_order


def tally(question: Question, measure: Measure, program: Program, value: Value) -> Step:
    is_game = any(isinstance(step, Loop) for step in flattened(program))
    tracked = separate((*measure.operands, measure.given), lambda part: part.kind != TRUTH or not part.parts)
    said = [each for term in tracked for each in (term.variables if term.kind.list else ()) or (term,)]
    names = listing(dict.fromkeys(map(words_for, said)))
    how = "The game was followed round by round" if is_game else "The outcomes were counted exactly"
    lines: list[Line] = [
        Note(
            f"No short formula gives this. {how}, by the {'values' if len(set(said)) > 1 else 'value'} of {names}."
        )
    ]
    if not exact.is_number(value):
        return Step("tally", "An exact count", tuple(lines))
    formula = shown(value)
    if measure.name == "P" and measure.given == TRUE:
        lines += _favourable_values(question, tracked)
        ways = None if is_game else _equally_likely_outcomes(question.prepared())
        if (
            ways
            and type(favourable := exact.tidy(value * ways.value)) is int
            and isinstance(shown(favourable), maths.Num)
        ):
            lines.append(Note("Every outcome is equally likely, so this is favourable over total."))
            formula = maths.over(shown(favourable), ways)
    return Step("tally", "An exact count", (*lines, equation(name_of(measure), formula)))


def _favourable_values(question: Question, tracked: tuple[Term, ...]) -> list[Line]:
    if (
        not tracked
        or any(term.kind.is_collection for term in tracked)
        or not (table := question.table(*tracked))
    ):
        return []
    if question.term.has_trial or set(tracked) != set(separate((question.term,), tracked.__contains__)):
        return []
    happens = evaluator(question.term, frozenset(tracked))
    rows = in_order(row for row in table if happens(dict(zip(tracked, row, strict=True))))
    if len(rows) < 2:
        return []
    header = (*map(words_for, tracked), "Probability")
    total: Row = ("Favourable", *[""] * (len(tracked) - 1), shown(exact.total(table[row] for row in rows)))
    return [grid(header, len(rows), lambda at: (*map(value_words, rows[at]), shown(table[rows[at]])), total)]


def _equally_likely_outcomes(question: Question) -> Math | None:
    """How many there are, with a draw taken without order if the question allows."""
    factors: list[Math] = []
    is_unordered = readings_of(question.term) is not None
    for variable, trial in question.trials.items():
        if (bag := picked_from(trial)) and is_counted(bag):
            factors.append(maths.Num(bag.size))
        elif not (sample := sample_of(question, variable)) or not is_counted(sample.bag):
            return None
        elif sample.is_replaced or is_unordered:
            factors.append(sample.all_ways)
        else:
            chosen = [sample.all_ways] * (sample.size < sample.bag.size)
            factors += [*chosen, maths.Factorial(maths.Num(sample.size))]
    return maths.times(*factors) if factors else None
