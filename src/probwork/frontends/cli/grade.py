"""`probwork grade`: a class's answers against a key."""

import json
import sys
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from probwork.base.progress import tracked
from probwork.frontends.cli.marking import add_options, marking, remarks
from probwork.frontends.terminal import Screen

if TYPE_CHECKING:
    from probwork.checking.results import Gradebook
    from probwork.render.lines import Lines


def add_parser(commands: Any) -> None:
    summary = "mark a class's answers against a key"
    parser = commands.add_parser("grade", help=summary, description=f"{summary.capitalize()}.")
    add_options(parser, "CLASS", "a CSV or xlsx sheet: a row for each student, a column for each question")
    parser.add_argument(
        "-o", "--output", type=Path, metavar="MARKS", help="write a .csv or .xlsx marks sheet"
    )
    parser.add_argument("--sheet", metavar="NAME", help="the sheet of a workbook to read (default the first)")
    parser.add_argument(
        "--answers",
        dest="columns",
        default="",
        metavar="COLUMNS",
        help='the columns to mark, in the order of the key: letters such as "F,H,J", or headings',
    )
    parser.set_defaults(run=run)


def run(options: Namespace) -> int:
    with marking(options) as key:
        from probwork.checking.class_sheet import read_class
        from probwork.checking.results import Gradebook, results_of
        from probwork.files.cells import read_cells
        from probwork.files.saving import write_cells

        cells = read_cells(options.answers, options.sheet)
        questions = key.questions()
        sheet = read_class(cells, questions, key.marks, options.columns.strip())
        warnings, marks = {}, {}
        for id in tracked([question.id for question in questions], "Marking"):
            warnings[id] = key.warnings(id)
            given = (response for student in sheet.students for response in student.given.get(id, ()))
            marks[id] = key.marks(id, given)
    rows = [(student, results_of(student, questions, marks)) for student in sheet.students]
    book = Gradebook(questions, sheet.columns, sheet.identity_headings, rows)
    if options.output:
        # The teacher's spreadsheet saved its semicolons because that is what it opens.
        separator = ";" if cells.separator == ";" else ","
        write_cells(options.output, book.sheet(options.reveal), (options.key, options.answers), separator)
        Screen(sys.stderr).say(f"Wrote {options.output}.")
    if options.json:
        report = _json(book, warnings, options.reveal) | {"notes": sheet.notes}
        Screen(sys.stdout).write(json.dumps(report) + "\n")
        Screen(sys.stderr).show(remarks(sheet.notes)[:-1])
    else:
        lines = [] if options.output else [*_scores(book), []]
        lines += [*_questions(book, warnings, options.reveal), *_reviews(book), *remarks(sheet.notes)]
        Screen(sys.stdout).show(lines[:-1])
    return 0


def _json(book: "Gradebook", warnings: dict[str, list[str]], reveal: bool) -> dict[str, Any]:
    from probwork.checking.results import score, to_review

    students = [
        {
            "name": who.name,
            "row": who.row,
            "score": score(results),
            "results": [r.json(reveal) for r in results],
        }
        for who, results in book.rows
    ]
    questions = [
        tally.json()
        | {"columns": [each.json() for each in book.columns.get(id, ())], "warnings": warnings[id]}
        for id, tally in zip(warnings, book.tallies(), strict=True)
    ]
    review = [
        {"name": who.name, "row": who.row} | result.json(reveal)
        for who, results in book.rows
        for result in to_review(results)
    ]
    return {"students": students, "questions": questions, "review": review}


def _scores(book: "Gradebook") -> "Lines":
    from probwork.checking.results import score
    from probwork.render.lines import clipped, padded, width_of

    names = [clipped(student.name, 40) for student, _ in book.rows]
    width, most = max(map(width_of, names)), str(len(book.questions))
    return [
        [("", f"{padded(name, width)}  {score(results):{len(most)}} of {most}")]
        for name, (_, results) in zip(names, book.rows, strict=True)
    ]


def _questions(book: "Gradebook", warnings: dict[str, list[str]], reveal: bool) -> "Lines":
    from probwork.render.lines import indented, prose

    lines: Lines = []
    for tally in book.tallies():
        question = tally.question
        lines += prose(
            f"{question.id}: {question.text}" + (f" = {question.value}" if reveal else ""), "strong"
        )
        sentences = (f"Read from {book.source(question.id)}.", *tally.sentences())
        lines += indented([line for sentence in sentences for line in prose(sentence)])
        lines += [*indented([line for said in warnings[question.id] for line in prose(said, "open")]), []]
    return lines


def _reviews(book: "Gradebook") -> "Lines":
    """A shifted row has one note in place of a line for each answer."""
    from probwork.checking.results import to_review
    from probwork.render.lines import clipped, indented, prose

    lines: Lines = []
    for student, results in book.rows:
        for question, typed, mark in () if student.is_shifted else to_review(results):
            said = " ".join((*mark.feedback, *mark.for_teacher))
            quoted = "" if f"`{typed}`" in said else f"Typed `{clipped(' '.join(typed.split()), 60)}`. "
            lines += prose(f"{student.name[:40]}, {question.id}: {quoted}{said}")
    return [[("open", "To review")], *indented(lines), []] if lines else []
