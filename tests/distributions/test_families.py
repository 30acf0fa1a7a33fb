"""Each family against scipy.stats, over a grid of parameters."""

from itertools import product

import pytest
from scipy import stats

import probwork

CHANCES = (0.03, 0.5, 0.85)
DISCRETE = [
    *((f"Bernoulli({p})", stats.bernoulli(p)) for p in CHANCES),
    *((f"Binomial({n}, {p})", stats.binom(n, p)) for n, p in product((2, 14, 120), CHANCES)),
    *((f"Geometric({p})", stats.geom(p)) for p in CHANCES),
    *((f"NegativeBinomial({r}, {p})", stats.nbinom(r, p, loc=r)) for r, p in product((2, 60), CHANCES)),
    *((f"Poisson({m})", stats.poisson(m)) for m in (0.2, 4, 75.5)),
    *((f"Hypergeometric{s}", stats.hypergeom(*s)) for s in ((52, 13, 5), (10, 8, 7), (400, 150, 60))),
]
CONTINUOUS = [
    *((f"Uniform({a}, {b})", stats.uniform(a, b - a)) for a, b in ((0, 1), (-2.5, 7))),
    *((f"Normal({m}, sd = {s})", stats.norm(m, s)) for m, s in product((-3, 1650), (0.2, 15))),
    ("Normal(2, var = 5)", stats.norm(2, 5**0.5)),
    *((f"Exponential(rate = {r})", stats.expon(scale=1 / r)) for r in (0.01, 3)),
    ("Exponential(mean = 40)", stats.expon(scale=40)),
    *((f"Beta({a}, {b})", stats.beta(a, b)) for a, b in product((0.5, 1, 3, 40), (1, 2.5, 6))),
    *((f"Gamma({k}, rate = {r})", stats.gamma(k, scale=1 / r)) for k, r in product((0.3, 2.5, 9), (0.5, 4))),
    ("Gamma(3, scale = 2)", stats.gamma(3, scale=2)),
    ("density(2x, x, 0, 1)", stats.triang(1)),
    ("density(3/x^4, x, 1, inf)", stats.pareto(3)),
    ("density(exp(-abs(x))/2, x, -inf, inf)", stats.laplace()),
]


def assert_agrees(family, wanted):
    answers = probwork.solve(f"X ~ {family}\n" + "\n".join(f"ask {question}" for question in wanted))
    found = {question: answer.decimal for question, answer in zip(wanted, answers, strict=True)}
    assert found == pytest.approx(wanted, rel=1e-8, abs=1e-12)


def summaries(peer):
    quantiles = {f"quantile(X, {level})": peer.ppf(level) for level in (0.07, 0.93)}
    return {"E(X)": peer.mean(), "Var(X)": peer.var(), "SD(X)": peer.std(), **quantiles}


@pytest.mark.parametrize(("family", "peer"), DISCRETE, ids=[family for family, _ in DISCRETE])
def test_discrete(family, peer):
    low, high = int(peer.ppf(0.2)), int(peer.ppf(0.9))
    wanted = {
        f"P(X = {high})": peer.pmf(high),
        f"P(X <= {low})": peer.cdf(low),
        f"P(X > {high})": peer.sf(high),
        f"P({low} < X < {high}.5)": peer.cdf(high) - peer.cdf(low),
        f"P(X != {low} | X <= {high})": 1 - peer.pmf(low) / peer.cdf(high),
    }
    assert_agrees(family, wanted | summaries(peer))


@pytest.mark.parametrize(("family", "peer"), CONTINUOUS, ids=[family for family, _ in CONTINUOUS])
def test_continuous(family, peer):
    low, high = (round(peer.ppf(level), 4) for level in (0.3, 0.8))
    wanted = {
        f"P(X < {low})": peer.cdf(low),
        f"P(X >= {high})": peer.sf(high),
        f"P(X < {high} | X > {low})": 1 - peer.sf(high) / peer.sf(low),
        f"E(X | X > {low})": peer.expect(lb=low, ub=peer.isf(1e-15), conditional=True, limit=200),
        "median(X)": peer.median(),
    }
    assert_agrees(family, wanted | summaries(peer))


@pytest.mark.parametrize(("family", "peer"), DISCRETE[3:], ids=[family for family, _ in DISCRETE[3:]])
def test_modes(family, peer):
    (answer,) = probwork.solve(f"X ~ {family}; ask mode(X)")
    chances = peer.pmf(range(int(peer.ppf(0.99)) + 1))
    likeliest = [k for k, chance in enumerate(chances) if chance > chances.max() * (1 - 1e-12)]
    assert list(answer.values or [answer.value]) == likeliest
