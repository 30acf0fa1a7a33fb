"""The programs whose steps are checked."""

import re

from tests.generated.generators import generator_of, written


def problems_in(path):
    """A file's problems one by one, so that a report can show the one at fault."""
    return [text for text in re.split(r"(?m)^(?=problem\b)", path.read_text("utf-8")) if text.strip()]


def generated(seed):
    program = written(generator_of(seed), seed)
    given = [f"given {program.given}"] if program.given else []
    return "\n".join([*program.declarations, *program.lines, *given, f"ask {program.question}"])
