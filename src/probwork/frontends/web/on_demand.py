"""In the browser, a package is downloaded by the first statement that imports it."""

import sys
from collections.abc import Callable, Collection
from importlib import invalidate_caches
from importlib.machinery import ModuleSpec, PathFinder

from probwork.base.clock import uncounted
from probwork.base.errors import ProbworkError


class _Downloader:
    """The last finder that Python asks, so it hears only of modules that are not there yet."""

    def __init__(self, modules: Collection[str], install: Callable[[str], bool]) -> None:
        self._modules, self._install = modules, install

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in self._modules:
            return None
        with uncounted():
            is_installed = self._install(name)
        if not is_installed:
            raise ProbworkError(
                f"This needs {name}, a part of the site that could not be downloaded.",
                mend="Connect to the network and reload the page. It is then kept for use offline.",
            )
        invalidate_caches()
        return PathFinder.find_spec(name)


def import_on_demand(modules: Collection[str], install: Callable[[str], bool]) -> None:
    """`install` puts a module's files in place, and says whether it could."""
    sys.meta_path.append(_Downloader(modules, install))
