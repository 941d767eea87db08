"""The main paths in Firefox and WebKit, with each browser's own input."""

import pytest

from tests.browser import shapes, webdriver
from tests.conftest import require

RECOGNISED = "drawing.pending.size === 0 && board.rev === drawing.rev"


@pytest.fixture(scope="module", params=["firefox", "webkit"])
def running(request):
    require(getattr(webdriver, request.param.upper()), request.param)
    with getattr(webdriver, request.param)() as browser:
        yield browser


@pytest.fixture
def page(running, server):
    """An empty drawing. A script error on it fails the test."""
    running.goto(server.url)
    running.until("drawing.loaded")
    running.get("session.perform([{ op: 'erase', strokes: board.items.map(({ id }) => id) }]) && camera.set(0, 0, 1)")
    running.get("""(window.faults = [], ["error", "unhandledrejection"].forEach((name) =>
      addEventListener(name, (event) => faults.push(`${event.message ?? event.reason}`))))""")
    yield running
    assert running.get("window.faults ?? []") == []


def test_ink_is_drawn_labelled_copied_and_kept(page):
    page.drag(*shapes.box(500, 300)[::3], (420, 266))
    page.until(f"{RECOGNISED} && board.parts[0]?.kind === 'process'")
    page.type("t")
    page.drag((500, 300))
    page.type("boil\n")
    page.until(f"{RECOGNISED} && board.nameOf(board.parts[0]) === 'Process “boil”'")
    page.press("Export")
    assert page.get("getComputedStyle(document.querySelector('dialog')).backgroundColor") == "rgb(255, 255, 255)"
    page.press("Copy Mermaid")
    assert page.until("document.querySelector('dialog [role=status]').innerText").startswith("Copied Mermaid")
    page.press("Close")
    page.drag((500, 520))
    page.type("v", holding="Control")
    assert "boil" in page.until("document.querySelector('.label-editor').value")
    page.goto(page.get("location.href"))
    page.until("drawing.strokes.size === 1 && board.parts.length > 0")


def test_an_automaton_is_placed_moved_duplicated_and_run(page):
    for title, point, name in ("State", (400, 200), "p"), ("Final state", (600, 200), "q"):
        page.press("Shapes")
        page.press(title)
        page.drag(point)
        page.type(f"{name}\n")
    page.type("a")
    page.drag((300, 200), (350, 200), (400, 200))
    page.drag((400, 200), (500, 200), (600, 200))
    page.type("x\nv")
    page.drag((600, 200), (600, 250), (600, 300))
    page.until(f"{RECOGNISED} && session.diagram?.sure")
    assert page.get("[...drawing.placed.values()][1].box") == [568, 268, 632, 332]
    page.type("cv", holding="Control")
    page.until("drawing.placed.size === 5")
    page.type("z", holding="Control")
    page.until(f"{RECOGNISED} && drawing.placed.size === 4")
    page.get("sketchweb.run({ word: 'x' })")
    page.until("Boolean(document.querySelector('.panel .notice.success'))")
