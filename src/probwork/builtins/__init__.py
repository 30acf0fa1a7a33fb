"""One record for each built-in function. It is plain data, so the parser and the prompt need not wait for sympy.

The resolver, the evaluator, completion, `:help` and the manual's table are all made from these records.
"""

from functools import cache

from probwork.builtins.algebra import ALGEBRA
from probwork.builtins.calculators import CALCULATORS
from probwork.builtins.calculus import CALCULUS
from probwork.builtins.chains import CHAIN_OPERATIONS, CHAINS
from probwork.builtins.counting import COUNTING
from probwork.builtins.data import DATA
from probwork.builtins.families import FAMILIES
from probwork.builtins.lists import LISTS
from probwork.builtins.measures import MEASURES, RELATIONS
from probwork.builtins.numbers import NUMBERS
from probwork.builtins.operators import OPERATORS
from probwork.builtins.records import BuiltIn, Operation, Trait
from probwork.builtins.samples import SAMPLES
from probwork.builtins.trials import TRIALS

__all__ = ["BUILT_INS", "RECORDS", "SECTIONS", "BuiltIn", "Trait", "names_with"]

SECTIONS = {
    "Measures": MEASURES,
    "Relations and unknowns": RELATIONS,
    "Numbers": NUMBERS,
    "Algebra": ALGEBRA,
    "Calculus": CALCULUS,
    "Trials": TRIALS,
    "Lists and cards": LISTS,
    "Counting": COUNTING,
    "Distributions": FAMILIES,
    "Approximations": SAMPLES,
    "Tables, the TI-84 and R": CALCULATORS,
    "Markov chains": CHAINS,
    "Data, classifiers and networks": DATA,
}
BUILT_INS = {built_in.name: built_in for section in SECTIONS.values() for built_in in section}
RECORDS: tuple[BuiltIn | Operation, ...] = (*BUILT_INS.values(), *OPERATORS, *CHAIN_OPERATIONS)


@cache
def names_with(traits: Trait) -> frozenset[str]:
    """The names of the built-ins and operations that have any of these traits."""
    return frozenset(record.name for record in RECORDS if record.traits & traits)
