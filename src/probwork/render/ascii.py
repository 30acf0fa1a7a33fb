"""Text for a terminal that cannot show Unicode."""

import re
import unicodedata

_SIGNS = {
    **dict(zip("−–—×·≈′’‘“”\u00a0", "---**~'''\"\" ", strict=True)),
    **dict(zip("─│┌┐└┘╭╮╰╯├┤┬┴┼", "-|+++++++++++++", strict=True)),
    **dict(zip("█░▉▊▋▌▍▎▏●○▲△■□◆◇★", "#.####|||*o^A#@%&X", strict=True)),
    **{chr(dots): "*" for dots in range(0x2801, 0x2900)},
    "≤": "<=",
    "≥": ">=",
    "≠": "!=",
    "…": "...",
    "→": "->",
    "∞": "oo",
    "±": "+/-",
    "∝": "~",
    "÷": "/",
    "∩": "and",
    "∪": "or",
    "¬": "not ",
    "∈": "in",
    "Σ": "sum",
    "Π": "product",
    "∫": "integral",
    "√": "sqrt",
    "⁻": "-",
    "⁄": "/",
    "λ": "lambda",
    "✓": "ok",
    "✗": "x",
    "←": "<-",
    "•": "o",
}
_ROOT = re.compile(r"(\w?)√([\w.]*)")
_RAISED = re.compile(r"[⁻⁰¹²³⁴-⁹]+")


def to_ascii(text: str) -> str:
    """The same meaning in ASCII. Drawn lines keep their columns, and other scripts are escaped."""
    text = _ROOT.sub(
        lambda root: root[1] + ("*" if root[1] else "") + (f"√({root[2]})" if root[2] else "√"), text
    )
    return "".join(map(_character, _RAISED.sub(r"^\g<0>", text)))


def _character(character: str) -> str:
    if character.isascii() or character in _SIGNS:
        return _SIGNS.get(character, character)
    name = unicodedata.name(character, "")
    if name.startswith("GREEK") and "LETTER" in name:
        letter = name.partition("LETTER ")[2].split()[0]
        return letter.title() if character.isupper() else letter.lower()
    bare = "".join(p for p in unicodedata.normalize("NFKD", character) if not unicodedata.combining(p))
    if "FRACTION" in name:
        bare = f"({bare.replace('⁄', '/')})"
    return bare if bare.isascii() else character.encode("ascii", "backslashreplace").decode()
