"""The measures that their records define by a formula in others, and those formulas as terms."""

from probwork.builtins import BUILT_INS
from probwork.builtins.formulas import Formula
from probwork.model.kinds import NUMBER
from probwork.model.terms import Apply, Measure, Term, const

DEFINITIONS = {name: record.definition for name, record in BUILT_INS.items() if record.definition}


def formula_for(measure: Measure) -> Term:
    """Its definition in its own operands, with each measure in that under the same condition."""
    operands = dict(zip(BUILT_INS[measure.name].parameters, measure.operands, strict=True))

    def as_term(formula: Formula | int) -> Term:
        if isinstance(formula, int):
            return const(formula)
        if not formula.operands:
            return operands[formula.name]
        parts = tuple(map(as_term, formula.operands))
        if formula.name in ("P", "E", *DEFINITIONS):
            return Measure(formula.name, parts, measure.given, kind=NUMBER)
        return Apply(formula.name, parts, kind=NUMBER)

    return as_term(DEFINITIONS[measure.name])
