"""The worker's half of practice in a terminal. It renders the replies too, so that the parent needs no sympy."""

from pathlib import Path

from probwork.answers.prose import Prose
from probwork.render.lines import Lines, heading_words, indented, printable, prose
from probwork.render.text import answer_text, prose_text, steps_text
from probwork.syntax import tree
from probwork.teaching.attempts import Judgement
from probwork.teaching.key import Key
from probwork.teaching.practice import Posed, Position, Practice, Reply


class Tutor:
    def __init__(self, text: str, name: str, folder: Path) -> None:
        self._practice = Practice(Key(text, name, folder))

    def start(self, label: str, variant: int) -> tuple[list[object], Lines]:
        position, lines = self._rendered(self._practice.start(label, variant))
        title = prose(self._practice.key.title, "heading")
        return position, [*title, [], *lines] if title else lines

    def reply(self, position: list[object], action: str, *typed: str) -> tuple[list[object], Lines]:
        return self._rendered(getattr(self._practice, action)(Position._make(position), *typed))

    def _rendered(self, reply: Reply) -> tuple[list[object], Lines]:
        blocks = [
            _judgement(reply.judgement),
            indented(steps_text([reply.hint] if reply.hint else [])),
            indented(answer_text(reply.solution)) if reply.solution else [],
            prose(f"Variant {reply.position.variant}" if self._lacks_heading(reply) else "", "heading"),
            *(self._posed(item, reply.position) for item in reply.posed),
        ]
        return list(reply.position), [line for block in blocks if block for line in ([], *block)][1:]

    def _lacks_heading(self, reply: Reply) -> bool:
        at = reply.position
        return bool(reply.posed) and at.question == 0 and not self._practice.key.outlines[at.problem].label

    def _posed(self, item: Posed, at: Position) -> Lines:
        if isinstance(item, Prose):
            return indented(prose_text(item))
        if not isinstance(item, tree.Heading):
            return indented([[("", printable(line))] for line in item.span.typed.strip().split("\n")])
        is_varied = item.word == "problem" and self._practice.key.outlines[at.problem].count > 1
        return prose(heading_words(item) + (f" (variant {at.variant})" if is_varied else ""), "heading")


def _judgement(judgement: Judgement) -> Lines:
    return [*prose(judgement.headline, judgement.mood), *prose(" ".join(judgement.feedback))]
