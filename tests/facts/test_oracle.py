"""Random small sets of facts against a slow twin: z3 with a variable for every one of the 2^n outcomes."""

import math
import random
from fractions import Fraction
from itertools import combinations, product

import pytest
import z3

from probwork.solvers.facts.algebra import corners
from probwork.solvers.facts.algebra.simplex import Simplex
from tests.helpers import last

NAMES = "ABCD"


class Twin:
    def __init__(self, rng, size):
        self.rng, self.names = rng, NAMES[:size]
        self.weights = {row: z3.Real(str(row)) for row in product([True, False], repeat=size)}
        self.axioms = [z3.Sum(list(self.weights.values())) == 1, *(w >= 0 for w in self.weights.values())]
        # Most facts are true of one hidden table, so that clashes are not the rule.
        self.hidden = {row: rng.choice([0, 1, 1, 2, 3]) + (not any(row)) for row in self.weights}

    def chance(self, holds):
        return z3.Sum([z3.RealVal(0), *(w for row, w in self.weights.items() if holds(row))])

    def event(self, depth=1):
        if depth == 0 or self.rng.random() < 0.55:
            place, wanted = self.rng.randrange(len(self.names)), self.rng.random() < 0.7
            return "not " * (not wanted) + self.names[place], lambda row: row[place] == wanted
        (left, one), (right, other) = self.event(depth - 1), self.event(depth - 1)
        if self.rng.random() < 0.5:
            return f"({left} and {right})", lambda row: one(row) and other(row)
        return f"({left} or {right})", lambda row: one(row) or other(row)

    def measure(self):
        """Its text, its top and bottom, and its value in the hidden table."""
        text, holds = self.event()
        condition, given = self.event() if self.rng.random() < 0.45 else ("", lambda row: True)
        top = sum(w for row, w in self.hidden.items() if holds(row) and given(row))
        bottom = sum(w for row, w in self.hidden.items() if given(row))
        both = self.chance(lambda row: holds(row) and given(row))
        return (
            f"P({text}{' | ' * bool(condition)}{condition})",
            both,
            self.chance(given),
            Fraction(top, bottom or 1),
        )

    def fact(self):
        if self.rng.random() < 0.15:
            word, places = (
                self.rng.choice(["exclusive", "partition"]),
                self.rng.sample(range(len(self.names)), 2),
            )
            allowed = (0, 1) if word == "exclusive" else (1,)
            broken = self.chance(lambda row: sum(row[place] for place in places) not in allowed)
            return f"{word}({', '.join(self.names[place] for place in places)})", broken == 0
        text, top, bottom, number = self.measure()
        number = number if self.rng.random() < 0.85 else Fraction(self.rng.randrange(5), 4)
        sign, level = self.rng.choice(["=", "=", "=", "=", "<", ">="]), z3.RealVal(str(number)) * bottom
        return f"{text} {sign} {number}", z3.And(
            bottom > 0, {"=": top == level, "<": top < level, ">=": top >= level}[sign]
        )

    def independent_events(self):
        """Two or three events, all but the first with a known chance, which keeps the twin linear."""
        places = self.rng.sample(range(len(self.names)), self.rng.choice([2, 3]))
        chances = {place: Fraction(self.rng.randint(1, 4), 5) for place in places[1:]}
        rules = []
        for chosen in (group for size in (1, 2, 3) for group in combinations(places, size)):
            rest = z3.RealVal(str(math.prod(chances.get(place, 1) for place in chosen)))
            first = self.chance(lambda row: row[places[0]]) if places[0] in chosen else 1
            rules.append(
                self.chance(lambda row, chosen=chosen: all(row[place] for place in chosen)) == first * rest
            )
        said = [f"P({self.names[place]}) = {chance}" for place, chance in chances.items()]
        return "; ".join([f"independent({', '.join(self.names[place] for place in places)})", *said]), z3.And(
            rules
        )

    def is_possible(self, *conditions):
        solver = z3.Solver()
        solver.add(*self.axioms, *conditions)
        return solver.check() == z3.sat


@pytest.mark.parametrize("seed", range(250))
def test_values_bounds_and_clashes(seed):
    rng = random.Random(seed)
    twin = Twin(rng, rng.choice([3, 3, 4]) if seed % 3 else 3)
    facts = [twin.fact() for _ in range(rng.randint(1, 7))] + [
        twin.independent_events() for _ in range(seed % 3 == 0)
    ]
    question, top, bottom, _ = twin.measure()
    text = "\n".join([*(said for said, _ in facts), f"ask {question}"])
    answer, rules = last(text), [rule for _, rule in facts]

    assert (answer.status == "contradiction") == (not twin.is_possible(*rules)), text
    if answer.status == "contradiction":
        clashing = [rules[line - 1] for line in answer.lines]
        assert not twin.is_possible(*clashing), text
        if seed % 3:  # Otherwise one line holds several facts.
            assert all(twin.is_possible(*rest) for rest in combinations(clashing, len(clashing) - 1)), text
        return
    rules.append(bottom > 0)
    assert (answer.status == "undefined") == (not twin.is_possible(*rules)), text
    if answer.status == "undefined":
        return
    low, high = (answer.value,) * 2 if answer.status == "exact" else (answer.low, answer.high)
    assert (low == high) == (answer.status == "exact")
    for end, is_open, side in ((low, answer.low_open, -1), (high, answer.high_open, 1)):
        beyond = side * (top - z3.RealVal(str(end)) * bottom)
        assert not twin.is_possible(*rules, beyond > 0), text
        assert twin.is_possible(*rules, beyond == 0) != is_open, text
        assert twin.is_possible(*rules, beyond > -bottom / 10**12), text


@pytest.mark.parametrize("seed", range(20))
def test_events_apart_agree_with_listing_every_outcome(seed):
    rng = random.Random(seed)
    names = [f"T{place}" for place in range(rng.randint(2, 6))]
    prior, chances = (
        Fraction(rng.randint(1, 9), 10),
        {(t, d): Fraction(rng.randint(1, 9), 10) for t in names for d in (True, False)},
    )
    facts = [f"P({t} | {'not ' * (not d)}D) = {chance}" for (t, d), chance in chances.items()]
    least, listed = rng.randint(1, len(names)), ", ".join(names)
    question = f"P(D or (T0 and T1) or not any({listed}) | count({listed}) >= {least} or not T1)"
    top = bottom = 0
    for ill, *results in product([True, False], repeat=len(names) + 1):
        each = (
            chances[t, ill] if result else 1 - chances[t, ill]
            for t, result in zip(names, results, strict=True)
        )
        weight = math.prod(each, start=prior if ill else 1 - prior) * (
            sum(results) >= least or not results[1]
        )
        top, bottom = top + weight * (ill or all(results[:2]) or not any(results)), bottom + weight
    assert (
        last("; ".join([f"P(D) = {prior}", f"independent({listed} | D)", *facts, question])).value
        == top / bottom
    )


@pytest.mark.parametrize("seed", range(60))
def test_the_simplex_method_finds_the_best_corner(seed):
    rng = random.Random(seed)
    rows = [[rng.randint(-4, 4) for _ in range(3)] for _ in range(rng.randint(1, 5))] + [[-1, -1, 9]]
    goal = [rng.randint(-3, 3) for _ in range(3)]
    edges = [*rows, [1, 0, 0], [0, 1, 0]]
    corners = [
        (Fraction(b * f - c * e, a * e - b * d), Fraction(c * d - a * f, a * e - b * d))
        for (a, b, c), (d, e, f) in combinations(edges, 2)
        if a * e != b * d
    ]
    values = [
        goal[0] * x + goal[1] * y + goal[2]
        for x, y in corners
        if all(a * x + b * y + c >= 0 for a, b, c in edges)
    ]
    simplex = Simplex(rows, 2)
    assert simplex.is_feasible == bool(values)
    assert not values or simplex.maximum(goal) == max(values)


@pytest.mark.parametrize("seed", range(15))
def test_corners_agree_with_the_nonlinear_search(seed, monkeypatch):
    rng = random.Random(seed)
    twin = Twin(rng, 2)
    facts = [
        f"{rng.randint(1, 4)}/10 {rng.choice(['<', '<='])} P({name}) {rng.choice(['<', '<='])} 0.8"
        for name in "AB"
    ]
    text = "; ".join(["independent(A, B)", *facts, f"ask {twin.measure()[0]} - P(A and B)"])
    quick = last(text)
    monkeypatch.setattr(corners, "extent", lambda *_: None)
    assert last(text) == quick, text
