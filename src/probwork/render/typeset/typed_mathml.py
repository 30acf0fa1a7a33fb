"""A teacher's TeX as MathML Core, by latex2mathml."""

import re
from html import unescape
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element
from latex2mathml.symbols_parser import convert_symbol

from probwork.render.lines import printable
from probwork.render.typeset.latex import WebLatex
from probwork.render.typeset.typed_tex import rewritten

# What the converter sets as a letter, with the sign that is meant.
_SIGNS = {":": ":", ";": ";", "±": "±", "~": "∼"}
# The signs that TeX puts no space around.
_TIGHT = frozenset("/|.")
# MathML Core has left these attributes to CSS.
_STYLES = {
    ("columnalign", "left"): "text-align: left; text-align: -webkit-left",
    ("columnalign", "right"): "text-align: right; text-align: -webkit-right",
    ("mathvariant", "bold"): "font-weight: bold; text-transform: none",
    ("mathvariant", "bold-italic"): "font-weight: bold",
    ("mathvariant", "italic"): "font-style: italic",
}


class _ForConverter(WebLatex):
    def text(self, text: str) -> str:
        """The converter holds text as character references, and passes them through."""
        return r"\text{" + re.sub(r"[^\w ]", lambda sign: f"&#{ord(sign[0])};", printable(text)) + "}"


def mathml_of(source: str) -> str:
    """The converter's own writer undoes its escapes, so that text could become tags. This writes its tree."""
    (row,) = convert_to_element(rewritten(source, _ForConverter()) or "{}")
    for element in row.iter():
        _respell(element)
        if style := next(filter(None, map(_STYLES.get, element.items())), None):
            element.set("style", style)
    for element in row.iter():
        _space(element)
    for table in row.iter("mtable"):
        _rule(table)
    return tostring(row, encoding="unicode", short_empty_elements=False)


def _respell(element: Element) -> None:
    # The bracket after `\big` is still a command.
    code = convert_symbol(element.text) if element.tag == "mo" and element.text else None
    text = chr(int(code, 16)) if code else unescape(element.text or "")
    if element.tag == "mi" and text in _SIGNS:
        element.tag, text = "mo", _SIGNS[text]
    element.text = text


def _space(row: Element) -> None:
    """As in TeX, where braces also take the space away, as in `10{,}000`, and a prime is raised already."""
    for sign in row.findall("mo"):
        if sign.text in _TIGHT or len(row) == 1:
            sign.attrib |= {"lspace": "0", "rspace": "0"}
        elif sign.text and sign.text.isalpha():
            sign.attrib |= {"lspace": "0", "rspace": ".1em"}
    if row.tag == "mover" and row[-1].tag == "mo":
        row.set("accent", "true")
    if row.tag == "msup" and set("".join(row[-1].itertext())) == {"′"}:
        row.tag = "mrow"


def _rule(table: Element) -> None:
    below, beside = (table.get(lines, "").split() for lines in ("rowlines", "columnlines"))
    for down, cells in enumerate(table):
        for across, cell in enumerate(cells):
            sides = {"bottom": below[down : down + 1], "right": beside[across : across + 1]}
            rules = (f"border-{side}: 1px solid" for side, line in sides.items() if line == ["solid"])
            cell.set("style", "; ".join(filter(None, (cell.get("style"), *rules))))
