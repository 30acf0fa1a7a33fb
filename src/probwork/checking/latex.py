"""The LaTeX that an equation editor leaves in an answer, as plain arithmetic."""

import re
from collections.abc import Callable
from functools import partial
from typing import TypeAlias

_SIGNS = {"cdot": "*", "times": "×", "div": "/", "approx": "≈", "mid": "|", "cap": "∩", "cup": "∪"}
_SIGNS |= dict.fromkeys(("dots", "ldots", "cdots"), "…") | {"infty": "∞", "%": "%"}
_SIGNS |= dict.fromkeys(("left", "right", "displaystyle", "(", ")", "[", "]", ",", "!", "$"), "")
_SIGNS |= dict.fromkeys((" ", ";", ":", "quad"), " ")
_ARGUMENT = r"\s*(?:\{([^{}]*)\}|(\w))"
_DIGITS = r"\s*(?:\{\s*(\d+)\s*\}|(\d))"
# Before a power or another factor, as in `3\frac{1}{2}\frac{1}{3}`, the whole number is a factor too.
_MIXED_NUMBER = (
    rf"(?<![\w.^/])(\d+)[\s~]*\\[dt]?frac{_DIGITS}{_DIGITS}"
    r"(?!\s*(?:[(^\d]|[^\W\d](?![a-z])|\\(?!text|mathrm)))"
)
_Rewrite: TypeAlias = Callable[..., str]
_WITH_ARGUMENTS: list[tuple[str, _Rewrite]] = [
    (_MIXED_NUMBER, "{} {}/{}".format),
    (rf"\\[dt]?frac{_ARGUMENT}{_ARGUMENT}", lambda top, bottom: f"({_whole(top)}/{_whole(bottom)})"),
    (rf"\\[dt]?binom{_ARGUMENT}{_ARGUMENT}", " C({}, {})".format),
    (r"\{([^{}]*)\\choose([^{}]*)\}", " C({}, {})".format),
    (rf"\\sqrt\[(\d+)\]{_ARGUMENT}", lambda root, radicand: f"({_whole(radicand)}^(1/{root}))"),
    (rf"\\sqrt{_ARGUMENT}", " sqrt({})".format),
    (r"\\(?:boxed|mathbf|operatorname)\s*\{([^{}]*)\}", "{}".format),
    (r"\\(?:text|mathrm)\s*\{([^{}]*)\}", " {} ".format),
    (r"\^\s*\{([^{}]*)\}", "^({})".format),
    (r"_\{(\d+)\}", "_{}".format),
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
        for pattern, rewrite in _WITH_ARGUMENTS:
            text = re.sub(pattern, partial(_rewritten, rewrite), text)
    return " ".join(re.sub(r"\\(?=[a-zA-Z])", " ", text).split())


def _rewritten(rewrite: _Rewrite, match: re.Match[str]) -> str:
    return rewrite(*(argument.strip() for argument in match.groups() if argument is not None))


def _whole(argument: str) -> str:
    """The argument in brackets, unless it is one number, letter or call."""
    return argument if re.fullmatch(r"[\d.]+|\w|(?:C|sqrt)\([^()]*\)", argument) else f"({argument})"


def _accented(match: re.Match[str]) -> str:
    return "".join(digit + _ACCENTS[match[1]] for digit in match[2])
