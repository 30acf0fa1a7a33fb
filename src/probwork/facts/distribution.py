"""The whole distribution of a stated variable, which `dist`, `median`, `mode` and `quantile` need."""

from dataclasses import replace

from probwork import exact
from probwork.answers import Grid, Status, Worked, maths
from probwork.errors import ProbworkError
from probwork.facts.derivation import derive
from probwork.facts.outcomes import needing_values
from probwork.facts.setting import Setting
from probwork.facts.solver import decide
from probwork.facts.system import System
from probwork.measures.joint import Table
from probwork.measures.summaries import summarise
from probwork.model.describe import describe
from probwork.model.terms import Measure, equals, probability
from probwork.model.values import spell
from probwork.steps import rules


def from_every_value(setting: Setting, measure: Measure) -> Worked:
    quantity = measure.operands[0]
    for variable in needing_values(quantity, setting.model):
        raise _open(measure, f"every value of `{variable.name}` has a probability")
    table: Table = {}
    for (value,) in System(setting.about(measure), tabled=[measure]).space.joint([quantity]):
        entry = probability(equals(quantity, value), measure.given)
        found = decide(setting, entry)
        if found.status is not Status.EXACT:
            raise _open(measure, f"`{describe(entry)}` is known")
        if found.value != 0:
            table[value, True] = exact.tidy(found.value)
    rows = tuple((spell(value), maths.Num(chance)) for (value, _), chance in table.items())
    step = rules.DISTRIBUTION.step(Grid((describe(quantity), "Probability"), rows))
    value = summarise(measure, lambda _: table)
    if measure.name != "dist":
        return Worked(value, (step,))
    return Worked(
        value, derive(replace(setting.model, facts=setting.facts), measure, value, setting.chances) or ()
    )


def _open(measure: Measure, until: str) -> ProbworkError:
    message = f"The facts leave `{describe(measure)}` open until {until}."
    return ProbworkError(message, measure.span, "State that, or ask for single probabilities.")
