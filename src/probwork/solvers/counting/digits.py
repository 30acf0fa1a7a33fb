"""A number that is made of a row's digits. Tests of the number are put as tests of single places."""

from collections.abc import Sequence
from dataclasses import replace

from probwork.model.kinds import TRUTH
from probwork.model.operations import MIRRORED
from probwork.model.rewrite import linear_form, short_circuited
from probwork.model.terms import FALSE, TRUE, Apply, Const, Term, both, const, either, equals, negation
from probwork.model.values import Bag
from probwork.solvers.experiments.shapes import call, is_item


def by_digits(event: Term, bag: Bag, is_replaced: bool) -> Term:
    if not set(bag.counts) <= set(range(10)):
        return event
    match event:
        case Apply("even" | "odd", (number,)) if digits := _digits(number):
            return replace(event, operands=(digits[-1],), span=None)
        case Apply("mod", (number, Const(2 | 5 | 10) as modulus)) if digits := _digits(number):
            return replace(event, operands=(digits[-1], modulus), span=None)
        case Apply("<" | "<=" | ">" | ">=" as sign, (Const(int()) as level, number)):
            return by_digits(call(MIRRORED[sign], number, level, kind=TRUTH), bag, is_replaced)
        case Apply("<" | "<=" | ">" | ">=" as sign, (number, Const(int(level)))) if digits := _digits(number):
            # It is easier to say that a number reaches 4000 than that it passes 3999, or reaches 4001.
            least = level + (sign in ("<=", ">"))
            if least > level and not _can_spell(f"{level:0{len(digits)}}", bag, is_replaced):
                least = level
            reaches = _at_least(digits, least)
            return reaches if ">" in sign else negation(reaches)
    return event.with_parts(lambda part: by_digits(part, bag, is_replaced))


def _digits(number: Term) -> list[Term]:
    """The places, the highest first, of a sum such as `100*d[1] + 10*d[2] + d[3]`."""
    places = {factor: part for part, factor in linear_form(number).items() if is_item(part)}
    digits = [places.get(10**power) for power in reversed(range(len(linear_form(number))))]
    return [each for each in digits if each] if len(digits) > 1 and all(digits) else []


def _can_spell(numeral: str, bag: Bag, is_replaced: bool) -> bool:
    held = {str(digit): count for digit, count in bag.counts.items()}
    return all(x in held and (is_replaced or held[x] not in range(numeral.count(x))) for x in numeral)


def _at_least(digits: Sequence[Term], least: int) -> Term:
    if least <= 0 or least >= 10 ** len(digits):
        return TRUE if least <= 0 else FALSE
    first, rest = divmod(least, 10 ** (len(digits) - 1))
    if not rest:
        return call(">=", digits[0], const(first), kind=TRUTH)
    tied = both(equals(digits[0], first), _at_least(digits[1:], rest))
    return short_circuited(either(call(">", digits[0], const(first), kind=TRUTH), tied))
