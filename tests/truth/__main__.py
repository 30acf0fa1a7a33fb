"""Print each false step: `python -m tests.truth [FILE.prob…] [--seeds FIRST LAST] [--unasked]`."""

import argparse
import os
import signal
import sys
import traceback
from collections import Counter
from pathlib import Path

from tests.expected import program_in
from tests.helpers import PROBLEMS
from tests.truth.checking import checked
from tests.truth.programs import generated, problems_in


class Slow(BaseException):
    """Not an Exception, so that nothing in the solver takes it for its own."""


def _stop(*_):
    raise Slow


def _programs(options):
    for path in options.files:
        if path.suffix == ".txt":
            yield str(path), program_in(path), PROBLEMS
        else:
            yield from ((str(path), text, path.parent) for text in problems_in(path))
    first, last = options.seeds
    yield from ((f"seed {seed}", generated(seed), ".") for seed in range(first, last + 1))


def _findings(text, folder, options, counts):
    try:
        signal.setitimer(signal.ITIMER_PROF, options.timeout, 0.1)
        for answer, report in checked(text, folder):
            counts.update(answers=1, false=len(report.false), asked=report.asked, unasked=len(report.unasked))
            yield from (f"FALSE in {answer.question}: {line}" for line in report.false)
            yield from (f"unasked: {label}" for label in report.unasked if options.unasked)
    except Slow:
        counts.update(slow=1)
    except Exception:
        counts.update(false=1)
        yield f"CRASH: {traceback.format_exc(limit=-3)}"
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.truth", description="Print each false step.")
    parser.add_argument("files", nargs="*", type=Path, help="problem files, or those of tests/expected")
    parser.add_argument("--seeds", nargs=2, type=int, default=(0, -1), metavar=("FIRST", "LAST"))
    parser.add_argument("--unasked", action="store_true", help="list the labels that cannot be asked, too")
    parser.add_argument("--timeout", type=float, default=3, help="the processor's seconds for each problem")
    options = parser.parse_args()
    os.environ["PROBWORK_DEBUG"] = "1"
    signal.signal(signal.SIGPROF, _stop)
    counts = Counter(answers=0, false=0)
    for place, text, folder in _programs(options):
        if findings := list(_findings(text, folder, options, counts)):
            lines = (line for line in text.split("\n") if line.strip() and not line.startswith("#"))
            print(f"# {place}", *lines, *findings, "", sep="\n", flush=True)
    print(", ".join(f"{word}: {count:,}" for word, count in counts.items()))
    return 1 if counts["false"] else 0


if __name__ == "__main__":
    sys.exit(main())
