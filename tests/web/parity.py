"""The same programs, natively and in the browser's runtime. Their JSON must be the same, steps and all.

`python -m tests.web.parity FILE_OR_FOLDER...` compares any `.prob` files.
"""

import inspect
import json
import sys
from base64 import b64encode
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

from probwork.files import reading
from probwork.frontends.web.building import build_site
from tests.web.driving import BLANK, chromium, served

_WORKER = """
import { startPython } from "./python.js";
const started = startPython(() => {});
onmessage = async ({ data: { source, text, folder, files } }) => {
  const python = await started;
  try {
    python.FS.mkdirTree(folder);
    for (const [path, contents] of Object.entries(files)) {
      python.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
      python.FS.writeFile(path, Uint8Array.from(atob(contents), (letter) => letter.charCodeAt(0)));
    }
    postMessage(python.runPython(`${source}\\nanswers_to`)(text, folder));
  } catch (error) {
    postMessage({ crash: error.message });
  }
};
"""
_ASK = """(program) => new Promise((resolve) => {
  window.worker ??= new Worker("parity.js", { type: "module" });
  worker.onmessage = worker.onerror = ({ data, message }) => {
    if (typeof data === "string") return resolve(data);
    worker.terminate();
    worker = null;
    resolve(JSON.stringify([data ?? { crash: message }]));
  };
  worker.postMessage(program);
})"""


def answers_to(text, folder):
    """Both sides run this, so it imports for itself."""
    import json

    from probwork import solve
    from probwork.render.json import answer_json

    return json.dumps([answer_json(answer) for answer in solve(text, folder)])


@contextmanager
def comparing(site, browser):
    """A function from a program and its folder to its native answers and the browser's."""

    def both(text, folder):
        with patch.object(reading, "_contents", wraps=reading._contents) as read:
            native = answers_to(text, str(folder))
        paths = {call.args[0].resolve() for call in read.call_args_list}
        files = {str(path): b64encode(path.read_bytes()).decode() for path in paths if path.is_file()}
        program = {
            "source": inspect.getsource(answers_to),
            "text": text,
            "folder": str(folder),
            "files": files,
        }
        return json.loads(native), json.loads(page.evaluate(_ASK, program))

    with served(site | BLANK | {"parity.js": _WORKER.encode()}) as url, browser.new_page() as page:
        page.goto(f"{url}blank.html")
        yield both


def _report(path, native, found):
    """Print the first key that differs in each answer, and count those answers."""
    if len(native) != len(found):
        print(f"{path}: {len(native)} answers natively, and in the browser {str(found)[:300]}", flush=True)
        return len(native)
    different = [(one, other) for one, other in zip(native, found, strict=True) if one != other]
    for one, other in different:
        key = next(key for key in one | other if one.get(key) != other.get(key))
        print(f"{path}:{one['line']}: {key}\n  natively: {one}\n  browser:  {other}", flush=True)
    return len(different)


def main(names):
    places = [Path(name).resolve() for name in names]
    paths = [
        path for place in places for path in ([place] if place.is_file() else sorted(place.rglob("*.prob")))
    ]
    total = different = 0
    with chromium() as browser, comparing(build_site([]), browser) as both:
        for path in paths:
            native, found = both(path.read_text("utf-8"), path.parent)
            total, different = total + len(native), different + _report(path, native, found)
    print(f"{total - different} of {total} answers are the same")
    return bool(different)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
