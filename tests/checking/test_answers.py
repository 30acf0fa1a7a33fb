"""The verdict on what students type."""

import pytest

from tests.checking.marking import mark, verdict

FORMS = {
    ("3/5", "correct"): [
        *(
            ".6",
            "0,6",
            ",6",
            "60 %",
            "%60",
            "60 percent",
            "6e-1",
            "6 x 10^-1",
            "0.60 (2 d.p.)",
            "0·6",
            "0.6.",
        ),
        *("⅗", "³⁄₅", "３／５", "（３）／（５）", "٠٫٦", "1 – 2/5", "1—0.4", "3 ÷ 5", "3 x 1/5", "[1 - 2/5]"),
        *("x = 3/5", "P(A|B) = 3/5", "P(A|B): 0.6", "Answer: 0.6", "about 0.6", "=3/5", "'3/5", "3/5 ="),
        *(r"\frac{3}{5}", r"$\dfrac35$", r"\(60\%\)", r"\boxed{0{,}6}", r"\frac{\binom{3}{1}}{\binom{5}{1}}"),
        *("3 out of 5", "3 in 5", "3/5 (60%)", "3/5 or 0.6", "3C2/5C1", "³C₂/5", "nCr(3,2)/5", "C(3;1)/5"),
        *(
            "C(3,2)*0,2",
            "C(5,3) 0.6^1 0.1^1",
            "√0.36",
            "e^(ln(0.6))",
            "3!/10",
            "P(B) = 0.5\nP(A|B) = 0.3/0.5\n= 0.6",
            "3/\n5",
        ),
    ],
    ("3/5", "wrong"): ["0.6%", "-0.6", "5/3", "0.61", "1 3/5", "0.6 = 0.7", "601/1000", "1e-999999"],
    ("3/5", "unreadable"): [
        *("no idea", "0.6 or 0.7", "not 0.6", "x != 0.6", "x >= 0.6", "0.6 0.7", "0.6abc", "0.6; 0.7", "?"),
        *("x = 0.3 or x = 0.6", "x = 0.3; x = 0.6", "0.3\n0.6", "(3/5", "1/0", "1..5", "x", "0.62dp"),
        *("P(die(5) < 4)", "E(die)", "9^9^9^9", "9^9^9^9 = 0.6", "__import__('os')", "1+" * 3000 + "1"),
    ],
    ("3/5", "review"): ["60", "5-Mar", "Mar-05", "2026-03-05", "3/5/2026", "46086", "3/5 (6/10)", "1/2√2"],
    ("3/5", "blank"): ["", "  ", "-", "P(A) ="],
    ("2/3", "correct"): ["0.666...", "0.6…", "0.(6)", r"0.\overline{6}", "0.6 recurring", "66 2/3%", "66⅔%"],
    ("2/3", "rounded"): [
        "0.67",
        "0,667",
        "66.7%",
        "67%",
        "0.6666666666666667",
        "1 - 0.333",
        "0.167 / 0.2505 * 1.001",
    ],
    ("2/3", "close"): ["0.66", "0.668", "66%", "0.6666666666666666"],
    ("2/3", "wrong"): ["0.7", "0.68", "0.665", "0.670", "67/100", "1 - 0.3", "1 - 0.3330", "2 * 0.33"],
    ("1/8", "rounded"): ["0.13", "13%"],
    ("-1/8", "rounded"): ["-0.13", "−0.13"],
    ("72/167", "close"): ["0.43113772455089816"],
    ("1/13983816", "correct"): ["1/13,983,816", "1/13 983 816", "1 in 13.983.816", r"1/{49 \choose 6}"],
    ("1/13983816", "rounded"): ["7.15e-8", "7,15E-08", "7.15 × 10⁻⁸", "7.2*10^(-8)", r"7.15\times10^{-8}"],
    ("1/13983816", "wrong"): ["0.0", "0", "0.00%", "7e-8", "1/13983817"],
    ("3/2", "correct"): ["1 1/2", "1½", r"1\frac{1}{2}", "1,5", "1 and 1/2", "$1.50", "3 to 2", "3:2"],
    ("1326", "review"): ["1,326", "1.326", "#DIV/0!", "#NAME?", "#####"],
    ("1326", "wrong"): ["1325", "1300"],
    ("500/3", "rounded"): ["167"],
    ("sqrt(2)/2", "correct"): [
        "1/√2",
        r"\frac{\sqrt{2}}{2}",
        "2^-0.5",
        "sqrt(0,5)",
        "sqrt(3 - 2√2)/(2 - √2)",
    ],
    ("sqrt(2)/2", "rounded"): ["0.707"],
    ("sqrt(2)/2", "wrong"): ["707/1000", "sqrt(2)/2 + 10^-40"],
    ("3p^2(1 - p)", "correct"): [
        "3p²(1−p)",
        "3p^2 - 3p^3",
        "3pp(1-p)",
        r"3p^{2}\left(1-p\right)",
        "P = 3p^2(1-p)",
    ],
    ("3p^2(1 - p)", "wrong"): ["p^2(1-p)", "0.375"],
    ("3p^2(1 - p)", "unreadable"): ["3p^2 q"],
    ("sqrt(n*p*(1 - p))", "correct"): ["√(np − np²)", "sqrt(n) sqrt(p) sqrt(1-p)"],
    ("lambda * exp(-lambda)", "correct"): ["λe^(-λ)", r"\lambda e^{-\lambda}"],
    ("P(Normal(0, sd = 1) > 1.5)", "correct"): ["1 − Φ(1.5)", "Φ(-1.5)", r"1 - \Phi(3/2)"],
    ("P(Normal(0, sd = 1) > 1.5)", "wrong"): ["Φ(1.5)"],
    ("abs(a)", "review"): ["a"],
    ("sort([3, 1, 2])", "correct"): ["1,2,3", "[1, 2, 3]"],
    ("sort([3, 1, 2])", "wrong"): ["3, 2, 1", "1"],
    ("2 > 1", "correct"): ["yes", "TRUE", "T", "Yes."],
    ("2 > 1", "wrong"): ["no"],
    ("mode(pick({AA: 1, Aa: 2}))", "correct"): ["Aa", "x = Aa"],
    ("mode(pick({AA: 1, Aa: 2}))", "wrong"): ["AA"],
    ("mode(pick({AA: 1, Aa: 2}))", "unreadable"): ["aa", "no idea"],
    ("mode(pick({A: 1, B: 2}))", "correct"): ["b"],
    ('mode(pick({"<=50K": 2, ">50K": 1}))', "correct"): ["<=50k"],
}


@pytest.mark.parametrize(("asked", "expected"), FORMS)
def test_forms(asked, expected):
    verdicts = {typed: verdict(f"ask {asked}", typed) for typed in FORMS[asked, expected]}
    assert verdicts == dict.fromkeys(verdicts, expected)


def test_copying_the_question_earns_nothing():
    assert verdict("P(A) = 0.3; ask P(not A)", "1 - P(A)") == "unreadable"
    assert verdict("p + q = 1; ask 2q", "2q") == "review"
    assert verdict("P(A) = p; P(not A) = 2p; ask p", "p") == "unreadable"


def test_unknowns_that_the_facts_tie_together():
    key = "P(A) = p; P(not A) = q; P(B | A) = 1/2; ask P(A and B)"
    assert [verdict(key, typed) for typed in ("p/2", "(1 - q)/2", "q/2")] == ["correct", "correct", "wrong"]


def test_an_answer_says_how_it_was_read():
    read = [mark("ask 3/5", typed).read for typed in ("0,45", "43 %", "1 1/2", "x = 2/3", "C(3,2)/5")]
    assert read == ["0.45", "43 %, which is 0.43", "1 1/2, which is 3/2", "2/3", "C(3, 2)/5, which is 3/5"]


def test_a_teacher_may_ask_for_exact_values_and_lowest_terms():
    assert mark("ask 3/5", "6/10").feedback == ("The fraction is not in lowest terms.",)
    assert verdict("ask 3/5", "6/10", lowest_terms=True) == "wrong"
    assert verdict("ask 2/3", "0.(6)", lowest_terms=True) == "correct"
    assert [verdict("ask 2/3", typed, exact=True) for typed in ("0.67", "0.66", "4/6")] == [
        "wrong",
        "wrong",
        "correct",
    ]
    assert verdict("ask 3/5", "0.6", exact=True) == "correct"


@pytest.mark.parametrize(
    ("shown", "read"),
    [
        ("5-Mar", "3/5 or 5/3"),
        ("05. Mrz", "3/5 or 5/3"),
        ("3月5日", "3/5 or 5/3"),
        ("Nov-50", "11/50"),
        ("1950-11-01 00:00:00", "11/1, 1/11 or 11/50"),
        ("03:02:00", "3:2"),
    ],
)
def test_a_date_gives_its_readings(shown, read):
    found = mark("ask 1/7", shown)
    assert (found.verdict, found.read) == ("review", read)


def test_only_the_teacher_learns_which_reading_of_a_date_is_right():
    found = mark("ask 3/5", "5-Mar")
    assert found.for_teacher == ("`3/5` would be right.",)
    assert "right" not in " ".join(found.feedback)


def test_numbers_that_a_workbook_stored():
    assert verdict("ask 2/3", "0.6666666666666666", is_stored_number=True) == "rounded"
    assert verdict("ask 2/3", "0.6666666666666666", is_stored_number=True, exact=True) == "review"
    assert verdict("ask 0.401", "0.4", is_stored_number=True) == "review"
    assert verdict("ask 0.401", "0.4") == verdict("ask 0.43", "0.4", is_stored_number=True) == "wrong"


@pytest.mark.parametrize(
    "typed", ["0.9", "0.2", "0.3333", "1.7", "0.009/0.059 = 0.1525", "0.9 * 0.01 = 0.009"]
)
def test_a_wrong_answer_gets_a_hint_that_keeps_the_value_back(typed):
    found = mark("P(D) = 1%; P(pos | D) = 0.9; P(pos | not D) = 0.05; ask P(D | pos)", typed)
    said = " ".join(found.feedback)
    assert found.verdict == "wrong"
    assert said
    assert "2/13" not in said
    assert "0.153" not in said
