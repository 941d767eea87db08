"""The loop from a reported mistake to a promoted model, and back."""

import pytest
from playwright.sync_api import expect

from tests.browser.shapes import arrow, box, through
from tests.browser.sheet import Sheet
from tests.processes import Server

TRAINING_MS = 600_000
ON_TRIANGLE = (640, 490)
KINDS = "board.parts.map((part) => part.kind)"


@pytest.fixture(scope="module")
def server(server_settings, tmp_path_factory):
    """One of its own: a dataset takes in every campaign's results, and a promotion reaches every drawing."""
    with Server(tmp_path_factory.mktemp("review"), **server_settings) as running:
        yield running


@pytest.fixture(scope="module")
def trainer_account(server):
    return server.add_admin("trainer")


@pytest.fixture
def trainer(visitor, server, trainer_account):
    """A page that was signed in through Django's admin."""
    page = visitor(viewport={"width": 1440, "height": 900})
    page.goto(f"{server.url}/admin/")
    for label, value in zip(("Username", "Password"), trainer_account, strict=True):
        page.get_by_label(label).fill(value)
    page.get_by_role("button", name="Sign in").click()
    page.get_by_role("link", name="Cases", exact=True).wait_for()
    return page


def draw(sheet, down=0):
    """A flowchart that ends in a triangle. This school draws a connection so, and no shipped model knows that."""
    sheet.choose_domain("flowchart")
    triangle = through((640, 370 + down), (730, 490 + down), (550, 490 + down), (639, 372 + down))
    sheet.replay([box(640, 200 - down), *arrow((640, 238 - down), (640, 366 + down)), triangle])
    sheet.recognised()
    return sheet


def call_it_a_connection(sheet, point):
    sheet.button("Select").click()
    sheet.page.mouse.click(*point)
    sheet.choose_kind("Connector")
    sheet.recognised()


def report(sheet, note=""):
    sheet.button("Menu").click()
    sheet.button("Report a mistake…").click()
    sheet.page.get_by_label("What went wrong?").fill(note)
    sheet.button("Send the report").click()
    expect(sheet.page.get_by_text("The report is with the reviewers")).to_be_visible()


def fix_case(page):
    canvas = Sheet(page)
    canvas.until("drawing.loaded && board.parts.length > 0")
    stroke, frame = canvas.ink[-1], page.locator(".surface").bounding_box()
    middle = len(stroke["x"]) // 2
    x, y = canvas.on_screen((stroke["x"][middle], stroke["y"][middle]))
    call_it_a_connection(canvas, (frame["x"] + x, frame["y"] + y))
    expect(page.get_by_role("region", name="Differences")).to_contain_text("Connector was taken for")


def test_a_reported_mistake_stops_happening_and_a_rollback_brings_it_back(sheet, visitor, server, trainer):
    wrong, shipped = draw(sheet).get(KINDS), sheet.get("board.result.model")
    assert "connection" not in wrong
    report(sheet, "The triangle is a connection")
    second = draw(Sheet(visitor()).open(server.url), down=30)
    call_it_a_connection(second, (ON_TRIANGLE[0], ON_TRIANGLE[1] + 30))
    report(second, "Held out, to judge the candidate")

    trainer.get_by_role("link", name="Cases", exact=True).click()
    trainer.get_by_text("The triangle is a connection").click()
    fix_case(trainer)
    trainer.keyboard.press("Shift+A")
    trainer.get_by_text("Held out, to judge").wait_for()
    Sheet(trainer).until("drawing.loaded")
    trainer.get_by_role("button", name="Accept").click()
    trainer.get_by_role("link", name="Datasets").click()
    trainer.get_by_role("button", name="Freeze a dataset").click()
    trainer.get_by_label("Effort").first.select_option("quick")
    trainer.get_by_role("button", name="Train").first.click()

    expect(trainer.get_by_text("Loss on the cases")).to_be_visible(timeout=TRAINING_MS)
    # Drawing goes on while the trainer works.
    other = draw(Sheet(visitor()).open(server.url))
    assert other.get(KINDS) == wrong
    expect(trainer.get_by_role("region", name="Verdict")).to_be_visible(timeout=TRAINING_MS)
    expect(trainer.get_by_role("region", name="Verdict")).to_contain_text("It makes fewer errors")
    expect(trainer.get_by_text("Fixed Connector was taken for").first).to_be_visible()
    trainer.get_by_role("button", name="Promote").click()
    candidate = trainer.get_by_role("region", name="Active model").get_by_role("heading").inner_text()
    assert candidate != shipped

    for open_drawing in (sheet, other):
        open_drawing.until(f"board.result.model === {candidate!r}")
        assert open_drawing.get(KINDS) == ["process", "arrow", "connection"]
        assert open_drawing.get("drawing.corrections.size") == 0

    trainer.get_by_role("button", name="Roll back").click()
    sheet.until(f"board.result.model === {shipped!r}")
    assert sheet.get(KINDS) == wrong


def test_shared_corrections_reach_the_queue_until_they_are_withdrawn(sheet, server, trainer):
    draw(sheet).button("Menu").click()
    sheet.button("Report a mistake…").click()
    with sheet.page.expect_response(lambda response: response.request.method == "PUT"):
        sheet.page.get_by_label("also share each drawing").check()
    sheet.button("Close").click()
    with sheet.page.expect_response("**/share-corrections") as shared:
        call_it_a_connection(sheet, ON_TRIANGLE)
    name = f"Case {shared.value.json()['id']}"

    trainer.goto(f"{server.url}/review/?origin=shared")
    rival = trainer.context.new_page()
    rival.goto(f"{server.url}/review/cases/{name.split()[1]}/")
    for key in ("j", "x", "Shift+R"):
        trainer.keyboard.press(key)
    expect(trainer.get_by_text("Rejected 1 case.")).to_be_visible()
    rival.get_by_role("button", name="Accept").click()
    expect(rival.get_by_role("alert")).to_contain_text(f"{name} was rejected by trainer after you opened it")

    sheet.page.goto(f"{server.url}/reports/")
    sheet.button("Withdraw").click()
    expect(sheet.page.get_by_text("You have handed nothing over")).to_be_visible()
    rival.reload()
    expect(rival.get_by_text("its ink is deleted")).to_be_visible()
