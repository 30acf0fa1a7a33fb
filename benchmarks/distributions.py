"""Textbook questions on named distributions, beside sympy.stats (exact) and scipy.stats (floats)."""

import random
from fractions import Fraction

import probwork
from benchmarks.harness import Row, timed


def _questions(rng):
    """Each job as probwork's text, sympy's call and scipy's call, on parameters drawn afresh."""
    from scipy import stats as sp
    from sympy import Rational
    from sympy import stats as sy

    n, m, s, c = rng.randint(40, 60), rng.randint(3, 9), rng.randint(2, 9), rng.randint(3, 7)
    p = Fraction(rng.randint(11, 89), 100)
    chance = Rational(p.numerator, p.denominator)
    return {
        "binomial tail": (
            f"X ~ Binomial({n}, {p}); ask P(X >= {n // 2})",
            lambda: sy.P(sy.Binomial("X", n, chance) >= n // 2),
            lambda: sp.binom(n, float(p)).sf(n // 2 - 1),
        ),
        "Poisson tail, given a condition": (
            f"X ~ Poisson({m}); ask P(X > {c} | X > 1)",
            lambda: sy.P((x := sy.Poisson("X", m)) > c, x > 1),
            lambda: sp.poisson(m).sf(c) / sp.poisson(m).sf(1),
        ),
        "geometric variance": (
            f"X ~ Geometric({p}); ask Var(X)",
            lambda: sy.variance(sy.Geometric("X", chance)),
            lambda: sp.geom(float(p)).var(),
        ),
        "normal tail": (
            f"X ~ Normal({n}, sd = {s}); ask P(X > {n + c})",
            lambda: sy.P(sy.Normal("X", n, s) > n + c),
            lambda: sp.norm(n, s).sf(n + c),
        ),
        "one normal above another": (
            f"X ~ Normal({m}, sd = {s}); Y ~ Normal({c}, sd = 2); ask P(X > Y)",
            lambda: sy.P(sy.Normal("X", m, s) > sy.Normal("Y", c, 2)),
            lambda: sp.norm(m - c, (s * s + 4) ** 0.5).sf(0),
        ),
        "exponential mean, given a condition": (
            f"X ~ Exponential(rate = {m}); ask E(X | X > {c})",
            lambda: sy.E(x := sy.Exponential("X", m), x > c),
            lambda: sp.expon(scale=1 / m).expect(lb=c, conditional=True),
        ),
        "posterior of a coin's bias": (
            f"b ~ Beta({c}, {s}); h ~ Binomial(20, b); ask P(b > 1/2 | h = {m})",
            # The peers are handed the posterior, which probwork has to find.
            lambda: sy.P(sy.Beta("b", c + m, s + 20 - m) > Rational(1, 2)),
            lambda: sp.beta(c + m, s + 20 - m).sf(0.5),
        ),
    }


def _each_once(calls):
    """The median over calls that differ, so that no cache answers for any of them."""
    waiting = iter(calls)
    next(waiting)()
    return timed(lambda: next(waiting)(), runs=len(calls) - 1)


def measure():
    rng = random.Random()
    draws = [_questions(rng) for _ in range(4)]
    for job in draws[0]:
        texts, exactly, in_floats = zip(*(draw[job] for draw in draws), strict=True)
        ours = _each_once([lambda text=text: probwork.solve(text)[0].decimal for text in texts])
        yield Row(job, "Python", ours, "sympy.stats", _each_once(exactly), speedup=2, within=0.1)
        yield Row(job, "Python", ours, "scipy.stats (floats, no steps)", _each_once(in_floats))
