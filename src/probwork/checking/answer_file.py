"""One student's answers: a line each, after the question's id."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from probwork.checking.ids import Ids
from probwork.errors import ProbworkError, listing
from probwork.files.text import read_text

# After an id. A full stop needs its space, or `1.5` would be the answer 5 to question 1.
_SEPARATOR = re.compile(r"\)?\s*[:：]|\.?\)\.?|\.(?=\s|$)|\t")
# These could as well be arithmetic, so they count only in a file that has no other kind.
_LOOSE_SEPARATOR = re.compile(r"\s*=|\s+[-–—]\s|[,;]|\s")
_COMMENT = re.compile(r"(?:^|\s)(?:#(?!\d+\w?[:.)])|//).*")
_OTHER_ID = re.compile(r"(?:q|question|problem)?\s?\d+[.\w()]*\s*(?:[:)]|\.\s)", re.IGNORECASE)


@dataclass(frozen=True)
class AnswerFile:
    """The text given for each id. The notes tell of every line that was not marked."""

    answers: dict[str, str]
    notes: tuple[str, ...]


def read_answers(path: Path, ids: Sequence[str]) -> AnswerFile:
    lines = [_COMMENT.sub("", line).strip() for line in read_text(path).removeprefix("\ufeff").splitlines()]
    answers: dict[str, str] = {}
    notes, current = [], None
    for number, (line, start) in enumerate(zip(lines, _starts(lines, Ids(ids)), strict=True), 1):
        if start:
            current, text = start
            if answers.get(current) and text:
                notes.append(f"Line {number} answers {current} again, in place of `{answers[current]}`.")
            answers[current] = text or answers.get(current, "")
        elif line and current and _goes_on(answers[current], line):
            answers[current] = f"{answers[current]} {line}".strip()
        elif line:
            notes.append(f"Line {number} answers no question of the key, and was not marked: `{line[:60]}`")
            current = None
    if notes and not answers:
        mend = f"Start each line with an id and a colon, as in `{ids[0]}: 7/10`. The ids are {listing(ids)}."
        raise ProbworkError(f"No line of `{path.name}` answers a question of the key.", mend=mend)
    return AnswerFile(answers, tuple(notes))


def _starts(lines: list[str], ids: Ids) -> list[tuple[str, str] | None]:
    """For each line that begins an answer, the id and the answer."""
    found = list(map(ids.at_start, lines))

    def parted(separator: re.Pattern[str]) -> list[tuple[str, str] | None]:
        signs = (start and separator.match(start[1]) for start in found)
        return [
            (start[0], start[1][sign.end() :].strip()) if start and sign else None
            for start, sign in zip(found, signs, strict=True)
        ]

    strict = parted(_SEPARATOR)
    return strict if any(strict) else parted(_LOOSE_SEPARATOR)


def _goes_on(answer: str, line: str) -> bool:
    """Working goes on at an equals sign or inside a bracket, and an answer may stand below its id."""
    if line.startswith(("=", "≈", "＝")):
        return True
    is_unfinished = not answer or answer.endswith(tuple("=+-*/×")) or answer.count("(") > answer.count(")")
    return is_unfinished and not _OTHER_ID.match(line)
