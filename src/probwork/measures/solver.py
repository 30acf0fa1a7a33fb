"""What a source of probabilities must offer for every measure to be worked from it."""

from abc import ABC, abstractmethod
from dataclasses import replace

from probwork import exact
from probwork.answers import Worked
from probwork.base.errors import ProbworkError
from probwork.exact import Number
from probwork.measures import events, formulas, quantiles, two_way
from probwork.measures.joint import Table
from probwork.measures.tables import Distribution, powers_in
from probwork.model.definitions import DEFINITIONS
from probwork.model.terms import TRUE, Measure, Term, expectation
from probwork.steps.terms import name_of


class Solver(ABC):
    """Made once for each question. Only `joint` is required: a solver may override the other methods."""

    # What to point out beside every answer.
    notes: tuple[str, ...] = ()

    def __init__(self, wants_steps: bool) -> None:
        self.wants_steps = wants_steps
        self._worked: dict[Measure, Worked] = {}
        self._tables: dict[tuple[tuple[Term, ...], Term], Distribution] = {}

    @abstractmethod
    def joint(self, terms: tuple[Term, ...], given: Term = TRUE) -> Table:
        """The probability that the terms take each combination of values and `given` holds too."""

    def table(self, terms: tuple[Term, ...], given: Term) -> Distribution:
        """The distribution of the terms under a condition, with the steps to it."""
        return Distribution(terms, given, self.joint(terms, given))

    def probability(self, event: Term, given: Term) -> Worked:
        table = self.tabled((event,), given)
        return table.worked(table.chance(bool), table.steps_to({0: True}, {}) if self.wants_steps else ())

    def mean(self, term: Term, given: Term) -> Worked:
        powers = powers_in(term)
        table = self.tabled(tuple(powers), given)
        if not self.wants_steps:
            return table.worked(table.mean(powers))
        working = table.mean_working(name_of(expectation(term, given)), powers)
        return table.worked(working.result, working.steps)

    def shortcut(self, measure: Measure) -> Worked | None:
        """A better way than the definition, if the solver has one for this measure."""
        return None

    def simplest(self, number: Number) -> Number:
        """The form in which this solver gives a result."""
        return exact.simplest(number)

    def work(self, measure: Measure) -> Worked:
        """The measure's value, with its steps. It raises Undefined if there is none."""
        if measure not in self._worked:
            found = self.shortcut(measure) or self.by_definition(measure)
            self._worked[measure] = replace(found, notes=tuple(dict.fromkeys((*self.notes, *found.notes))))
        return self._worked[measure]

    def by_definition(self, measure: Measure) -> Worked:
        name, operands, given = measure.name, measure.operands, measure.given
        if name == "P":
            return self.probability(operands[0], given)
        if name == "E":
            return self.mean(operands[0], given)
        if name in DEFINITIONS:
            return formulas.work(measure, self.work, self.simplest, self.wants_steps)
        if name == "dist" and len(operands) > 1:
            return two_way.work(self.tabled(operands, given), self.wants_steps)
        if name in quantiles.OF_WHOLE_DISTRIBUTION:
            return quantiles.work(measure, self.tabled(operands[:1], given), self.wants_steps)
        if name in events.RELATIONS:
            return events.work(measure, self.tabled(operands + measure.across, given), self.wants_steps)
        raise ProbworkError("There is no total here to count out of.", measure.span, "Ask for `P(…)`.")

    def tabled(self, terms: tuple[Term, ...], given: Term) -> Distribution:
        """`table`, made just once for all the measures that read it."""
        if (terms, given) not in self._tables:
            self._tables[terms, given] = self.table(terms, given)
        return self._tables[terms, given]
