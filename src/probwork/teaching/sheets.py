"""Problem sheets and their solutions, as documents to hand out."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from probwork.exact import Rational
from probwork.render.documents.document import Document
from probwork.syntax import tree
from probwork.teaching.key import Asked, Key, Outline, Problem
from probwork.teaching.paragraphs import Paragraph, Piece, marks_words, paragraphs_of, pieces_of, problem_name


class Body(NamedTuple):
    """One variant of one problem, marked up."""

    text: str
    marks: Rational


def body_of(document: Document, outline: Outline, problem: Problem, solutions: bool) -> Body:
    """Without `solutions`, it is made from the problem's text and marks alone."""
    blocks = [document.heading(1, document.text(problem_name(outline)))] if problem.heading else []
    pieces = pieces_of(outline, problem) if solutions else paragraphs_of(outline, problem)
    for is_stated, run in groupby(pieces, lambda piece: isinstance(piece, tree.Statement)):
        if is_stated:
            blocks.append(document.body(line for line in run if isinstance(line, tree.Statement)).rstrip())
        else:
            blocks += (block for piece in run for block in _blocks(document, piece))
    return Body("\n\n".join(blocks), sum(asked.marks for asked in problem.questions))


def _blocks(document: Document, piece: Piece) -> Iterable[str]:
    if isinstance(piece, Paragraph):
        return [piece.marked_up(document)]
    return document.working(piece.answer) if isinstance(piece, Asked) else [document.body([piece]).rstrip()]


def sheets(
    document: Document,
    key: Key,
    variants: Sequence[int],
    bodies: Mapping[tuple[int, int], Body],
    solutions: bool,
) -> str:
    """A page for each variant. `bodies` has each problem's place, with the first variant that has its values."""
    title = (key.title or "Problem sheet") + (" (solutions)" if solutions else "")
    pages = []
    for variant in variants:
        own = [bodies[place, outline.first_like(variant)] for place, outline in enumerate(key.outlines)]
        number = f"Variant {variant}. " if key.varies or variants[1:] else ""
        details = f"{number}Total: {marks_words(sum(body.marks for body in own))}."
        masthead = document.masthead(document.text(title), document.text(details))
        pages.append("\n\n".join([masthead, *(body.text for body in own)]) + "\n")
    return document.file(title, pages)
