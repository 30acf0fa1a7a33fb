"""Given the total of a list whose items are alike, each item is expected to be an equal share of it."""

from sympy import S

from probwork import exact
from probwork.answers import Chain, Note, Worked, maths
from probwork.model.terms import Apply, Conditioned, Const, Term
from probwork.solvers.calculus.symbols import Expr
from probwork.solvers.formulas.indices import NoFormula
from probwork.solvers.formulas.items import Items, Places
from probwork.solvers.formulas.totals import Totals, total_of
from probwork.steps import rules
from probwork.steps.terms import name_of


class _Shares(Totals):
    """For sums of single items of one list, when each has the mean `share`."""

    def __init__(self, items: Items, whole: Term, share: Expr) -> None:
        super().__init__(items)
        self.whole, self.share = whole, share

    def _mean(self, factors: list[Term], places: Places) -> Expr:
        match factors:
            case []:
                return S.One
            case [Apply("index", (whole, Const()))] if whole == self.whole:
                if not super()._mean(factors, places).has(S.Infinity, S.NegativeInfinity):
                    return self.share
        raise NoFormula


def by_equal_shares(items: Items, variable: Conditioned, at: Expr) -> Worked:
    """`E(x[1] | sum(x))` and its like, where the condition has the value `at`."""
    match [items.lists.opened(term) for term in variable.by]:
        case [Apply("sum" | "mean" as word, (whole,))] if sample := items.lists.samples.get(whole):
            share = at / sample.length if word == "sum" else at
        case _:
            raise NoFormula
    if not sample.is_alike:
        raise NoFormula
    value = exact.tidy(
        total_of(_Shares(items, whole, share).tally(items.lists.opened(variable.measure.operands[0])))
    )
    note = Note(
        f"The {exact.spell(sample.length)} items are alike, so given their {word} they all have the same mean. "
        f"Those means add up to the total, so each is {exact.spell(share)}."
    )
    return Worked(
        value, (rules.SYMMETRY.step(note, Chain((name_of(variable.at_values((at,))), maths.Num(value)))),)
    )
