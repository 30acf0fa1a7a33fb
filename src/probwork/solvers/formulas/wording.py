"""A term in words, with its places as they now are and not as they were typed."""

from dataclasses import replace

from probwork.model.describe import describe
from probwork.model.rewrite import put
from probwork.model.terms import TRUE, Apply, Const, For, If, Term, Variable, both, conjuncts
from probwork.model.values import Label


def written(term: Term) -> str:
    return "1" if term == TRUE else describe(_respelt(term))


def _named(text: str) -> Term:
    return Variable(Label(text))


def _respelt(term: Term) -> Term:
    match term:
        case Variable(name):
            return _named(str(name))
        case Apply("index", (items, place)):
            return _named(f"{written(items)}[{written(place)}]")
        case Apply("range", (low, high)):
            return _named(f"{written(low)}..{written(high)}")
        case Apply("list", parts):
            return _named(", ".join(map(written, parts)))
        case Apply("^", (Const(-1), exponent)):
            return _named(f"(−1)^{written(exponent)}")
        case Apply("and"):
            return both(*map(_respelt, conjuncts(term)))
        case For(local, source, body, condition):
            item: dict[Term, Term] = {
                local: source if isinstance(source, Variable) else _named(f"t{local.depth or ''}")
            }
            each = "" if isinstance(source, Variable) else f" for {written(item[local])} in {written(source)}"
            kept = "" if condition == TRUE else f" if {written(put(condition, item))}"
            return _named(written(put(body, item)) + each + kept)
        case If(condition, then, otherwise):
            return _named(f"(if {written(condition)} then {written(then)} else {written(otherwise)})")
    return replace(term.with_parts(_respelt), span=None)
