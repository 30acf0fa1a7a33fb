"""Random small programs give the same tables as plain listing does."""

import random
from fractions import Fraction
from pathlib import Path

import pytest

from probwork import Session
from probwork.base.errors import ProbworkError
from probwork.model.model import Model
from probwork.model.resolving import extend, resolve_question
from probwork.solvers.experiments import ExperimentSolver, engine
from probwork.solvers.experiments.counting import observing
from probwork.solvers.experiments.plans import flat_program as flat
from probwork.solvers.experiments.plans import lists, simplifying, stages, unfolding
from probwork.syntax.script import read_script
from tests.experiments.listing import TooMany, table

BAGS = ["(1..4)", "(1..5)", "{1: 2, 2: 1, 3: 2}", "{0: 3, 1: 2}", "{-1: 1, 2: 2, 1/2: 1, 3: 1}"]

# In these, X is a list, N a number, B an event, K a small count, V a value and G a bag.
LISTS = [
    "draw(K, G)",
    "draw(3, G)",
    "draw(4, G)",
    "shuffle(G)",
    "dice(3, 3)",
    "dice(4, 2)",
    "trials(K, pick(G))",
    "trials(3, pick({0: 1/3, 2: 1/2, 3: 1}))",
    "trials(2, N + die(2))",
    "dice(die(3), 3)",
    "if B then draw(2, G) else draw(3, G)",
    "if B then dice(2, 3) else dice(3, 2)",
    "draw(2, G - X)",
    "draw(1, G - X)",
    "draw(2, G - [N])",
    "draw(2, G + X)",
    "[if y = V then die(2) else y for y in X]",
    "[die(2) for y in X if y > 1]",
]
VIEWS = [
    "sort(X)",
    "reverse(X)",
    "pattern(X)",
    "highest(X, K)",
    "lowest(X, 2)",
    "X[1..2]",
    "X[2..3]",
    "(X mod 2)",
    "(X * 2 - 3)",
    "[y for y in X if y != V]",
    "[y * N for y in X]",
    "[N, N]",
]
NUMBERS = [
    *(f"{name}(X)" for name in ("sum", "product", "max", "min", "len", "mean", "distinct")),
    "count(X = V)",
    "count(X > N)",
    "position(X, V)",
    "longest_run(X, V)",
    "X[1]",
    "X[K]",
    "max(pattern(X))",
    "count(X[i] = i for i in 1..3)",
    "count(X[i] < X[i + 1] for i in 1..2)",
    "count(y in X for y in X)",
    "(N + N)",
    "(N - N + N)",
    "(N * N)",
    "max(N, N, N)",
    "(if B then N else N)",
    "(if B then N + die(2) else 0)",
    "count(B, B, B)",
    "pick(X)",
]
EVENTS = [
    "(N = V)",
    "(N = N)",
    "(N >= K)",
    "(N < 3/2)",
    "(1 < N <= 3)",
    "(N + N = 4)",
    "(N is even)",
    "any(X = V)",
    "all(X > 1)",
    "(V in X)",
    "(X = [1, 2])",
    "(X = [2, 1, 1])",
    "(X = X)",
    "(sort(X) = sort(X))",
    "(B and B)",
    "(B or B or B)",
    "(not B)",
]
BLOCKS = [
    "if B\n@ = N\nelse\n@ ~ die(3)\nend",
    "@ = 0\nrepeat K\n@ = @ + die(2) * N\nend",
    "@ = N\nrepeat\n@ = @ + die(2)\nuntil @ > 2 or rounds = 3\n@r = rounds",
    "@ = die(3)\nwhile @ > 0\n@ = @ - die(2)\nend\n@r = rounds",
    "@ = 0\nrepeat\nif rounds is odd\n@ = @ + 1\nelse\n@ = @ + die(2)\nend\nuntil @ >= 3\n@r = rounds",
    "@ = 0\nrepeat 2\n@r = 0\nwhile @r < 2\n@r = @r + die(2)\nend\n@ = @ + @r * rounds\nend",
]


def _value(model, measure):
    return ExperimentSolver(model.without_steps(), measure.parts).work(measure).value


class Writer:
    """Writes random programs. One bag is used throughout, so that draws from it bear on each other."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.bag = self.random.choice(BAGS)
        self.lists, self.numbers = [], []

    def filled(self, form, depth):
        return "".join(self.part(sign, depth - 1) if sign in "XNBKVG" else sign for sign in form)

    def part(self, sign, depth):
        choice, is_leaf = self.random.choice, self.random.random() > 0.3 * depth
        match sign:
            case "X":
                return choice(self.lists) if is_leaf else self.filled(choice(VIEWS), depth)
            case "N" if is_leaf and self.numbers and self.random.random() < 0.5:
                return choice(self.numbers)
            case "N":
                return self.filled(choice(NUMBERS[: 14 if is_leaf else None]), depth)
            case "B":
                return self.filled(choice(EVENTS[: 14 if is_leaf else None]), depth)
        return self.bag if sign == "G" else choice("123")

    def program(self):
        lines = []
        for name in ("xs", "ys", "zs")[: self.random.choice([1, 1, 2, 2, 3])]:
            form = self.random.choice(LISTS if self.lists else LISTS[:8])
            lines.append(f"{name} ~ {self.filled(form, 1)}")
            self.lists.append(name)
            if self.random.random() < 0.4:
                form = self.random.choice([*BLOCKS, "@ ~ pick(G)", "@ = N", "@ = N", "@ ~ pick(G - X)"])
                lines.append(self.filled(form, 2).replace("@", f"{name}n"))
                self.numbers += [f"{name}n", *[f"{name}nr"] * ("= rounds" in form)]
        return "\n".join(lines)


def resolved(text, question):
    """The model is built without the search for faults, so that the engine meets them itself."""
    model = Model()
    for entry in read_script(text):
        model = extend(model, entry.statement)
    (entry,) = read_script(f"ask {question}")
    return resolve_question(model, entry.statement.expression)


def cases(seed, question):
    """Some programs and measures that have no fault, each with the table that listing gives."""
    for each in range(seed * 1000, seed * 1000 + 25):
        writer = Writer(each)
        text, asked = writer.program(), writer.filled(question, 3)
        try:
            model, measure = resolved(text, asked)
            terms = (*measure.operands, measure.given)
            rows = table(model.program, terms, most=500)
        except (ProbworkError, TooMany):
            continue
        if not any(term.unknowns for term in terms):
            yield f"{text}\nask {asked}", model, measure, rows


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("question", ["dist(N)", "dist(X)", "dist([N, N] | B)", "P(B | B)"])
def test_tables(seed, question):
    for text, model, measure, rows in cases(seed, question):
        assert engine.Engine(model).joint((*measure.operands, measure.given)) == rows, text
        held = {row[:-1]: chance for row, chance in rows.items() if row[-1]}
        assert engine.Engine(model).joint(measure.operands, measure.given) == held, text


@pytest.mark.parametrize(
    "question", ["dist([sort(X)[1], sort(X)[K]])", "dist([count(X = 1), any(X = 2), V in X])"]
)
def test_unfolded_lists(question, monkeypatch):
    monkeypatch.setattr(unfolding, "_FEWEST_SORTED", 1)
    monkeypatch.setattr(unfolding, "_FEWEST_SORTS", 1)
    for seed in (10, 11):
        for text, model, measure, rows in cases(seed, question):
            assert engine.Engine(model).joint((*measure.operands, measure.given)) == rows, text


@pytest.mark.parametrize("is_by_kind", [True, False])
@pytest.mark.parametrize("question", ["dist([N, N] | B)", "dist(N + N)"])
def test_the_ways_for_large_programs_on_small_ones(question, is_by_kind, monkeypatch):
    def forced(_, readers, *__):
        return is_by_kind and not any(reader.statistic.needs_order for reader in readers)

    monkeypatch.setattr(observing, "_is_by_kind", forced)
    monkeypatch.setattr(lists, "_FEWEST_MATCHES", 1)
    monkeypatch.setattr(lists, "_MOST_SLICES", 0)
    monkeypatch.setattr(stages, "_FEWEST_PAIRS", 0)
    monkeypatch.setattr(flat, "_LARGEST", {False: 3, True: 5})
    monkeypatch.setattr(simplifying, "_MOST_UNROLLED", 1 if is_by_kind else 100)
    for seed in (12, 13):
        for text, model, measure, rows in cases(seed, question):
            assert engine.Engine(model).joint((*measure.operands, measure.given)) == rows, text


@pytest.mark.parametrize("seed", range(4, 6))
@pytest.mark.parametrize(
    "question", ["cov(N, N)", "cov(sum(X) + N, count(X > 1) | B)", "cov(sum(X), sum(X))"]
)
def test_moments_by_parts(seed, question, monkeypatch):
    monkeypatch.setattr(engine, "_FIRST_TRY", 0)
    for text, model, measure, rows in cases(seed, question):
        if evidence := sum(chance for row, chance in rows.items() if row[-1]):
            held = [(x, y, Fraction(p) / evidence) for (x, y, holds), p in rows.items() if holds]
            crossed = sum(x * y * p for x, y, p in held)
            means = sum(x * p for x, _, p in held) * sum(y * p for _, y, p in held)
            assert _value(model, measure) == crossed - means, text


@pytest.mark.parametrize("seed", range(6, 9))
def test_a_fault_on_any_path_spoils_the_questions_below(seed):
    for each in range(seed * 1000, seed * 1000 + 30):
        text = Writer(each).program()
        try:
            model, _ = resolved(text, "1")
        except ProbworkError:
            continue
        try:
            is_sound = bool(table(model.program, (), most=500))
        except ProbworkError:
            is_sound = False
        except TooMany:
            continue
        answer = Session(Path()).run(f"{text}\nask 1 + 1")[-1]
        assert (answer.status == "exact") == is_sound, text


TWO_DRAWS = "x ~ draw(2, 1..4); y ~ draw(2, 1..4)\n"
CARDS = "few = deck - [x for x in deck if rank(x) > 2]\n"


@pytest.mark.parametrize(
    ("text", "term"),
    [
        (CARDS + "h ~ draw(3, few)", "[pattern(rank(h)), distinct(suit(h)), count(h is red)]"),
        (CARDS + "h ~ draw(3, few)", "[h = [ace, red, spade], position(h, heart), ace of clubs in h]"),
        (CARDS + "h ~ draw(3, few)", "[suit(h[1]) = suit(h[3]), h[2] is ace]"),
        ("h ~ draw(2, {a: 2, b: 3}); k ~ draw(2, {a: 2, b: 3} - h)", "[count(h = a), pattern(k), k[2]]"),
        ("x ~ dice(3, 3); k ~ die(2)", "[x[k + 1] = k, x[x[1]]]"),
        ("x ~ draw(3, 1..4); y ~ draw(2, 1..4)", "[position(x, y[1]), count(z in x for z in y)]"),
        ("x ~ draw(3, 1..4); y ~ draw(2, 1..4)", "[position(1..4, y[1]), x[1] = y[1]]"),
        ("A = {1, 2}; B = {2, 3, 3}; x ~ draw(1, {A, B}); y ~ pick({A, B})", "pick(x[1]) = pick(y)"),
        ("x ~ dice(4, 3)", "[count(x[i] = x[j] for i in 1..3 for j in i + 1..4), x[1]]"),
        ("x ~ dice(4, 4)", "all(x[i] != x[j] for i in 1..4 for j in 1..4 if j < i)"),
        ("x ~ draw(3, {a: 3, b: 2, c})", "count(x[i] != x[j] for i in 1..2 for j in i + 1..3)"),
        (CARDS + "h ~ draw(3, few); c ~ pick(h[2..3])", "[c is red, count(h is ace)]"),
        (CARDS + "repeat\n c ~ pick(few)\n few = few - c\nuntil c is black", "[rounds, rank(c)]"),
        ("x ~ draw(3, 1..5); y ~ draw(2, x)", "[sum(x), y, count(x > y[1])]"),
        ("x ~ dice(3, 3); y ~ draw(2, x)", "[position(x, 1), y]"),
        ("x ~ draw(4, {a: 2, b: 2, c: 2})", "pattern(x) = [2, 1, 1]"),
        ("x ~ draw(4, {a: 2, b: 2, c: 2})", "pattern(x) = [1, 2, 1]"),
        ("x ~ die(3); y ~ copies(2, x + 1)", "[x, sum(y)]"),
        ("x ~ die(3); t = 0\nrepeat 2\n t = t + sum(copies(2, x))\nend", "[x, t]"),
        (TWO_DRAWS + "z ~ if x[1] != x[2] then shuffle(1..3) else [1]", "z = [1, 2, 3] or x[1] = y[1]"),
        (TWO_DRAWS + "z ~ if x[1] != x[2] then 1 + die(2) else 0", "z + count(x = y[1])"),
        (TWO_DRAWS + "z ~ if x[1] != x[2] then coins(die(2)) else []", "len(z) + count(x = y[1])"),
        (TWO_DRAWS + "z ~ [die(2) for v in x if v != x[1]]", "sum(z) + count(x = y[1])"),
        ("x ~ shuffle({1: 3, 2: 2})", "count(sum(x[i..i + 1]) = 3 for i in 1..4)"),
        ("x ~ trials(4, pick({-2, 3, 1/2}))", "[product(x) mod 4, sort(x)[2], sum(lowest(x, 3))]"),
        ("x ~ sort(draw(4, {1: 2, 2, 3: 2, 5}))", "[x[i + 1] - x[i] for i in 1..3]"),
        ("x ~ dice(5, 3)", "[max(longest_run(x, 1), count(x = 2), 1) = 2, min(sum(x), 3 * x[1]) < 7]"),
        ("x ~ sort(dice(5, 3))", "[x[1] + x[5], x[2] = x[4]]"),
        (CARDS + "x ~ sort(rank(draw(4, few)))", "[x[1], x[2] + x[3], x[4]]"),
        ("x ~ draw(3, 1..10)", "[any(k + 1 in x for k in x), all(11 - k not in x for k in x)]"),
        ("x ~ dice(3, 10)", "[any(2k in x for k in x), count(x = 4)]"),
        ("x ~ draw(3, 1..10)", "[any(k + 1 in x for k in x), max(x)]"),
        ("x ~ draw(3, 1..10)", "[count(k <= x <= k + 1) for k in 1..9]"),
        ("x ~ shuffle({1: 2, 2, 3}); y ~ dice(4, 3)", "count(x[i] < y[i] for i in 1..4)"),
        ("x ~ shuffle(1..4); y ~ draw(4, 1..5)", "[count(x[i] = y[i] for i in 1..4), y[1]]"),
        ("x ~ shuffle(1..4); y ~ shuffle({1: 2, 4: 2})", "count(x[i] + i > y[i] for i in 1..4)"),
        ("x ~ shuffle(1..3); y ~ draw(3, (1..6) - x)", "count(x[i] + 3 = y[i] for i in 1..3)"),
        (
            CARDS + "h ~ draw(2, few); c ~ pick(few - h)",
            "[pattern(suit(few - h - c)), c is red, h[1] is ace]",
        ),
        ("x ~ draw(2, {1: 2, 2: 2, 5})", "[sum({1: 2, 2: 2, 5} - x), x[2], pick({1: 2, 2: 2, 5} - x)]"),
        ("x ~ trials(7, pick({0: 1, 1: 2, 2: 1/2}) > 0)", "longest_run(x[2..7], true)"),
    ],
)
def test_cards_labels_and_symmetries(text, term):
    model, measure = resolved(text, f"dist({term})")
    assert engine.Engine(model).joint(measure.operands) == table(model.program, measure.operands)


@pytest.mark.parametrize("seed", range(12))
def test_matches_on_random_boards(seed):
    chooser = random.Random(seed)
    tests = [f"x[{place}] in {chooser.sample(range(1, 6), chooser.randint(1, 4))}" for place in range(1, 6)]
    model, measure = resolved("x ~ draw(5, {1: 2, 2, 3, 4, 5})", f"dist(count({', '.join(tests)}))")
    assert engine.Engine(model).joint(measure.operands) == table(model.program, measure.operands)
