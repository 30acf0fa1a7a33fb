"""The LaTeX that an equation editor leaves in an answer, as plain arithmetic."""

import re

_SIGNS = {"cdot": "*", "times": "×", "div": "/", "approx": "≈", "mid": "|", "cap": "∩", "cup": "∪"}
_SIGNS |= dict.fromkeys(("dots", "ldots", "cdots"), "…") | {"infty": "∞", "%": "%"}
_SIGNS |= dict.fromkeys(("left", "right", "displaystyle", "(", ")", "[", "]", ",", "!", "$"), "")
_SIGNS |= dict.fromkeys((" ", ";", ":", "quad"), " ")
_ARGUMENT = r"\s*(?:\{([^{}]*)\}|(\w))"
_WITH_ARGUMENTS = [
    (r"(?<![\w.^/])(\d+)\s*\\[dt]?frac\s*\{(\d+)\}\{(\d+)\}", r"(\1 \2/\3)"),
    (r"\\[dt]?frac\s*(?:\{([\d.]+)\}|(\d))\s*(?:\{([\d.]+)\}|(\d))", r"(\1\2/\3\4)"),
    (rf"\\[dt]?frac{_ARGUMENT}{_ARGUMENT}", r"((\1\2)/(\3\4))"),
    (rf"\\[dt]?binom{_ARGUMENT}{_ARGUMENT}", r"(C(\1\2, \3\4))"),
    (r"\{([^{}]*)\\choose([^{}]*)\}", r"(C(\1, \2))"),
    (rf"\\sqrt\[(\d+)\]{_ARGUMENT}", r"((\2\3)^(1/\1))"),
    (rf"\\sqrt{_ARGUMENT}", r"(sqrt(\1\2))"),
    (r"\\(?:boxed|text|mathrm|mathbf|operatorname)\s*\{([^{}]*)\}", r"\1"),
    (r"\^\s*\{([^{}]*)\}", r"^(\1)"),
    (r"_\{(\d+)\}", r"_\1"),
]
_ACCENTS = {"overline": "\u0305", "bar": "\u0305", "dot": "\u0307"}


def without_latex(text: str) -> str:
    """Commands are undone from the inside out. One that is not known keeps its name, as `\\pi` does."""
    if "\\" not in text and "{" not in text:
        return text
    text = re.sub(r"\\(overline|bar|dot)\{?(\d+)\}?", _accented, text.replace("{,}", ","))
    text = re.sub(r"\\([a-zA-Z]+|.)", lambda match: _SIGNS.get(match[1], match[0]), text)
    before = None
    while text != before:
        before = text
        for pattern, replacement in _WITH_ARGUMENTS:
            text = re.sub(pattern, replacement, text)
    return re.sub(r"\\(?=[a-zA-Z])", " ", text).strip()


def _accented(match: re.Match[str]) -> str:
    return "".join(digit + _ACCENTS[match[1]] for digit in match[2])
