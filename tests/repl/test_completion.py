"""Completion and highlighting, which are functions of the text."""

import pytest

from probwork.frontends.gallery import examples
from probwork.frontends.repl.completion import suggestions
from probwork.frontends.repl.help import TOPICS, help_text
from probwork.frontends.repl.highlighting import highlighted
from probwork.frontends.repl.messages import Command, Contents
from probwork.frontends.repl.responder import Responder
from probwork.render.lines import plain

MODEL = 'P(has flu) = 0.1; P("in debt") = rate; Outlook in {sunny, rainy}; urn = {red: 1, blue: 2}'


@pytest.fixture(scope="module")
def contents():
    replies = Responder().reply(f"unknown(rate); {MODEL}", b"", has_steps=True)
    return next(reply.contents for reply in replies if reply.contents)


def completed(before, contents):
    return [before[: len(before) - replaces] + text for text, replaces, _ in suggestions(before, contents)]


@pytest.mark.parametrize(
    ("before", "first"),
    [
        ("as", "ask"),
        ("x ~ Binom", "x ~ Binomial"),
        ("ask P(A) giv", "ask P(A) given"),
        ("ask P(has f", "ask P(has flu"),
        ("ask P(not HA", "ask P(not has flu"),
        ('ask P("in d', 'ask P("in debt"'),
        ("ask P(in d", 'ask P("in debt"'),
        ("ask 2rat", "ask 2rate"),
        ("ask P(Outlook = ", "ask P(Outlook = rainy"),
        ("ask P(Outlook is s", "ask P(Outlook is sunny"),
        ("ask P(pick(urn) = bl", "ask P(pick(urn) = blue"),
        ("knn(Class, sc", "knn(Class, scale = "),
        ("knn(Class, features = [a, b], distance = ma", "knn(Class, features = [a, b], distance = manhattan"),
        ("show ve", "show venn"),
        (":un", ":undo"),
        (":steps of", ":steps off"),
        (":help lo", ":help loops"),
        (":examples bayes_e", ":examples bayes_exercises"),
    ],
)
def test_the_first_suggestion(before, first, contents):
    assert completed(before, contents)[0] == first


@pytest.mark.parametrize("before", ["", "ask ", "x ~ die # sun", "P(A) = 0.", ":quit ", "1 + 2"])
def test_nothing_is_suggested(before, contents):
    assert completed(before, contents) == []


def test_paths_of_the_right_kind(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "week").mkdir()
    for name in ("work.prob", "work.csv", "week/rows.csv"):
        (tmp_path / name).touch()
    assert completed(":load w", Contents()) == [":load week/", ":load work.prob"]
    assert completed('data("w', Contents()) == ['data("week/', 'data("work.csv"']
    assert completed('data("week/', Contents()) == ['data("week/rows.csv"']
    assert completed(":load ~nobody-at-all/\0/", Contents()) == []


EXAMPLES = {name: topic.example for name, topic in TOPICS.items()}
EXAMPLES |= {name: path.read_text("utf-8") for name, path in examples().items()}


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_prefix_of_the_examples(name, contents):
    for line in EXAMPLES[name].split("\n"):
        for end in range(len(line) + 1 if not line.startswith("#") else 0):
            before = line[:end]
            assert "".join(text for _, text in highlighted(before)) == before
            for text, replaces, _ in suggestions(before, contents):
                typed = before[end - replaces :].casefold()
                assert 0 <= replaces <= end
                assert text.removeprefix('"').casefold().startswith(typed)


def test_highlighting():
    styles = {text: style for style, text in highlighted("ask P(A or ask) + 0.5 # why")}
    assert [styles[text] for text in ("P", "A", "or", "0.5", "# why")] == [
        "function",
        "",
        "keyword",
        "number",
        "comment",
    ]
    assert styles["ask"] == ""


def test_a_command_may_be_cut_short():
    assert Command.read(":fo 2 3") == ("forget", "2 3")


@pytest.mark.parametrize(
    ("topic", "words"),
    [
        (":facts", "list what has been stated"),
        ("facts", "A fact is any equation"),
        ("Poisson", "See `:help distributions`."),
        ("pick", "See `:help experiments`."),
    ],
)
def test_help_finds_the_right_page(topic, words):
    assert words in plain(help_text(topic))
