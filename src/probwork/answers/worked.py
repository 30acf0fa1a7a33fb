"""What a solver hands back for one measure."""

from dataclasses import dataclass
from typing import Any

from probwork.answers.steps import Step


@dataclass(frozen=True)
class Several:
    """Two or more values that fit equally: tied modes or classes."""

    values: tuple[Any, ...]


@dataclass(frozen=True)
class Entries:
    """A distribution, as each outcome with its probability."""

    rows: tuple[tuple[Any, Any], ...]


@dataclass(frozen=True)
class Worked:
    """A value, or `Several`, or `Entries`, with the steps that reach it and anything to point out."""

    value: Any
    steps: tuple[Step, ...] = ()
    notes: tuple[str, ...] = ()
