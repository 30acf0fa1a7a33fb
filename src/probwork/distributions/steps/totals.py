"""The steps that put cases together into a probability or an expectation."""

import sympy

from probwork import exact
from probwork.answers import Chain, Note, Step, maths
from probwork.answers.maths import Math
from probwork.distributions.calculus.symbols import Expr, results_in
from probwork.distributions.calculus.tidying import neat, piecewise
from probwork.distributions.eliminating import Move
from probwork.distributions.population import Share, Total
from probwork.distributions.steps.lines import equation, known, shown
from probwork.distributions.steps.moves import MOST_SHOWN, is_plain, name_of, steps_of

_MOST_MOVES = 12


def total_steps(name: Math, total: Total, widths: int) -> list[Step]:
    """The working of each case, and then their sum."""
    shares = [share for share in total.shares if any(part.widths == widths for part in share.parts)]
    value = total.at(widths)
    if not shares:
        return [Step("no_outcome", "No outcome counts", (Chain((name, shown(value))),))]
    steps = []
    for share in shares[: MOST_SHOWN if len(shares) <= MOST_SHOWN else 1]:
        steps += steps_of(share.moves[:_MOST_MOVES], share.case.label)
    if len(shares) > MOST_SHOWN or any(len(share.moves) > _MOST_MOVES for share in shares):
        note = Note(
            "The other cases go the same way." if len(shares) > 1 else "The other results go the same way."
        )
        title = f"Add up all {len(shares):,} cases" if len(shares) > 1 else "Put them together"
        return [*steps, Step("total_probability", title, (note, Chain((name, shown(value)))))]
    terms = [_term(share, total, widths) for share in shares]
    if len(terms) == 1 and not isinstance(terms[0], maths.Product):
        line = Chain((name, terms[0], shown(value)))
        is_said = isinstance(terms[0], maths.Known) and maths_text(terms[0].name) == maths_text(name)
        return steps if is_said else [*steps, Step("conclude", "So", (line,))]
    line = equation(name, maths.plus(*terms), value)
    if len(terms) == 1:
        return [*steps, Step("multiply", "Multiply", (line,))]
    is_mixture = any(share.case.label for share in shares)
    title = "Total probability: weigh each case by its chance" if is_mixture else "Add the separate parts"
    return [*steps, Step("total_probability" if is_mixture else "addition", title, (line,))]


def maths_text(name: Math) -> str:
    """A name in a form that ignores how its comparisons were typed."""
    return repr(name).replace(" ", "").replace("<=", "≤").replace(">=", "≥").replace("−", "-")


def _term(share: Share, total: Total, widths: int) -> Math:
    """A case's part, as the product of what its steps found if that is what it is."""
    case = share.case
    value = piecewise(
        [(part.region, part.weight) for part in share.parts if part.widths == widths], total.known
    )
    moves = [move for move in share.moves if isinstance(move, Move) and move.value != 1]
    if results_in(case.chance) or not all(map(is_plain, moves)):
        return shown(neat(value))
    product = case.chance * sympy.Mul(*(move.value for move in moves))
    factors: list[Math] = [known(maths.chance_of(case.label), case.chance)] * (case.chance != 1)
    factors += (known(name_of(move, case.label), neat(move.value)) for move in moves)
    if product == value and factors:
        return maths.times(*factors)
    return _weighted(factors[0], case.chance, value) if case.chance != 1 else shown(neat(value))


def _weighted(weight: Math, chance: Expr, value: Expr) -> Math:
    return maths.times(weight, shown(neat(value / chance))) if exact.tidy(chance) != 0 else shown(value)
