"""Restating, refusing, undoing and saving, with no prompt."""

import random

import pytest

import probwork
from probwork.answers import Answer
from probwork.base.errors import ProbworkError
from probwork.frontends.repl.commands import obey
from probwork.frontends.repl.help import TOPICS
from probwork.frontends.repl.messages import Command
from probwork.frontends.repl.showing import event_text
from probwork.frontends.repl.workbook import Refusal, Workbook
from probwork.render.lines import plain
from probwork.render.text import result_text
from probwork.syntax import is_unfinished


def said(workbook, text, **options):
    """What the prompt would show, without steps, and with single spaces."""
    return " ".join(
        " ".join(plain(event_text(event, False)) for event in workbook.enter(text, **options)).split()
    )


def after(*entries):
    workbook = Workbook()
    for entry in entries:
        assert not any(isinstance(event, Refusal) for event in workbook.enter(entry)), entry
    return workbook


def texts(workbook):
    return [stated.text for stated in workbook.ledger.statements]


def value(workbook, question):
    (answer,) = workbook.enter(question)
    return str(answer.value)


@pytest.mark.parametrize(
    ("typed", "echo"),
    [
        ("P(no change/C) = 0.7", "[1] P(not change | C) = 7/10 new events"),
        ("P(A, B') = 5%", "[1] P(A and not B) = 1/20 new events A and B"),
        ("P(X = x) = x/10 for x in 1..4", "[1] P(X = x) = x/10 for x in 1..4"),
        ("q = 0.25", "[1] q = 1/4 new name q"),
        ("P(A) = p", "new event A; new unknown p"),
        ("P(A) : P(B) = 1 : 2", "[1] P(A) : P(B) = 1 : 2"),
    ],
)
def test_a_fact_is_echoed_as_it_was_understood(typed, echo):
    assert echo in said(Workbook(), typed)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("P(D) = 1%", "P(D) = 2%"),
        ("P(flu | fever) = 0.1", "0.2 = Pr(Flu given fever)"),
        ("P(A and B) = 0.1", "P(B, A) = 0.2"),
        ("P(A) > 0.5", "P(A) >= 0.2"),
        ("P(A) : P(B) = 1 : 2", "P(A) : P(B) = 1 : 3"),
        ("P(A) = P(B) = 0.1", "P(A) = P(B) = 0.2"),
        ("P(A) = 2P(B)", "P(A) = 3P(B)"),
        ("n(all) = 60", "n(all) = 50"),
        ("x ~ die", "x ~ coin"),
        ("urn = {red: 1}", "urn = {red: 2, blue: 1}"),
        ("f(x) = x + 1", "f(y) = 2y"),
        ("X in 0..3", "X in 0..4"),
        ("table\nA, B\n1, 2\nend", "table\nA, B\n3, 4\nend"),
    ],
)
def test_stating_the_same_thing_again_replaces_it(first, second):
    workbook = after(first)
    assert f"replaces {' '.join(first.split())}" in said(workbook, second)
    assert texts(workbook) == [second]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("P(A) = p", "P(A) = 0.3"),
        ("P(A) = 0.3", "P(A) = P(B)"),
        ("P(A) > 0.2", "P(A) < 0.5"),
        ("P(A | B) = 0.3", "P(B | A) = 0.4"),
        ("P(A) + P(B) = 1", "P(A) - P(B) = 0.2"),
        ("P(A) = 0.3", "P(a) = 0.4"),
        ("2P(A) + 3P(B) = 1", "3P(A) + 2P(B) = 1"),
        ("P(A) / P(B) = 2", "P(B) / P(A) = 0.5"),
    ],
)
def test_a_fact_that_says_something_else_is_added(first, second):
    assert texts(after(first, second)) == [first, second]


def test_a_repeat_changes_nothing():
    workbook = after("partition(A, B); P(A) = 0.3")
    assert said(workbook, "partition(A,B); P(A)=0.3").count("already stated") == 2
    assert (len(texts(workbook)), len(workbook.earlier)) == (2, 1)


def test_what_was_built_on_a_name_follows_its_new_meaning():
    workbook = after("x ~ die", "y = x + 1", "half = 4", "sides = 2 half", "x ~ die(sides)")
    assert value(workbook, "E(y)") == "11/2"


def test_one_line_can_correct_several_facts():
    workbook = after("partition(A, B); P(A) = 0.3; P(B) = 0.7")
    assert "refused" in said(workbook, "P(A) = 0.4")
    assert said(workbook, "P(A) = 0.4; P(B) = 0.6").count("replaces") == 2


def test_a_text_does_not_replace_its_own_statements():
    assert "refused" in said(Workbook(), "P(A) = 0.3; P(A) = 0.4")


def test_a_clash_is_refused_with_its_reason():
    workbook = after("P(C) = 0.5", "P(A) = 0.7", "P(B) = 0.6")
    reply = said(workbook, "P(A and B) = 0.1")
    assert "[2] P(A) = 0.7 [3] P(B) = 0.6 new P(A and B) = 0.1" in reply
    assert "at least 0.3" in reply
    assert len(texts(workbook)) == 3


@pytest.mark.parametrize("line", ["P(B) = 0.1; y ~ (", "y ~ nothing(3)", "x = 3", "x ~ coin", "x ~ y + die"])
def test_a_faulty_line_changes_nothing(line):
    workbook = after("x ~ die; y = x + 1")
    ledger, earlier = workbook.ledger, workbook.earlier
    assert isinstance(list(workbook.enter(line))[-1], Refusal)
    assert (workbook.ledger, workbook.earlier) == (ledger, earlier)
    assert value(workbook, "E(y)") == "9/2"


def test_an_error_points_into_what_was_typed():
    (refusal,) = after("x ~ die").enter("y ~ die\nz ~ die; w ~ nothing(3)", "work.prob")
    span = refusal.reason.span
    assert (span.source.name, span.line, span.column, refusal.lines) == ("work.prob", 2, 14, (1, 2))


def test_a_refusal_skips_only_its_part():
    reply = said(Workbook(), "P(A) = 0.5\npart a\nP(B) = 2\nask 1/7\npart b\nask P(not A)")
    assert "1/7" not in reply
    assert reply.endswith("P(not A) = 1/2 = 0.5")


def test_undo_takes_back_changes_and_not_questions():
    workbook = after("P(D) = 1%", "P(D) = 2%", "ask P(D)", "problem 2")
    workbook.undo()
    assert value(workbook, "P(D)") == "1/50"
    workbook.undo()
    assert value(workbook, "P(D)") == "1/100"
    workbook.undo()
    with pytest.raises(ProbworkError, match="nothing to undo"):
        workbook.undo()


def test_forgetting_keeps_the_other_numbers_and_can_be_undone():
    workbook = after("p = 0.5", "P(A) = p", "P(B) = 0.1")
    workbook.forget([1])
    assert [stated.number for stated in workbook.ledger.statements] == [2, 3]
    assert value(workbook, "P(A)") == "p"
    workbook.undo()
    assert value(workbook, "P(A)") == "1/2"


def test_a_result_that_is_in_use_is_not_forgotten():
    with pytest.raises(ProbworkError, match=":forget 1 2 3"):
        after("x ~ die", "y = x + 1", "z = 2y").forget([1])


def test_a_cell_that_is_run_again_replaces_all_that_it_said():
    workbook = Workbook()
    said(workbook, "P(A) = 0.5; P(B) = 0.5; P(A and B) = 0.5", cell="one")
    said(workbook, "P(C | A) = 1", cell="two")
    said(workbook, "P(A) = 0.5; P(B) = 0.4; P(A or B) = 0.9", cell="one")
    assert sorted(texts(workbook)) == ["P(A or B) = 0.9", "P(A) = 0.5", "P(B) = 0.4", "P(C | A) = 1"]


def test_the_latest_cell_gives_the_same_answers_each_time():
    workbook, text = Workbook(), "x ~ die; ask E(x); given x > 3; ask E(x)"
    assert said(workbook, text, cell="one") == said(workbook, text, cell="one")


def test_a_cell_with_parts_can_change_what_they_share():
    workbook, text = Workbook(), "P(A) = {}\npart a\nP(B) = 0.1\npart b\nask P(A)"
    said(workbook, text.format("0.3"), cell="one")
    assert said(workbook, text.format("0.4"), cell="one").endswith("P(A) = 2/5 = 0.4")


def test_a_saved_file_finds_its_data_from_another_folder(tmp_path, monkeypatch):
    for folder in ("given", "mine/deep"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "given/rows.csv").write_text("Sky\nclear\nclear\ngrey\n")
    (tmp_path / "given/sky.prob").write_text('data("rows.csv")\nask P(clear)')
    monkeypatch.chdir(tmp_path)
    workbook = Workbook()
    list(workbook.load(tmp_path / "given/sky.prob"))
    workbook.save(saved := tmp_path / "mine/deep/saved.prob")
    assert saved.read_text() == 'data("../../given/rows.csv")\nask P(clear)\n'
    assert str(list(Workbook().load(saved))[-1].value) == "2/3"


def saved(workbook, folder):
    reply = plain(*obey(workbook, Command("save", str(folder / "saved.prob"))))
    return " ".join(reply.split()), (folder / "saved.prob").read_text("utf-8")


def test_every_problem_and_part_is_saved_once(tmp_path):
    text = "problem 1: Die\nx ~ die\npart a\ny = 2x\nask E(y)\npart b\nask E(x)\nproblem 2\nask 1/3\n"
    reply, script = saved(after(text, text), tmp_path)
    assert script == text
    assert reply.startswith("Saved 2 statements and 3 questions")


def test_a_part_that_restates_what_is_shared_is_saved_with_its_own_answers(tmp_path):
    workbook = after("x ~ die", "E(x)", "part a", "x ~ die(8)", "E(x)", "part b", "E(x)")
    answers = probwork.solve(saved(workbook, tmp_path)[1])
    assert [str(answer.value) for answer in answers] == ["7/2", "9/2", "7/2"]


def test_an_outdated_question_is_kept_as_a_comment_until_it_is_asked_again(tmp_path):
    workbook = after("x ~ die", "E(x)", "Var(x)", "x ~ die(8)", "Var(x)", "y = x", "E(y)")
    workbook.undo()
    reply, script = saved(workbook, tmp_path)
    assert reply.endswith("kept as a comment, unless you ask it again: `ask E(x)` and `ask E(y)`.")
    assert script.startswith("x ~ die(8)\nask Var(x)\n# Asked before")
    assert script.endswith("# ask E(x)\n# ask E(y)\n")


def test_an_export_holds_the_facts_and_the_answers(tmp_path):
    after("P(D) = 1%", "P(D) = 2%", "P(not D)").export(tmp_path / "out.md")
    page = (tmp_path / "out.md").read_text("utf-8")
    assert "0.98" in page
    assert "= 1%" not in page.replace("\\", "")


@pytest.mark.parametrize("seed", range(12))
def test_whatever_was_done_the_saved_file_gives_the_answers_that_were_shown(seed, tmp_path):
    chance, workbook = random.Random(seed), after("x ~ die")
    events = ("A", "B", "not A", "A and B", "B | A", "A or B", "x = 1 | A")
    shown = set()
    for _ in range(14):
        event, tenths = chance.choice(events), chance.randint(1, 9)
        entry = chance.choice(
            [f"P({event}) = 0.{tenths}"] * 3 + [f"x ~ die({tenths})", f"P({event})", "E(x)"]
        )
        if chance.random() < 0.15 and len(workbook.earlier) > 1:
            workbook.undo()
        shown |= {plain(result_text(found)) for found in workbook.enter(entry) if isinstance(found, Answer)}
    (last,) = workbook.enter("P(A and B)")
    workbook.save(tmp_path / "saved.prob")
    *others, again = (
        plain(result_text(found)) for found in probwork.solve((tmp_path / "saved.prob").read_text())
    )
    assert again == plain(result_text(last))
    assert set(others) <= shown


@pytest.mark.parametrize("topic", TOPICS)
def test_each_example_in_the_help_runs(topic):
    workbook, entry = Workbook(), ""
    for line in TOPICS[topic].example.split("\n"):
        if is_unfinished(entry := f"{entry}{line}\n"):
            continue
        for event in workbook.enter(entry):
            assert not isinstance(event, Refusal | ProbworkError), plain(event_text(event))
            assert getattr(event, "error", None) is None, plain(event_text(event))
        entry = ""
    assert workbook.ledger.asked
