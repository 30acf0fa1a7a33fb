"""A teacher's TeX as MathML Core, by latex2mathml."""

import re
from html import unescape
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element
from latex2mathml.symbols_parser import convert_symbol

from probwork.render.lines import printable
from probwork.render.typeset.latex import WebLatex
from probwork.render.typeset.typed_tex import rewritten

# The converter takes these signs for letters, which would lose the space around them.
_SIGNS = frozenset(":;±")
_TIGHT = frozenset("/|.")
# MathML Core has left these attributes to CSS.
_STYLES = {
    ("columnalign", "left"): "text-align: left; text-align: -webkit-left",
    ("columnalign", "right"): "text-align: right; text-align: -webkit-right",
    ("mathvariant", "bold"): "font-weight: bold; text-transform: none",
    ("mathvariant", "bold-italic"): "font-weight: bold",
    ("mathvariant", "italic"): "font-style: italic",
}
_RULE = "; border-{}: 1px solid"


class _ForConverter(WebLatex):
    def text(self, text: str) -> str:
        """The converter holds text as character references, and passes them through."""
        return r"\text{" + re.sub(r"[^\w ]", lambda sign: f"&#{ord(sign[0])};", printable(text)) + "}"


def mathml_of(source: str) -> str:
    """The converter's own writer undoes its escapes, so that text could become tags. This writes its tree."""
    (row,) = convert_to_element(rewritten(source, _ForConverter()) or "{}")
    for element in row.iter():
        # It leaves the bracket after `\big` as a command.
        code = convert_symbol(element.text) if element.tag == "mo" and element.text else None
        element.text = chr(int(code, 16)) if code else element.text and unescape(element.text)
        element.tag = "mo" if element.tag == "mi" and element.text in _SIGNS else element.tag
        if style := next(filter(None, map(_STYLES.get, element.items())), None):
            element.set("style", style)
        for sign in element.findall("mo"):
            # As in TeX, where braces also take the space away: `10{,}000`.
            if unescape(sign.text or "") in _TIGHT or len(element) == 1:
                sign.attrib |= {"lspace": "0", "rspace": "0"}
    for table in row.iter("mtable"):
        below, beside = (table.get(lines, "").split() for lines in ("rowlines", "columnlines"))
        for down, cells in enumerate(table):
            for across, cell in enumerate(cells):
                sides = {"bottom": below[down : down + 1], "right": beside[across : across + 1]}
                rules = "".join(_RULE.format(side) for side, line in sides.items() if line == ["solid"])
                cell.set("style", cell.get("style", "") + rules)
    return tostring(row, encoding="unicode", short_empty_elements=False)
