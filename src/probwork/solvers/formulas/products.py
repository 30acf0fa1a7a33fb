"""Products over a list of independent items, whose means multiply."""

from dataclasses import replace

from sympy import S

from probwork import exact
from probwork.answers import Line, Note
from probwork.model.kinds import NUMBER
from probwork.model.terms import Apply, Const, For, If, Term, const
from probwork.solvers.calculus.symbols import Expr
from probwork.solvers.formulas.indices import NoFormula
from probwork.solvers.formulas.items import Items, Places, multiplied


def factor_of(items: Items, term: Term) -> tuple[Term, Term] | None:
    """The list over which the term is a product, as `2^sum(x)` is too, and the factor for its first item."""
    match term:
        case Apply("product", (each,)):
            pass
        case Apply("^", (Const(), Apply("sum" | "count", (each,)))) | Apply("exp", (Apply("sum", (each,)),)):
            pass
        case _:
            return None
    whole = each
    while isinstance(whole, For):
        whole = whole.source
    if whole not in items.lists.samples:
        return None
    kept, item = items.lists.stretch(each).at(S.One)
    item = Apply("number", (item,), kind=NUMBER) if item.kind.truth else item
    factor = item if term.operation == "product" else replace(term, operands=(*term.parts[:-1], item))
    return whole, If(kept, factor, const(1), kind=NUMBER)


def mean_of_products(items: Items, factors: list[Term], lines: dict[Line, None]) -> Expr:
    """`lines` gets the reasons."""
    found = [each for factor in factors if (each := factor_of(items, factor))]
    whole = found[0][0]
    sample = items.lists.samples[whole]
    if len(found) != len(factors) or any(other != whole for other, _ in found):
        raise NoFormula
    reads_list = (
        whole in x.body.variables + x.condition.variables
        for f in factors
        for x in f.walk()
        if isinstance(x, For)
    )
    if sample.size is not None or not sample.is_alike or any(reads_list):
        raise NoFormula
    places: Places = {}
    one = items.placed(items.decided(multiplied([factor for _, factor in found])), places)
    if one.variables != tuple(places) or len(places) > 1:
        raise NoFormula
    mean = items.mean(one).expand()
    how_many, spelt = exact.spell(sample.length), exact.spell(mean)
    lines[
        Note(f"There are {how_many} independent factors, one for each item, and each has mean {spelt}.")
    ] = None
    return mean**sample.length
