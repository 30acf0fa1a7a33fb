"""Answers and errors as the objects of `--json`."""

import math
from typing import Any

from probwork import exact
from probwork.answers import Answer, Status, Step
from probwork.base.errors import ProbworkError
from probwork.render.lines import plain
from probwork.render.text import line_text


def value_json(value: Any) -> str:
    """A number as text that sympy reads back, and anything else as it is spelt."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, tuple):
        return f"[{', '.join(map(value_json, value))}]"
    if isinstance(value, exact.Matrix):
        return f"Matrix({value_json(value.rows)})"
    return exact.spell_for_sympy(value) if exact.is_number(value) else str(value)


def answer_json(answer: Answer) -> dict[str, Any]:
    found = {"id": answer.id, "line": answer.line, "question": answer.question, "status": str(answer.status)}
    found |= _further_keys(answer)
    remarks = {"message": answer.message, "where": list(answer.where), "notes": list(answer.notes)}
    found |= {key: said for key, said in remarks.items() if said}
    return found | {"steps": list(map(_step, answer.steps))}


def _step(step: Step) -> dict[str, str]:
    text = plain([row for line in step.lines for row in line_text(line)])
    return {"rule": step.rule, "title": step.title, "text": text or step.title}


def _further_keys(answer: Answer) -> dict[str, Any]:
    match answer.status:
        case Status.EXACT:
            return _value(answer)
        case Status.ASSUMED:
            return _value(answer) | {"assuming": answer.assuming} | _bounds(answer)
        case Status.SEVERAL:
            decimals = list(answer.decimals)
            has_decimals = all(decimal is not None and math.isfinite(decimal) for decimal in decimals)
            return {"values": list(map(value_json, answer.plain.values))} | (
                {"decimals": decimals} if has_decimals else {}
            )
        case Status.RANGE:
            return _bounds(answer) | {"needs": list(answer.needs)}
        case Status.ESTIMATE:
            return {"decimal": answer.decimal, "low": answer.plain.low, "high": answer.plain.high}
        case Status.TABLE:
            return {
                "entries": {value_json(key): value_json(value) for key, value in answer.plain.entries.items()}
            }
        case Status.CONTRADICTION:
            return {"lines": answer.lines}
        case Status.CHECKED:
            return {"verdict": answer.verdict, "slips": list(answer.slips), "mistakes": list(answer.mistakes)}
    return {}


def _value(answer: Answer) -> dict[str, Any]:
    decimal = answer.decimal
    has_decimal = decimal is not None and math.isfinite(decimal)
    return {"value": value_json(answer.plain.value)} | ({"decimal": decimal} if has_decimal else {})


def _bounds(answer: Answer) -> dict[str, Any]:
    ends = {"low": value_json(answer.plain.low), "high": value_json(answer.plain.high)}
    return ends | {"low_open": answer.low_open, "high_open": answer.high_open}


def error_json(error: ProbworkError) -> dict[str, Any]:
    line, column = (error.span.line, error.span.column) if error.span else (0, 0)
    file = {"file": error.span.source.name} if error.span and error.span.source.name else {}
    return {**file, "line": line, "column": column, "message": str(error)}
