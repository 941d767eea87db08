"""Fixtures for tests in a real browser. The servers come from tests/servers.py."""

import pytest
from playwright.sync_api import expect

from tests.browser import shapes
from tests.browser.cable import Cable
from tests.browser.chromium import CHROMIUM, chromium
from tests.browser.sheet import Sheet
from tests.conftest import require

PATIENCE_MS = 40_000
"""Only a broken test waits this long, but a busy machine may need much of it."""


@pytest.fixture(scope="package")
def browser():
    """Playwright keeps an event loop running, which Django's ORM objects to, so it ends with this package."""
    require(CHROMIUM, "Chromium")
    expect.set_options(timeout=PATIENCE_MS)
    with chromium() as running:
        yield running


@pytest.fixture
def visitor(browser):
    """Makes a page in a profile of its own. A script error or a breach of the CSP on any page fails the test."""
    contexts, faults = [], []

    def new_page(**options):
        context = browser.new_context(**{"viewport": {"width": 1280, "height": 800}, **options})
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda error: faults.append(error.error.stack))
        context.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        contexts.append(context)
        return context.new_page()

    yield new_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def sheet(visitor, server):
    """A new guest's empty drawing."""
    return Sheet(visitor()).open(server.url)


@pytest.fixture
def chart(sheet):
    """Process 1 has an arrow down to process 2, and process 3 stands aside."""
    sheet.choose_domain("flowchart")
    top, middle, aside = (shapes.box(*at) for at in (shapes.TOP, shapes.MIDDLE, shapes.ASIDE))
    sheet.replay([top, middle, *shapes.arrow((400, 218), (400, 342)), aside])
    expect(sheet.lines("arrow")).to_contain_text(["from Process 1 to Process 2"])
    sheet.recognised()
    return sheet


@pytest.fixture
def cable(server):
    with Cable(server) as running:
        yield running
