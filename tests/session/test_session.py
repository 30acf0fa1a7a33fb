"""Sessions, ids, and how far a fault reaches."""

import pytest
from sympy import Rational

import probwork.session
from probwork.syntax.script import read_script


def statuses(text):
    return [answer.status for answer in probwork.solve(text)]


def ids(text):
    return [entry.id for entry in read_script(text) if entry.id]


def test_a_session_keeps_its_statements():
    session = probwork.Session()
    assert session.run("x ~ die") == []
    (answer,) = session.run("ask P(x > 4)")
    assert (answer.value, answer.line) == (Rational(1, 3), 2)


def test_a_faulty_statement_is_reported_and_changes_nothing():
    session = probwork.Session()
    assert [answer.status for answer in session.run("x ~ die; y ~ dice(")] == ["error"]
    assert session.run("ask E(x)")[0].value == Rational(7, 2)


def test_a_faulty_question_spoils_only_itself():
    assert statuses("x ~ die; ask 1/0; ask E(x)") == ["error", "exact"]


def test_a_faulty_statement_spoils_as_far_as_its_part_reaches():
    text = "x ~ die\npart a\ny ~ (\nask E(x)\npart b\nask E(x)\nproblem 2\nz ~ (\npart a\nask 1\nproblem 3\nask 1"
    assert statuses(text) == ["error", "exact", "error", "exact"]


def test_a_name_that_a_faulty_statement_would_have_defined_is_not_blamed_again():
    assert [answer.line for answer in probwork.solve("rolls ~ dice(-1)\ntotal = 2 * rolls\nz = 1/0")] == [
        1,
        3,
    ]


def test_a_faulty_question_keeps_its_own_error_below_a_faulty_statement():
    first, second = probwork.solve("y ~ (\nask 1\nask 2 +")
    assert (first.error.span.line, second.error.span.line) == (1, 3)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ask 1; ask 2", ["1", "2"]),
        ("problem 4\nask 1\npart b\nask 2; ask 3", ["4", "4b.1", "4b.2"]),
        ("ask 0\nproblem 1\nask 1", ["0.1", "1"]),
        ("problem 1\npart 2\nask 1\nproblem 12\nask 2", ["1.2", "12"]),
    ],
)
def test_ids(text, expected):
    assert ids(text) == expected


@pytest.fixture
def broken_solver(monkeypatch):
    answer_question = probwork.session.answer_question

    def sometimes(model, question):
        return {}["two\nlines"] if "7" in question.span.text else answer_question(model, question)

    monkeypatch.setattr("probwork.session.answer_question", sometimes)


def test_an_unexpected_exception_costs_one_question(broken_solver, monkeypatch):
    monkeypatch.delenv("PROBWORK_DEBUG", raising=False)
    first, second = probwork.solve("ask 7; ask 8")
    assert "a fault of probwork's" in first.message
    assert "KeyError" in first.message
    assert "\n" not in first.message
    assert second.value == 8


def test_a_developer_sees_the_exception(broken_solver, monkeypatch):
    monkeypatch.setenv("PROBWORK_DEBUG", "1")
    with pytest.raises(KeyError):
        probwork.solve("ask 7")
