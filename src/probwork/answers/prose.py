"""Text for students, as plain data."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TeX:
    """What the teacher typed between dollar signs."""

    source: str


@dataclass(frozen=True)
class Prose:
    """Each `{expression}` has been replaced by its value. A string is plain text, and never markup."""

    paragraphs: tuple[tuple[str | TeX, ...], ...] = ()

    def __str__(self) -> str:
        return "\n\n".join(
            "".join(f"${piece.source}$" if isinstance(piece, TeX) else piece for piece in paragraph)
            for paragraph in self.paragraphs
        )
