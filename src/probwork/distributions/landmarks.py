"""Quantiles and modes of a profile."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from itertools import count

import sympy
from sympy import S, oo

from probwork import exact, limits
from probwork.distributions.calculus.integrals import beta_share
from probwork.distributions.calculus.isolating import bound_of, isolated
from probwork.distributions.calculus.regions import ZERO, Interval, Region, closed, compare
from probwork.distributions.calculus.symbols import Expr, is_endless, unused_symbol
from probwork.distributions.calculus.tidying import is_long, neat
from probwork.distributions.calculus.unevaluated import Solution
from probwork.distributions.errors import Unsolved
from probwork.distributions.laws.continuous import Beta
from probwork.distributions.laws.discrete import Counting
from probwork.distributions.profiles import Piece, Profile
from probwork.errors import NeedsValue, Undefined
from probwork.model.values import in_order


def cumulative(profile: Profile, x: Expr) -> Expr:
    """P(t ≤ x), for a number x."""
    reached = (piece for piece in profile.pieces if compare(piece.low, x) <= 0)
    parts = [profile.within(piece, x if compare(x, piece.high) < 0 else piece.high) for piece in reached]
    return sympy.Add(*parts, *(chance for at, chance in profile.atoms.items() if compare(at, x) <= 0))


def _least(test: Callable[[int], bool], low: Expr, high: Expr) -> int:
    """The least whole number between the ends that passes a test, which all larger ones pass too."""
    start = int(low) if low != -oo else next(-(2**n) for n in count() if not test(-(2**n)))
    stop = next(start + 2**n for n in count() if start + 2**n >= high or test(start + 2**n))
    return start + bisect_left(range(start, int(min(stop, high))), True, key=test)


def _need_numbers(profile: Profile, what: str) -> None:
    symbols = {s for piece in profile.pieces for part in piece for s in part.free_symbols} - {profile.t}
    if symbols:
        names = ", ".join(sorted(map(str, symbols)))
        raise NeedsValue(f"This {what} depends on {names} in no simple way.", mend=f"Give {names} a value.")


def quantile(profile: Profile, level: Expr) -> Expr:
    """The least t with P(T ≤ t) ≥ level."""
    first, last = profile.pieces[0].low, profile.pieces[-1].high
    if level in (0, 1):
        ends = [last if level else first, *profile.atoms]
        return ends[0] if len(ends) == 1 else (max if level else min)(ends)
    if profile.t.is_integer:
        _need_numbers(profile, "quantile")
        return S(_least(lambda k: compare(cumulative(profile, S(k)), level) >= 0, first, last))
    if len(profile.pieces) == 1 and not profile.atoms:
        return _crossing(profile, profile.pieces[0], level, first, last)
    _need_numbers(profile, "quantile")
    marks = {exact.tidy(end) for piece in profile.pieces for end in piece[:2]} | set(
        map(exact.tidy, profile.atoms)
    )
    cuts = [-oo, *map(exact.to_sympy, in_order(marks - {oo, -oo})), oo]
    place = next(n for n, cut in enumerate(cuts) if n and compare(cumulative(profile, cut), level) >= 0)
    low, high = cuts[place - 1 : place + 1]
    if compare(cumulative(profile, high) - profile.atoms.get(high, 0), level) <= 0:
        return high
    piece = next(piece for piece in profile.pieces if compare(high, piece.high) <= 0)
    before = S.Zero if low == -oo else cumulative(profile, low) - profile.within(piece, low)
    return _crossing(profile, piece, level - before, low, high)


def _crossing(profile: Profile, piece: Piece, area: Expr, low: Expr, high: Expr) -> Expr:
    """The point between the ends up to which the piece holds this area."""
    t, law = profile.t, profile.law
    inside = profile.known.meet(closed(low, high).conditions(t)) or profile.known
    reach = Profile(t, profile.pieces, inside, law)
    if isinstance(law, Beta) and 1 not in law.parameters:
        gap = beta_share(law.a, law.b, t) - area
    else:
        gap = reach.within(piece, t) - area
    if low != -oo and high != oo and neat(profile.within(piece, (low + high) / 2) - area) == 0:
        return (low + high) / 2
    for formula in (
        (gap, sympy.factor(gap + area) - area) if gap.is_polynomial(t) and not is_long(gap) else (gap,)
    ):
        if len(found := list(_simple_roots(formula, t, closed(low, high), inside))) == 1:
            return neat(found[0])
    _need_numbers(profile, "quantile")
    if area.free_symbols:
        raise NeedsValue("This quantile has no formula.", mend="Give its level a value.")
    start = next(end for end in (low, high, S.Zero) if not is_endless(end))
    if low == -oo:
        low = next(start - 2**n for n in count() if exact.sign(gap.xreplace({t: start - 2**n})) < 0)
    if high == oo:
        high = next(start + 2**n for n in count() if exact.sign(gap.xreplace({t: start + 2**n})) > 0)
    x = unused_symbol("x", gap.xreplace({t: sympy.Dummy()}))
    return Solution(gap.xreplace({t: x}), x, low, high)


def _roots(formula: Expr, t: Expr, span: Interval, known: Region) -> Iterator[Expr]:
    """The roots that may lie in the span."""
    for way in isolated(formula, ZERO, t, known):
        for root in (bound_of(f, t) for f, _ in way if t in f.free_symbols):
            needs = [c for c in way if t not in c.formula.free_symbols]
            if Region().meet([*needs, *span.conditions(root)], known) is not None:
                yield root


def _simple_roots(formula: Expr, t: Expr, span: Interval, known: Region) -> list[Expr]:
    """Those roots, if a book would write them out: of a parabola, or of one power or exponential."""
    rest, varying = formula.as_independent(t, as_Add=True)
    scale, core = varying.as_independent(t, as_Add=False)
    if core.is_Pow and core.exp.is_Integer and (side := known.sign(core.base)):
        target = (-rest / scale * side**core.exp) ** (1 / core.exp)
        formula = core.base * side - target
    if formula.is_polynomial(t) and sympy.degree(formula, t) > 2:
        return []
    try:
        return list(_roots(formula, t, span, known))
    except Unsolved:
        return []


def modes(profile: Profile) -> list[Expr]:
    if profile.atoms:
        raise Unsolved("This variable has both a density and single values with a probability, so no mode.")
    _need_numbers(profile, "mode")
    if isinstance(law := profile.law, Counting):
        low, high = law.ends
        if low == high:
            return [low]
        k = _least(lambda n: compare(S(law.ratio(n, *law.parameters)), S.One) <= 0, low, high)
        return [S(k), S(k + 1)] if k < high and law.ratio(k, *law.parameters) == 1 else [S(k)]
    return _highest(list(_likeliest_counts(profile) if profile.t.is_integer else _peaks(profile)))


def _highest(heights: list[tuple[Expr, Expr]]) -> list[Expr]:
    top = heights[0][1]
    for _, height in heights:
        top = height if compare(height, top) > 0 else top
    found = list(dict.fromkeys(at for at, height in heights if compare(height, top) == 0))
    if flat := next((at for at in found if isinstance(at, Piece)), None):
        ends = f"{exact.spell(flat.low)} to {exact.spell(flat.high)}"
        raise Undefined(f"The density is at its highest all the way from {ends}, so there is no one mode.")
    return found


def _likeliest_counts(profile: Profile) -> Iterator[tuple[Expr, Expr]]:
    """Values with their probabilities, outward from the median until none of the rest can be the highest."""
    middle, left, top = quantile(profile, S.Half), S.One, S.Zero
    for step in count():
        limits.FORMULA_TERMS.check(step, "This mode")
        for k in dict.fromkeys((middle - step, middle + step)):
            chance = sum(
                (p.formula.xreplace({profile.t: k}) for p in profile.pieces if p.low <= k <= p.high), S.Zero
            )
            left, top = left - chance, chance if compare(chance, top) > 0 else top
            yield k, chance
        if compare(left, top) < 0:
            return


def _peaks(profile: Profile) -> Iterator[tuple[Expr, Expr]]:
    """The ends and the turning points of each piece, with the density there."""
    t = profile.t
    for piece in profile.pieces:
        low, high, formula = piece
        if t not in formula.free_symbols:
            yield piece, formula
            continue
        slope = sympy.together(sympy.Add(*(part.diff(t) / part for part in sympy.Mul.make_args(formula))))
        inside = profile.known.meet(closed(low, high).conditions(t)) or profile.known
        turning = _roots(
            sympy.expand(sympy.factor_terms(slope).as_numer_denom()[0]), t, closed(low, high), inside
        )
        for at in (low, *turning, high):
            if not is_endless(at):
                height = formula.xreplace({t: at})
                is_regular = not height.has(sympy.nan, sympy.zoo)
                yield at, height if is_regular else sympy.limit(formula, t, at, "+" if at == low else "-")
