"""Encodings, workbooks, endless input, and writing over a file."""

import gzip
import os
import stat
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest
from xlsxwriter import Workbook

from probwork import ProbworkError
from probwork.base import limits
from probwork.files.cells import read_cells
from probwork.files.reading import read_bytes, read_stream
from probwork.files.saving import write_cells
from probwork.files.text import decode

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs devices, pipes and modes")


@pytest.mark.parametrize(
    ("text", "page"),
    [
        ("Name;Q1\nŁucja;1\nŠťovíček;2\n", 1250),
        ("Name,Email,Q1\nИван Петров,petrov@example.org,1/2\nМария Юдина,yudina@example.org,1/3\n", 1251),
        ("Όνομα;Q1\nΓιώργος;1\nΜαρία;2\n", 1253),
        ("Name,Q1\nJoão,½\nHélène,2×3\nSøren,¾\n", 1252),
        ("1: 2 ½\n", 1252),
        ("a,b\n£5,£6\n", 1252),
    ],
)
def test_a_code_page_is_read_and_named(text, page):
    decoded = decode(text.encode(f"cp{page}"), "class.csv")
    assert decoded.text == text
    assert f"was read as Windows-{page}" in decoded.notes[0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_needs_no_note(encoding):
    assert decode("1: ½".encode(encoding), "answers.txt") == ("1: ½", ())


def test_an_error_cell_is_its_text(tmp_path):
    with Workbook(path := tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_formula(0, 0, "=1/0", None, "#DIV/0!")
        sheet.write_formula(0, 1, "=NA()", None, "#N/A")
    assert read_cells(path).rows[0].cells == ["#DIV/0!", "#N/A"]


def test_a_hidden_sheet_is_read_only_by_name(tmp_path):
    with Workbook(path := tmp_path / "book.xlsx") as book:
        old, new = book.add_worksheet("Old"), book.add_worksheet("New")
        old.write(0, 0, "old")
        new.write(0, 0, "new")
        new.activate()
        old.hide()
    assert [read_cells(path, sheet).rows[0].cells for sheet in (None, 1, "old")] == [
        ["new"],
        ["new"],
        ["old"],
    ]
    assert read_cells(path).notes == ("`book.xlsx` has several sheets, and `New` was read.",)


def test_a_date_out_of_range_is_a_plain_error(tmp_path, capfd):
    with Workbook(path := tmp_path / "book.xlsx") as book:
        book.add_worksheet().write(0, 0, -1e15, book.add_format({"num_format": "d/m/yy"}))
    with pytest.raises(ProbworkError, match="formatted as a date"):
        read_cells(path)
    assert capfd.readouterr().err == ""


@posix_only
@pytest.mark.parametrize("corners", [("A1", "XFD1048576"), ("XFD1048576",)])
def test_a_vast_sheet_is_refused(tmp_path, corners):
    with Workbook(path := tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet()
        for corner in corners:
            sheet.write(corner, 1)
    with pytest.raises(ProbworkError, match="Delete any stray cells"):
        read_cells(path)


def test_a_packed_file_is_unpacked_within_reason(tmp_path):
    (path := tmp_path / "packed").write_bytes(gzip.compress(b"a,b\n"))
    assert read_bytes(path) == b"a,b\n"
    path.write_bytes(path.read_bytes()[:-6])
    with pytest.raises(ProbworkError, match="damaged gzip"):
        read_bytes(path)
    path.write_bytes(gzip.compress(bytes(12_000_000)))
    with pytest.raises(ProbworkError, match="100 times its own size"):
        read_bytes(path)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/workbook.xml", bytes(12_000_000))
    with pytest.raises(ProbworkError, match="100 times its own size"):
        read_cells(path)


@posix_only
def test_what_has_no_end_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "STREAM", replace(limits.STREAM, most=3))
    monkeypatch.setattr(limits, "PIPE_TIME", replace(limits.PIPE_TIME, most=0))
    os.mkfifo(pipe := tmp_path / "pipe")
    with pytest.raises(ProbworkError, match="is a device"):
        read_bytes(Path(os.devnull))
    with pytest.raises(ProbworkError, match="through a pipe"):
        read_bytes(pipe)
    with pytest.raises(ProbworkError, match="3 megabytes"):
        read_stream(bytes, "It")
    with pytest.raises(ProbworkError, match="a device or a pipe"):
        write_cells(pipe, [["a"]])


@posix_only
def test_a_pipe_that_ends_is_read():
    out, into = os.pipe()
    os.write(into, b"a,b\n")
    os.close(into)
    assert read_bytes(Path(f"/dev/fd/{out}")) == b"a,b\n"
    os.close(out)


@posix_only
def test_overwriting_keeps_a_link_and_the_mode(tmp_path):
    (marks := tmp_path / "marks.csv").touch(0o600)
    (link := tmp_path / "latest.csv").symlink_to(marks.name)
    write_cells(link, [["a"]])
    assert (link.is_symlink(), marks.read_text(), stat.S_IMODE(marks.stat().st_mode)) == (True, "a\n", 0o600)
