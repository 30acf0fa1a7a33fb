"""The workbook of `grade -o marks.xlsx`, read back by calamine and as XML."""

import io
import zipfile
from xml.etree import ElementTree

import pytest
from python_calamine import CalamineWorkbook

from probwork.teaching.handing_back.workbook import workbook
from tests.checking.marking import book

KEY = """title: Homework 3
problem 1
vary n in [4, 5]
ask 1/n [2 marks]
problem 2
ask 3/5 [1.5 marks]
"""
CLASS = """Name,Email,Variant,Q1,Q2
Student 1,student1@example.org,1,1/3,3/5
Student 2,student2@example.org,2,1/5,no idea
Student 1,student1@example.org,1,1/4,3/5
Student 3,student3@example.org,2,1/4,
"""


def sheets_of(saved):
    read = CalamineWorkbook.from_filelike(io.BytesIO(saved))
    return {
        name: read.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in read.sheet_names
    }


def part(saved, name):
    return ElementTree.fromstring(zipfile.ZipFile(io.BytesIO(saved)).read(f"xl/{name}.xml"))


@pytest.fixture(scope="module")
def saved():
    return workbook(book(KEY, CLASS), reveal=False)


def test_the_first_sheet_is_the_table_of_every_attempt(saved):
    assert sheets_of(saved)["Answers"] == list(book(KEY, CLASS).sheet(reveal=False))


def test_each_student_has_marks_and_a_total(saved):
    headings, *students, _, means = sheets_of(saved)["Marks"]
    assert headings[2:] == ["Variant", "Attempts", "Q1 /2", "Q2 /1.5", "Total /3.5", "Share", "Status"]
    assert [row[2:] for row in students] == [
        [1, 2, 2, 1.5, 3.5, 1, ""],
        [2, 1, 2, 0, 2, 2 / 3.5, "to review"],
        [2, 1, 0, 0, 0, 0, ""],
    ]
    assert means[4:8] == pytest.approx([4 / 3, 0.5, 5.5 / 3, 5.5 / 10.5])
    formulas = [each.text for each in part(saved, "worksheets/sheet2").iterfind(".//{*}f")]
    assert {"SUM(E2:F2)", "G4/3.5", "AVERAGE(G2:G4)", "G6/3.5"} <= set(formulas)


def test_each_question_is_summed_up_and_the_rule_for_attempts_is_stated(saved):
    headings, first, _ = sheets_of(saved)["Questions"]
    row = dict(zip(headings, first, strict=True))
    assert [row[each] for each in ("Out of", "Correct", "Wrong", "Right")] == pytest.approx([2, 2, 1, 2 / 3])
    assert "the best counts" in str(sheets_of(saved)["Notes"])
    assert "Answer in variant 1" not in row
    assert sheets_of(workbook(book(KEY, CLASS), reveal=True))["Questions"][1][2].startswith("1/4")


@pytest.mark.parametrize("number", [1, 2, 3])
def test_names_are_frozen_and_columns_have_widths(saved, number):
    sheet = part(saved, f"worksheets/sheet{number}")
    assert sheet.find(".//{*}pane").get("topLeftCell") == "B2"
    assert len({column.get("width") for column in sheet.iterfind(".//{*}col")}) > 2


def test_right_wrong_blank_and_review_differ_in_colour(saved):
    styles = {
        cell.get("r"): int(cell.get("s")) for cell in part(saved, "worksheets/sheet2").iterfind(".//{*}c")
    }
    formats = part(saved, "styles").find("{*}cellXfs")
    right, right_too, *others = (formats[styles[at]].get("fillId") for at in ("E2", "E3", "F3", "E4", "F4"))
    assert right == right_too
    assert len({"0", right, *others}) == 5


@pytest.mark.parametrize("text", ["=1+1", "{=A1}", "http://example.org", "<r>&</r>", "_x0041_", "007"])
def test_text_stays_text(text):
    sheets = sheets_of(workbook(book("ask 3/5", f"Name,Q1\nStudent 1,3/5\n{text},{text}\n"), reveal=False))
    assert sheets["Answers"][2].count(text) == 2
    assert sheets["Marks"][2][0] == text
