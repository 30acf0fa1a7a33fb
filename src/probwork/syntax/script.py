"""A text as statements in order, each question with its id. It needs no sympy."""

from collections import Counter
from dataclasses import dataclass

from probwork.syntax import parse, tree


@dataclass(frozen=True)
class Entry:
    statement: tree.Statement
    id: str = ""

    @property
    def is_request(self) -> bool:
        """Whether it is a question or a picture, which leaves the model as it is."""
        return isinstance(self.statement, tree.Question | tree.Draw)

    def starts(self, word: str) -> bool:
        """Whether it is the heading of a "problem", or of a "part"."""
        return isinstance(self.statement, tree.Heading) and self.statement.word == word


def read_script(text: str, name: str = "", first_line: int = 1) -> list[Entry]:
    statements = parse(text, name, first_line)
    labels = _labels(statements)
    totals, seen = Counter(labels), Counter[str | None]()
    entries = []
    for statement, label in zip(statements, labels, strict=True):
        seen[label] += 1
        if label is None:
            entries.append(Entry(statement))
        elif label:
            entries.append(Entry(statement, label if totals[label] == 1 else f"{label}.{seen[label]}"))
        else:
            entries.append(Entry(statement, _free_number(seen, totals)))
    return entries


def _labels(statements: list[tree.Statement]) -> list[str | None]:
    """For each question, the labels of its problem and part. None for any other statement."""
    labels: list[str | None] = []
    problem = part = ""
    problems = 0
    for statement in statements:
        if isinstance(statement, tree.Heading) and statement.word == "problem":
            problems += 1
            problem, part = statement.label or str(problems), ""
        elif isinstance(statement, tree.Heading):
            part = f".{statement.label}" if problem and statement.label[:1].isdigit() else statement.label
        labels.append(problem + part if isinstance(statement, tree.Question) else None)
    return labels


def _free_number(seen: Counter[str | None], taken: Counter[str | None]) -> str:
    """A question above the first problem is numbered, in a way that no problem's id can repeat."""
    return f"0.{seen['']}" if any(taken) and str(seen[""]) in taken else str(seen[""])
