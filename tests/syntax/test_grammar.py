import logging
import random
import re
import subprocess
import sys

import lark
import pytest

import probwork
from probwork.base.resources import GRAMMAR
from probwork.syntax import is_unfinished, parse, parse_expression, tree
from probwork.syntax.parser import LARK_OPTIONS
from probwork.syntax.script import read_script
from tests.helpers import PROBLEMS, last


def test_the_grammar_has_no_conflicts(caplog):
    with caplog.at_level(logging.DEBUG, logger="lark"):
        lark.Lark(GRAMMAR.read_text(encoding="utf-8"), debug=True, **LARK_OPTIONS)
    assert [record.message for record in caplog.records if "conflict" in record.message.lower()] == []


def test_parsing_needs_no_sympy():
    code = "import sys, probwork.syntax.script as s; s.read_script('ask 1'); sys.exit('sympy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize(
    "spellings",
    [
        ["P(not A)", "P(!A)", "P(~A)", "P(¬A)", "P(A')", "P(A′)", "P(A’)", "P(NOT A)"],
        ["P(A and B)", "P(A & B)", "P(A∩B)", "P(A but B)"],
        ["P(A or B)", "P(A ∪ B)", "P(A U B)"],
        ["P(A | B)", "P(A given B)", "P(A/B)", "P(A/ Given B)", "P（A｜B）", "P (A|B)"],
        ["P(bag 1 | red)", "P(bag 1/red)"],
        ["2 * 3 / 4 - 1", "2 × 3 ÷ 4 − 1", "2·3/4 – 1"],
        ["x^2", "x**2", "x²"],
        ["a <= b != c", "a ≤ b ≠ c"],
        ["C(12, 2)", "12C2"],
        ['"a b"', "“a b”"],
    ],
)
def test_spellings_give_one_tree(spellings):
    assert len({parse_expression(text) for text in spellings}) == 1


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("P(A) = 1; P(A); ask P(A) = 1", ["Claim", "Ask", "Ask"]),
        ("P(A) = 0.3, P(B) = 0.5\nask P(A), P(B)", ["Claim", "Claim", "Ask", "Ask"]),
        ("P(A) = P(B)\n  = 1/4", ["Claim"]),
        ("P(A) = 0.3.\nP(not A) = ?", ["Claim", "Ask"]),
        ("partition(A,\n B) // why\nknn(y)", ["Claim", "Directive"]),
        ("x = 1; f(x) = 2x; E(X) = 2; x ~ die", ["Define", "Define", "Claim", "Define"]),
        ("problem 1: Title; part a; part (ii): More", ["Heading"] * 3),
        ("part ~ die; check = 3; table = 2; problem implies B", ["Define", "Define", "Define", "Claim"]),
        ("table\n a, b; c\n 1, (2\nend\nask 1", ["TypedTable", "Ask"]),
        ("repeat\n if x\n y = 1\n else if z\n y = 2\n end\nuntil y = 1\nshow tree", ["LoopBlock", "Draw"]),
        ("P(B | A = 0.5\nP(A) = 1\nask P(A)", ["FaultyStatement", "Claim", "Ask"]),
        ("ask P(A\nP(B) = 0.3\nask P(B)", ["FaultyQuestion", "Claim", "Ask"]),
        ("while x\n y = 1\nproblem 2\nask 1", ["FaultyStatement", "Heading", "Ask"]),
        ("table\n a, b\nproblem 2\nask 1", ["FaultyStatement", "Heading", "Ask"]),
        ("\ufeffP(A) = 1\r\n\r\nask P(A)\r", ["Claim", "Ask"]),
    ],
)
def test_statements(text, kinds):
    assert [type(statement).__name__ for statement in parse(text)] == kinds


@pytest.mark.parametrize(
    "name", ["has flu", "bag 1", "cap_shape", "1st red", "बारिश", "下雨", "ω1", "Tommy's", "android"]
)
def test_names_in_any_script(name):
    assert parse_expression(name) == tree.Name(None, name)


@pytest.mark.parametrize(
    ("text", "column", "said"),
    [
        ("1/2k", 1, "`(1/2) * k` or `1/(2 * k)`"),
        ("x/P(A)P(B)", 1, "`x/(P(A) * P(B))`"),
        ("ask 1/p(1 - p)", 5, "two ways"),
        ("ask p^n(1 - p)", 5, "two ways"),
        ("ask k x", 5, "`k * x`"),
        ("5!=120", 1, "`5! = 120` or `5 != 120`"),
        ("7 // 2", 1, "`floor(7 / 2)`"),
        ("1,000", 1, "`1000` or `1.000`"),
        ("P(A) = 0,5", 8, "`0.5`"),
        ("P(A) = 1/2%", 8, "two ways"),
        ("P(X = 1 or 2)", 3, "`X = 1 or X = 2`"),
        ("P(X > 2 / X > 1)", 3, "`X > 2 | X > 1`"),
        ("√[1 + 2]", 1, "`sqrt(1 + 2)`"),
        ("|x1 - x2", 1, "`abs(x1 - x2)`"),
        ("P(B | A = 0.5", 2, "before the `=`"),
        ("P(A)) = 1", 5, "closes nothing"),
        ("P(A] = 1", 4, "Write `)`"),
        ("P(A) = 0.5 + * 2", 14, "`*` cannot come after `+`"),
        ("P(A) =", 6, "stops short"),
        ("P(A) => 0.5", 7, "\n  P(A) >= 0.5"),
        ("ask 17 % 5", 10, "`mod`"),
        ("P(A) = $5", 8, "currency"),
        ("P(passes in maths) = 1", 3, '"passes in maths"'),
        ("P(x-ray) = 0.1", 3, '"x-ray"'),
        ("P(A | B | C) = 1", 9, "once"),
        ("end", 1, "no block"),
        ("(" * 50_000 + "1" + ")" * 50_000, 1, "levels of brackets"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_an_error_has_a_place_and_a_mend(text, column, said):
    error = last(text).error
    assert error.span.column == column
    assert said in str(error)


@pytest.mark.parametrize(
    ("text", "is_open"),
    [
        ("P(A,", True),
        ("repeat\nx ~ die", True),
        ("table\na, b", True),
        ("table\na\nend", False),
        ("P(A))", False),
    ],
)
def test_a_prompt_knows_when_to_wait(text, is_open):
    assert is_unfinished(text) is is_open


def test_a_long_sum_needs_no_deep_recursion():
    assert last(" + ".join(["1"] * 5000)).value == 5000


def mangled(rng, text):
    pieces = re.findall(r"\w+|\n|[^\w\s]| ", text)
    for _ in range(rng.randint(1, 3)):
        place = rng.randrange(len(pieces))
        pieces[place : place + rng.randint(0, 2)] = rng.choices(pieces, k=rng.randint(0, 2))
    return "".join(pieces)


SAMPLES = [
    "partition(A, B); P(A) : P(B) = 1 : 2; P(no change | A) = 80%; P(change / B) = p; ask P(A | change)",
    "X in 1..3; P(X = 1) = P(X > 2) = 1/4; given X != 2; ask E(X^2), odds(X in {1, 2}) for p in [1]",
    "b = {red: 3, blue: 2}; f(x) = if x is red then 1 else -1\n"
    "m ~ draw(2, b - red); ask sum(P(f(m[i]) = 1) for i in 1..2)",
    "n(all) = 60; n(a and not b) = 2n(b'); independent(a, b | c); ask least k where √k! > C(4, 2)",
]


@pytest.mark.parametrize("seed", range(4))
def test_mangled_text_never_crashes(seed):
    rng = random.Random(seed)
    for _ in range(150):
        text = mangled(rng, rng.choice(SAMPLES))
        answers = probwork.solve(text, PROBLEMS)
        assert len(answers) >= sum(bool(entry.id) for entry in read_script(text)), text
        assert all(str(answer) for answer in answers)


def test_a_typed_table_takes_options():
    plain, table = parse("table\n a\n 1\nend\n  table(keep_case = true)  # why\n a\n AA\nend")
    assert plain.options is None
    assert [(node.span.line, node.span.text) for node in table.options.arguments] == [(5, "keep_case = true")]
    assert table.rows.text == "a AA"
