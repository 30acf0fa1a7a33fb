"""Every solver's arithmetic: numbers from text, surds, certified comparison and rounding."""

from probwork.exact.arithmetic import (
    absolute,
    choose,
    divide,
    exp,
    factorial,
    perm,
    power,
    product,
    sqrt,
    total,
)
from probwork.exact.certified import compare, enclose, floor, is_zero, sign
from probwork.exact.numbers import (
    Number,
    Rational,
    is_number,
    is_rational,
    read_number,
    simplest,
    tidy,
    to_sympy,
    unknowns_in,
    whole,
)
from probwork.exact.rounding import decimal, has_digits, nearest_float, round_half_up, significant
from probwork.exact.spelling import spell, spell_for_sympy

__all__ = [
    "Number",
    "Rational",
    "absolute",
    "choose",
    "compare",
    "decimal",
    "divide",
    "enclose",
    "exp",
    "factorial",
    "floor",
    "has_digits",
    "is_number",
    "is_rational",
    "is_zero",
    "nearest_float",
    "perm",
    "power",
    "product",
    "read_number",
    "round_half_up",
    "sign",
    "significant",
    "simplest",
    "spell",
    "spell_for_sympy",
    "sqrt",
    "tidy",
    "to_sympy",
    "total",
    "unknowns_in",
    "whole",
]
