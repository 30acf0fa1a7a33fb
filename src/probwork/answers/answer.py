"""The reply to one question."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from probwork import exact
from probwork.answers.steps import Grid, Step, Steps
from probwork.base.errors import ProbworkError
from probwork.base.locking import one_thread_at_a_time
from probwork.base.source import Span


class Status(StrEnum):
    EXACT = "exact"
    SEVERAL = "several"
    RANGE = "range"
    ASSUMED = "assumed"
    ESTIMATE = "estimate"
    UNDECIDED = "undecided"
    UNDEFINED = "undefined"
    CONTRADICTION = "contradiction"
    TABLE = "table"
    CHECKED = "checked"
    ERROR = "error"

    @one_thread_at_a_time
    def __repr__(self) -> str:
        return repr(self.value)


def _public(value: Any) -> Any:
    """A number as sympy's, a truth value, float or matrix as itself, a list as a tuple, and all else as its text."""
    if value is None or isinstance(value, bool | float | exact.Matrix):
        return value
    if isinstance(value, tuple):
        return tuple(map(_public, value))
    return exact.to_sympy(value) if exact.is_number(value) else str(value)


def _nearest_float(value: Any) -> float | None:
    if not exact.is_number(value) or exact.unknowns_in(value) or exact.to_sympy(value).is_infinite:
        return None
    try:
        return exact.nearest_float(value)
    except ProbworkError:
        return None


class _PublicEntries(dict[Any, Any]):
    """A table that is converted already, so that a copy of its answer need not convert it again."""


@dataclass(frozen=True, repr=False)
class Answer:
    """The status says which of the other fields are set."""

    status: Status
    id: str = ""
    line: int = 0
    question: str = ""
    steps: tuple[Step, ...] = ()
    notes: tuple[str, ...] = ()

    value: Any = None  # exact, assumed
    where: tuple[str, ...] = ()  # exact, table: what a formula needs of its unknowns
    stands_for: str = ""  # exact: what a distribution's formula gives, such as `f(x)`
    values: tuple[Any, ...] = ()  # several
    estimate: float | None = None  # estimate, which has no `value`
    low: Any = None  # range, assumed; floats for an estimate
    high: Any = None
    low_open: bool = False
    high_open: bool = False
    needs: tuple[str, ...] = ()  # range: the terms that would settle it
    is_solution: bool = False  # range: every value in it solves what was asked, so nothing is left open
    undefined: tuple[str, ...] = ()  # range: the names that only the question mentions
    assuming: str = ""  # assumed: the line to add
    entries: dict[Any, Any] = field(default_factory=dict)  # table
    headings: tuple[str, ...] = ()  # table: what its outcomes and its values are
    two_way: Grid | None = None  # table: the pairs of a joint distribution, set out with their margins
    clashing: tuple[Span, ...] = ()  # contradiction
    verdict: str = ""  # checked
    slips: tuple[int, ...] = ()
    mistakes: tuple[str, ...] = ()
    message: str = ""  # any but exact, several and table
    error: ProbworkError | None = None  # error
    # Whether the problem was told in decimals, which says how the value is best shown.
    is_in_decimals: bool = field(default=False, compare=False)

    def __post_init__(self) -> None:
        public = {name: _public(getattr(self, name)) for name in ("value", "values", "low", "high")}
        if not isinstance(self.entries, _PublicEntries):
            public["entries"] = _PublicEntries(map(_public, self.entries.items()))
        vars(self).update(public, steps=Steps(self.steps))

    @classmethod
    def failed(cls, error: ProbworkError) -> "Answer":
        return cls(Status.ERROR, message=str(error), error=error)

    @property
    def lines(self) -> list[int]:
        """The numbers of the lines that clash."""
        return sorted({span.line for span in self.clashing})

    @property
    def proviso(self) -> tuple[str, ...]:
        """A note on what it assumes, if it assumes anything, for a check or a picture that builds on it."""
        said = f"This holds {self.message}. To say so, add the line `{self.assuming}`."
        return (said,) if self.assuming else ()

    @property
    @one_thread_at_a_time
    def decimal(self) -> float | None:
        """The nearest float, for display: infinite or 0 past a float's range. None if there is no finite number."""
        if self.status is Status.ESTIMATE:
            return self.estimate
        return _nearest_float(self.value)

    @property
    @one_thread_at_a_time
    def decimals(self) -> tuple[float | None, ...]:
        """The same for each of `values`."""
        return tuple(map(_nearest_float, self.values))

    @one_thread_at_a_time
    def __str__(self) -> str:
        from probwork.render.lines import plain
        from probwork.render.text import answer_text

        return plain(answer_text(self))

    @one_thread_at_a_time
    def __repr__(self) -> str:
        from probwork.render.text import headline

        return f"<Answer {self.status}: {headline(self)}>"

    @one_thread_at_a_time
    def _repr_html_(self) -> str:
        from probwork.render.export import html_fragment

        return html_fragment([self])
