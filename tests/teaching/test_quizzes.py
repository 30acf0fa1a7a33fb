"""The quizzes are read back, and responses are marked as Moodle and Canvas would mark them."""

import html
import random
import re
import unicodedata
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

import pytest
import qti2latex
from moodle_xml_parser.parser import parse_bytes

from probwork.base.errors import ProbworkError
from tests.teaching.publishing import SCREENING, assessment, only_question, publish, quiz

both = pytest.mark.parametrize("suffix", [".xml", ".zip"])


def test_moodle_keeps_the_parts_together_and_names_the_mistakes():
    categories = quiz(SCREENING, ".xml", range(1, 21))
    assert {name: len(questions) for name, questions in categories.items()} == {
        "$course$/Homework 3/Problem 1: Screening": 6,
        "$course$/Homework 3/Problem 2: A die": 1,
    }
    (first, *_), (die,) = categories.values()
    total, posterior = first.boxes
    assert (total.marks, posterior.marks, die.boxes[0].kind) == (2, 3, "numerical")
    assert [total.mark(typed).is_right for typed in ("0.107", "0.1074", "0.108", "0.11")] == [1, 1, 0, 0]
    assert [posterior.mark(typed).is_right for typed in ("0.073", "0.0767", "0.0727", "0.077")] == [
        1,
        1,
        0,
        0,
    ]
    assert "wrong way round" in posterior.mark("0.8").feedback
    # These two are nearer to each other than their tolerances.
    assert "P(ill and flagged)" in posterior.mark("0.008").feedback
    assert "leaves out the condition" in posterior.mark("0.01").feedback
    assert posterior.known[-1].text == "*"
    assert "Bayes" in first.solution
    assert r"\(P(D\mid T)\)" in first.text


def test_canvas_restates_each_part_and_lists_no_mistake():
    groups = quiz(SCREENING, ".zip", range(1, 21))
    assert {name: len(questions) for name, questions in groups.items()} == {
        "Question 1a: Screening": 6,
        "Question 1b: Screening": 6,
        "Problem 2: A die": 1,
    }
    (first, *_), (second, *_), _ = groups.values()
    assert "affects 1%" in first.text
    assert "Hence" not in first.text
    assert re.search(r"affects 1%.*positive test.*Hence.*Answer only \(b\)", second.text)
    assert second.boxes == [("numerical_question", 3, [(True, "0.0747664", Decimal("0.002"), "")])]
    assert "Total probability" in second.solution


def test_another_parser_reads_the_cloze_questions():
    (question,) = parse_bytes(publish(SCREENING, ".xml").content)["cloze"]
    assert [(gap.sub_type, gap.sub_grade) for gap in question.gaps] == [("NUMERICAL", 2), ("NUMERICAL", 3)]
    right, *wrong = question.gaps[0].options
    assert (right.answer, right.score) == ("0.107:0.0005", 100)
    assert all(option.score == 0 and option.feedback for option in wrong)


def test_another_parser_reads_the_groups():
    root, settings = assessment(publish(SCREENING, ".zip", [1, 2]).content)
    groups = [qti2latex.get_group(group) for group in qti2latex.findall_anyns(root, "section")[1:]]
    assert [(picked, points, len(items)) for picked, points, items in groups] == [
        (1, 2, 2),
        (1, 3, 2),
        (1, 1, 1),
    ]
    assert [qti2latex.get_correct_idents(item) for item in groups[0][2]] == [{"0.107"}, {"0.117"}]
    assert "A die is rolled" in qti2latex.get_item_stem(groups[2][2][0])
    assert settings.findtext("{*}points_possible") == "6"


def as_asked(text, value):
    """What a student with this value types, by the last instruction in the text, and the unit of its last figure."""
    said = unicodedata.normalize("NFKC", re.findall("<em>(.*?)</em>", text)[-1])
    if "1 in N" in said:
        value = 1 / value
    if scaling := re.search(r"(Multiply|Divide) your answer by 10\^?(\d+)", said):
        value *= Fraction(10) ** (int(scaling[2]) * (1 if scaling[1] == "Multiply" else -1))
    number = Context(40).divide(value.numerator, value.denominator)
    if figures := re.search(r"(\d+) significant", said):
        unit = Decimal(1).scaleb(number.adjusted() + 1 - int(figures[1]))
    elif within := re.search(r"within ([\d.]+\d|\d)", said):
        unit = Decimal(1).scaleb(Decimal(within[1]).adjusted())
        return number.quantize(unit, ROUND_HALF_UP), 2 * Decimal(within[1])
    else:
        unit = Decimal(1).scaleb(
            -int(places[1]) if (places := re.search(r"(\d+) decimal place", said)) else 0
        )
    return number.quantize(unit, ROUND_HALF_UP), unit


@both
def test_whoever_does_as_the_question_asks_is_right_and_whoever_is_further_off_is_wrong(suffix):
    chance, values, problems = random.Random(3), [], []
    for _ in range(150):
        value = Fraction(
            chance.choice([1, 125, 9995, chance.randint(1, 9999)]), chance.choice([10_000, 10_007])
        )
        value *= Fraction(10) ** chance.choice([0, 0, 0, -1, -2, -3, -4, -7, -13, -40, 3, 8, 20])
        is_chance = value < 1 and chance.random() < 0.6
        values.append(value if is_chance else value * chance.choice([1, -1]))
        said = chance.choice(["", "", "to 2 d.p.", "to five decimal places", "to 2 significant figures"])
        within = chance.choice(["", "", "", "[within 0.002]", "[within 0.000001]"])
        ask = f"P(A) = {values[-1]}\nask P(A)" if is_chance else f"ask {values[-1]}"
        problems.append(f"problem\n> Find it {said}\n{ask} {within}\n")
    marked = 0
    for value, (question,) in zip(values, quiz("".join(problems), suffix).values(), strict=True):
        (box,) = question.boxes
        if box.known:
            typed, unit = as_asked(question.text, value)
            assert box.mark(typed).is_right, question
            assert not any(box.mark(typed + side * 2 * unit).is_right for side in (1, -1)), question
            assert abs(typed) < 10**15
            assert suffix == ".xml" or typed == round(typed, 4), question
            marked += 1
    assert marked > 130


@pytest.mark.parametrize(
    ("suffix", "key", "said", "right", "wrong"),
    [
        (".xml", "ask P(all(draw(6, 1..49) <= 6))", "3 significant", "7.15e-8", "0"),
        (".zip", "ask P(all(draw(6, 1..49) <= 6))", "“1 in N”", "13983816", "0"),
        (".zip", "P(A) = 0.009; ask P(A)", "4 decimal places", "0.009", "0.0091"),
        (".xml", "ask C(52, 5)", "exact number", "2598960", "2598961"),
        (".zip", "ask C(52, 5)", "exact number", "2598960", "2600000"),
        (".xml", "ask P(die > 6)", "3 significant", "0", "0.001"),
        (".xml", "ask least n where 2^n > 1000", "exact number", "10", "9"),
        (".xml", "P(A) = 0.5004; ask P(A)", "4 significant", "0.5004", "0.4996"),
        (".xml", "> Give it to 2 decimal places.\nask 2/13", "2 decimal places", "0.15", "0.16"),
        (".xml", "ask 2/13\n> Round to 1 s.f.", "1 significant figure,", "0.2", "0.1"),
        (".xml", "> To the nearest whole number.\nask 200/13", "nearest whole", "15", "16"),
        (".zip", "Z ~ Normal(0, 1); ask P(Z < 2/3)", "3 significant", "0.749", "0.751"),
    ],
)
def test_the_precision_suits_the_answer(suffix, key, said, right, wrong):
    question = only_question(f"> Find it.\n{key}", suffix)
    assert said in question.text
    assert [question.boxes[0].mark(typed).is_right for typed in (right, wrong)] == [True, False]


def test_a_mistake_that_the_tolerance_lets_pass_is_reported():
    key = "> Find it.\nP(A) = 0.49; ask P(A) [within 0.05]"
    assert "lets a mistake pass, such as 1 − P(A)" in publish(key, ".xml").warnings[0]
    assert "complement" not in str(only_question(key, ".xml").boxes)


@pytest.mark.parametrize(
    ("key", "kinds", "right"),
    [
        ("x ~ die; ask independent(x > 3, x is even)", ("truefalse", "true_false_question"), "false"),
        ("ask mode(pick({red: 3, blue: 2}))", ("multichoice", "multiple_choice_question"), "red"),
        (
            f"ask mode(pick({{top: 2, {', '.join(f'w{n}: 1' for n in range(15))}}}))",
            ("shortanswer", "short_answer_question"),
            "top",
        ),
        ("ask dist(die)", ("essay", "essay_question"), None),
        ("X ~ Binomial(3, p); ask P(X = 1)", ("essay", "essay_question"), None),
        ("P(A) = 0.7; P(B) = 0.6; ask P(A and B)", ("essay", "essay_question"), None),
    ],
)
def test_other_answers_get_a_fitting_type(key, kinds, right):
    for suffix, kind in zip((".xml", ".zip"), kinds, strict=True):
        (box,) = only_question(f"> Find it.\n{key}", suffix).boxes
        assert box.kind == kind
        assert [each.text.lower() for each in box.known if each.is_right] == ([right] if right else [])
        assert ("mark by hand" in str(publish(f"> Find it.\n{key}", suffix).warnings)) == (not right)


def test_an_essay_stands_apart_and_half_marks_keep_their_shares():
    key = "problem 1\n> Roll.\nx ~ die\n> Mean?\nask E(x) [1.5 marks]\n> Table?\nask dist(x)\n> Six?\nask P(x = 6)"
    (cloze,), (essay,) = quiz(key, ".xml").values()
    assert [box.marks for box in cloze.boxes] == [3, 2]
    assert re.search("Roll.*Mean.*Table", essay.text)
    assert "Questions 1.1 and 1.3 (2.5 marks, 1 variant)" in publish(key, ".xml").advice[1]


@both
def test_variants_that_read_alike_must_have_one_answer(suffix):
    key = "vary n in 1..4\nk = n mod 2\n> Double {k}.\nask 2 * "
    (questions,) = quiz(f"{key}k", suffix, range(1, 5)).values()
    assert len(questions) == 2
    with pytest.raises(ProbworkError, match="Variants 1 and 3 of question 1 read alike"):
        quiz(f"{key}n", suffix, range(1, 5))


def test_text_never_becomes_a_gap_a_tag_or_mathematics():
    label = "a~b}#<script>"
    key = rf"""title: A/B ]]>
problem 1: <i>
> \{{1:NUMERICAL:=5\}} \{{#1\}} <b> \(x\) \$\$ _____ ]]> ${{1:SA:=x}} < 1$
ask mode(pick({{"{label}": 2, other: 1}}))
> And this?
P("{label}") = 0.3; ask P("{label}")
"""
    ((name, (question,)),) = quiz(key, ".xml").items()
    assert name == "$course$/A//B ]]>/Problem 1: <i>"
    choice, number = question.boxes
    assert [html.unescape(each.text) for each in choice.known] == [label, "other"]
    assert html.escape(label) in number.mark("0.7").feedback
    assert not re.search(
        r"<b>|<script|\{#|\\\(x|\$\$|_____", question.text + question.solution + str(question.boxes)
    )
    assert r"{1:NUMERICAL:=5} {#1} <b> \(x\) $$ _____ ]]>" in html.unescape(
        re.sub("</?span>", "", question.text)
    )


def test_the_opening_text_is_the_quizs_description_and_sets_its_precision():
    key = "> Answer as a fraction, or to two decimal places.\nproblem 1\n> Find it.\nask 2/13"
    (description,), (question,) = quiz(key, ".xml").values()
    assert "Answer as a fraction" in description.text
    assert question.boxes[0].mark("0.15").is_right
    published = publish(key, ".zip")
    assert "Answer as a fraction" in assessment(published.content)[1].findtext("{*}description")
    assert "a quiz reads only decimals" in published.warnings[0]


def test_a_tiny_answer_is_never_silently_met_by_0():
    ask = "P(A) = 1/70000; ask P(A)"
    _, (question,) = quiz(f"> Give 3 decimal places.\nproblem\n> Find it.\n{ask}", ".xml").values()
    assert [question.boxes[0].mark(typed).is_right for typed in ("0.0000143", "0")] == [True, False]
    assert (
        "lets a mistake pass, such as 0." in publish(f"> Give 3 decimal places.\n{ask}", ".xml").warnings[0]
    )
