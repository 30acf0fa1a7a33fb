import gzip
import math
import random
import re
from fractions import Fraction
from itertools import product

import pytest
from sympy import Rational, Symbol

from probwork.answers import Chain
from tests.helpers import last, rules, value

ALARM = """
P(B) = 0.001; P(E) = 0.002
P(A | B, E) = 0.95; P(A | B, not E) = 0.94; P(A | not B, E) = 0.29; P(A | not B, not E) = 0.001
P(J | A) = 0.9; P(J | not A) = 0.05; P(M | A) = 0.7; P(M | not A) = 0.01
network()
"""
LAWN = """network lawn { property note "a { here"; }
variable Rain { type discrete [ 2 ] { True, False }; }
/* a comment */
variable Grass { type discrete [ 3 ] { dry, <damp, 2 }; property position = (1, 2); }
probability ( Grass | Rain ) {
  (False) 0.8, 0.1, 0.1;  // rows go by their labels
  (True) 0.0, 0.25, 0.75;
}
probability ( Rain ) { table 0.2, 0.8; }
"""


def random_network(rng):
    """The facts, and the probability of every joint outcome."""
    sizes = [rng.choice([2, 2, 3]) for _ in range(rng.randint(2, 6))]
    facts, tables = [f"X{n} in 0..{size - 1}" for n, size in enumerate(sizes)], []
    for n, size in enumerate(sizes):
        parents, rows = rng.sample(range(n), min(n, rng.randint(0, 2))), {}
        for key in product(*(range(sizes[parent]) for parent in parents)):
            weights = [rng.choice([0, 1, 2, 5]) for _ in range(size - 1)] + [1]
            rng.shuffle(weights)
            rows[key] = [Fraction(weight, sum(weights)) for weight in weights]
            given = " | " * bool(parents) + ", ".join(
                f"X{parent} = {own}" for parent, own in zip(parents, key, strict=True)
            )
            facts += [f"P(X{n} = {own}{given}) = {rows[key][own]}" for own in range(size - 1)]
        tables.append((parents, rows))
    joint = {
        row: math.prod(
            rows[tuple(row[parent] for parent in parents)][row[n]] for n, (parents, rows) in enumerate(tables)
        )
        for row in product(*map(range, sizes))
    }
    return "\n".join([*facts, "network()"]), joint


def random_event(rng, count):
    tests = [(rng.randrange(count), rng.randrange(2)) for _ in range(rng.choice([1, 1, 2, 5]))]
    said, least = ", ".join(f"X{n} = {own}" for n, own in tests), rng.randint(1, len(tests))
    word = rng.choice(["commas", "any", "count"]) if len(tests) > 1 else "commas"
    least = {"commas": len(tests), "any": 1, "count": least}[word]
    text = {"commas": said, "any": f"any({said})", "count": f"count({said}) >= {least}"}[word]
    return text, lambda row: sum(row[n] == own for n, own in tests) >= least


@pytest.mark.parametrize("seed", range(120))
def test_elimination_agrees_with_enumeration(seed):
    rng = random.Random(seed)
    facts, joint = random_network(rng)
    count = len(next(iter(joint)))
    (event, happens), (condition, given) = random_event(rng, count), random_event(rng, count)
    answer = last(f"{facts}\nask P({event} | {condition})")
    evidence = sum(weight for row, weight in joint.items() if given(row))
    if evidence == 0:
        assert answer.status == "undefined"
        return
    assert (
        answer.value == sum(weight for row, weight in joint.items() if given(row) and happens(row)) / evidence
    )
    final = answer.steps[-1].lines[-1]
    assert not isinstance(final, Chain) or final.sides[-1].value == answer.value
    mean = sum(weight * (row[0] + row[1]) for row, weight in joint.items() if given(row)) / evidence
    assert value(f"{facts}\nask E(X0 + X1 | {condition})") == mean


def test_a_small_network_shows_its_sums():
    text = f"{ALARM}ask P(B | J, M)"
    assert rules(text) == ["factorisation", "sum_out", "bayes"]
    assert "0.001 × 0.998 × 0.94 × 0.9 × 0.7" in str(last(text).steps)


def test_a_large_network_shows_a_summary():
    chain = "\n".join(f"P(A{n + 1} | A{n}) = 0.9; P(A{n + 1} | not A{n}) = 0.2" for n in range(30))
    answer = last(f"P(A0) = 2/3\n{chain}\nnetwork()\nask P(A20 | A10)")
    assert [step.rule for step in answer.steps] == ["pruning", "elimination", "bayes"]
    assert "21 of the 31 variables" in str(answer.steps)


def test_independence_is_a_question():
    assert value(f"{ALARM}ask independent(J, M | A)") is True
    assert value(f"{ALARM}ask independent(B, E | A)") is False


def test_tables_may_hold_unknowns():
    facts = "P(D) = p; P(T | D) = P(U | D) = 1; P(T | not D) = P(U | not D) = 1/2; network()"
    p = Symbol("p")
    assert (value(f"{facts}; P(D | T, U)") - 4 * p / (3 * p + 1)).simplify() == 0
    assert last(f"{facts}; P(D | T) for p in [1/3]").entries == {Rational(1, 3): Rational(1, 2)}
    assert value(f"{facts}; P(T) = 3/4; P(D | T, U)") == Rational(4, 5)


@pytest.mark.parametrize(
    ("facts", "said"),
    [
        ("P(A | B) = P(A | not B) = P(B | A) = P(B | not A) = 0.5", "cycle: A → B → A"),
        ("P(A) = 0.5; P(B | A) = 0.9", "State P(B | not A)"),
        ("P(B | A) = 0.9; P(B | not A) = 0.1", "State P(A)"),
        ("P(A) = -0.5", "P(A) is -1/2, which is negative"),
        ("P(A) = 1.5", "P(not A) would have to be -1/2"),
        ("P(A) = 0.5; P(not A) = 0.4", "adds up to 9/10"),
        ("P(Sky = sunny) = 0.5; P(A | sunny) = 0.1", "list them all"),
        ("x = 1", "no tables"),
    ],
)
def test_a_faulty_table_is_named(facts, said):
    assert said in last(f"{facts}; network(); ask 1").message


def test_a_second_value_for_an_entry_clashes_with_the_first():
    assert last("P(A) = 0.5\nP(A) = 0.4\nnetwork()\nask P(A)").lines == [1, 2]


def loaded(tmp_path, text, question="P(Rain | Grass = 2)"):
    (tmp_path / "lawn.bif").write_text(text, encoding="utf-8", newline="")
    return last(f'network("lawn.bif"); ask {question}', tmp_path)


@pytest.mark.parametrize(
    "text",
    [
        LAWN,
        "\ufeff" + LAWN.replace("\n", "\r\n"),
        re.sub(r"\(False\).*\n.*\n", "table 0.0 0.8 0.25 0.1 0.75 0.1;\n", LAWN),
        LAWN.replace("(False)", "default"),
        LAWN.replace("( Grass | Rain )", '("Grass" "Rain")'),
    ],
)
def test_a_file_reads_the_same_however_it_is_laid_out(tmp_path, text):
    assert loaded(tmp_path, text).value == Rational(15, 23)


def test_names_may_hold_spaces_and_a_file_may_be_gzipped(tmp_path):
    text = LAWN.replace("Rain", "Night rain").replace("Grass", "Front lawn")
    (tmp_path / "lawn.bif.gz").write_bytes(gzip.compress(text.encode()))
    assert last('network("lawn.bif.gz"); ask P(Night rain | Front lawn = 2)', tmp_path).value == Rational(
        15, 23
    )


@pytest.mark.parametrize(
    ("text", "form"),
    [
        ('<?xml version="1.0"?>\n<BIF VERSION="0.3"></BIF>', "XMLBIF"),
        ('<?xml version="1.0"?>\n<smile version="1.0"></smile>', "XDSL"),
        ("% lawn\nnet\n{\n}\nnode Rain { }", "Hugin's NET"),
        ('belief network "lawn"\nnode Rain { }', "DSC"),
    ],
)
def test_another_format_is_named_with_the_way_to_bif(tmp_path, text, form):
    error = loaded(tmp_path, text).error
    assert form in error.message
    assert "my.bif" in error.mend


@pytest.mark.parametrize(
    ("row", "chance"),
    [
        ("0.33, 0.33, 0.33", Rational(1, 3)),
        ("0.1667, 0.6667, 0.1667", Rational(6667, 10001)),
        ("0.0313, 0.9688, 0", Rational(9688, 10001)),
        ("0.3, 0.3, 0.3", None),
        ("0.25, 0.74, 0", None),
        ("0.4444, 0.3333, 0.2221", None),
    ],
)
def test_a_row_may_miss_1_only_by_its_rounding(tmp_path, row, chance):
    answer = loaded(tmp_path, LAWN.replace("0.8, 0.1, 0.1", row), 'P("<damp" | not Rain)')
    assert answer.value == chance
    assert chance or "adds up to" in answer.message


def test_a_row_that_nearly_adds_up_is_rescaled_with_a_note(tmp_path):
    answer = loaded(
        tmp_path, LAWN.replace("0.8, 0.1, 0.1", "0.3333333, 0.3333333, 0.3333333"), 'P("<damp" | not Rain)'
    )
    assert answer.value == Rational(1, 3)
    assert "rescaled" in answer.notes[0]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("0.8, 0.1, 0.1", "0.8, 0.1, 0.09", "line 6: this row of `Grass` adds up to 0.99"),
        ("0.8, 0.1, 0.1", "1.1, -0.1, 0", "line 6: the entry -0.1 for `Grass` is negative"),
        ("0.8, 0.1, 0.1", "0.8, 0.2", "has 3 states"),
        ("(False) 0.8, 0.1, 0.1;", "", "no row for (false)"),
        ("(False)", "(True)", "given twice"),
        ("| Rain", "| Rian", "Did you mean `Rain`?"),
        ("[ 3 ]", "[ 4 ]", "should have 4 states"),
        ("0.8; }", "0.8;", "line 9: this is not a whole"),
    ],
)
def test_a_faulty_file_is_named_with_its_line(tmp_path, old, new, said):
    assert said in loaded(tmp_path, LAWN.replace(old, new)).message


def test_a_mangled_file_never_crashes(tmp_path):
    rng = random.Random(0)
    for _ in range(400):
        pieces = re.findall(r"[\w.]+|\s+|.", LAWN)
        place = rng.randrange(len(pieces))
        pieces[place : place + rng.randint(0, 3)] = rng.choices(pieces, k=rng.randint(0, 2))
        assert loaded(tmp_path, "".join(pieces)).status in ("exact", "error", "undefined")


def test_too_large_a_table_is_refused_before_it_is_made():
    pairs = [(i, j) for i in range(26) for j in range(i)]
    rows = ("R{i}, R{j}", "R{i}, not R{j}", "not R{i}, R{j}", "not R{i}, not R{j}")
    tables = [
        f"P(C{i}_{j} | {row.format(i=i, j=j)}) = 1/{n}" for i, j in pairs for n, row in enumerate(rows, 2)
    ]
    seen = ", ".join(f"C{i}_{j}" for i, j in pairs)
    facts = [*(f"P(R{i}) = 1/2" for i in range(26)), *tables, "network()", f"ask P(R0 | {seen})"]
    assert "entries in one table" in last("\n".join(facts)).message
