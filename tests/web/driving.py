"""A server and a Chromium, for the tests and for the commands that compare and measure."""

import shutil
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

from probwork.frontends.web.serving import SiteServer

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
BLANK = {"blank.html": b"<!doctype html><link rel=icon href=data:,><title>Blank</title>"}


@contextmanager
def _running(server):
    with server:
        Thread(target=server.serve_forever, args=[0.05]).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def served(files):
    """`probwork web`'s own server. It gives the address at which these files are handed out."""
    return _running(SiteServer(files))


@contextmanager
def hosted(folder):
    """A plain static host, with no compression and no special headers: its address, and each file that it sends."""
    sent = []

    class Host(SimpleHTTPRequestHandler):
        def copyfile(self, source, destination):
            sent.append(Path(source.name))
            super().copyfile(source, destination)

        def log_message(self, *_):
            pass

    with _running(ThreadingHTTPServer(("127.0.0.1", 0), partial(Host, directory=folder))) as url:
        yield url, sent


def megabytes(paths):
    return sum(path.stat().st_size for path in paths) / 10**6


def wait_until_kept(page):
    """Until the service worker has stored the page."""
    page.evaluate("navigator.serviceWorker.ready.then(() => {})")


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    flags = ["--disable-gpu", "--disable-quic"]
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=CHROMIUM, args=flags) as browser,
    ):
        yield browser
