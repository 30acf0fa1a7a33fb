"""The digits of an endless sum, an integral or a root, worked in balls so that rounding is accounted for."""

from collections.abc import Callable, Iterator
from itertools import count, pairwise
from typing import Any, TypeAlias

import flint
from flint import arb

from probwork import limits

Ball: TypeAlias = Any
Curve: TypeAlias = Callable[[Ball], Ball]

# So many negligible terms in a row end an endless sum.
_QUIET = 12
# After so many terms, a sum that is still lost in rounding needs more precision.
_PATIENCE = 20_000
# So many times the working precision places a point beside an end.
NEAR_AN_END = 6
_LEVELS = 11
_SPLITS = 3
_ZOOMS = 16
_HALVINGS = 2_000
_NEAR_BITS = 24
_ROUGH_BITS = 64
_FAR_BITS = 50


def _is_negligible(part: Ball, total: Ball, bits: int) -> bool:
    return bool(abs(part) < abs(total) / arb(2) ** bits)


def series(term: Curve, first: float, last: float, bits: int) -> Ball:
    """The terms taken outward from one end, or from 0 both ways, until the rest cannot matter."""
    start = int(next(end for end in (first, last, 0) if abs(end) != float("inf")))
    total, before, quiet = arb(0), arb(0), 0
    for step in range(limits.SUM_TERMS.most):
        places = [k for k in sorted({start - step, start + step}) if first <= k <= last]
        is_lost = step > _PATIENCE and not abs(total) > 0
        if not places or quiet == _QUIET or is_lost or not total.is_finite():
            return total
        terms = [term(arb(k)) for k in places]
        total, size = sum(terms, total), sum(map(abs, terms), arb(0))
        # Once the terms shrink, what is left is at most a geometric series.
        fall = 1 - size / before
        is_spent = not size > 0 or (fall > 0 and _is_negligible(size / fall, total, bits))
        quiet, before = quiet + 1 if is_spent and abs(total) > 0 else 0, size
    return arb.nan()


def revives(term: Curve, first: float, last: float) -> bool:
    """Whether the terms grow far out along an endless sum, as those of k! / 1000^k do after dying away."""
    sides = [side for side, end in ((-1, first), (1, last)) if abs(end) == float("inf")]
    return any(abs(term(side * arb(2) ** _FAR_BITS)) > 1 for side in sides)


def _has_pole(curve: Curve, end: Ball | None, side: int) -> bool:
    """Whether the curve rises like 1/x or faster towards an end, however low it is a little way off."""
    if end is None:
        return False
    gaps = [arb(2) ** -_FAR_BITS, arb(2) ** (-4 * _FAR_BITS)]
    with flint.ctx.workprec(NEAR_AN_END * flint.ctx.prec):
        places = [end + side * gap for gap in gaps]
    near, nearer = (abs(curve(place)) * gap for place, gap in zip(places, gaps, strict=True))
    return bool(2 * nearer > near)


def area(curve: Curve, low: Ball | None, high: Ball | None, bits: int) -> Ball:
    """The integral between two ends, either of which may be None for an endless one.

    It is cut at the curve's peak. The double exponential rule crowds its points at the ends of each part, so
    neither a narrow peak nor a pole at an end is missed.
    """
    if _has_pole(curve, low, 1) or _has_pole(curve, high, -1):
        return arb.nan()
    peak, edge = _peak(curve, low, high)
    first, last = (
        _reach(curve, peak, side, bits) if end is None else end for end, side in ((low, -1), (high, 1))
    )
    # A peak against an end needs no cut.
    if edge < 0 and first is not None:
        return _part(curve, first, last, 1, bits)
    if edge > 0 and last is not None:
        return _part(curve, last, first, -1, bits)
    return _part(curve, peak, first, -1, bits) + _part(curve, peak, last, 1, bits)


def _reach(curve: Curve, peak: Ball, side: int, bits: int) -> Ball | None:
    """A point beyond which the curve has died away, if it soon does."""
    height, quiet = curve(peak), 0
    for doubling in range(-20, 60):
        distance = arb(2) ** doubling
        quiet = (
            quiet + 1 if _is_negligible(curve(peak + side * distance) * distance, height, bits + 10) else 0
        )
        if quiet == 4:
            return (peak + side * distance / 8).mid()
    return None


def _peak(curve: Curve, low: Ball | None, high: Ball | None) -> tuple[Ball, int]:
    """A point at or near the highest, and -1 or 1 if it lies against an end.

    Balls do not underflow, so even a far tail shows which way the peak lies.
    """
    if low is not None and high is not None:
        near = [arb(2) ** -n for n in range(30, 5, -1)]
        shares = [
            arb(0),
            *near,
            *(arb(n) / 32 for n in range(1, 32)),
            *(1 - s for s in reversed(near)),
            arb(1),
        ]
        places = [low + (high - low) * share for share in shares]
    else:
        start = next(end for end in (low, high, arb(0)) if end is not None)
        steps = [arb(2) ** (arb(n) / 2) for n in range(-40, 100)]
        places = [start - s for s in reversed(steps) if low is None] + [start]
        places += [start + s for s in steps if high is None]
    for zoom in range(_ZOOMS):
        inner = [place.mid() for place in places[1:-1]]
        heights = [abs(height).lower() if height.is_finite() else arb(0) for height in map(curve, inner)]
        best = max(range(len(inner)), key=heights.__getitem__)
        if zoom == 0 and best in (0, len(inner) - 1):
            return inner[best], 1 if best else -1
        left, right = places[best], places[best + 2]
        places = [left + (right - left) * n / 8 for n in range(9)]
    return inner[best], 0


def _part(
    curve: Curve, start: Ball, end: Ball | None, side: int, bits: int, size: Ball = 0, splits: int = _SPLITS
) -> Ball:
    """The area from a point to an end on one side. The step is halved until it and `size` stop changing."""
    total, estimate = arb(0), arb(0)
    for level in range(_LEVELS):
        for direction in (1, -1):
            for node, weight in _nodes(start, end, side, level, direction):
                term = curve(node) * weight
                total += term if term.is_finite() else arb(0, abs(total).upper() + 1)
                is_far = weight < 1e-9 if end is not None or direction < 0 else abs(node - start) > 1e9
                if not term.is_finite() or (is_far and not abs(term) > abs(total) / arb(2) ** (bits + 8)):
                    break
            else:
                return arb.nan()
        before, estimate = estimate, total / 2**level
        change = abs(estimate - before)
        if not estimate.is_finite() or (level > 3 and not change > (abs(estimate) + size) / arb(2) ** bits):
            return estimate + arb(0, change.upper())
    if not splits:
        return arb.nan()
    cuts = [start, ((start + end) / 2 if end is not None else start + side * (1 + abs(start))).mid(), end]
    return sum(
        (_part(curve, a, b, side, bits, size + abs(estimate), splits - 1) for a, b in pairwise(cuts)), arb(0)
    )


def _nodes(
    start: Ball, end: Ball | None, side: int, level: int, direction: int
) -> Iterator[tuple[Ball, Ball]]:
    """The points that this level adds on one side of the middle, from the middle outward, with their weights."""
    for n in count(int(level > 0 or direction < 0), 2 if level else 1):
        t = arb(n * direction) / 2**level
        if abs(t) > 9:
            return
        grown = (arb.pi() * t.sinh()).exp()
        weight = arb.pi() * t.cosh() * grown
        if end is None:
            anchor, offset = start, side * grown
        else:
            weight *= abs(end - start) / (1 + grown) ** 2
            share = (end - start) / (1 + grown)
            anchor, offset = (end, -share) if direction > 0 else (start, share * grown)
        # A point very near an end must still be told apart from it.
        with flint.ctx.workprec(NEAR_AN_END * flint.ctx.prec):
            node = anchor + offset.mid()
        yield node, weight


def crossing(rising: Curve, below: Ball, above: Ball, bits: int) -> Ball:
    """Where a rising curve passes 0: by halving until it is near, and then by secants."""
    for _ in range(_HALVINGS):
        if _is_negligible(above - below, above, _NEAR_BITS):
            break
        middle = ((below + above) / 2).mid()
        with flint.ctx.workprec(_ROUGH_BITS):
            height = rising(middle)
        is_past = (rising(middle) if height.contains(0) else height) > 0
        below, above = (below, middle) if is_past else (middle, above)
    (last, before), (root, height) = ((x, rising(x).mid()) for x in (below, above))
    for _ in range(_NEAR_BITS):
        if height == before or _is_negligible(root - last, root, bits):
            break
        last, before, root = root, height, (root - height * (root - last) / (height - before)).mid()
        height = rising(root).mid()
    # However it was found, the signs a little way to each side prove it.
    step = abs(root) / arb(2) ** bits
    return root + arb(0, step) if rising(root - step) < 0 < rising(root + step) else arb.nan()
