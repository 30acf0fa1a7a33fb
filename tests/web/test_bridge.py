"""What the page asks of Python, with no browser."""

import json
import re
from base64 import b64decode
from html import unescape

import pytest

from probwork.base.errors import ProbworkError
from probwork.builtins import BUILT_INS
from probwork.frontends.web import bridge
from tests.helpers import PROBLEMS

TWO = "problem 1\nP(A) = 0.3\nask P(not A)\n\nproblem 2\nask P(2d6 = 7)\n"
TABLE = 'data("{}")\nask P(Sail = yes)'


def call(name, /, **arguments):
    partial = []
    return json.loads(bridge.call(name, json.dumps(arguments), partial.append)), list(
        map(json.loads, partial)
    )


def job(text, files=None, **settings):
    return {"text": text, "files": files or {}, "settings": settings}


def keys(text, which="key", files=None, **settings):
    return [problem[which] for problem in call("outline", **job(text, files, **settings))[0]]


def blocks(text, place=0, files=None, **settings):
    return call("solve", **job(text, files, **settings), place=place)[1]


def words(found):
    return unescape(re.sub("<[^>]*>", "", " ".join(block["html"] for block in found)))


def faults(text):
    return [block["fault"] for block in blocks(text) if "fault" in block]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "stamp").write_text("Sky,Sail\nclear,yes\ngrey,no\nclear,no\ngrey,no\n")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture(scope="module")
def data():
    return {name: json.loads(text) for name, text in bridge.site_data([]).items() if name.endswith(".json")}


def test_an_edit_changes_only_its_own_problems_key():
    first, second = keys(TWO)
    edited = keys(TWO.replace("P(A) = 0.3", "# A remark.\nP(A) = 0.4"))
    assert edited[0] != first
    assert edited[1] == second


@pytest.mark.parametrize("settings", [{"steps": False}, {"variant": 2}])
def test_settings_change_every_key(settings):
    assert set(keys(TWO)).isdisjoint(keys(TWO, **settings))


def test_a_convention_reaches_later_problems():
    text = "problem 1\nconvention(Normal = {})\nproblem 2\nX ~ Normal(0, 4)\nask Var(X)"
    assert keys(text.format("sd"))[1] != keys(text.format("var"))[1]
    assert "16" in words(blocks(text.format("sd"), 1))
    assert "16" not in words(blocks(text.format("var"), 1))


def test_new_contents_change_the_key_of_a_problem_that_reads():
    text = f"{TABLE.format('days.csv')}\nproblem 2\nask 1 + 1"
    old, new = (keys(text, files={"days.csv": stamp}) for stamp in "ab")
    assert old[0] != new[0]
    assert old[1] == new[1]


@pytest.mark.parametrize("text", ["ask (1", "P(A) = 0.3\nP(not A) = 0.3\nask P(A)", "P(A) = 0.3\nshow facts"])
def test_results_that_name_a_line_are_kept_by_their_place(text):
    assert any(block.get("is_placed") for block in blocks(text))
    assert keys(text, "placed_key") != keys(f"\n{text}", "placed_key")


def test_each_result_comes_as_a_block_and_then_the_names():
    names, found = call("solve", **job(TWO), place=0)
    assert [(block["at"], "is_stated" in block) for block in found] == [(0, False), (1, True), (2, False)]
    assert "Complement" in words(found)
    assert not any(block.get("is_placed") for block in found)
    assert names["nouns"] == {"A": "event"}


def test_a_key_shows_its_title_and_text_in_a_variant():
    text = "title: Sheet <1>\nvary n in [2, 3]\n> Toss {n} coins, and find $2^n$.\nask 2^n [2 marks]"
    found = blocks(text, variant=2)
    assert found[0]["html"] == "<h1>Sheet &lt;1&gt;</h1>"
    assert "Toss 3 coins" in words(found)
    assert words(found).endswith("[2 marks]")
    assert keys(text) != keys(text.replace("2 marks", "3 marks"))
    assert call("outline", **job(text))[0][0]["varies"]


def test_an_error_is_told_once():
    found = blocks("P(A) = = 1\nask P(A)\nask P(not A)")
    assert sum("fault" in block for block in found) == 1
    assert "P(not A) has no answer until line 1 is mended." in words(found)


@pytest.mark.parametrize(
    ("text", "mended"),
    [
        ("c ~ pick({red: 1, blue: 2}); ask P(c = rde)", ["c ~ pick({red: 1, blue: 2}); ask P(c = red)"]),
        ("ask factorail(4)", ["ask factorial(4)"]),
        ("ask 1/2x", ["ask (1/2) * x", "ask 1/(2 * x)"]),
        ("n = 5; 5 choose 2", ["n = 5; C(5, 2)"]),
        ("T ~ Exponential(2)", ["T ~ Exponential(rate = 2)", "T ~ Exponential(mean = 2)"]),
        ("vary r in [2, 3]; T ~ Exponential(r)", []),
        ("ask (1", []),
    ],
)
def test_mends_that_a_click_can_make(text, mended):
    (fault,) = faults(text)
    assert [text[: r["from"][1]] + r["insert"] + text[r["to"][1] :] for r in fault["replacements"]] == mended


def test_columns_are_counted_as_a_browser_counts():
    (fault,) = faults('\nP("🎲") = 0.5; ask factorail(4)')
    assert (fault["from"], fault["to"]) == ([2, 19], [2, 28])


@pytest.mark.parametrize("typed", ["days.csv", "data/days.csv", r"C:\work\days.csv"])
def test_an_added_file_is_found_by_its_name(folder, typed):
    assert "0.25" in words(blocks(TABLE.format(typed), files={"days.csv": "stamp"}))


@pytest.mark.parametrize("statement", ['data("{}")', 'network("{}")'])
@pytest.mark.parametrize("typed", ["stamp", "{}/stamp", "../{0.name}/stamp"])
def test_no_other_file_is_read(folder, statement, typed):
    (fault,) = faults(statement.format(typed.format(folder)))
    assert fault["message"] == "No file `stamp` has been added to this text."


def test_two_paths_are_not_taken_for_one_file(folder):
    text = f"{TABLE.format('may/days.csv')}\nproblem 2\n{TABLE.format('june/days.csv')}"
    assert "cannot tell june/days.csv and may/days.csv apart" in words(
        blocks(text, files={"days.csv": "stamp"})
    )


def test_a_file_in_an_old_encoding_is_opened(folder):
    (folder / "opened").write_bytes("P(café) = ½\r\nask P(no café)".encode("cp1252"))
    found, _ = call("read", stamp="opened", name="old.prob")
    assert found["text"].startswith("P(café) = ½")
    assert "`old.prob` is not in UTF-8" in found["notes"][0]


def test_an_error_crosses_as_its_message(folder):
    (folder / "opened").write_bytes(bytes(8))
    assert call("read", stamp="opened", name="a.prob")[0]["error"].startswith("`a.prob` is not a text file.")


def test_an_export_has_the_reason_for_a_problem_that_was_stopped():
    found, _ = call("export", **job(TWO), failures=[None, "Stopped."], suffix=".md", title="Mine")
    assert found["text"].startswith("# Mine")
    assert "Complement" in found["text"]
    assert "Line 5: Stopped." in found["text"]


def test_completion_knows_the_names_and_the_records():
    found, _ = call("complete", before="ask P(plays ch", nouns={"plays chess": "event"}, values={})
    assert found[0] == {"label": "plays chess", "detail": "event", "replaces": 8}
    assert BUILT_INS["chance"].description in next(one["info"] for one in found if one["label"] == "chance")


@pytest.mark.parametrize("before", ['data("', ":load "])
def test_completion_lists_no_folder(folder, before):
    assert call("complete", before=before, nouns={}, values={})[0] == []


def test_an_example_brings_its_tables(data):
    golf = next(example for example in data["data/examples.json"] if example["name"] == "golf")
    assert b64decode(golf["files"]["golf.csv"]) == (PROBLEMS / "data" / "golf.csv").read_bytes()


def test_the_manual_has_every_function_and_links_only_to_itself(data):
    pages = data["data/manual.json"]
    ids, html = {page["id"] for page in pages}, "".join(page["html"] for page in pages)
    assert {f"function-{name}" for name in BUILT_INS} <= ids
    assert set(re.findall('data-page="([^"]*)"', html)) <= ids
    assert set(re.findall('(?:href|src)="([^"]*)"', html)) == {"#"}


def practise(text, action, *arguments, at=None):
    position = at and at["position"]
    return call("practise", text=text, files={}, action=action, position=position, arguments=arguments)[0]


def test_a_teachers_keys_take_the_place_of_the_shipped_sets(data, folder):
    assert "bayes" in [one["name"] for one in data["data/practice.json"]]
    (folder / "week1.prob").write_text(f"problem 4: Sailing\n{TABLE.format('stamp')}")
    (only,) = json.loads(bridge.site_data([folder / "week1.prob"])["data/practice.json"])
    assert (only["name"], only["problems"]) == ("week1", [{"label": "4", "title": "Problem 4: Sailing"}])
    assert b64decode(only["files"]["stamp"]) == (folder / "stamp").read_bytes()


@pytest.mark.parametrize(
    ("text", "said"), [("P(A) = 0.3", "asks nothing"), ("P(A) = 0.3\nask P(B)", "no one exact answer")]
)
def test_a_faulty_key_stops_the_build(folder, text, said):
    (folder / "key.prob").write_text(text)
    with pytest.raises(ProbworkError, match=said):
        bridge.site_data([folder / "key.prob"])


def test_two_sets_may_not_share_a_name(folder):
    with pytest.raises(ProbworkError, match="sets of one name"):
        bridge.site_data([folder / "a" / "key.prob", folder / "b" / "key.prob"])


def test_a_question_is_posed_without_its_model_and_feedback_stays_text():
    key = "vary p in [0.1, 0.2]\n> Rain has chance {p}. Find that of none.\nP(rain) = p\nask P(no rain)"
    first = practise(key, "start")
    assert words([{"html": first["posed"]}]).strip() == "Rain has chance 0.1. Find that of none."
    assert "<b>" not in practise(key, "attempt", "<b>0.9", at=first)["told"]
    assert practise(key, "give_up", at=first)["variant"] == 2
