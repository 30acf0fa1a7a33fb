"""Any text as LaTeX that prints it: nothing in it is a command, and pdflatex has a glyph for all of it."""

import re
import unicodedata
from itertools import groupby

from probwork.render.lines import printable
from probwork.render.typeset.stacked import GREEK

_ESCAPES = {character: f"\\{character}" for character in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\ensuremath{\sim}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    '"': r"\textquotedbl{}",
    # After `\\` or `\item`, these would start an argument.
    "[": "{[}",
    "*": "{*}",
}
_COMMANDS = (
    "×times ·cdot ⋅cdot ∙cdot ∗ast ÷div ±pm ≈approx ≤le ⩽le ≥ge ⩾ge ≠ne ∞infty √surd ∩cap ⋂cap ∪cup ⋃cup "
    "∧wedge ∨vee ¬neg ∈in ∉notin ⊂subset ⊆subseteq ⇒Rightarrow →to ←leftarrow ∝propto ∼sim ∣mid ∫int "
    "∑sum ∏prod ∅emptyset ✓checkmark ✗times ⊥perp ♣clubsuit ♦diamondsuit ♥heartsuit ♠spadesuit "
    "ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΥUpsilon ΦPhi ΨPsi ΩOmega"
)
# What each sign is in mathematics.
SIGNS = (
    {entry[0]: f"\\{entry[1:]}" for entry in _COMMANDS.split()}
    | {letter: f"\\{name}" for name, letter in GREEK.items()}
    | {greek: rf"\mathrm{{{latin}}}" for greek, latin in zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧ", "ABEZHIKMNOPTX", strict=True)}
    | {"ο": "o", "−": "-", "′": "{}'", "⁄": "/"}
)
# The letters and punctuation beyond ASCII that LaTeX's own T1 fonts have.
_BUILT_IN = re.compile("(?![ĦħĸĿŀŉŦŧſ])[\u00a0-\u017fȘ-ț–—‘’‚“”„†‡•…‰‹›€™]")
# The slots of Russian letters in the AMS's Cyrillic font, which every LaTeX has.
_CYRILLIC = dict(
    zip(
        "АБВГДЕЁЖЗИЙКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯабвгдеёжзийклмнопрстуфхцчшщъыьэюя",
        b"ABVGDE\x13\x11ZI\x12KLMNOPRSTUFHCQXW_Y^\x03\x10\x17abvgde\x1b\x19zi\x1aklmnoprstufhcqxw\x7fy~\x0b\x18\x1f",
        strict=True,
    )
)
_SCRIPTS = {"<super>": "^", "<sub>": "_"}


def tex_text(text: str) -> str:
    parts = []
    for script, run in groupby(unicodedata.normalize("NFC", printable(text)), _script):
        if script:
            lowered = unicodedata.normalize("NFKC", "".join(run))
            parts.append(rf"\ensuremath{{{{}}{script}{{\text{{{tex_text(lowered)}}}}}}}")
        else:
            parts += map(_character, run)
    # TeX would join these pairs into a dash or a quotation mark.
    return re.sub(r"([-,'])(?=\1)", r"\1{}", "".join(parts))


def _script(character: str) -> str:
    return _SCRIPTS.get(unicodedata.decomposition(character).partition(" ")[0], "")


def _character(character: str) -> str:
    if character in SIGNS:
        return rf"\ensuremath{{{SIGNS[character]}}}"
    if unicodedata.decomposition(character).startswith("<fraction>"):
        return " " + tex_text(unicodedata.normalize("NFKC", character))
    return _ESCAPES.get(character, character)


def declarations(document: str) -> list[str]:
    """What pdflatex should print for each character of the document that it does not know."""
    strange = sorted({c for c in document if not c.isascii() and not _BUILT_IN.match(c)})
    return [rf"\DeclareUnicodeCharacter{{{ord(c):04X}}}{{{_stand_in(c)}}}" for c in strange]


def _stand_in(character: str) -> str:
    if character in _CYRILLIC:
        return rf"\cyrillic{{{_CYRILLIC[character]}}}"
    base = unicodedata.normalize("NFD", character)[0]
    if base != character and (base.isascii() or base in SIGNS):
        return _character(base)
    return "" if unicodedata.category(character) == "Cf" else rf"\codepoint{{{ord(character):04X}}}"
