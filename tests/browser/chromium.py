"""Starting the Chromium that is on PATH."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
CLASSROOM_HOST = "class.test"
"""Reaches loopback, but to the browser it is a plain-http origin like a teacher's laptop."""


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        arguments = [f"--host-resolver-rules=MAP {CLASSROOM_HOST} 127.0.0.1", "--no-proxy-server", "--disable-gpu"]
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=arguments)
        try:
            yield browser
        finally:
            browser.close()
