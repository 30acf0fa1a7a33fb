"""Random small chains, against a list of their paths and against the textbook's matrix formulas."""

import math
import random
from fractions import Fraction
from itertools import pairwise, product

import pytest
import sympy

import probwork
from tests.helpers import last, value

STEPS = 4
SEEDS = range(12)


def random_rows(dice, size):
    rows = []
    for state in range(size):
        weights = [dice.choice([0, 0, 1, 2, 3]) for _ in range(size)]
        weights[state] += not any(weights)
        rows.append([Fraction(weight, sum(weights)) for weight in weights])
    return rows


def listed(rows):
    return "[" + ", ".join(f"[{', '.join(map(str, row))}]" for row in rows) + "]"


def random_chain(seed):
    dice = random.Random(seed)
    rows = random_rows(dice, dice.randint(2, 4))
    return rows, f"X ~ markov({listed(rows)}, start = {{1: 2, 2: 1}})\n"


def paths(rows):
    for path in product(range(1, len(rows) + 1), repeat=STEPS + 1):
        start = {1: Fraction(2, 3), 2: Fraction(1, 3)}.get(path[0], 0)
        if chance := start * math.prod(rows[at - 1][to - 1] for at, to in pairwise(path)):
            yield path, chance


def first_at(path, state, first=0):
    return next((time for time in range(first, len(path)) if path[time] == state), math.inf)


EVENTS = {
    "X[3] = 2": lambda x: x[3] == 2,
    "X[1] = 1 and X[4] != 1": lambda x: x[1] == 1 and x[4] != 1,
    "X[0] = 2": lambda x: x[0] == 2,
    "X[2] < X[4]": lambda x: x[2] < x[4],
    "count(X[1..4] = 1) >= 2": lambda x: x[1:].count(1) >= 2,
    "hitting(X, 2) <= 3": lambda x: first_at(x, 2) <= 3,
    "returning(X, 1) in {2, 4}": lambda x: first_at(x, 1, 1) in (2, 4),
    "returning(X, 1) > 2": lambda x: first_at(x, 1, 1) > 2,
    "returning(X, 1) < returning(X, 2) < 5": lambda x: first_at(x, 1, 1) < first_at(x, 2, 1) < 5,
}


@pytest.mark.parametrize("seed", SEEDS)
def test_a_conditional_chance_is_that_of_the_listed_paths(seed):
    rows, chain = random_chain(seed)
    every, dice = list(paths(rows)), random.Random(seed)
    for event in EVENTS:
        given = dice.choice(list(EVENTS))
        kept = [(path, chance) for path, chance in every if EVENTS[given](path)]
        answer = last(f"{chain}ask P({event} | {given})")
        if kept:
            part = sum(chance for path, chance in kept if EVENTS[event](path))
            assert answer.value == part / sum(chance for _, chance in kept), (event, given)
            assert (
                "tally" not in [step.rule for step in answer.steps]
                or "count" in event + given
                or "<" in event
            )
        else:
            assert answer.status == "undefined"


@pytest.mark.parametrize("seed", SEEDS)
def test_a_hidden_state_is_that_of_the_listed_paths(seed):
    rows, chain = random_chain(seed)
    weights = [(x, chance * Fraction(x[1] * (5 - x[2]) * x[4], 125)) for x, chance in paths(rows)]
    text = f"{chain}seen ~ [chance(X[i]/5) for i in [1, 2, 4]]; ask P(X[3] = 1 | seen = [true, false, true])"
    assert value(text) == sum(weight for x, weight in weights if x[3] == 1) / sum(
        weight for _, weight in weights
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_an_absorbing_chain_follows_its_fundamental_matrix(seed):
    dice = random.Random(seed)
    inner = [[share * Fraction(4, 5) for share in row] for row in random_rows(dice, 3)]
    wins = [Fraction(dice.randint(1, 3), 20) for _ in inner]
    rows = [[*row, win, Fraction(1, 5) - win] for row, win in zip(inner, wins, strict=True)]
    chain = f"X ~ markov({listed([*rows, [0, 0, 0, 1, 0], [0, 0, 0, 0, 1]])}, start = 1); T = hitting(X, {{4, 5}})\n"
    visits = (sympy.eye(3) - sympy.Matrix(inner)).inv()
    times, winning = visits * sympy.ones(3, 1), visits * sympy.Matrix(wins)
    expected = {
        "E(visits(X, 2))": visits[0, 1],
        "Var(visits(X, 2))": visits[0, 1] * (2 * visits[1, 1] - 1 - visits[0, 1]),
        "P(visits(X, 1) = 2)": (1 - 1 / visits[0, 0]) / visits[0, 0],
        "E(T)": times[0],
        "Var(T)": ((2 * visits - sympy.eye(3)) * times)[0] - times[0] ** 2,
        "Var(visits(X, 1) + visits(X, {2, 3}) - T)": 0,
        "E(min(hitting(X, 4), hitting(X, 5)))": times[0],
        "P(X[T] = 4)": winning[0],
        "E(T | hitting(X, 4) < inf)": (visits * winning)[0] / winning[0],
        "P(T is odd)": ((sympy.eye(3) - sympy.Matrix(inner) ** 2).inv() * sympy.ones(3, 1))[0] / 5,
        "E(hitting(X, 4))": sympy.oo,
    }
    answers = probwork.solve(chain + "\n".join(f"ask {question}" for question in expected))
    assert [answer.value for answer in answers] == list(expected.values())


@pytest.mark.parametrize("seed", range(30))
def test_the_long_run_is_the_one_fixed_vector(seed):
    rows, chain = random_chain(seed)
    matrix, answer = sympy.Matrix(rows), last(f"{chain}ask stationary(X)")
    fixed = (matrix.T - sympy.eye(len(rows))).nullspace()
    if len(fixed) > 1:
        assert answer.status == "undefined"
    else:
        assert list(answer.entries.values()) == list(fixed[0] / sum(fixed[0]))
    returns = [steps for steps in range(1, 13) if (matrix**steps)[0, 0]]
    assert last(f"{chain}ask period(X, 1)").value == (math.gcd(*returns) or None)


@pytest.mark.parametrize(
    "question",
    ["P(X[n] = 1)", "E(X[n])", "P(X[n + 1] = 2, X[n] = 1)", "P(returning(X, 1) > n)", "P(hitting(X, 3) = n)"],
)
def test_a_formula_in_n_gives_each_number(question):
    chain = "X ~ markov([[1/2, 1/4, 1/4], [1/2, 0, 1/2], [1/4, 1/4, 1/2]], start = 1)\n"
    formula = value(f"{chain}ask {question}")
    (n,) = formula.free_symbols
    for steps in range(5):
        assert sympy.simplify(formula.subs(n, steps) - value(f"n = {steps}; {chain}ask {question}")) == 0


def test_many_steps_are_a_power_of_the_matrix():
    rows = [[Fraction(1, 2), Fraction(1, 2)], [Fraction(1, 3), Fraction(2, 3)]]
    assert (
        value(f"X ~ markov({listed(rows)}, start = 1); ask P(X[500] = 2)")
        == (sympy.Matrix(rows) ** 500)[0, 1]
    )


@pytest.mark.parametrize(
    "question",
    [
        "P(X[2] = 1 | X[3] = 2)",
        "E(visits(X, 2))",
        "P(hitting(X, 3) < inf)",
        "P(returning(X, 1) = 2)",
        "P(visits(X, 3) = inf)",
    ],
)
def test_a_simulation_agrees(question):
    chain = "X ~ markov([[1/4, 1/2, 1/4, 0], [1/2, 1/4, 0, 1/4], [0, 0, 1, 0], [0, 0, 0, 1]], start = 1)\n"
    estimate = last(f"{chain}ask simulate({question}, runs = 2000)")
    assert abs(estimate.decimal - value(f"{chain}ask {question}")) < estimate.high - estimate.low


@pytest.mark.parametrize(
    ("total", "gain"),
    [
        ("sum(X[i]^2 for i in 0..T - 1)", "before^2"),
        ("count(X[0..T] = 2)", "(if before = 2 then 1 else 0)"),
        ("count(X[1..T] = 1)", "(if at = 1 then 1 else 0)"),
    ],
)
@pytest.mark.parametrize("measure", ["E", "Var"])
def test_a_total_up_to_a_hitting_time_is_that_of_a_loop(total, gain, measure):
    move = "move(s) = if s = 1 then pick({1: 2, 2: 1, 3: 1}) else pick({1, 3})\n"
    chain = f"X ~ markov(move, start = 1); T = hitting(X, 3); ask {measure}({total})"
    loop = (
        f"at = 1; t = 0\nrepeat\n before = at; at = move(at); t = t + {gain}\nuntil at = 3\nask {measure}(t)"
    )
    assert value(move + chain) == value(move + loop)


def test_a_rule_with_an_endless_distribution_needs_its_states():
    text = "sell(s) = max(s - Poisson(1), 0); X ~ markov(sell, start = 2{}); ask P(X[1] = 1)"
    assert value(text.format(", states = [0, 1, 2]")) == sympy.exp(-1)
    assert "name them" in last(text.format("")).message
    assert "`states` lacks" in last(text.format(", states = [1, 2]")).message
