"""Results as a document to hand in."""

from collections.abc import Iterable

from probwork.base.errors import ProbworkError, listing
from probwork.render import SUFFIXES
from probwork.render.documents.document import Document, Item
from probwork.render.documents.html import Html
from probwork.render.documents.latex import LatexDocument
from probwork.render.documents.markdown import Markdown
from probwork.render.phrases import DIGITS

_FORMATS: dict[str, type[Document]] = dict(zip(SUFFIXES, (Markdown, LatexDocument, Html), strict=True))


def export(results: Iterable[Item], suffix: str, digits: int = DIGITS, title: str = "") -> str:
    """Headings, stated lines, answers, pictures and errors, in order, as a file with this suffix."""
    if suffix.lower() not in _FORMATS:
        raise ProbworkError(
            f"There is no `{suffix}` format to export.", mend=f"End the name in {listing(SUFFIXES, 'or')}."
        )
    document = _FORMATS[suffix.lower()](digits)
    return document.whole(title, document.body(results))


def html_fragment(results: Iterable[Item], digits: int = DIGITS) -> str:
    """The same as HTML to put inside a page, such as a notebook."""
    document = Html(digits)
    return document.fragment(document.body(results))
