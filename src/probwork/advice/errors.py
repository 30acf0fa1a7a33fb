"""A better mend for a statement that cannot be read: its own respelling, or an example like it."""

import re

from probwork.advice.examples import EXAMPLES, nearest, offer
from probwork.advice.respelling import reads, respelt
from probwork.base.errors import LimitError, ProbworkError, TwoReadings
from probwork.model.model import Model
from probwork.model.resolving import NotDefined
from probwork.syntax import tree
from probwork.syntax.english import is_english, loose_words

_ENGLISH = "This reads as English, and probwork takes only formulas."
_ROW_OF_NUMBERS = re.compile(r"[:|]\s*([-\d./]+[\s|]+){2}[-\d./]")
_ANYTHING = f"At the prompt, `help` lists the topics. A problem looks like this:{EXAMPLES['dice']}"


def advised(error: ProbworkError, statement: tree.Statement, model: Model) -> ProbworkError:
    """The error as a newcomer needs it. One that knows the two readings, or the name that was meant, is kept."""
    span = statement.span
    is_unread = isinstance(statement, tree.FaultyQuestion | tree.FaultyStatement)
    is_plain = isinstance(statement, tree.Ask | tree.Claim | tree.Define | tree.Given | tree.Draw)
    if isinstance(error, LimitError | TwoReadings) or not (is_unread or is_plain):
        return error
    typed = span.typed.strip().partition("\n")[0] if is_unread else span.text
    words = loose_words(typed, {*model.names, *model.functions, *model.unknowns, *model.labels})
    is_words = is_english(words) or (len(words) > 1 and isinstance(error, NotDefined) and not error.mend)
    if "\n" not in span.typed.strip() and (line := respelt(typed, model)) and not reads(typed, model):
        mend = f"Did you mean this?{offer(line)}"
        return (
            ProbworkError(_ENGLISH, span, mend) if is_words else type(error)(error.message, error.span, mend)
        )
    if _ROW_OF_NUMBERS.search(typed):
        return ProbworkError(
            "A row of numbers cannot be read.", span, f"Write it like this:{EXAMPLES['table']}"
        )
    example = nearest(span.source.line_text(span.line))
    mend = f"The nearest example is:{example}" if example else _ANYTHING
    if is_words and not (error.mend.startswith("Did you mean") and error.span and " " in error.span.text):
        return ProbworkError(_ENGLISH, span, mend)
    return (
        NotDefined(error.message, error.span, mend)
        if isinstance(error, NotDefined) and not error.mend
        else error
    )
