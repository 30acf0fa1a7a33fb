"""Mistakes in the variance of a sum, and in that of a variable with a random parameter."""

from collections.abc import Iterator
from dataclasses import replace

from probwork import exact
from probwork.checking.mistakes.variants import Variant, arithmetic
from probwork.measures.conditional import conditioned, in_full
from probwork.model.model import Model
from probwork.model.program import Assign
from probwork.model.rewrite import linear_form
from probwork.model.terms import TRUE, Measure, Term, Trial, const, expectation


def _variances(measure: Measure, are_signed: bool) -> Term | None:
    """The variances of the terms of a sum, each times the square of its multiplier, added up."""
    multiples = linear_form(measure.operands[0]) if measure.name in ("Var", "SD") else {}
    multiples.pop(TRUE, None)
    if len(multiples) < 2 or any(map(exact.unknowns_in, multiples.values())):
        return None
    if are_signed and all(exact.sign(by) > 0 for by in multiples.values()):
        return None
    terms = (
        arithmetic(
            "*", const(by * (abs(by) if are_signed else by)), replace(measure, name="Var", operands=(x,))
        )
        for x, by in multiples.items()
    )
    total = arithmetic("+", *terms)
    return total if measure.name == "Var" else arithmetic("sqrt", total)


def covariance_left_out(_: Model, measure: Measure) -> Iterator[Variant]:
    if term := _variances(measure, are_signed=False):
        yield Variant("the variances added with no covariance, as if independent", term, is_faulty=False)


def variances_subtracted(_: Model, measure: Measure) -> Iterator[Variant]:
    if term := _variances(measure, are_signed=True):
        yield Variant("one variance taken from another, though variances add in a difference too", term)


def part_of_total_variance(model: Model, measure: Measure) -> Iterator[Variant]:
    if measure.name != "Var" or measure.given != TRUE:
        return
    (x,) = measure.operands
    trials = (step.term for step in model.program if isinstance(step, Assign) and step.variable == x)
    if by := next((trial.variables for trial in trials if isinstance(trial, Trial)), ()):
        within, between = conditioned("Var", x, by), conditioned("E", x, by)
        parts = {
            f"E({in_full(within)})": expectation(within),
            f"Var({in_full(between)})": replace(measure, operands=(between,)),
        }
        for words, part in parts.items():
            yield Variant(
                f"{words} alone, which is one of the two parts of the variance", part, is_faulty=False
            )
