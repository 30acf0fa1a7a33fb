"""`dist`, `median`, `quantile` and `mode`: the questions that need a variable's whole distribution."""

from dataclasses import replace
from typing import cast

import sympy
from sympy import S, oo

from probwork import exact
from probwork.answers import Chain, Entries, Line, Note, Several, Step, Worked, maths
from probwork.answers.maths import Call, Math
from probwork.base import limits
from probwork.base.errors import ProbworkError, Unsolved
from probwork.exact import Number
from probwork.model.describe import describe, describe_condition
from probwork.model.evaluate import evaluate
from probwork.model.operations.special import normal_score
from probwork.model.terms import TRUE, Measure, Trial
from probwork.solvers.calculus.regions import strictly_between
from probwork.solvers.calculus.symbols import (
    Expr,
    as_expr,
    is_endless,
    results_in,
    unused_symbol,
)
from probwork.solvers.calculus.tidying import neat
from probwork.solvers.calculus.working import Way, way_to
from probwork.solvers.distributions import quantiles_and_modes
from probwork.solvers.distributions.laws.combined import UniformSum
from probwork.solvers.distributions.laws.continuous import Density, Exponential, Normal
from probwork.solvers.distributions.laws.law import Law, named, shown, worth
from probwork.solvers.distributions.marginals import Marginal, Piece, marginal_of, stride
from probwork.solvers.distributions.merging import uniform_total
from probwork.solvers.distributions.outcomes import Outcomes, Reader
from probwork.solvers.distributions.probabilities import lettered, opening_steps
from probwork.solvers.distributions.steps.lines import equation, letter, plain, reach
from probwork.solvers.distributions.steps.marginals import marginal_steps
from probwork.solvers.distributions.steps.moves import steps_of
from probwork.steps import rules
from probwork.steps.numbers import spelt
from probwork.steps.repeats import MEANING_OF_PHI
from probwork.steps.terms import name_of

_LONGEST = 20
_AT_SLOPE_0 = "The density rises and then falls, so it is highest where its slope is 0."
_PEAKS: dict[type[Law], str] = {
    Normal: "The density is highest where (x − μ)² is least.",
    Exponential: "The density falls as x rises, so it is highest at the start.",
}


def is_spread(outcomes: Outcomes) -> bool:
    """Whether the term's value holds results, so that a table of the finite outcomes does not list it."""
    values = (case.values[0] for case in outcomes.cases)
    return any(exact.is_number(value) and results_in(exact.to_sympy(value)) for value in values)


def shape(reader: Reader, measure: Measure, outcomes: Outcomes) -> Worked:
    if not all(exact.is_number(case.values[0]) for case in outcomes.cases):
        raise Unsolved(f"`{describe(measure.operands[0])}` is a number in some cases only.")
    words = describe(measure.operands[0])
    if isinstance(measure.operands[0], Trial) and len(outcomes.sources) == 1 and measure.name != "dist":
        words = str(*outcomes.sources)
    if measure.name in ("median", "quantile") and (quick := _quantile_of_uniforms(measure, outcomes)):
        return quick
    found = marginal_of(outcomes)
    steps = []
    if reader.model.wants_steps:
        steps = [*opening_steps(measure, outcomes), *marginal_steps(found, measure, outcomes)]
    if measure.name == "dist":
        return replace(_dist(found, words, describe_condition(measure), reader), steps=tuple(steps))
    value, step = (
        _mode(found, measure)
        if measure.name == "mode"
        else _quantile(found, measure, words, lettered(measure, outcomes))
    )
    return Worked(value, (*steps, step))


def _dist(found: Marginal, words: str, given: str, reader: Reader) -> Worked:
    t, pieces = found.t, found.pieces
    if not pieces:
        return Worked(
            Entries(tuple((exact.tidy(x), exact.tidy(found.atoms[x])) for x in sorted(found.atoms)))
        )
    if found.atoms:
        raise Unsolved(
            f"`{words}` has a density in places and a probability at single values too, so no one formula.",
            mend=f"Ask for probabilities, such as `P({words} <= 1)`.",
        )
    if t.is_integer and all(piece.low.is_Integer and piece.high.is_Integer for piece in pieces):
        limits.FORMULA_TERMS.check(int(pieces[-1].high - pieces[0].low), "This table")
        counts = ((S(k), piece) for piece in pieces for k in range(piece.low, piece.high + 1))
        rows = (
            (k, found.law.density(k) if found.law else neat(p.formula.xreplace({t: k}))) for k, p in counts
        )
        return Worked(Entries(tuple((exact.tidy(k * found.unit), exact.tidy(p)) for k, p in rows if p != 0)))
    taken = [sympy.Symbol(str(name)) for name in reader.model.unknowns]
    x = unused_symbol(
        "kjm" if t.is_integer else "xtuv",
        *taken,
        *(piece.formula.xreplace({t: sympy.Dummy()}) for piece in pieces),
    )
    formulas = [sympy.powsimp(piece.formula.xreplace({t: x})) for piece in pieces]
    choices: list[tuple[Expr, Expr]] = []
    for piece, formula, following in zip(pieces, formulas, pieces[1:], strict=False):
        choices.append((formula, x <= piece.high))
        if following.low != piece.high + stride(t):
            choices.append((S.Zero, x < following.low))
    condition = f" | {given}" if given else ""
    name = f"P({words} = {spelt(x * found.unit)}{condition})" if t.is_integer else f"f({x}{condition})"
    meaning = name if t.is_integer else f"the density of {words} at {x}"
    where = reach(type(t)(x.name, **t.assumptions0), pieces[0].low, pieces[-1].high)
    elsewhere = "" if (pieces[0].low, pieces[-1].high) == (-oo, oo) else " It is 0 elsewhere."
    notes = [f"This is {meaning}, {where}.{elsewhere}"]
    notes += [f"It is {found.law}."] if found.law and not isinstance(found.law, Density) else []
    formula = sympy.Piecewise(*choices, (formulas[-1], True))
    return Worked(formula, notes=(" ".join(notes),), stands_for=name)


def _level(measure: Measure) -> Expr:
    level = as_expr(evaluate(measure.operands[1])) if measure.name == "quantile" else S.Half
    if not level.free_symbols and (exact.sign(level) < 0 or exact.compare(level, 1) > 0):
        raise ProbworkError("The level of a quantile lies between 0 and 1.", mend="Write 0.95 or 95%.")
    return level


def _quantile_of_uniforms(measure: Measure, outcomes: Outcomes) -> Worked | None:
    """A sum of many uniforms has too many pieces to write out, and only one of them is needed."""
    (case, *others), level = outcomes.cases, _level(measure)
    is_plain = not others and measure.given == TRUE and level.is_number and level not in (0, 1)
    if not (found := uniform_total(case.mass, as_expr(case.values[0])) if is_plain else None):
        return None
    shift, merger = found
    value = shift + cast("UniformSum", merger.law).reaching(level)
    title = f"Solve P({describe(measure.operands[0])} ≤ x) = {spelt(level)} for x"
    last = rules.QUANTILE.step(Chain((name_of(measure), shown(value))), title=title)
    return Worked(value, (*opening_steps(measure, outcomes), *steps_of([merger], case), last))


def _quantile(found: Marginal, measure: Measure, words: str, name: Math) -> tuple[Expr, Step]:
    level, given = _level(measure), describe_condition(measure)
    if found.law and level not in (0, 1) and (formula := found.law.quantile(named("q", level))):
        value = worth(formula)
        own = _from_score(name, found.law, level, value) or (equation(name, formula, value),)
        return value, rules.QUANTILE.step(
            *own, title=f"Solve P({words} ≤ x) = q for x, with q = {spelt(level)}"
        )
    is_share = strictly_between(S.Zero, S.One).conditions(level)
    at = quantiles_and_modes.quantile(replace(found, known=found.known.meet(is_share) or found.known), level)
    lines: list[Line] = []
    if found.t.is_integer and not is_endless(at):
        for k in (at - 1, at):
            below = maths.chance_of(f"{words} ≤ {spelt(k * found.unit)}", given)
            lines.append(
                Chain((below, maths.Approximate(exact.tidy(quantiles_and_modes.cumulative(found, k)))))
            )
    elif len(found.pieces) == 1 and not found.atoms and level not in (0, 1):
        (piece,), x = found.pieces, letter(found.t, *found.pieces[0])
        cumulative = found.within(piece, x)
        below = maths.chance_of(f"{words} ≤ {x}", given)
        closed = [plain(neat(cumulative))] if sympy.count_ops(cumulative) < _LONGEST else []
        t = unused_symbol("tuv", x, *piece[:2], piece.formula.xreplace({found.t: x}))
        body = piece.formula.xreplace({found.t: t})
        is_short = bool(closed) and not cumulative.has(sympy.betainc_regularized)
        way = way_to(cumulative, body, t, piece.low, x, found.known) if is_short else Way()
        height = plain(body) if is_short else Call("f", (plain(t),))
        area = maths.Series("∫", t.name, shown(piece.low), plain(x), height)
        lines += way.lines(area, closed[0], below) if closed else [Chain((below, area))]
        lines.append(Chain((*(closed or [below]), shown(level)), remark="the equation to solve"))
    lines.append(Chain((name, shown(at * found.unit))))
    return at * found.unit, rules.QUANTILE.step(
        *lines, title=f"Find the least x with P({words} ≤ x) ≥ {spelt(level)}"
    )


def _from_score(name: Math, law: Law, level: Expr, value: Expr) -> tuple[Line, ...]:
    """A normal quantile by way of its z-value, as it is read from a table."""
    if not isinstance(law, Normal) or level.free_symbols:
        return ()
    score = maths.Approximate(exact.tidy(normal_score(level)))
    z = maths.known("z", score)
    formula = maths.plus(law.mean, maths.times(z, law.sd))
    return (
        Chain((z.name, Call("Φ⁻¹", (shown(level),)), score), remark=MEANING_OF_PHI),
        Chain((name, formula, formula.with_numbers(), shown(value))),
    )


def _mode(found: Marginal, measure: Measure) -> tuple[Number | Several, Step]:
    name, words, given = name_of(measure), describe(measure.operands[0]), describe_condition(measure)
    if found.law and (formula := found.law.mode):
        value = neat(worth(formula))
        why = _PEAKS.get(type(found.law), _AT_SLOPE_0)
        return value, rules.PEAK.step(Note(why), equation(name, formula, value))
    modes = sorted(quantiles_and_modes.modes(found), key=lambda at: exact.significant(exact.tidy(at), 30))
    values = tuple(exact.tidy(at * found.unit) for at in modes)
    if found.t.is_integer:
        near = (k for k in range(modes[0] - 1, modes[0] + len(modes) + 1))
        heights = [
            (k, p.formula.xreplace({found.t: S(k)}))
            for k in near
            for p in found.pieces
            if p.low <= k <= p.high
        ]
        lines = [
            Chain(
                (
                    maths.chance_of(f"{words} = {spelt(k * found.unit)}", given),
                    maths.Approximate(exact.tidy(p)),
                )
            )
            for k, p in heights
        ]
        step = rules.MODE.step(*lines)
    else:
        note = Note("The density is highest at an end or where its slope is 0. Compare those places.")
        step = rules.PEAK.step(note, *_slope_and_heights(found), *(Chain((name, shown(at))) for at in modes))
    return values[0] if len(values) == 1 else Several(values), step


def _slope_and_heights(found: Marginal) -> list[Line]:
    """The slope of a density in one piece, and its height at each end and turning point."""
    if len(found.pieces) > 1 or sympy.count_ops(formula := found.pieces[0].formula) > _LONGEST:
        return []
    x = letter(found.t, *found.pieces[0])
    slope = Chain((Call("f′", (plain(x),)), plain(neat(formula.diff(found.t)).xreplace({found.t: x}))))
    heights = ((at, height) for at, height in quantiles_and_modes.peaks(found) if not isinstance(at, Piece))
    return [slope, *(Chain((Call("f", (shown(at),)), shown(neat(height)))) for at, height in heights)]
