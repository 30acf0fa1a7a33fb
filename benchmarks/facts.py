"""Stated facts: everyday questions, and the large ones whose structure spares the 2^n outcomes."""

import random
import statistics
from fractions import Fraction
from itertools import combinations

import probwork
from benchmarks.harness import Row, Timing, timed

rng = random.Random()


def chance():
    return f"0.{rng.randrange(1, 100):02}"


def causes(count):
    names = [f"C{place}" for place in range(count)]
    weights = [rng.randrange(1, 50) for _ in names]
    facts = [
        f"P({c}) = {w}/{sum(weights)}; P(E | {c}) = {chance()}" for c, w in zip(names, weights, strict=True)
    ]
    return "\n".join([f"partition({', '.join(names)})", *facts, "ask P(C1 | E)"])


def independent(count):
    names = ", ".join(f"A{place}" for place in range(count))
    facts = [f"P(A{place}) = {chance()}" for place in range(count)]
    return "\n".join([f"independent({names})", *facts, f"ask P(count({names}) >= {count // 2})"])


def tests(count):
    names = ", ".join(f"T{place}" for place in range(count))
    facts = [f"P(T{place} | D) = {chance()}; P(T{place} | not D) = {chance()}" for place in range(count)]
    return "\n".join([f"P(D) = {chance()}; independent({names} | D)", *facts, f"ask P(D | {names})"])


def entangled(count):
    """Every event and every pair, as they are in a table made at random."""
    weights = [rng.randrange(1, 10) for _ in range(2**count)]

    def fact(*events):
        inside = sum(
            weight for outcome, weight in enumerate(weights) if all(outcome >> e & 1 for e in events)
        )
        return f"P({', '.join(f'A{e}' for e in events)}) = {Fraction(inside, sum(weights))}"

    facts = [fact(*events) for size in (1, 2) for events in combinations(range(count), size)]
    return "\n".join([*facts, f"ask P(A0 | any({', '.join(f'A{e}' for e in range(1, count))}))"])


def textbook():
    low = f"0.0{rng.randrange(1, 10)}"
    return [
        causes(3),
        tests(2),
        independent(3),
        f"P(D) = {low}; P(pos | D) = {chance()}; P(pos | not D) = {chance()}; ask P(D | pos)",
        f"P(A) = 0.4; P(B) = 0.3; P(A and B) = {low}; ask P(not A and not B)",
        f"P(A) = {chance()}; P(B) = {chance()}; ask P(A or B)",
        f"independent(A, B); P(A) = {low}; P(B) = p; P(A or B) = 0.6; ask p",
        f"n(all) = 90; n(A) = 40; n(B) = 30; n(A and B) = {rng.randrange(30)}; ask P(A | not B)",
        f"E(X) = 3; SD(X) = {chance()}; SD(Y) = 2; independent(X, Y); ask Var(X - Y)",
    ]


def solved(text):
    """Each text is new, so nothing that was remembered from an earlier one helps."""

    def solve():
        (answer,) = probwork.solve(text)
        assert answer.status in ("exact", "range"), answer
        str(answer)

    return timed(solve, runs=1).seconds


def measure():
    seconds = [solved(text) for _ in range(8) for text in textbook()][len(textbook()) :]
    yield Row(
        "median textbook question, with steps", "Python", Timing(statistics.median(seconds)), within=0.02
    )
    for job, make, size in (
        ("a partition of 200 causes", causes, 200),
        ("60 independent events", independent, 60),
        ("30 tests independent given a cause", tests, 30),
        ("bounds over 8 entangled events", entangled, 8),
    ):
        yield Row(job, "Python", Timing(statistics.median(solved(make(size)) for _ in range(3))), within=1)
