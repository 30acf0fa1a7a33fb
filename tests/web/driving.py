"""A server and a Chromium, for the tests and for the commands that compare and measure."""

import shutil
from contextlib import contextmanager
from threading import Thread

from probwork.frontends.web.serving import SiteServer

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
BLANK = {"blank.html": b"<!doctype html><link rel=icon href=data:,><title>Blank</title>"}


@contextmanager
def served(files):
    """The address at which these files are handed out."""
    with SiteServer(files) as server:
        Thread(target=server.serve_forever, args=[0.05]).start()
        try:
            yield server.url
        finally:
            server.shutdown()


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    flags = ["--disable-gpu", "--disable-quic"]
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=CHROMIUM, args=flags) as browser,
    ):
        yield browser
