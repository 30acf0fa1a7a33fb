"""Definite integrals of what densities are made of: powers, exponentials and the normal curve."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import sympy
from sympy import S, oo

from probwork import exact
from probwork.distributions.calculus.confirming import candidate, limit, signed
from probwork.distributions.calculus.isolating import common_root, slices
from probwork.distributions.calculus.regions import (
    AT_LEAST,
    AT_MOST,
    EVERYWHERE,
    ZERO,
    Condition,
    Region,
    strictly_between,
)
from probwork.distributions.calculus.signs import SignNeeded, added, decided, square_root
from probwork.distributions.calculus.symbols import Expr, Index, is_endless, results_in, unused_symbol
from probwork.distributions.calculus.unevaluated import OpenIntegral
from probwork.errors import Divergent, Unsolved

_UNUSABLE = (sympy.Integral, sympy.Piecewise, sympy.I, sympy.RootSum, sympy.polylog, sympy.asinh, sympy.acosh)


@dataclass(frozen=True)
class Kernel:
    """A product as scale × x^power × (1 - x)^copower × e^exponent × rest."""

    scale: Expr
    power: Expr
    copower: Expr
    exponent: Expr
    rest: Expr


def kernel(product: Expr, x: Expr) -> Kernel:
    scale, power, copower, exponent, rest = S.One, S.Zero, S.Zero, S.Zero, S.One
    for factor in sympy.Mul.make_args(product):
        base, raised = factor.as_base_exp()
        if x not in factor.free_symbols:
            scale *= factor
        elif x not in base.free_symbols:
            exponent += raised * sympy.log(base)
        elif x in raised.free_symbols:
            rest *= factor
        elif base.as_coeff_Mul()[1] == x and base.as_coeff_Mul()[0] > 0:
            scale, power = scale * (base / x) ** raised, power + raised
        elif base == 1 - x or (base == x - 1 and raised.is_Integer):
            copower += raised
            scale *= 1 if base == 1 - x else (-1) ** raised
        else:
            rest *= factor
    if exponent == 0:
        return Kernel(scale, power, copower, exponent, rest)
    constant, exponent = sympy.expand(exponent).as_independent(x, as_Add=True)
    return Kernel(scale * sympy.exp(constant), power, copower, exponent, rest)


def multiplied_out(formula: Expr, x: Expr, shut: Expr = None) -> list[Expr]:
    """Terms that add up to the formula. Only the brackets that hold x are opened, and never the `shut` one."""
    if x not in formula.free_symbols or formula.as_base_exp()[0] == shut:
        return [formula]
    if formula.is_Add:
        return [term for part in formula.args for term in multiplied_out(part, x, shut)]
    if formula.is_Pow and formula.exp.is_Integer and formula.exp > 1 and formula.base.is_Add:
        factors = [formula.base] * int(formula.exp)
    elif formula.is_Mul:
        factors = list(formula.args)
    else:
        return [formula]
    terms = {S.One: S.One}
    for factor in factors:
        parts = [part.as_independent(x, as_Add=False) for part in multiplied_out(factor, x, shut)]
        grown = defaultdict(list)
        for core, scale in terms.items():
            for by, more in parts:
                grown[core * more].append(scale * by)
        terms = {core: sympy.Add(*scales) for core, scales in grown.items()}
    return [scale * core for core, scale in terms.items() if scale != 0]


def integral(body: Expr, x: Expr, low: Expr, high: Expr, known: Region) -> Expr:
    """In closed form if any method finds one, and otherwise the integral itself."""
    if low == high:
        return S.Zero
    _refuse_poles(body, x, low, high, known)
    for method in (_term_by_term, _by_substitution, _as_beta):
        if (found := method(body, x, low, high, known)) is not None:
            return found
    scale, core = body.as_independent(x, as_Add=False)
    t = Index(unused_symbol("xtuvw", core.xreplace({x: sympy.Dummy()}), low, high).name)
    if low == -high and core.xreplace({x: -x}) == -core and core.free_symbols | high.free_symbols == {x}:
        # The halves of an odd curve cancel. Asking for the sign of one makes it show that it is finite.
        exact.sign(OpenIntegral(core.xreplace({x: t}), (t, S.Zero, high)))
        return S.Zero
    return scale * OpenIntegral(core.xreplace({x: t}), (t, low, high))


def _refuse_poles(body: Expr, x: Expr, low: Expr, high: Expr, known: Region) -> None:
    """Both an antiderivative and a numerical rule would step over a division by 0 between the ends."""
    if (found := pole(body, x, low, high, known)) is None:
        return
    divisor, where = found
    is_divergent = _diverges_at(
        divisor, body, x, known.meet(strictly_between(low, high).conditions(x)) or known
    )
    if is_divergent and where.bounds and not any(map(results_in, where.bounds)):
        raise SignNeeded(where.conditions()[0].formula)
    raise (Divergent if is_divergent else Unsolved)(
        f"This divides by {exact.spell(divisor)}, which may come as near 0 as you like.",
        mend="Such an expectation is infinite or has no value. Keep the divisor away from 0.",
    )


def _diverges_at(divisor: Expr, body: Expr, x: Expr, known: Region) -> bool:
    """Whether the body surely has no finite area about a zero of the divisor."""
    powers = body.as_independent(x, as_Add=False)[1].as_powers_dict()
    is_pole = divisor.is_polynomial(x) and S(powers.pop(divisor, 0) + 1).is_nonpositive
    return bool(is_pole) and all(0 not in known.signs(base**power) for base, power in powers.items())


def pole(formula: Expr, x: Expr, low: Expr, high: Expr, known: Region) -> tuple[Expr, Region] | None:
    """A divisor that may be 0 between the ends, and where the other symbols then lie."""
    divisors = {
        power.base for power in formula.atoms(sympy.Pow) if power.exp.is_negative and power.base.has(x)
    }
    inside = strictly_between(low, high)
    # A divisor within an inner integral was judged with that integral.
    for divisor in sympy.ordered(each for each in divisors if each.free_symbols <= formula.free_symbols):
        at_zero = EVERYWHERE.meet([Condition(divisor, ZERO)], known.meet(inside.conditions(x)) or known)
        for _, where in slices(at_zero, x, inside, known) if at_zero else ():
            return divisor, where
    return None


def _term_by_term(body: Expr, x: Expr, low: Expr, high: Expr, known: Region) -> Expr | None:
    if (found := _beta(kernel(body, x), low, high, known)) is not None:
        return found
    if (low, high) == (0, 1) and body.has(1 - x):
        shapes = (kernel(term, x) for term in multiplied_out(body, x, shut=1 - x))
        areas = [_of_kernel(shape, x, low, high, known) for shape in shapes]
        if not any(area in (None, oo, -oo) for area in areas):
            return sympy.Add(*areas)
    if low != -oo and high != oo and body.is_polynomial(x):
        return _of_polynomial(body, x, low, high)
    parts, left = [], []
    for term in multiplied_out(body, x):
        shape = kernel(term, x)
        if isinstance(shape.rest, sympy.erf):
            found = _by_parts(term / shape.rest, shape.rest, x, low, high, known)
        else:
            found = _of_kernel(shape, x, low, high, known)
        if found is None:
            left.append(term)
        else:
            parts.append(found)
    infinite = set(filter(is_endless, parts))
    if len(infinite) > 1 or (infinite and left):
        # Infinite terms may cancel, so the whole is taken together.
        parts, left = [], [body]
    if left and (found := _by_antiderivative(sympy.Add(*left), x, low, high, known)) is None:
        return None
    return added([*parts, found] if left else parts)


def _as_beta(body: Expr, x: Expr, low: Expr, high: Expr, known: Region) -> Expr | None:
    """A polynomial times powers of x − a and b − x, such as 1/√(x(3 − x)), stretched from (a, b) to (0, 1)."""
    powers = [p for p in sympy.Mul.make_args(body) if p.is_Pow and p.base.has(x) and not p.exp.is_Integer]
    bases = sympy.Mul(*(power.base for power in powers))
    if bases.free_symbols != {x} or not bases.is_polynomial(x) or sympy.degree(bases, x) != 2:
        return None
    roots = sympy.Poly(bases, x).ground_roots()
    if len(roots) != 2 or sorted(roots) == [0, 1] or any(power.exp.has(x) for power in powers):
        return None
    (a, b), u = sorted(roots), sympy.Dummy(positive=True)
    changed = (body / sympy.Mul(*powers)).xreplace({x: a + (b - a) * u}) * (b - a)
    for power in powers:
        ends = (u if power.base.subs(x, a) == 0 else 1, 1 - u if power.base.subs(x, b) == 0 else 1)
        scale = sympy.cancel(power.base.xreplace({x: a + (b - a) * u}) / sympy.Mul(*ends))
        if not scale.is_positive:
            return None
        changed *= sympy.Mul(*(S(part) ** power.exp for part in (scale, *ends)))
    return _term_by_term(changed, u, (low - a) / (b - a), (high - a) / (b - a), known)


def _by_parts(factor: Expr, curve: Expr, x: Expr, low: Expr, high: Expr, known: Region) -> Expr | None:
    """The integral of factor × erf(a line), where the factor's own integral is elementary."""
    t = sympy.Dummy(real=True)
    shape = kernel(factor.xreplace({x: t}), t)
    is_plain = not curve.args[0].diff(x).has(x) and shape.power.is_Integer and shape.power >= 0
    area = _of_kernel(shape, t, S.Zero, x, known) if is_plain and not shape.copower else None
    is_bounded = not is_endless(low) and not is_endless(high)
    if area is None or area.has(sympy.erf, sympy.uppergamma) or (area.is_polynomial(x) and not is_bounded):
        return None
    if (ends := _at_ends(area, x, low, high, known)) is None or any(map(is_endless, ends)):
        return None
    if (heights := _at_ends(curve, x, low, high, known)) is None:
        return None
    first, last = (end * height for end, height in zip(ends, heights, strict=True))
    rest = _term_by_term(area * curve.diff(x), x, low, high, known)
    return None if rest is None else last - first - rest


def _by_substitution(body: Expr, x: Expr, low: Expr, high: Expr, known: Region) -> Expr | None:
    if known.signs(high) <= AT_MOST:
        body, low, high = body.xreplace({x: -x}), -high, -low
    for u, forward, back, direction in _substitutions(body, x, known.signs(low) <= AT_LEAST):
        if (ends := _at_ends(forward, x, low, high, known)) is None:
            continue
        first, last = ends[::direction]
        changed = sympy.expand_log(body.xreplace({x: back})) * back.diff(u) * direction
        if (found := _term_by_term(changed, u, first, last, known)) is not None:
            return found
    return None


def _substitutions(body: Expr, x: Expr, is_positive: bool) -> Iterator[tuple[Expr, Expr, Expr, int]]:
    """Each new variable u worth trying: u itself, u in x, x in u, and whether u rises or falls with x."""
    if is_positive and any(x in part.free_symbols for part in body.atoms(sympy.log)):
        u = sympy.Dummy(real=True)
        yield u, sympy.log(x), sympy.exp(u), 1
    u = sympy.Dummy(positive=True)
    if is_positive and (n := common_root(body, x)):
        yield u, sympy.root(x, n), u**n, 1
    exponents = sorted((part.exp for part in body.atoms(sympy.exp)), key=sympy.default_sort_key)
    terms = (term for exponent in exponents for term in sympy.Add.make_args(sympy.expand(exponent)))
    for rate, power in dict.fromkeys(term.as_coeff_exponent(x) for term in terms):
        if power == 1 and rate.is_Rational:
            yield u, sympy.exp(rate * x), sympy.log(u) / rate, exact.sign(rate)
        elif is_positive and power.is_Rational and power not in (0, 1):
            yield u, x**power, u ** (1 / power), exact.sign(power)


def _of_polynomial(body: Expr, x: Expr, low: Expr, high: Expr) -> Expr:
    scale, core = body.as_independent(x, as_Add=False)
    if core.free_symbols == {x} and low.is_Rational and high.is_Rational:
        area = sympy.poly(core, x).integrate()
        return scale * (area.eval(high) - area.eval(low))
    terms = sympy.Poly(core, x).terms()
    area = sympy.Add(*(by * (high ** (n + 1) - low ** (n + 1)) / (n + 1) for (n,), by in terms))
    return scale * sympy.expand(area, power_exp=False, power_base=False, log=False)


def beta_function(a: Expr, b: Expr) -> Expr:
    if a.is_Integer and b.is_Integer:
        return 1 / ((a + b - 1) * exact.choose(a + b - 2, a - 1))
    if a.is_Integer or b.is_Integer:
        whole, other = (a, b) if a.is_Integer else (b, a)
        return sympy.factorial(whole - 1) / sympy.rf(other, whole)
    return sympy.gamma(a) * sympy.gamma(b) / sympy.gamma(a + b)


def _beta(shape: Kernel, low: Expr, high: Expr, known: Region) -> Expr | None:
    a, b = shape.power + 1, shape.copower + 1
    if shape.exponent or shape.rest != 1 or b == 1 or known.sign(a) != 1 or known.sign(b) != 1:
        return None
    if (low, high) == (0, 1):
        return shape.scale * beta_function(a, b)
    if b.is_Integer or not (known.signs(low) <= AT_LEAST and known.signs(high - 1) <= AT_MOST):
        return None
    return shape.scale * beta_function(a, b) * (beta_share(a, b, high) - beta_share(a, b, low))


def beta_share(a: Expr, b: Expr, x: Expr) -> Expr:
    """The share of the area under t^(a - 1) (1 - t)^(b - 1) that lies below x."""
    if x in (0, 1):
        return x
    return 1 - (1 - x) ** b if a == 1 else sympy.betainc_regularized(a, b, 0, x)


def with_plain_shares(formula: Expr) -> Expr:
    """sympy leaves the share below 0 or 1 standing when a value is put in."""
    if not formula.has(sympy.betainc_regularized):
        return formula
    return formula.replace(sympy.betainc_regularized, lambda a, b, _, x: beta_share(a, b, x))


def _of_kernel(shape: Kernel, x: Expr, low: Expr, high: Expr, known: Region) -> Expr | None:
    if shape.copower:
        is_share = shape.rest == 1 and known.signs(low) <= AT_LEAST and known.signs(high - 1) <= AT_MOST
        powers_at_zero = [shape.power] * (low == 0) + [shape.copower] * (high == 1)
        if is_share and any(_is_too_steep(power, known) for power in powers_at_zero):
            return oo * decided(shape.scale, known)
        return _beta(shape, low, high, known)
    if shape.rest != 1 or not shape.exponent.is_polynomial(x):
        return None
    slope, curve = (shape.exponent.coeff(x, degree) for degree in (1, 2))
    if sympy.expand(shape.exponent - slope * x - curve * x**2) != 0:
        return None
    if (shape.power + 1).is_nonpositive and 0 in (low, high):
        area = oo if low == 0 else (-1) ** shape.power * oo
    elif curve:
        area = _normal_curve(shape.power, slope, -curve, low, high, known)
    elif slope:
        area = _gamma_curve(shape.power, -slope, low, high, known)
    else:
        area = _power_curve(shape.power + 1, low, high, known)
    if area is None:
        return None
    return area * (decided(shape.scale, known) if is_endless(area) else shape.scale)


def _is_too_steep(power: Expr, known: Region) -> bool:
    """Whether x^power has no finite area beside 0. An integral in other results may be left to stand."""
    return known.signs(power + 1) <= AT_MOST if results_in(power) else decided(power + 1, known) <= 0


def _power_curve(raised: Expr, low: Expr, high: Expr, known: Region) -> Expr | None:
    """The integral of x^(raised - 1)."""
    if low.is_extended_negative and raised.is_Integer and known.signs(high) <= AT_MOST:
        mirrored = _power_curve(raised, -high, -low, known)
        return mirrored and (-1) ** (raised - 1) * mirrored
    if raised == 0:
        return oo if low == 0 or high == oo else sympy.log(high) - sympy.log(low)
    if low == -oo or (high == oo and decided(raised, known) > 0) or (low == 0 and decided(raised, known) < 0):
        return None if low == -oo else oo
    if high == oo and not results_in(low) and decided(low, known) < 0:
        raise Divergent("This divides by a power of a result that may be 0.")
    return (
        sympy.Add(*(side * end**raised for side, end in ((1, high), (-1, low)) if end not in (0, oo)))
        / raised
    )


def _gamma_curve(power: Expr, rate: Expr, low: Expr, high: Expr, known: Region) -> Expr | None:
    """The integral of x^power e^(-rate x)."""
    if (high == oo and decided(rate, known) < 0) or (low == -oo and decided(rate, known) > 0):
        return oo if high == oo and known.sign(rate) == -1 else None
    if (low, high) == (0, oo):
        return sympy.gamma(power + 1) / rate ** (power + 1) if decided(power + 1, known) > 0 else oo
    is_elementary = power.is_Integer and power >= 0
    if not is_elementary and (known.sign(rate) != 1 or known.sign(power + 1) != 1):
        return None
    above = [0 if is_endless(end) else gamma_tail(power + 1, rate * end) for end in (low, high)]
    return (above[0] - above[1]) * sympy.gamma(power + 1) / rate ** (power + 1)


def gamma_tail(shape: Expr, x: Expr) -> Expr:
    """The share of the area under t^(shape - 1) e^-t that lies above x."""
    if x == 0:
        return S.One
    if not shape.is_Integer:
        tail = sympy.uppergamma(shape, x).replace(sympy.erfc, lambda inner: 1 - sympy.erf(inner))
        return tail / sympy.gamma(shape)
    return sympy.exp(-x) * sympy.Add(*(x**n / sympy.factorial(n) for n in range(shape)))


def _normal_curve(power: Expr, slope: Expr, curve: Expr, low: Expr, high: Expr, known: Region) -> Expr | None:
    """The integral of x^power e^(slope x - curve x²), by parts from the two powers before it."""
    if not (power.is_Integer and power >= 0):
        return None
    if (is_endless(low) or is_endless(high)) and not results_in(curve) and decided(curve, known) < 0:
        return added([side * oo for side, end in ((1, high), ((-1) ** power, low)) if is_endless(end)])
    if known.sign(curve) != 1:
        return None
    centre, width = sympy.cancel(slope / (2 * curve)), square_root(curve, known)
    ends = [(side, end) for side, end in ((1, high), (-1, low)) if not is_endless(end)]
    spread = (high == oo) + (low == -oo) + sum(side * sympy.erf(width * (end - centre)) for side, end in ends)
    before, area = S.Zero, sympy.sqrt(sympy.pi) / (2 * width) * spread
    for n in range(power):
        edges = sum(side * end**n * sympy.exp(-curve * (end - centre) ** 2) for side, end in ends)
        before, area = area, centre * area + (n * before - edges) / (2 * curve)
    return sympy.exp(sympy.expand(curve * centre**2)) * area


def _by_antiderivative(body: Expr, x: Expr, low: Expr, high: Expr, known: Region) -> Expr | None:
    """sympy's antiderivative, for the few kinds on which it is quick, and only if it passes a check."""
    if sympy.count_ops(body) > 60 or not _is_tame(body, x):
        return None
    t = sympy.Dummy(positive=True) if known.signs(low) <= AT_LEAST else sympy.Dummy(real=True)
    there = {**signed(body.free_symbols - {x}, known), x: t}
    curve = body.xreplace(there)
    area = candidate(
        lambda: sympy.integrate(sympy.factor(curve), t, meijerg=False, heurisch=False, conds="none")
    )
    if area is None or area.has(*_UNUSABLE) or candidate(partial(sympy.simplify, area.diff(t) - curve)) != 0:
        return None
    area = area.xreplace({stand_in: s for s, stand_in in there.items()})
    # An antiderivative such as atan(1/x) has the right slope on each side of a jump.
    if _may_jump(area, x, low, high, known) or (ends := _at_ends(area, x, low, high, known)) is None:
        return None
    found = sympy.expand_log(added([ends[1], -ends[0]]).xreplace(there))
    found = found.xreplace({stand_in: s for s, stand_in in there.items()})
    return None if found.has(sympy.nan, sympy.zoo, sympy.I) else found


def _may_jump(area: Expr, x: Expr, low: Expr, high: Expr, known: Region) -> bool:
    try:
        return pole(area, x, low, high, known) is not None
    except Unsolved:
        return True


def _at_ends(formula: Expr, x: Expr, low: Expr, high: Expr, known: Region) -> list[Expr] | None:
    ends = [limit(formula, x, low, 1, known), limit(formula, x, high, -1, known)]
    return None if None in ends else ends


def _is_tame(body: Expr, x: Expr) -> bool:
    """Whether it is made of rational functions, logarithms of lines, and roots of lines and parabolas."""
    bent = [part for part in body.atoms(sympy.Function, sympy.Sum, sympy.Integral) if x in part.free_symbols]
    powers = [part for part in body.atoms(sympy.Pow) if x in part.free_symbols]
    arguments = {part.args[0] for part in bent}
    radicands = {part.base for part in powers if not part.exp.is_Integer}
    insides = arguments | radicands | {part.base for part in powers if not part.exp.is_positive}
    # sympy toils in vain over two different roots, and over a logarithm divided by another line.
    is_dilogarithm = bool(bent) and any(part.exp == -1 and part.base not in arguments for part in powers)
    return (
        not (is_dilogarithm or len(radicands) > 1 or (radicands == {x} and (bent or common_root(body, x))))
        and all(isinstance(part, sympy.log) for part in bent)
        and all(x not in part.exp.free_symbols for part in powers)
        and all(inside.is_polynomial(x) and sympy.degree(inside, x) <= 2 for inside in insides)
    )
