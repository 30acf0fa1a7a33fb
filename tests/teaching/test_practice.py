"""Practice: verdicts, hints that keep the answer back, and what comes next."""

import json
import subprocess
import sys

import pytest

from probwork.base.errors import ProbworkError
from probwork.frontends.gallery import practice_sets
from probwork.render.text import value_text
from probwork.teaching.key import Key
from probwork.teaching.practice import Position, Practice

KEY = """\
> Good luck.
problem 1: Rain
vary p in [0.2, 0.3]
> It rains with chance {p}.
P(rain) = p; P(late | rain) = 0.9; P(late | not rain) = 0.1
show tree
part a
> Find the chance of rain, given that the bus is late.
ask P(rain | late) [within 0.01]
part b
ask P(late)
problem 2
x ~ die
ask E(x)
"""


@pytest.fixture(scope="module")
def practice():
    return Practice(Key(KEY))


def words(reply):
    return [(getattr(item, "span", None) and item.span.text) or str(item) for item in reply.posed]


def all_hints(practice, at):
    while (reply := practice.hint(at)).hint:
        at = reply.position
        yield str(reply.hint)


def test_only_the_text_is_posed(practice):
    assert words(practice.start()) == [
        "Good luck.",
        "problem 1: Rain",
        "It rains with chance 0.2.",
        "part a",
        "Find the chance of rain, given that the bus is late.",
    ]


def test_with_no_text_the_model_is_posed(practice):
    assert words(practice.start("2"))[1:] == ["problem 2", "x ~ die", "Find E(x)."]
    with pytest.raises(ProbworkError, match="The problems are 1 and 2"):
        practice.start("7")


@pytest.mark.parametrize(
    ("typed", "verdict", "said"),
    [
        ("9/13", "correct", ""),
        ("P(rain | late) = 0.18 / 0.26 = 69.2%", "rounded", ""),
        ("P(R | L) = 0.692", "rounded", ""),
        ("0.70", "close", ""),
        ("0.9", "wrong", "the wrong way round"),
        ("P(late) = 0.2 x 0.9 + 0.8 x 0.1 = 0.26", "on_the_way", ""),
        ("P(L) = 0.26", "on_the_way", "if `P(L)` is P(late)"),
        ("P(rain | late) = P(rain and late) / P(late)", "on_the_way", ""),
        ("P(rain and late) / P(late)", "on_the_way", ""),
        ("P(late) = 0.4 = 0.26", "wrong", "slip"),
        ("P(late) = 9/13", "wrong", "not equal"),
        ("P(rain | late) = P(late | rain)", "wrong", "the wrong way round"),
        ("P(L) = 0.5", "wrong", "taken for P(rain | late)"),
        ("P(rain | late)", "unreadable", "still to be worked out"),
        ("0.2 x 0.9 = 0.18", "on_the_way", "If you meant it as your answer: This matches"),
        ("0.2 x 0.9 = 0.26", "wrong", "slip"),
        ("0.3 x 0.7 = 0.21", "wrong", ""),
        ("((", "unreadable", ""),
        ("9" * 6000, "unreadable", "the limit"),
    ],
    ids=lambda value: value[:30],
)
def test_verdicts(practice, typed, verdict, said):
    reply = practice.attempt(practice.start().position, typed)
    assert reply.judgement.verdict == verdict
    assert said in " ".join(reply.judgement.feedback)
    assert (reply.solution is not None) == (reply.position.question == 1) == reply.judgement.is_accepted


def test_each_hint_is_one_step_and_the_last_stops_short(practice):
    found = list(all_hints(practice, practice.start().position))
    titles = ["What is asked", "Complement", "Total probability", "Bayes' theorem"]
    assert [hint.split("\n")[0] for hint in found] == titles
    assert found[-1].endswith("P(rain) P(late | rain) / P(late)")


def test_a_true_line_skips_the_hints_that_lead_to_it(practice):
    at = practice.attempt(practice.start().position, "P(late) = 0.26").position
    assert practice.hint(at).hint.rule == "bayes"


def test_another_event_with_the_same_chance_is_not_the_answer():
    practice = Practice(Key("x ~ die; y ~ die\nask P(x + y = 7)"))
    lines = ("P(x = 1) = 1/6", "P(y = 7 - x) = 1/6")
    verdicts = [practice.attempt(practice.start().position, line).judgement.verdict for line in lines]
    assert verdicts == ["on_the_way", "correct"]


def test_a_hint_keeps_a_verdict_back():
    practice = Practice(Key("P(A) = 0.5; P(B) = 0.4; P(A and B) = 0.1\nask independent(A, B)"))
    (hint,) = all_hints(practice, practice.start().position)
    assert hint == "Test for independence: the product rule must hold"


def test_what_comes_next(practice):
    at = practice.give_up(practice.start().position).position
    at = Position(*json.loads(json.dumps(at)))
    assert "It rains with chance 0.3." in words(practice.give_up(at))
    onward = practice.attempt(at, "0.26")
    assert words(onward)[0] == "problem 2"
    assert "It rains with chance 0.3." in words(practice.attempt(onward.position, "3.5"))


@pytest.mark.parametrize("name", practice_sets())
def test_a_shipped_set_takes_its_answers_and_its_hints_keep_them_back(name):
    practice = Practice(Key(practice_sets()[name].read_text(encoding="utf-8")))
    assert 4 <= len(practice.places) <= 6
    at = practice.start().position
    while at.variant < 3:
        answer = practice.key.problem(at.problem, at.variant).questions[at.question].answer
        forms = value_text(answer.value).replace("≈", "=").split(" = ")
        if at.variant == 1 and len(forms) > 1:
            ends = [line.rpartition(" ")[2] for hint in all_hints(practice, at) for line in hint.split("\n")]
            assert not set(forms) & set(ends)
        reply = practice.attempt(at, forms[-1])
        assert reply.judgement.is_accepted, (answer, reply.judgement)
        at = reply.position


def test_in_a_pipe(tmp_path):
    (tmp_path / "key.prob").write_text(KEY)
    arguments = [sys.executable, "-m", "probwork", "practice", "key.prob"]
    typed = "0.9\n:hint\n9/13\nagain\nquit\nnever read\n"
    done = subprocess.run(
        arguments, input=typed, cwd=tmp_path, capture_output=True, encoding="utf-8", check=True
    )
    before, _, after = done.stdout.partition("answer> 9/13")
    assert "Wrong." in before
    assert "What is asked" in before
    assert "9/13" not in before
    assert after.index("Correct.") < after.index("Bayes' theorem") < after.index("(variant 2)")
    assert "never read" not in after
