"""Pictures, as plain data."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    title: str
