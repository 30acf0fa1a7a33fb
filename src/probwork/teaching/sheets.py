"""Problem sheets and their solutions, as documents to hand out."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from probwork.base.progress import tracked
from probwork.render.documents.document import Document
from probwork.render.export import document_for
from probwork.syntax import tree
from probwork.teaching.key import Asked, Key, Outline, Problem
from probwork.teaching.paragraphs import Paragraph, Piece, marks_words, paragraphs_of, pieces_of


def sheets(key: Key, variants: Sequence[int], suffix: str, solutions: bool = False) -> str:
    """A page for each variant. Without `solutions`, it is made from the key's text and marks alone."""
    document = document_for(suffix)
    title = key.title or "Problem sheet"
    title += " (solutions)" if solutions else ""
    # A problem's variants come round again, and each is set once.
    bodies: dict[tuple[int, int], str] = {}
    pages = []
    for variant in tracked(variants, "Setting the pages"):
        problems = key.paper(variant, steps=solutions).problems
        details = [f"Variant {variant}."] if key.varies or variants[1:] else []
        details.append(f"{marks_words(sum(q.marks for each in problems for q in each.questions))} in all.")
        blocks = [document.masthead(document.text(title), document.text(" ".join(details)))]
        for place, (outline, problem) in enumerate(zip(key.outlines, problems, strict=True)):
            if (same := (place, outline.first_like(variant))) not in bodies:
                bodies[same] = "\n\n".join(_blocks(document, outline, problem, solutions))
            blocks.append(bodies[same])
        pages.append("\n\n".join(blocks) + "\n")
    return document.file(title, pages)


def _blocks(document: Document, outline: Outline, problem: Problem, solutions: bool) -> Iterator[str]:
    if problem.heading:
        yield document.heading(1, document.text(problem_name(outline)))
    pieces = pieces_of(outline, problem) if solutions else paragraphs_of(outline, problem)
    for is_stated, run in groupby(pieces, lambda piece: isinstance(piece, tree.Statement)):
        if is_stated:
            yield document.body(line for line in run if isinstance(line, tree.Statement)).rstrip()
        else:
            yield from (block for piece in run for block in _set(document, piece))


def _set(document: Document, piece: Piece) -> Iterable[str]:
    if isinstance(piece, Paragraph):
        return [piece.marked_up(document)]
    return document.working(piece.answer) if isinstance(piece, Asked) else [document.body([piece]).rstrip()]


def problem_name(outline: Outline) -> str:
    """With the number that its questions' ids have, even if its heading gives none."""
    return f"Problem {outline.label}" + (f": {outline.title}" if outline.title else "")
