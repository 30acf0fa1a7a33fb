"""What many tests share."""

import subprocess
import sys
from pathlib import Path

import probwork
from probwork.render.lines import plain
from probwork.render.text import result_text

ROOT = Path(__file__).resolve().parents[1]
PROBLEMS = ROOT / "problems"


def last(text, folder=PROBLEMS):
    """The answer to the last question in a text."""
    return probwork.solve(text, folder)[-1]


def value(text, folder=PROBLEMS):
    answer = last(text, folder)
    assert answer.status == "exact", str(answer)
    return answer.value


def rules(text, folder=PROBLEMS):
    return [step.rule for step in last(text, folder).steps]


def command(*arguments, **options):
    """Run the command line in a process of its own."""
    words = [sys.executable, "-m", "probwork", *map(str, arguments)]
    return subprocess.run(words, capture_output=True, encoding="utf-8", check=False, timeout=120, **options)


def assert_as_marked(text, folder=PROBLEMS):
    """Every question is answered, and `# → words` after one gives its status or words of its result."""
    lines = text.split("\n")
    marks = {
        number: line.partition("# →")[2].strip() for number, line in enumerate(lines, 1) if "# →" in line
    }
    answers = {answer.line: answer for answer in probwork.solve(text, folder)}
    assert marks.keys() <= answers.keys()
    for number, answer in answers.items():
        mark, result = marks.get(number, ""), " ".join(plain(result_text(answer)).split())
        if answer.status in ("error", "contradiction") or mark == answer.status:
            assert mark == answer.status, f"{lines[number - 1]}: {answer}"
        else:
            said = result.removeprefix(answer.question).replace(",", " ").replace(":", " ").removesuffix(".")
            wanted = " ".join(mark.replace(",", " ").replace(":", " ").split())
            assert not mark or f" {wanted} " in f" {' '.join(said.split())} ", (
                f"{lines[number - 1]}: {result}"
            )
