"""Programs with all that they print, so that every change of wording shows in a diff.

Each file holds a program, a line of dashes, and the output. `python -m tests.expected` writes the outputs afresh.
"""

from pathlib import Path

import probwork
from tests.helpers import PROBLEMS

FILES = sorted(Path(__file__).parent.glob("*/*.txt"))
DIVIDER = "\n" + "-" * 80 + "\n"


def program_in(path):
    return path.read_text("utf-8").partition(DIVIDER)[0].rstrip("\n")


def with_output(program):
    return program + DIVIDER + "\n\n".join(map(str, probwork.solve(program, PROBLEMS))) + "\n"
