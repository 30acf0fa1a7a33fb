"""The command line."""

import argparse
import json
import sys
from pathlib import Path


def main() -> int:
    parser = argparse.ArgumentParser(prog="probwork")
    solve = parser.add_subparsers(dest="command", required=True).add_parser("solve")
    solve.add_argument("files", nargs="*", type=Path)
    solve.add_argument("-e", dest="text")
    solve.add_argument("--json", action="store_true")
    solve.add_argument("--timeout", type=float)
    options = parser.parse_args()

    from probwork.files.text import read_text
    from probwork.render.json import answer_json
    from probwork.render.text import error_text, plain
    from probwork.session import solve as solve_text

    answers = solve_text(options.text) if options.text else []
    for path in options.files:
        answers += solve_text(read_text(path), path.parent)
    if options.json:
        json.dump({"answers": list(map(answer_json, answers))}, sys.stdout)
    for answer in [] if options.json else answers:
        print(plain(error_text(answer.error)) if answer.error else answer, end="\n\n")
    return 0
