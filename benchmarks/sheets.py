"""A sheet of ten questions in 100 variants, in each format. No problem repeats its values, which is the slow case."""

import tempfile
from pathlib import Path

from benchmarks.harness import PROBWORK, Row, process

KEY = Path(__file__).with_name("ten_questions.prob")
SHEETS = [
    f"sheet{ending}{solutions}" for solutions in ("", " --solutions") for ending in (".html", ".tex", ".md")
]


def measure():
    with tempfile.TemporaryDirectory() as folder:
        for job in [*SHEETS, "moodle.xml", "canvas.zip"]:
            name, *options = job.split()
            timing = process(
                PROBWORK, "sheet", KEY, "--variants", 100, "-o", Path(folder, name), *options, runs=1
            )
            yield Row(job, "probwork sheet", timing, within=10)
