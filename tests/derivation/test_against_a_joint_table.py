"""Facts are read off a random joint distribution. Each line of the steps, read back as text, must be true of it."""

import random
from fractions import Fraction
from itertools import product
from math import prod

import pytest

from probwork import exact
from probwork.answers import Equation, Several, maths
from probwork.measures.joint import gathered, where_last_holds
from probwork.measures.solver import Solver
from probwork.model.evaluate import evaluator
from probwork.model.terms import TRUE
from probwork.render.notation import written
from tests.derivation.working import asked, derived, gap, model_of
from tests.helpers import last

SEEDS = range(60)


def shares(rng, count):
    weights = [rng.randint(1, 30) for _ in range(count)]
    return [Fraction(weight, sum(weights)) for weight in weights]


class World(Solver):
    """Outcomes with their probabilities, and the statements that say how its variables are tied."""

    def __init__(self, structure, outcomes, events):
        super().__init__(wants_steps=False)
        self.structure, self.outcomes, self.events = structure, outcomes, events
        self.model = model_of(structure)

    def measure(self, question):
        return self.work(asked(self.model, question)[1]).value

    def joint(self, terms, given=TRUE):
        return where_last_holds(self._joint((*terms, given)))

    def _joint(self, terms):
        def row(outcome):
            values = {v: outcome[str(v.name)] for term in terms for v in term.variables}
            return tuple(evaluator(term)(values) for term in terms)

        if "W" in self.outcomes[0][0]:
            return gathered((row(self._labelled(outcome)), chance) for outcome, chance in self.outcomes)
        return gathered((row(outcome), chance) for outcome, chance in self.outcomes)

    def _labelled(self, outcome):
        (domain,) = (domain for variable, domain in self.model.domains.items() if variable.name == "W")
        return outcome | {"W": domain.values[outcome["W"]]}

    def facts(self, questions):
        return "\n".join(
            [self.structure, *(f"{question} = {self.measure(question)}" for question in questions)]
        )

    def event(self, rng, depth=2):
        if depth == 0 or rng.random() < 0.3:
            return rng.choice(["{}", "{}", "not {}"]).format(rng.choice(self.events))
        form = rng.choice(
            ["({} and {})", "({} or {})", "(neither {} nor {})", "({} but not {})", "(count({}, {}) = 1)"]
        )
        return form.format(*(f"({self.event(rng, depth - 1)})" for _ in range(2)))

    def question(self, rng):
        given = self.event(rng, 1) if rng.random() < 0.5 else "true"
        is_conditional = given != "true" and self.measure(f"P({given})") != 0
        return f"P({self.event(rng)}{f' | {given}' * is_conditional})"


def free(rng, names, structure=""):
    cells = [dict(zip(names, cell, strict=True)) for cell in product((True, False), repeat=len(names))]
    return World(structure, list(zip(cells, shares(rng, len(cells)), strict=True)), list(names))


def two_events(rng):
    sets = [
        ["P(A)", "P(B)", "P(A and B)"],
        ["P(A)", "P(B')", "P(A or B)"],
        ["P(A)", "P(B | A)", "P(not B | not A)"],
        ["P(A)", "P(B)", "P(A | B)"],
        ["P(A but not B)", "P(B and not A)", "P(neither A nor B)"],
        ["odds(A)", "P(B | A)", "P(B)"],
        ["P(B)", "P(A or B)", "P(A' or B')"],
    ]
    return free(rng, "AB"), rng.choice(sets)


def three_events(rng):
    overlaps = ["P(A)", "P(B)", "P(C)", "P(A, B)", "P(A, C)", "P(B, C)", "P(A, B, C)"]
    tree = ["P(A)", "P(B | A)", "P(B | A')", *(f"P(C | {a}, {b})" for a in ("A", "A'") for b in ("B", "B'"))]
    return free(rng, "ABC"), rng.choice([overlaps, tree])


def independent(rng):
    chances = {name: shares(rng, 2)[0] for name in "ABCD"}
    cells = [dict(zip("ABCD", cell, strict=True)) for cell in product((True, False), repeat=4)]
    outcomes = [(cell, prod(p if cell[name] else 1 - p for name, p in chances.items())) for cell in cells]
    return World("independent(A, B, C, D)", outcomes, list("ABCD")), ["P(A)", "P(not B)", "odds(C)", "P(D)"]


def causes(rng):
    """Two tests that are independent given the cause, which is a variable or else a partition."""
    likelihoods = {test: [shares(rng, 2)[0] for _ in range(3)] for test in "ST"}
    is_variable, outcomes = rng.random() < 0.5, []
    for (cause, prior), s, t in product(enumerate(shares(rng, 3)), (True, False), (True, False)):
        cell = {"W": cause} if is_variable else {name: cause == at for at, name in enumerate("ABC")}
        each = [
            likelihoods[k][cause] if seen else 1 - likelihoods[k][cause] for k, seen in (("S", s), ("T", t))
        ]
        outcomes.append((cell | {"S": s, "T": t}, prior * prod(each)))
    tests = "ST" if is_variable else "S"
    structure = "W in {A, B, C}; independent(S, T | W)" if is_variable else "partition(A, B, C)"
    stated = ["P(A)", "P(C)", *(f"P({test} | {cause})" for test in tests for cause in "ABC")]
    return World(structure, outcomes, [*"ABC", *tests]), stated


KINDS = [two_events, three_events, independent, causes]


def named_numbers(held):
    if isinstance(held, maths.Known):
        yield written(held.name), held.value
    elif isinstance(held, maths.Math | tuple):
        for part in held if isinstance(held, tuple) else vars(held).values():
            yield from named_numbers(part)


def assert_true_of(world, steps):
    for line in (line for step in steps for line in step.lines if isinstance(line, Equation)):
        for name, number in [(written(line.name), line.result), *named_numbers(line.formula)]:
            if "…" not in name and not exact.unknowns_in(number):
                assert world.measure(name) == number, name


@pytest.mark.parametrize("kind", KINDS)
def test_every_line_is_true_and_nearly_every_question_is_derived(kind):
    missed = []
    for seed in SEEDS:
        rng = random.Random(seed)
        world, stated = kind(rng)
        question = world.question(rng)
        steps = derived(world.facts(stated), question, world.measure(question))
        missed += [(stated, question)] * (steps is None)
        assert_true_of(world, steps or ())
    assert len(missed) <= len(SEEDS) // 20, missed


@pytest.mark.parametrize("kind", KINDS)
def test_every_line_is_used(kind):
    for seed in SEEDS[:20]:
        rng = random.Random(seed)
        world, stated = kind(rng)
        question = world.question(rng)
        steps = derived(world.facts(stated), question, world.measure(question)) or ()
        lines = [line for step in steps for line in step.lines if isinstance(line, Equation)]
        if not any(step.rule in ("solve", "given") for step in steps):
            for place, line in enumerate(lines[:-1]):
                later = {name for other in lines[place + 1 :] for name, _ in named_numbers(other.formula)}
                assert written(line.name) in later or "…" in later, question


@pytest.mark.parametrize("kind", KINDS)
def test_a_wrong_value_gets_no_derivation(kind):
    for seed in SEEDS[:5]:
        rng = random.Random(seed)
        world, stated = kind(rng)
        question = world.question(rng)
        truth = world.measure(question)
        for wrong in (truth + Fraction(1, 10**12), Several((truth, truth + 1))):
            assert derived(world.facts(stated), question, wrong) is None


@pytest.mark.parametrize("kind", KINDS)
def test_stating_what_is_needed_settles_the_question(kind):
    settled = 0
    for seed in SEEDS[:25]:
        rng = random.Random(seed)
        world, stated = kind(rng)
        stated, question = rng.sample(stated, len(stated) - 1), world.question(rng)
        found = gap(world.facts(stated), question)
        assert_true_of(world, found.steps)
        if found.needs:
            answer = last(f"{world.facts([*stated, *found.needs])}\nask {question}")
            assert (answer.status, answer.value) == ("exact", world.measure(question)), (stated, question)
            settled += 1
    assert settled >= 5
