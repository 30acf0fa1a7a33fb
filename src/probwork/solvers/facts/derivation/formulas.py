"""Formulas rearranged, and built from coefficients."""

from collections.abc import Callable, Iterable, Sequence

from probwork import exact
from probwork.answers import maths
from probwork.answers.maths import Math, Minus, Num, Over, Product, Root, Sum
from probwork.exact import Number


def _pieces(math: Math) -> tuple[Math, ...]:
    match math:
        case Sum(terms=pieces) | Product(factors=pieces):
            return pieces
        case Over(top=first, bottom=second) | maths.Power(base=first, exponent=second):
            return first, second
        case Minus(term=piece) | Root(radicand=piece):
            return (piece,)
    return ()


def _is_known(math: Math) -> bool:
    try:
        return math.value is not None
    except TypeError:
        return False


def _uses(math: Math, wanted: Math) -> int:
    return 1 if math is wanted else sum(_uses(piece, wanted) for piece in _pieces(math))


def isolated(wanted: Math, left: Math, right: Math) -> Math | None:
    """What `wanted` is, by undoing each operation round it. None unless it occurs once and that is safe."""
    if _uses(left, wanted) + _uses(right, wanted) != 1:
        return None
    side, other = (left, right) if _uses(left, wanted) else (right, left)
    while side is not wanted:
        inner = next(piece for piece in _pieces(side) if _uses(piece, wanted))
        rest = [piece for piece in _pieces(side) if piece is not inner]
        match side:
            case Sum() if isinstance(inner, Minus):
                inner, other = inner.term, maths.plus(*rest, *map(_negated, _terms(other)))
            case Sum():
                other = maths.plus(*_terms(other), *map(_negated, rest))
            case Product():
                other = maths.over(other, maths.times(*rest))
            case Over(top=top):
                other = maths.times(other, *rest) if inner is top else maths.over(top, other)
            case Minus():
                other = _negated(other)
            case Root():
                other = maths.power(other, 2)
            case _:
                return None
        side = inner
    return other


def _terms(math: Math) -> tuple[Math, ...]:
    return math.terms if isinstance(math, Sum) else (math,)


def _negated(math: Math) -> Math:
    return math.term if isinstance(math, Minus) else Minus(math)


def combination(terms: Iterable[tuple[Number, Math | None]]) -> Math:
    """A sum of multiples as a book writes it, with no `1 ×` and no `+ −`. None stands for the number 1."""
    written: list[Math] = []
    for coefficient, math in terms:
        is_negative = exact.is_rational(coefficient) and coefficient < 0
        size = Num(-coefficient if is_negative else coefficient)
        term = size if math is None else math if size.number == 1 else maths.times(size, math)
        written.append(Minus(term) if is_negative else term)
    return maths.plus(*written)


def rebuilt(math: Math, change: Callable[[Sequence[Math], Callable[..., Math]], Math]) -> Math:
    """The formula with each sum and product made anew by `change(pieces, join)`, from the inside out."""
    pieces = [rebuilt(piece, change) for piece in _pieces(math)]
    if isinstance(math, Sum | Product):
        return change(pieces, maths.plus if isinstance(math, Sum) else maths.times)
    return type(math)(*pieces) if pieces else math


def so_far(math: Math) -> Math:
    """A formula that still lacks some terms, with the numbers that it has in front, as one fraction."""

    def gather(pieces: Sequence[Math], join: Callable[..., Math]) -> Math:
        numbers = [piece for piece in pieces if _is_known(piece)]
        if join is not maths.times or not numbers:
            return join(*pieces)
        names = [piece for piece in pieces if piece not in numbers]
        if names:
            numbers = [maths.Num(join(*numbers).value)]
        return join(*numbers, *names)

    return rebuilt(math, gather).with_numbers()
