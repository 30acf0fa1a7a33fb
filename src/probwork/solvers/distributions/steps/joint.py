"""The steps for a joint density: its formula, and double integrals with their ends, in small letters."""

from collections.abc import Sequence
from dataclasses import replace

import sympy

from probwork import exact
from probwork.answers import Chain, Line, Note, Step, maths
from probwork.base.errors import listing
from probwork.model.provisos import in_words
from probwork.solvers.calculus.regions import Condition
from probwork.solvers.calculus.symbols import Expr, Result, result, results_in
from probwork.solvers.calculus.tidying import neat
from probwork.solvers.distributions.eliminating import Move
from probwork.solvers.distributions.laws.continuous import Coordinate
from probwork.solvers.distributions.laws.law import shown
from probwork.solvers.distributions.steps.lines import plain, reach, series
from probwork.steps import rules
from probwork.steps.numbers import spelt


def _letters(results: Sequence[Result], *formulas: Expr) -> dict[Expr, Expr]:
    """Each result's small letter, unless the formulas have another meaning for it."""
    taken = {symbol.name for formula in formulas for symbol in formula.free_symbols}
    small = {x: x.name.lower() for x in results if x.name.lower() not in taken}
    return {x: result(name, discrete=False) for x, name in small.items()}


def introduction(laws: dict[Result, list[Coordinate]]) -> Step:
    """`laws` has each variable's laws, of which there are several if the formula comes in pieces."""
    last, ranges = list(laws)[-1], {x: own[0].ends for x, own in laws.items()}
    heights = [law.height(last) for law in laws[last]]
    letters = _letters(list(laws), *heights)
    where = (reach(*(part.xreplace(letters) for part in (x, *ends))) for x, ends in ranges.items())
    name = maths.chance_of(", ".join(str(letters.get(x, x)) for x in laws), name="f")
    remark = " and ".join(where).replace("and for", "and")
    line: Line = Chain((name, plain(heights[0].xreplace(letters))), remark=remark)
    if len(heights) > 1:
        line = Note(f"The formula comes in pieces, {remark}.")
    return rules.FAMILY.step(line, title=f"The joint density of {listing(laws)}")


def integrating(moves: Sequence[Move]) -> list[Step]:
    """The steps for a run of moves over the variables of a joint density."""
    moves = _in_small_letters(moves)
    fixed = [f"{move.x} = {spelt(move.low)}" for move in moves if move.low == move.high != move.x]
    notes = [Note(f"Put {listing(dict.fromkeys(fixed))} in the joint density.")] if fixed else []
    if not (order := list(dict.fromkeys(str(move.x) for move in moves if move.low != move.high))):
        return [rules.SUBSTITUTE.step(*notes)] if notes else []
    return [rules.INTEGRATE.step(*notes, *_nested(moves), title=f"Integrate over {', then '.join(order)}")]


def integrals(moves: Sequence[Move]) -> list[Line]:
    return _nested(_in_small_letters(moves))


def _in_small_letters(moves: Sequence[Move]) -> list[Move]:
    formulas = [sympy.Tuple(m.low, m.high, m.factor, m.scale) for m in moves if m.low != m.high]
    letters = _letters([move.x for move in moves], *formulas)
    # A marginal density is in its own variable's letter, and not in the one that stood for its value.
    letters |= {m.low: letters[m.x] for m in moves if m.low == m.high and _is_value(m.low) and m.x in letters}
    return [
        replace(
            move,
            where=tuple(Condition(formula.xreplace(letters), signs) for formula, signs in move.where),
            **{
                part: getattr(move, part).xreplace(letters)
                for part in ("x", "low", "high", "factor", "value", "scale")
            },
        )
        for move in moves
    ]


def _is_value(formula: Expr) -> bool:
    return isinstance(formula, Result) and formula.name.islower()


def _nested(moves: Sequence[Move]) -> list[Line]:
    """A line for each integral. One whose result is the next one's integrand is written inside that."""
    lines: list[tuple[Move, list[maths.Math]]] = []
    used: list[int] = []
    for move in (move for move in moves if move.low != move.high):
        integrand, value = move.scale * move.factor, neat(move.scale * move.value)
        found = (at for at, (m, _) in enumerate(lines) if m.x != move.x and m.scale * m.value == integrand)
        inner = next((at for at in found if at not in used), None)
        forms = [plain(integrand)] if inner is None else lines[inner][1]
        used += [] if inner is None else [inner]
        ending = plain(value) if results_in(value) else shown(exact.to_sympy(value))
        lines.append((move, [*(series(move.x, move.low, move.high, form, value) for form in forms), ending]))
    return [
        Chain(tuple(forms), remark=_where(move)) for at, (move, forms) in enumerate(lines) if at not in used
    ]


def _where(move: Move) -> str:
    return f"where {' and '.join(in_words(each.relation) for each in move.where)}" if move.where else ""
