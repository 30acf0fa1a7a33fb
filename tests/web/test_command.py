"""`probwork web` without a browser: the tools that it needs, the folder that it writes, and its server."""

import http.client
import os
import re
import sys
import tomllib
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from probwork.base.errors import ProbworkError
from probwork.base.progress import reporting
from probwork.frontends.cli import main
from probwork.frontends.web import building, fetching, pins
from probwork.frontends.web.publishing import RECORD, write_site
from tests.helpers import ROOT
from tests.web.driving import served

OLD = {"index.html": b"old", "runtime/a.pack": b"a", "data/gone.json": b"1"}
NEW = {"index.html": b"new", "runtime/b.pack": b"b", "page/main.js": b"//"}


def held(folder):
    """Each file's bytes, and None for each folder."""
    paths = folder.rglob("*")
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() if path.is_file() else None for path in paths
    }


def test_a_new_site_replaces_the_old_and_leaves_the_users_files(tmp_path):
    write_site(OLD, tmp_path)
    own = {"CNAME": b"maths.example", "runtime/notes.txt": b"mine"}
    for name, contents in own.items():
        (tmp_path / name).write_bytes(contents)
    write_site(NEW, tmp_path)
    assert held(tmp_path).keys() == {*NEW, *own, RECORD, "runtime", "page"}
    assert held(tmp_path).items() >= (NEW | own).items()


@pytest.mark.parametrize("earlier", [{}, OLD], ids=["their own", "edited"])
def test_a_file_in_the_way_is_never_overwritten(tmp_path, earlier):
    write_site(earlier, tmp_path)
    (tmp_path / "index.html").write_text("my home page")
    before = held(tmp_path)
    with pytest.raises(ProbworkError, match=r"would overwrite `index\.html`.*Nothing was changed"):
        write_site(NEW, tmp_path)
    assert held(tmp_path) == before


def test_an_edited_file_of_the_old_site_is_kept(tmp_path):
    write_site(OLD, tmp_path)
    (tmp_path / "data/gone.json").write_text("2")
    write_site(NEW, tmp_path)
    assert (tmp_path / "data/gone.json").read_text() == "2"


def test_a_record_cannot_name_a_file_outside_its_folder(tmp_path):
    write_site({"notes.txt": b"mine"}, tmp_path)
    (folder := tmp_path / "site").mkdir()
    (folder / RECORD).write_text((tmp_path / RECORD).read_text().replace("notes", "../notes"))
    write_site(NEW, folder)
    assert (tmp_path / "notes.txt").read_bytes() == b"mine"


@pytest.mark.parametrize("fault", [OSError(28, "No space left on device"), KeyboardInterrupt()], ids=repr)
@pytest.mark.parametrize("method", ["write_bytes", "replace"])
@pytest.mark.parametrize("successes", range(4))
@pytest.mark.parametrize("is_first", [True, False])
def test_a_failure_at_any_point_changes_nothing(tmp_path, monkeypatch, fault, method, successes, is_first):
    folder = tmp_path / "public" / "site"
    if not is_first:
        write_site(OLD, folder)
    before, real, calls = held(tmp_path), getattr(Path, method), iter(range(100))

    def failing_once(*arguments):
        if next(calls) == successes + (4 if method == "replace" and not is_first else 0):
            raise fault
        return real(*arguments)

    monkeypatch.setattr(Path, method, failing_once)
    with pytest.raises(ProbworkError if isinstance(fault, OSError) else KeyboardInterrupt):
        write_site(NEW, folder)
    assert held(tmp_path) == before


def test_a_file_is_no_folder(tmp_path):
    (path := tmp_path / "key.prob").write_text("ask 1")
    with pytest.raises(ProbworkError, match="is a file, and a site is a folder"):
        write_site(NEW, path)


def reply(url, path, method="GET", **headers):
    with closing(http.client.HTTPConnection(urlsplit(url).netloc)) as connection:
        connection.request(method, path, headers=headers)
        response = connection.getresponse()
        return response.status, response.read(), response.headers


def test_the_server_hands_out_the_site_and_nothing_else():
    with served(NEW) as url:
        assert url.startswith("http://127.0.0.1:")
        assert reply(url, "/?from=class")[:2] == (200, b"new")
        _, _, headers = reply(url, "/page/main.js")
        assert "javascript" in headers["Content-Type"]
        assert "default-src 'self'" in headers["Content-Security-Policy"]
        assert reply(url, "/page/main.js", **{"If-None-Match": headers["ETag"]})[:2] == (304, b"")
        for path in ("/page/", "/README.md", "/../README.md", "/%2e%2e/README.md", f"/{ROOT}/README.md"):
            assert reply(url, path)[0] == 404
        assert reply(url, "/", Host="elsewhere.example")[0] == 404
        assert reply(url, "/index.html", "PUT")[0] == 501


def test_a_port_that_is_taken_is_named(monkeypatch, capsys):
    monkeypatch.setattr(building, "build_site", lambda files: NEW)
    with served(NEW) as url:
        assert main(["web", "--no-browser", "--port", str(port := urlsplit(url).port)]) == 2
    assert f"Port {port} cannot be used" in capsys.readouterr().err


@pytest.fixture
def bare_machine(tmp_path, monkeypatch):
    """An empty cache, and a folder for the only programs on the path."""
    monkeypatch.setattr(fetching, "cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setattr(building.bridge, "site_data", lambda files: {})
    monkeypatch.setenv("PATH", str(tmp_path))
    return tmp_path


def stand_in(path, script):
    path.write_text(f"#!{sys.executable}\nimport pathlib, sys\n{script}")
    path.chmod(0o755)


def test_without_npm_the_error_says_how_to_get_it(bare_machine, capsys):
    assert main(["web", "-o", str(bare_machine / "site")]) == 2
    assert re.search(r"needs `npm`.*install that from https://nodejs\.org", capsys.readouterr().err)
    assert not (bare_machine / "site").exists()


@pytest.mark.skipif(os.name == "nt", reason="the stand-in for npm is a script")
def test_a_failed_download_is_explained_and_leaves_nothing_in_the_cache(bare_machine):
    stand_in(bare_machine / "npm", "pathlib.Path('half.tgz').touch(); sys.exit('no route')")
    with pytest.raises(
        ProbworkError, match=rf"`pyodide@{pins.PYODIDE}` could not be downloaded.*\n  no route"
    ):
        fetching.fetch_runtime()
    assert not held(bare_machine / "cache")


@pytest.mark.skipif(os.name == "nt", reason="the stand-ins for npm and pip are scripts")
def test_each_pinned_version_is_downloaded_once_with_its_progress(bare_machine, monkeypatch):
    stand_in(bare_machine / "npm", "pathlib.Path('got.tgz').write_text(sys.argv[-1])")
    stand_in(bare_machine / "pip", "pathlib.Path('got.whl').write_text(sys.argv[-1])")
    monkeypatch.setattr(fetching, "find_spec", lambda name: None)
    progress = []
    with reporting(lambda job, done, total: progress.append(done)):
        fetching.fetch_runtime()
        fetching.fetch_runtime()
    wanted = [f"pyodide@{pins.PYODIDE}", *(f"{package.name}=={package.version}" for package in pins.PACKAGES)]
    assert sorted(held(bare_machine / "cache").values()) == sorted(map(str.encode, wanted))
    assert progress == list(range(len(wanted) + 1))


def test_every_dependency_is_pinned_for_the_browser_or_has_no_use_there():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    needed = {re.match(r"[\w-]+", requirement)[0] for requirement in project["dependencies"]}
    unused = {"polars", "prompt_toolkit", "scipy", "threadpoolctl", "xlsxwriter", "markdown-it-py"}
    assert needed - unused <= {package.name for package in pins.PACKAGES}
