"""Answers and their steps, as plain data."""

from probwork.answers.answer import Answer, Status
from probwork.answers.steps import Chain, Equation, Grid, Line, Note, Step, Steps
from probwork.answers.worked import Between, Entries, Several, Worked

__all__ = [
    "Answer",
    "Between",
    "Chain",
    "Entries",
    "Equation",
    "Grid",
    "Line",
    "Note",
    "Several",
    "Status",
    "Step",
    "Steps",
    "Worked",
]
