"""Markov chains from text, beside `sympy.stats`, which is given its matrix ready made."""

import random

import sympy
from sympy.stats import DiscreteMarkovChain

import probwork
from benchmarks.harness import Row, timed


def dense(size, rng):
    weights = [[rng.randint(1, 9) for _ in range(size)] for _ in range(size)]
    return [[sympy.Rational(weight, sum(row)) for weight in row] for row in weights]


def sparse(size, reach, rng):
    """A ring, on which each state also has two moves to others within reach."""

    def row(state):
        first, second = ((state + jump) % size for jump in rng.sample(range(2, reach), 2))
        return f"{state}: {{{(state + 1) % size}: 1/2, {first}: 1/4, {second}: 1/4}}"

    return f"X ~ markov({{{', '.join(map(row, range(size)))}}}, start = 0)"


def solved(text):
    (answer,) = probwork.solve(text)
    assert answer.status in ("exact", "table"), answer.message
    return answer


def measure():
    rng = random.Random(0)
    solved("ask stationary([[0, 1], [1, 0]])")
    rows = dense(80, rng)
    text = f"X ~ markov({rows}); ask stationary(X)"
    theirs = []

    def by_sympy():
        theirs[:] = DiscreteMarkovChain("X", trans_probs=sympy.Matrix(rows)).stationary_distribution()

    ours, peer = timed(lambda: solved(text)), timed(by_sympy, runs=1)
    assert list(solved(text).entries.values()) == theirs
    yield Row("stationary vector, 80 states, dense", "Python, with steps", ours, "sympy.stats", peer, 2)
    for moves, reach in (("short", 10), ("random", 1000)):
        chain = sparse(1000, reach, rng)
        for question in ("stationary(X)", "E(hitting(X, 500))"):
            timing = timed(lambda: solved(f"{chain}; ask {question}"), runs=1)  # noqa: B023
            yield Row(
                f"`{question}`, 1,000 states, 3 {moves} moves each", "Python, with steps", timing, within=5
            )
