"""The functions of numbers."""

from functools import partial

from probwork.builtins.records import BuiltIn, Trait

_function = partial(BuiltIn, page="language", reader="functions.of_numbers")
_in_radians = partial(_function, traits=Trait.ARITHMETIC | Trait.FORMULA)
_arc = partial(_function, traits=Trait.ARITHMETIC | Trait.FORMULA | Trait.FALLIBLE)

NUMBERS = (
    _function(
        "C(n, r)",
        "the ways to choose r of n things",
        "C(5, 2)",
        "10",
        evaluation="exact.choose",
        aliases=("nCr",),
        traits=Trait.NOTATION | Trait.FORMULA,
    ),
    _function(
        "perm(n, r)",
        "the ways to choose r of n things in order",
        "perm(5, 2)",
        "20",
        evaluation="exact.perm",
        aliases=("nPr",),
        traits=Trait.ARITHMETIC,
    ),
    _function(
        "factorial(n)",
        "the ways to order n things, also written n!",
        "factorial(5)",
        "120",
        evaluation="exact.factorial",
        traits=Trait.FORMULA,
    ),
    _function(
        "harmonic(n); harmonic(n, s)",
        "the sum of 1/k, or of 1/k^s, for k from 1 to n",
        "harmonic(3)",
        "11/6",
        evaluation="numbers.harmonic",
        traits=Trait.ARITHMETIC,
    ),
    _function(
        "sqrt(x)",
        "the square root",
        "sqrt(9/4)",
        "3/2",
        evaluation="exact.sqrt",
        traits=Trait.ARITHMETIC | Trait.FORMULA | Trait.FALLIBLE,
    ),
    _function(
        "exp(x)",
        "e to the power x",
        "exp(0)",
        "1",
        evaluation="exact.exp",
        traits=Trait.ARITHMETIC | Trait.SAFE | Trait.FORMULA,
    ),
    _function(
        "log(x); log(x, base)",
        "the logarithm, which is natural unless a base is given",
        "log(8, 2)",
        "3",
        evaluation="numbers.log",
        traits=Trait.ARITHMETIC | Trait.FORMULA | Trait.FALLIBLE,
    ),
    _function(
        "ln(x)",
        "the natural logarithm",
        "ln(e^2)",
        "2",
        reader="functions.natural_log",
        traits=Trait.ARITHMETIC,
    ),
    _function(
        "abs(x)",
        "the absolute value",
        "abs(2 - 5)",
        "3",
        evaluation="exact.absolute",
        traits=Trait.ARITHMETIC | Trait.SAFE,
    ),
    _function(
        "floor(x)",
        "the greatest whole number that is at most x",
        "floor(7/2)",
        "3",
        evaluation="numbers.floor",
        traits=Trait.ARITHMETIC | Trait.SAFE,
    ),
    _function(
        "ceil(x)",
        "the least whole number that is at least x",
        "ceil(7/2)",
        "4",
        evaluation="numbers.ceil",
        traits=Trait.ARITHMETIC | Trait.SAFE,
    ),
    _function(
        "round(x); round(x, places)",
        "x to so many decimal places; a half goes away from 0",
        "round(2.345, 2)",
        "47/20",
        evaluation="numbers.rounded",
    ),
    _function(
        "digits(n)",
        "the list of a whole number's digits",
        "digits(1234)",
        "[1, 2, 3, 4]",
        reader="functions.list_from_number",
        evaluation="numbers.digits",
    ),
    _in_radians("sin(x)", "the sine of x radians", "sin(pi/6)", "1/2", evaluation="numbers.sin"),
    _in_radians("cos(x)", "the cosine of x radians", "cos(pi/3)", "1/2", evaluation="numbers.cos"),
    _in_radians("tan(x)", "the tangent of x radians", "tan(pi/4)", "1", evaluation="numbers.tan"),
    _arc(
        "asin(x)",
        "the inverse sine, in radians",
        "asin(1) / pi",
        "1/2",
        evaluation="numbers.asin",
        aliases=("arcsin",),
    ),
    _arc(
        "acos(x)",
        "the inverse cosine, in radians",
        "acos(1/2) / pi",
        "1/3",
        evaluation="numbers.acos",
        aliases=("arccos",),
    ),
    _in_radians(
        "atan(x)",
        "the inverse tangent, in radians",
        "atan(1) / pi",
        "1/4",
        evaluation="numbers.atan",
        aliases=("arctan",),
    ),
)
