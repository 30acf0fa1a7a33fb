"""The order of a list's items: which one leads a stretch, and the k-th smallest."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import combinations

import sympy
from sympy import S

from probwork.answers import Chain, Line, Note
from probwork.answers.maths import Num, chance_of
from probwork.exact.conditions import is_whole_with_its_unknowns
from probwork.model.kinds import NUMBER
from probwork.model.terms import FALSE, TRUE, Apply, Const, For, Local, Term, Trial, Variable, both, const
from probwork.model.values import Bag
from probwork.solvers.calculus.symbols import Expr, as_expr
from probwork.solvers.formulas.indices import Indices, NoFormula
from probwork.solvers.formulas.items import Items
from probwork.solvers.formulas.lists import Sample, Stretch, formula_of, number, range_picked
from probwork.solvers.formulas.wording import written

_CONTINUOUS = ("Uniform", "Normal", "Exponential", "Gamma", "Beta", "density")
_MIRRORED = {"<": ">", "<=": ">=", "=": "=", ">=": "<=", ">": "<"}
_OPPOSITE = {"<": ">=", "<=": ">", ">=": "<", ">": "<="}
WHY_IN_ORDER = Note("There are no ties, so all the orders of the items are equally likely. Just one will do.")
WHY_LEADS = Note(
    "There are no ties, so each of r items is the greatest, or the least, with probability 1/r. "
    "That says nothing of the order among the others."
)


@dataclass(frozen=True, eq=False)
class Leads(Term):
    """The event that the item at `place` is the greatest, or else the least, of those from low to high."""

    whole: Variable
    is_greatest: bool
    place: Expr
    low: Expr
    high: Expr


@dataclass(frozen=True, eq=False)
class InOrder(Term):
    """The event that the items from low to high rise, or else that they fall."""

    whole: Term
    is_rising: bool
    low: Expr
    high: Expr


def as_in_order(items: Items, event: Term) -> Term | None:
    """`all(x[i] < x[i + 1] for i in a..b)`, of items that are never tied."""
    match event:
        case Apply("all", (For(source=source) as each,)) if not source.is_random:
            stretch, i = items.lists.stretch(each), sympy.Dummy()
        case _:
            return None
    kept, test = stretch.at(i)
    for sign, left, right in _both_ways(items.decided(test) if kept == TRUE else TRUE):
        match left, right:
            case Apply("index", (whole, Const() as one)), Apply("index", (same, Const() as other)) if (
                whole == same
            ):
                shift, sample = formula_of(one) - i, items.lists.samples.get(whole)
                is_next = shift.is_Integer and formula_of(other) - formula_of(one) == 1
                if sign != "=" and is_next and sample and _is_never_tied(sample):
                    low, high = stretch.low + shift, stretch.high + shift + 1
                    items.indices.require(high - low)
                    items.require_places(whole, low, high)
                    return InOrder(whole, "<" in sign, low, high)
    return None


def as_leading(items: Items, event: Term) -> Term | None:
    """A record, as `x[i] = max(x[1..i])`, `x[i] > max(x[1..i - 1])` or `all(x[i] > x[j] for j in 1..i - 1)`."""
    match event:
        case Apply("all", (For() as each,)):
            stretch, other = items.lists.stretch(each), sympy.Dummy()
            kept, test = stretch.at(other)
            for sign, one, rival in _both_ways(test if kept == TRUE else TRUE):
                match rival:
                    case Apply("index", (whole, Const(at))) if at == other and other not in one.unknowns:
                        return (
                            None if sign == "=" else _leading(items, one, sign, whole, stretch, ">" in sign)
                        )
    for sign, one, extreme in _both_ways(event):
        match extreme:
            case Apply("max" | "min" as end, ((Variable() as whole) | Apply("index", (whole, _)),)):
                stretch = items.lists.stretch(extreme.parts[0])
                items.indices.require(stretch.high - stretch.low)
                if sign == "=" or (">" in sign) == (end == "max"):
                    return _leading(items, one, sign, whole, stretch, end == "max")
    return None


def _both_ways(event: Term) -> Iterator[tuple[str, Term, Term]]:
    match event:
        case Apply(sign, (left, right)) if sign in _MIRRORED:
            yield from ((sign, left, right), (_MIRRORED[sign], right, left))


def _leading(
    items: Items, one: Term, sign: str, whole: Term, rivals: Stretch, is_greatest: bool
) -> Term | None:
    match one:
        case Apply("index", (Variable() as own, Const() as at)) if own == whole:
            place, low, high, indices = formula_of(at), rivals.low, rivals.high, items.indices
        case _:
            return None
    items.require_places(own, place, place)
    if not indices.holds(high - low):
        return TRUE
    items.require_places(own, low, high)
    if not _is_never_tied(items.lists.samples[own]):
        return None
    if indices.holds(place - low) and indices.holds(high - place):
        return Leads(own, is_greatest, place, low, high) if "=" in sign else FALSE
    if sign == "=":
        return FALSE
    if indices.are_equal(place, high + 1):
        return Leads(own, is_greatest, place, low, place)
    return Leads(own, is_greatest, place, place, high) if indices.are_equal(place, low - 1) else None


def _is_never_tied(sample: Sample) -> bool:
    if sample.size is not None:
        return range_picked(sample.trial) is not None
    trial = sample.trial
    return isinstance(trial, Trial) and trial.name.split()[0] in _CONTINUOUS and sample.is_alike


def chance_of_leads(indices: Indices, leads: list[Leads]) -> Expr:
    """Each item of a stretch is as likely to lead it, whatever the order within a part that it is not in."""
    holds = indices.holds
    for a, b in combinations(leads, 2):
        if a.whole != b.whole or holds(a.low - b.high - 1) or holds(b.low - a.high - 1):
            continue
        inner, outer = (a, b) if holds(a.low - b.low) and holds(b.high - a.high) else (b, a)
        if not (holds(inner.low - outer.low) and holds(outer.high - inner.high)):
            raise NoFormula
        if holds(outer.place - inner.low) and holds(inner.high - outer.place):
            is_same = indices.are_equal(a.place, b.place)
            if a.is_greatest != b.is_greatest and not is_same:
                raise NoFormula
            is_implied = is_same and (a.is_greatest == b.is_greatest or holds(inner.low - inner.high))
            return chance_of_leads(indices, [x for x in leads if x is not inner]) if is_implied else S.Zero
    return sympy.Mul(*(1 / (lead.high - lead.low + 1) for lead in leads))


def rank_of(items: Items, term: Term) -> tuple[Sample, Term, Expr] | None:
    """The list in which the term is the k-th smallest, with its name and that k."""
    match term:
        case Apply("min" | "max" as end, (whole,)) if sample := items.lists.samples.get(whole):
            return sample, whole, S.One if end == "min" else sample.length
        case Apply("index", (Apply("sort", (whole,)), Const() as k)) if sample := items.lists.samples.get(
            whole
        ):
            return sample, whole, formula_of(k)
        case Apply("position", (whole, Const(value))) if sample := items.lists.samples.get(whole):
            match sample.trial:
                # The places of one kind in a shuffle are a draw from all the places, and this is their least.
                case Trial("pick", (Const(Bag(counts)),)) if sample.size == sample.length and value in counts:
                    places = Apply("range", (const(1), number(sample.length)))
                    return (
                        Sample(as_expr(counts[value]), Trial("pick", (places,)), sample.length),
                        term,
                        S.One,
                    )
    return None


def rank_as_counts(items: Items, event: Term) -> Term | None:
    """An order statistic set against a value, by how many items lie beyond that value."""
    for sign, ranked, value in _both_ways(event):
        found = rank_of(items, ranked) if isinstance(value, Const) else None
        if not found or found[1] not in items.lists.samples:
            continue
        (sample, whole, rank), at = found, formula_of(value)
        if ends := range_picked(sample.trial):
            if not is_whole_with_its_unknowns(at):
                return None
            items.indices.require(at - ends[0])
            items.indices.require(ends[1] - at)
        items.require_places(whole, rank, rank)
        outward, beyond = ("<", rank - 1) if rank.is_Integer else (">", sample.length - rank)
        count = partial(_count_is, whole, value)
        if sign == "=" and ends and (sample.size is not None or beyond == 0):
            return both(count(outward, "=", beyond), count("=", ">=" if sample.size is None else "=", S.One))
        if sign != "=":
            return count(sign, ">", beyond) if outward in sign else count(_OPPOSITE[sign], "<=", beyond)
    return None


def _count_is(whole: Term, value: Term, how: str, sign: str, times: Expr) -> Term:
    """`count(whole how value) sign times`."""
    item = Local(-2, kind=NUMBER)
    each = For(item, whole, Apply(how, (item, value)), TRUE)
    return Apply(sign, (Apply("count", (each,), kind=NUMBER), number(times)))


def mean_of_ranked(items: Items, factors: list[Term], lines: dict[Line, None]) -> Expr:
    """The mean of one order statistic, or of the product of two. `lines` gets the reasons."""
    ranked = [found for factor in factors if (found := rank_of(items, factor))]
    if len(ranked) != len(factors) or len(ranked) > 2 or ranked[0][1] != ranked[-1][1]:
        raise NoFormula
    sample = ranked[0][0]
    ranks = [k for _, _, k in ranked]
    for k in ranks:
        items.indices.require(k - 1)
        items.indices.require(sample.length - k)
    if not items.indices.holds(ranks[-1] - ranks[0]):
        ranks.reverse()
        factors = factors[::-1]
    reason, means, covariance = _gaps(items.indices, sample, ranks)
    lines[Note(reason)] = None
    for factor, mean in zip(factors, means, strict=True):
        lines[Chain((chance_of(written(factor), name="E"), Num(mean)))] = None
    if len(ranks) == 1:
        return means[0]
    names = dict.fromkeys(map(written, factors))
    lines[Chain((chance_of(", ".join(names), name="Cov" if len(names) > 1 else "Var"), Num(covariance)))] = (
        None
    )
    return means[0] * means[1] + covariance


def _gaps(indices: Indices, sample: Sample, ranks: list[Expr]) -> tuple[str, list[Expr], Expr]:
    """The reason, the mean of each rank and the covariance of the first and the last, from the gaps between items."""
    n, first, last = sample.length, ranks[0], ranks[-1]
    alike = first * (n + 1 - last) / ((n + 1) ** 2 * (n + 2))
    if sample.size is not None and (ends := range_picked(sample.trial)):
        reason = "The numbers that are drawn cut the others into gaps, which are all alike by symmetry."
        width = sample.size + 1
        return reason, [ends[0] - 1 + width * k / (n + 1) for k in ranks], alike * width * (sample.size - n)
    match sample.trial:
        case Trial("Uniform", (a, b)):
            low, width = formula_of(a), formula_of(b) - formula_of(a)
            reason = (
                "The points cut the interval into gaps, which are all alike by symmetry. "
                "The share of it below the k-th smallest of n points is Beta(k, n + 1 − k)."
            )
            return reason, [low + width * k / (n + 1) for k in ranks], alike * width**2
        case Trial("Exponential rate" | "Exponential mean" as name, (parameter,)):
            mean = formula_of(parameter) ** (-1 if name.endswith("rate") else 1)
            reason = (
                "By lack of memory the gaps are independent. "
                "While j items are left, the next gap is exponential with j times the rate."
            )
            means = [mean * indices.sum_of(n - k + 1, n, lambda j: 1 / j) for k in ranks]
            spread = indices.sum_of(n - first + 1, n, lambda j: 1 / j**2) if len(ranks) > 1 else S.Zero
            return reason, means, mean**2 * spread
    raise NoFormula
