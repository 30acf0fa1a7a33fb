"""The mathematics that a teacher types between dollar signs, read and written out afresh.

TeX is a programming language, so the source is never passed on. Only the commands listed here are read, each with
its arguments, and what is written is well formed for LaTeX, for MathJax and for the MathML converter alike.
"""

import re
from collections import deque

from probwork.base.errors import ProbworkError, did_you_mean
from probwork.render.typeset.latex import Latex
from probwork.render.typeset.stacked import GREEK
from probwork.render.typeset.tex import SIGNS


def _commands(names: str) -> frozenset[str]:
    return frozenset(f"\\{name}" for name in names.split())


_OPERATORS = _commands(
    "sum prod int iint iiint oint bigcap bigcup bigvee bigwedge Pr cos cosh det dim exp gcd inf lim liminf "
    "limsup ln log max min sin sinh sup tan tanh arccos arcsin arctan"
)
_DELIMITERS = frozenset("()[]|/.") | _commands(
    "{ } | lbrace rbrace langle rangle lfloor rfloor lceil rceil vert Vert lvert rvert lVert rVert"
)
_SYMBOLS = (
    frozenset(sign for sign in SIGNS.values() if re.fullmatch(r"\\[A-Za-z]+", sign))
    | _commands(" ".join(GREEK)) - {r"\omicron"}
    | _commands(
        "varepsilon varphi vartheta varrho ell partial nabla prime forall exists varnothing complement top bot "
        "leq geq neq leqslant geqslant ll gg equiv simeq cong nsim nmid parallel ni supset supseteq subsetneq "
        "setminus backslash land lor lnot mp circ bullet star oplus otimes triangle sqcup bmod colon "
        "rightarrow leftrightarrow longrightarrow mapsto uparrow downarrow Leftarrow Leftrightarrow "
        "Longrightarrow implies iff therefore dots ldots cdots vdots ddots quad qquad , ; : ! % $ # & _ "
        "displaystyle textstyle rm bf it cal"
    )
    | frozenset("+-=*,:;!?~")
    | _OPERATORS
    | _DELIMITERS
)
_ARGUMENTS = dict.fromkeys(_commands("frac dfrac tfrac binom dbinom tbinom overset underset stackrel"), 2)
_ARGUMENTS |= dict.fromkeys(
    _commands(
        "sqrt bar hat tilde vec dot overline underline widehat widetilde overbrace underbrace xrightarrow pmod "
        "mathrm mathbf mathit mathsf mathtt mathbb mathcal boldsymbol"
    ),
    1,
)
_WORDS = _commands("text textrm textit textbf mbox")
_SIZES = _commands(
    " ".join(size + side for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r"))
)
_INFIXES = {r"\over": r"\frac", r"\choose": r"\binom"}
# The columns that each may have. An array says for itself.
_ENVIRONMENTS = {"cases": 2, "array": 0} | dict.fromkeys(("matrix", "pmatrix", "bmatrix", "vmatrix"), 10)
# What ends a run of mathematics, with what must have begun it. Nothing is the end of the source.
_CLOSERS = {"": "", "}": "{", r"\right": r"\left", r"\middle": r"\left"}
_CLOSERS |= dict.fromkeys(("&", "\\\\", r"\end", r"\hline"), r"\begin")
# What a teacher means by these is the sign, and never a comment or a macro's parameter.
_RESPELT = {"%": r"\%", "#": r"\#", r"\lt": "<", r"\gt": ">", r"\omicron": "o", "…": r"\dots", "’": "'"}
_RESPELT["\\ "] = "~"
_TOKEN = re.compile(r"\\[A-Za-z]+|\\?.", re.S)
_DEEPEST = 30


def rewritten(source: str, notation: Latex) -> str:
    """The same mathematics, in TeX that can only print. Anything else is an error."""
    return _Reader(source, notation).until("")[0].strip()


class _Reader:
    def __init__(self, source: str, notation: Latex) -> None:
        self._tokens = deque(_TOKEN.findall(source))
        self._notation = notation
        self._depth = 0

    def until(self, *ends: str) -> tuple[str, str]:
        """A run of mathematics, and which of these ended it."""
        written = opening = ""
        while (token := self._take()) not in ends:
            if token in _CLOSERS:
                lone, partner = (token, _CLOSERS[token]) if token else (_CLOSERS.get(ends[0], "["), ends[0])
                raise ProbworkError(f"`{lone}` has no `{partner}` to go with it.")
            if token not in _INFIXES:
                written += self._with_scripts(token)
            elif opening:
                raise ProbworkError(f"The second `{token}` needs braces to say what it spans.")
            else:
                opening, written = f"{_INFIXES[token]}{{{written}}}", ""
        return f"{opening}{{{written}}}" if opening else written, token

    def _peek(self) -> str:
        while self._tokens and self._tokens[0].isspace():
            self._tokens.popleft()
        return _RESPELT.get(self._tokens[0], self._tokens[0]) if self._tokens else ""

    def _take(self) -> str:
        if token := self._peek():
            self._tokens.popleft()
        return token

    def _with_scripts(self, token: str) -> str:
        if token in ("^", "_", "'"):
            self._tokens.appendleft(token)
        base = "{}" if token in ("^", "_", "'") else self._atom(token)
        if token in _OPERATORS and self._peek() in (r"\limits", r"\nolimits"):
            base += self._take()
        scripts: dict[str, str] = {}
        primes = ""
        while (sign := self._peek()) in ("^", "_", "'"):
            if self._take().replace("'", "^") in scripts:
                raise ProbworkError(f"The second `{sign}` needs braces to say what it belongs to.")
            if sign == "'":
                primes += r"\prime "
            else:
                scripts[sign] = self._argument(sign)
        scripts |= {"^": primes + scripts.get("^", "")} if primes else {}
        return base + "".join(f"{sign}{{{script}}}" for sign, script in scripts.items())

    def _argument(self, command: str) -> str:
        if (token := self._take()) in _CLOSERS or token in ("^", "_"):
            raise ProbworkError(f"`{command}` lacks an argument.")
        atom = self._atom(token)
        return atom[1:-1] if token == "{" else atom.strip()

    def _atom(self, token: str) -> str:
        if self._depth >= _DEEPEST:
            raise ProbworkError(f"It is nested more than {_DEEPEST} deep.")
        self._depth += 1
        atom = self._structure(token) or self._symbol(token)
        self._depth -= 1
        return atom

    def _structure(self, token: str) -> str:
        if token == "{":
            return f"{{{self.until('}')[0]}}}"
        if token in _ARGUMENTS:
            has_index = token == r"\sqrt" and self._peek() == "[" and self._take()
            index = f"[{{{self.until(']')[0]}}}]" if has_index else ""
            return token + index + "".join(f"{{{self._argument(token)}}}" for _ in range(_ARGUMENTS[token]))
        if token in _WORDS:
            words = self._notation.text(self._words(token))
            return words.replace(r"\text{", token + "{") if token in (r"\textit", r"\textbf") else words
        if token == r"\operatorname":
            name = self._words(token)
            return f"{token}{{{name}}}" if re.fullmatch("[A-Za-z]+", name) else self._notation.text(name)
        if token == r"\not":
            return r"\ne " if (sign := self._argument(token)) == "=" else rf"\not {sign or '~'} "
        if token in _SIZES:
            return self._sized(token)
        if token == r"\left":
            return self._fenced()
        return self._environment() if token == r"\begin" else ""

    def _symbol(self, token: str) -> str:
        if token in ("<", ">") or token in SIGNS:
            return self._notation.sign(token)
        if token in _SYMBOLS or (token.isascii() and token.isalnum()):
            return f"{token} " if token[1:].isalpha() else token
        if not token.startswith("\\"):
            return self._notation.text(token)
        mend = did_you_mean(token, {*_SYMBOLS, *_ARGUMENTS, *_WORDS}) if token[1:].isalpha() else ""
        raise ProbworkError(f"`{token}` is not one of the commands that text may use.", mend=mend)

    def _words(self, command: str) -> str:
        """An argument that is plain text."""
        if self._take() != "{" or "}" not in self._tokens:
            raise ProbworkError(f"`{command}` needs its words between braces.")
        words = list(iter(self._tokens.popleft, "}"))
        for token in words:
            if token == "{" or token[1:].isalpha():
                raise ProbworkError(f"`{command}` may hold only plain text, and `{token}` is not.")
        return "".join(" " if token in ("~", r"\,", r"\;") else token[-1] for token in words)

    def _sized(self, command: str) -> str:
        if (delimiter := self._take()) not in _DELIMITERS:
            raise ProbworkError(f"`{command}` needs a bracket or a bar after it.")
        return f"{command}{delimiter} "

    def _fenced(self) -> str:
        written, end = self._sized(r"\left"), ""
        while end != r"\right":
            inner, end = self.until(r"\right", r"\middle")
            written += inner + self._sized(end)
        return written

    def _environment(self) -> str:
        if (name := self._words(r"\begin")) not in _ENVIRONMENTS:
            raise ProbworkError(f"`{name}` is not one of the environments that text may use.")
        layout = "".join(self._words(r"\begin{array}").split()) if name == "array" else ""
        columns = _ENVIRONMENTS[name] or len(layout.replace("|", ""))
        if not columns or not set(layout) <= set("lcr|"):
            raise ProbworkError("An array's columns may only be `l`, `c` and `r`, with `|` between them.")
        rows = self._rows(columns)
        if self._words(r"\end") != name:
            raise ProbworkError(rf"`\begin{{{name}}}` has no `\end{{{name}}}` to go with it.")
        return rf"\begin{{{name}}}" + (f"{{{layout}}}" if layout else "") + rows + rf"\end{{{name}}}"

    def _rows(self, columns: int) -> str:
        written, end, used = "", "\\\\", 0
        while end != r"\end":
            while end == "\\\\" and self._peek() == r"\hline":
                written += self._take() + " "
            used = used + 1 if end == "&" else 1
            if used > columns:
                raise ProbworkError(f"A row has more than {columns} columns.")
            cell, end = self.until(r"\end", "&", "\\\\")
            # After `\\`, a bracket or a star would start an argument.
            written += (
                ("{}" if cell.startswith(("[", "*")) else "") + cell + ("" if end == r"\end" else f" {end} ")
            )
        return written
