"""A key as a file to hand out or to import. Every variant is solved and checked before the file is made."""

from collections.abc import Iterator, Sequence
from math import lcm
from pathlib import Path
from typing import NamedTuple

from probwork.base.errors import ProbworkError
from probwork.base.progress import tracked
from probwork.teaching.key import Key, spelt_values
from probwork.teaching.paragraphs import require_answerable, require_printable
from probwork.teaching.quizzes.banks import quiz_of
from probwork.teaching.quizzes.canvas import CANVAS
from probwork.teaching.quizzes.moodle import MOODLE
from probwork.teaching.sheets import sheets
from probwork.teaching.variants import Survey, cases

_SYSTEMS = {".xml": MOODLE, ".zip": CANVAS}


class Published(NamedTuple):
    """`advice` says what to do with a quiz, and `warnings` what a teacher should know first."""

    content: bytes
    warnings: list[str]
    advice: Sequence[str] = ()


class Publisher:
    """`suffix` is the file's ending, which gives its format."""

    def __init__(
        self,
        text: str,
        name: str,
        folder: Path,
        variants: Sequence[int],
        suffix: str,
        solutions: bool = False,
    ) -> None:
        self._variants, self._suffix, self._solutions = variants, suffix, solutions
        self._system = _SYSTEMS.get(suffix)
        self._key = key = Key(text, name, folder, refers_back=not self._system)
        if not any(outline.ids for outline in key.outlines):
            raise ProbworkError(f"{name or 'This'} asks nothing.", mend="Add a line such as `ask P(A)`.")
        require_printable(key)
        self._warnings = require_answerable(key) if self._system or not solutions else []
        self._survey = Survey(key)

    def solve(self) -> Iterator[str]:
        """Names each problem's variant as the work on it is begun, so that a front end can give it a time-out."""
        for place, variant in tracked(cases(self._key, self._variants), "Solving the variants"):
            outline = self._key.outlines[place]
            values = spelt_values(outline.values(variant))
            yield f"Problem {outline.label or 1}" + (f", variant {variant} ({values})" if values else "")
            self._key.problem(place, variant, steps=self._solutions or self._system is not None)
            self._survey.add(place, variant)

    def published(self) -> Published:
        """Once `solve` has run to its end."""
        key, warnings = self._key, [*self._warnings, *self._survey.weaknesses()]
        if not self._system:
            period = lcm(*(outline.count for outline in key.outlines))
            if len(self._variants) > period:
                warnings.append(
                    f"Variant {period + 1} repeats variant 1. For more, add values to a `vary` line."
                )
            return Published(sheets(key, self._variants, self._suffix, self._solutions).encode(), warnings)
        title = key.title or Path(key.name).stem or "Quiz"
        quiz = quiz_of(key, self._variants, title, self._system, self._survey.mistaken)
        return Published(self._system.write(quiz), [*warnings, *quiz.notes], self._system.advise(quiz))
