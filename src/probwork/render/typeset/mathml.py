"""Mathematics as MathML Core, which browsers set with no script."""

from collections.abc import Iterable
from html import escape

from probwork.answers import maths
from probwork.render.lines import printable
from probwork.render.typeset.stacked import Stacked, is_variable, letter_and_subscript

_BIG = {"Σ": "∑", "Π": "∏", "∫": "∫"}


def _element(name: str, *children: str) -> str:
    return f"<{name}>{''.join(f'<mrow>{child}</mrow>' for child in children)}</{name}>"


def _table(rows: Iterable[Iterable[str]]) -> str:
    cells = ("".join(f"<mtd>{cell}</mtd>" for cell in row) for row in rows)
    return f"<mtable>{''.join(f'<mtr>{row}</mtr>' for row in cells)}</mtable>"


class MathML(Stacked):
    def figures(self, text: str) -> str:
        return f"<mn>{text}</mn>"

    def letter(self, name: str) -> str:
        letter, subscript = letter_and_subscript(name)
        base = f"<mi>{escape(printable(letter))}</mi>"
        return _element("msub", base, self.figures(subscript)) if subscript else base

    def words(self, text: str) -> str:
        if text.isalnum():
            return f"<mi>{text}</mi>" if is_variable(text) else f'<mi mathvariant="normal">{text}</mi>'
        return f"<mtext>{escape(printable(text))}</mtext>"

    def sign(self, sign: str) -> str:
        return '<mo form="infix" stretchy="false" lspace=".25em" rspace=".25em">' + escape(sign) + "</mo>"

    def space(self) -> str:
        return '<mspace width=".15em"></mspace>'

    def comma(self) -> str:
        return "<mo>,</mo>"

    def negative(self, size: str) -> str:
        return f'<mo form="prefix">−</mo>{size}'

    def brackets(self, inner: str) -> str:
        mo = "<mo>" if "<mfrac" in inner else '<mo stretchy="false">'
        return f"<mrow>{mo}(</mo>{inner}{mo})</mo></mrow>"

    def factorial(self, n: str) -> str:
        return f'{n}<mo form="postfix">!</mo>'

    def over(self, top: str, bottom: str) -> str:
        return _element("mfrac", top, bottom)

    def raised(self, base: str, exponent: str) -> str:
        return _element("msup", base, exponent)

    def stack(self, rows: list[str]) -> str:
        return _table([row] for row in rows)

    def braced(self, rows: list[tuple[str, str]]) -> str:
        return f"<mrow><mo>{{</mo>{_table(rows)}</mrow>"

    def array(self, rows: list[list[str]]) -> str:
        return f"<mrow><mo>(</mo>{_table(rows)}<mo>)</mo></mrow>"

    def root(self, math: maths.Root) -> str:
        return _element("msqrt", self.write(math.radicand))

    def choose(self, math: maths.Choose) -> str:
        pair = self.over(self.write(math.n), self.write(math.r))
        return self.brackets(pair.replace("<mfrac>", '<mfrac linethickness="0">', 1))

    def between(self, antiderivative: str, low: str, high: str) -> str:
        return _element("msubsup", f"<mo>[</mo>{antiderivative}<mo>]</mo>", low, high)

    def big(self, sign: str, low: str, high: str) -> str:
        name = "msubsup" if sign == "∫" else "munderover"
        return f"<{name}><mo>{_BIG[sign]}</mo><mrow>{low}</mrow><mrow>{high}</mrow></{name}>"
