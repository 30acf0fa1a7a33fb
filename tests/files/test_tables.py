"""Tables as people save them."""

import datetime
import gzip
from fractions import Fraction
from random import Random

import pytest
from xlsxwriter import Workbook

from probwork import ProbworkError
from probwork.files import bulk, columns
from probwork.files.cells import DateCell, read_cells
from probwork.files.saving import Verbatim, write_cells
from probwork.solvers.learning.tables.dataset import Reading
from probwork.solvers.learning.tables.loading import from_file

CLEAN = "town,size,café\nZürich,1.5,true\nBern,20,false\nZürich,?,true\n"
ROWS = [("zürich", Fraction(3, 2), True), ("bern", 20, False), ("zürich", None, True)]
SEMICOLONS = CLEAN.replace(",", ";")
ARFF = """% Towns
@RELATION towns
@attribute town {Zürich, Bern}
@attribute 'size' numeric % in km
@attribute café{true,false}

@data
'Zürich', 1.5, true % the first

{0 "Bern", 1 20, 2 false}
{1 ?}
"""


def orange(types_and_roles):
    return CLEAN.replace("\n", f"\n{types_and_roles}\n", 1).replace(",", "\t")


@pytest.fixture
def read(tmp_path):
    def read(saved, **options):
        (path := tmp_path / "table.csv").write_bytes(saved if isinstance(saved, bytes) else saved.encode())
        return from_file(
            path, Reading(options.pop("keep_case", None), options.pop("decimal", None)), **options
        )

    return read


def rows_of(dataset):
    return [dataset.cells(row) for row in range(len(dataset))]


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        SEMICOLONS,
        SEMICOLONS.replace(".", ","),
        "sep=;\n" + SEMICOLONS,
        *(CLEAN.replace(",", separator) for separator in ("\t", "|", " ", " , ")),
        *(CLEAN.replace("\n", end) for end in ("\r\n", "\r", "\n\n", ",\n", "\n,,\n")),
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
        CLEAN.replace("1.5", '"1,5"').replace("Bern", ' "Bern" '),
        CLEAN.replace("ü", "u\u0308", 1),
        CLEAN.replace("?", "N/A").replace("true", "TRUE", 1),
        "Towns\nExported,today\n\n" + CLEAN + "\nSource: a survey\n",
        ARFF,
        ARFF.replace(", ", "\t").replace("\n", "\r\n").encode("utf-8-sig"),
        *map(
            orange, ("d,c,d\n,,class", "string,continuous,true false\nmeta", "d,c,d\n,,", "d,c,d\n\n,,class")
        ),
        CLEAN.replace("town,size,café", "mS#town,C#size,cD#café"),
        gzip.compress(CLEAN.encode(), mtime=0),
        "town,size,,café\nZürich,1.5,,true\nBern,20,,false\nZürich,?,,true\n",
        "Towns,,\n" + CLEAN + "Total,21.5,\n",
    ],
)
def test_every_way_of_saving_gives_the_same_table(read, saved):
    dataset = read(saved)
    assert (list(dataset.columns), rows_of(dataset)) == (["town", "size", "café"], ROWS)


def test_what_is_left_out_or_retyped_is_noted(read):
    notes = read("Towns\n" + SEMICOLONS.replace(".", ",") + "BERN;n/a;true\nTotal;21;\n").notes_on(
        ["town", "size"]
    )
    assert notes == (
        "Left out of `table.csv` as a title: row 1.",
        "Left out of `table.csv` as a footnote or total: row 7.",
        "In `town`, `BERN` and `Bern` are one value.",
        "In `size`, a cell such as `1,5` is read as 1.5.",
        "In `size`, `n/a` is read as a missing number.",
    )


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["15_35", "0_15"], ["15_35", "0_15"]),
        (["2", "5more", "007"], [2, "5more", "007"]),
        (["1.234,5", "2.000"], [Fraction(2469, 2), 2000]),
        (["1,234.5", "2,000"], [Fraction(2469, 2), 2000]),
        (["0,125", "1,250"], [Fraction(1, 8), Fraction(5, 4)]),
        (["1 000", "50%", "1e-3", "−2"], [1000, Fraction(1, 2), Fraction(1, 1000), -2]),
        (["None", "n/a"], ["none", "n/a"]),
    ],
)
def test_cells_are_typed_by_their_column(read, cells, values):
    assert [row[0] for row in rows_of(read("x;y\n" + "".join(f"{cell};a\n" for cell in cells)))] == values


@pytest.mark.parametrize("separator", ["\t", ","])
def test_a_stray_quote_swallows_no_rows(read, separator):
    saved = 'kind,text\na,"well\nb,so it goes\nc,he said "no" twice\n'.replace(",", separator)
    assert [text for _, text in rows_of(read(saved))] == ['"well', "so it goes", 'he said "no" twice']


def test_a_quoted_cell_may_span_lines(read):
    assert read('kind,text\na,"one,\ntwo"\nb,three\n').row_numbers.tolist() == [2, 4]


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        ("", "is empty"),
        ("a,b\n", "a header and no rows"),
        ("a,b,c\nx,1,2\ny,3\nz,4,5\n", "Row 3 of `table.csv` has 2 cells, but the header has 3"),
        ("a,b\nx,1\ny,3,5\nz,4\n", "Row 3 of `table.csv` has 3 cells"),
        ("a,b\nx,1\na,b\ny,2\n", "Row 3 of `table.csv` repeats the header"),
        ("size,Size\n1,2\n", "has `Size` twice"),
        ("1,2,x\n3,4,y\n", "looks like data"),
        ("1999,x\n2004,y\n", "looks like data"),
        ("fog,cold,no\nsun,cold,no\n", "looks like data"),
        ('a,b,c\nx,"y,1\nz\n', "Row 2 of `table.csv` has a quote that is never closed"),
        (
            "a;b\nx;1,234\ny;2,500\n",
            "Row 2, column `b` of `table.csv` holds `1,234`, which may be 1234 or 1.234",
        ),
        ("gene,n\nAA,1\nAA,3\nAa,2\n", "Row 4, column `gene` .* `keep_case = true`"),
        ("a,b,,c,d\nx,1,,2,u\ny,2,,3,v\n", "more than one table"),
        ("a,b,,c\nx,1,,2\ny,2,,\n", "more than one table"),
        ("Q1,Q2\nYour pet?,Do you walk?\n" + "cat,no\ndog,yes\n" * 2, "Row 2 .* a second header"),
        ("Who,,Result\nName,Sex,Passed\nAl,m,yes\nBo,f,no\nCy,m,yes\n", "Row 2 .* a second header"),
        ("@relation r\n@attribute a real\n@data\n1,2\n", "Row 4 of `table.csv` has 2 cells"),
        ("@relation r\n@attribute a real\n@data\n1,{2}\n", "Row 4 .* a weight in braces"),
        ("@relation r\n@attribute a real\n@data\n{1 5}\n", "Row 4 .* no sparse row"),
        ("@relation r\n@attribute a real\n1\n", "Row 3 .* no plain ARFF attribute"),
        ("a,b\nx,1\ny,2\n\nc,d\nz,3\n", "Row 5 of `table.csv` starts a second table"),
        (b"PK\x03\x04broken", "cannot be read as a workbook"),
    ],
)
def test_what_cannot_be_read_is_named(read, saved, message):
    with pytest.raises(ProbworkError, match=message):
        read(saved)


@pytest.mark.parametrize("title", [",Pets\n,\n", "A school,\n\n,Pets\n\n"])
@pytest.mark.parametrize("margin", ["", ","])
def test_a_title_may_stand_in_any_column(read, title, margin):
    lines = (title + "pet,walks\ncat,no\ndog,yes").split("\n")
    assert rows_of(read("\n".join(margin + line for line in lines))) == [("cat", "no"), ("dog", "yes")]


def test_data_that_looks_like_a_header_can_be_read(read):
    assert len(read("q1,q2\nc,d\nc,c\nd,d\n")) == 3
    assert len(read("pet,walks\nfish,never\n" + "cat,no\ndog,yes\n" * 2, columns=["pet", "walks"])) == 5
    assert list(read("a,b,,c,d\nx,1,,2,u\ny,2,,3,v\n", area="A1:E3").columns) == ["a", "b", "c", "d"]


def test_years_may_head_columns_and_a_stray_word_is_noted(read):
    dataset = read("town,2019,2020\na,1,4\nb,2,5\nc,3,6\nd,4,about 7\n")
    assert dataset.notes_on(["2020"]) == (
        "Row 5, column `2020` of `table.csv` holds `about 7`, which is read as a label among numbers.",
    )


def test_options_settle_what_is_ambiguous(read):
    assert rows_of(read("a;b\nx;1,234\n", decimal="comma")) == [("x", Fraction(617, 500))]
    assert [len(read("g,n\nAA,1\nAa,2\n", keep_case=keep).column("g").values) for keep in (True, False)] == [
        2,
        1,
    ]
    assert rows_of(read("1,x\n2,y\n", columns=["n", "kind"])) == [(1, "x"), (2, "y")]
    with pytest.raises(ProbworkError, match="looks like a header"):
        read("size,sort\n1,x\n2,y\n", columns=["n", "kind"])


def test_a_workbook_gives_its_sheet_and_range(tmp_path):
    with Workbook(path := tmp_path / "book.xlsx") as book:
        book.add_worksheet("Notes").write_datetime(
            0, 0, datetime.date(2020, 3, 5), book.add_format({"num_format": "d/m"})
        )
        sheet = book.add_worksheet("Data")
        for down, row in enumerate([["x", "ok", "", "note"], [0.1, True, "", 3], [1.234, False]], 2):
            sheet.write_row(down, 1, row)
    assert isinstance(read_cells(path, "Notes").rows[0].cells[0], DateCell)
    assert rows_of(from_file(path, Reading(), sheet="data", area="B3:C5")) == [
        (Fraction(1, 10), True),
        (Fraction(617, 500), False),
    ]
    with pytest.raises(ProbworkError, match="more than one table"):
        from_file(path, Reading(), sheet=2)
    with pytest.raises(ProbworkError, match="Did you mean `Data`"):
        read_cells(path, "Dta")


ODD_LINES = [
    "",
    ",,",
    "a,1",
    "a,1,2,3",
    "kind,x,n",
    '"a,b",1,2',
    '"a",1.5,2',
    " a ,?,2",
    "a,0.10000000000000000001,2",
    "Total,1,2",
    "a,1,2\rb,3,4",
]


@pytest.mark.parametrize("odd", ODD_LINES)
@pytest.mark.parametrize("is_last", [False, True])
def test_the_bulk_reader_agrees_with_the_careful_one(read, monkeypatch, odd, is_last):
    random = Random(odd)
    lines = [
        f"{random.choice('abc')},{random.random()!r},{random.choice(['1', '2', ''])}" for _ in range(250)
    ]
    lines.insert(250 if is_last else 200, odd)
    outcomes = []
    monkeypatch.setattr(bulk, "_HEAD", 1_000)
    for size in (10**9, 0):
        monkeypatch.setattr(columns, "BULK_SIZE", size)
        try:
            dataset = read("Title\nkind,x,n\n" + "\r\n".join(lines) + "\r\n")
            outcomes.append((rows_of(dataset), dataset.row_numbers.tolist(), dataset.notes))
        except ProbworkError as error:
            outcomes.append(str(error))
    assert outcomes[0] == outcomes[1]


def test_a_regular_table_is_read_in_bulk():
    table = bulk.plain_table(
        b"kind,x\n" + b"".join(b'"a",%d.5\n' % n for n in range(9_000)), "it", None, False
    )
    assert (table.columns[0].texts, table.columns[1][-1], table.row_numbers[-1]) == (["a"], 8999.5, 9001)


@pytest.mark.parametrize("ending", ["csv", "tsv", "xlsx"])
def test_written_text_comes_back_as_it_was(tmp_path, ending):
    rows = [["a", "b", "é"], ["=1+1", "3/5", "-2"], ["@x", Verbatim("5-Mar"), 'say "hi", twice']]
    rows.append(["<r>x</r>", "a & b", "_x0041_"])
    write_cells(path := tmp_path / f"out.{ending}", rows)
    assert [row.cells for row in read_cells(path).rows] == rows


def test_a_spreadsheet_is_given_no_formula_and_no_date(tmp_path):
    write_cells(
        path := tmp_path / "out.csv", [["=1+1", "3/5", "-2", "2020-03-05", Verbatim("2020-03-05"), 7]]
    )
    assert path.read_text() == "'=1+1,'3/5,-2,2020-03-05,'2020-03-05,7\n"
