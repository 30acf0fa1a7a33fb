"""Downloading the runtime into the user's cache, by npm and pip, so that their own settings choose the registry."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from platformdirs import user_cache_path

from probwork.base.errors import ProbworkError
from probwork.base.progress import tracked
from probwork.frontends.web import pins

_LAST_LINES = 4


def cache_folder() -> Path:
    return user_cache_path("probwork") / "web" / pins.PYODIDE


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A place to make files that are then renamed into the cache, which so never holds half a file."""
    cache_folder().mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cache_folder(), prefix="scratch-") as folder:
        yield Path(folder)


def pyodide_archive() -> Path:
    return cache_folder() / f"pyodide-{pins.PYODIDE}.tgz"


def wheel(package: pins.Package) -> Path:
    return cache_folder() / f"{package.name}-{package.version}.whl"


def node_tool(name: str) -> str:
    """The path of `npm` or `node`."""
    if path := shutil.which(name):
        return path
    raise ProbworkError(
        f"Building the site needs `{name}`, which was not found.",
        mend="It comes with Node.js: install that from https://nodejs.org, or by `apt install npm`, "
        "`brew install node` or `winget install OpenJS.NodeJS.LTS`. Those who visit the site need only a browser.",
    )


def fetch_runtime() -> None:
    """Download whatever the cache lacks."""
    wanted = {pyodide_archive(): None, **{wheel(package): package for package in pins.PACKAGES}}
    for path in tracked([path for path in wanted if not path.exists()], "Downloading the runtime"):
        package = wanted[path]
        _download(_pip_download(package) if package else _npm_pack(), path)


def _npm_pack() -> list[str]:
    return [node_tool("npm"), "pack", "--loglevel=error", "--ignore-scripts", f"pyodide@{pins.PYODIDE}"]


def _pip_download(package: pins.Package) -> list[str]:
    target = ["--only-binary=:all:", f"--platform={pins.PLATFORM}", f"--python-version={pins.PYTHON}"]
    quiet = ["--quiet", "--no-input", "--disable-pip-version-check"]
    return [*_pip(), "download", "--no-deps", *quiet, *target, f"{package.name}=={package.version}"]


def _pip() -> list[str]:
    """An environment made by uv or pipx has no pip of its own, and any other will do."""
    if find_spec("pip"):
        return [sys.executable, "-m", "pip"]
    if path := shutil.which("pip3") or shutil.which("pip"):
        return [path]
    raise ProbworkError(
        "Building the site needs `pip`, which was not found.",
        mend=f"Install it with `{sys.executable} -m ensurepip`.",
    )


def _download(command: list[str], path: Path) -> None:
    with scratch_folder() as folder:
        done = subprocess.run(
            command, cwd=folder, capture_output=True, text=True, errors="replace", check=False
        )
        fetched = next(folder.glob(f"*{path.suffix}"), None)
        if done.returncode or not fetched:
            raise ProbworkError(
                f"`{command[-1]}` could not be downloaded.\n{last_words(done.stderr)}\n",
                mend="The first build needs the network. What was downloaded is kept, so try again.",
            )
        fetched.replace(path)


def last_words(errors: str) -> str:
    """The end of what a tool printed as it failed, indented."""
    return "\n".join(f"  {line[:200]}" for line in errors.strip().splitlines()[-_LAST_LINES:])
