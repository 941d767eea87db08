"""From ink to diagram."""

import re
from collections import Counter

from playwright.sync_api import expect

from recognition.training.corpus import load
from tests.browser import shapes
from tests.browser.sheet import Sheet


def test_a_replayed_corpus_flowchart_is_recognised_and_survives_a_reload(visitor, either_server, corpus):
    # The smallest drawing with a decision in it, chosen without a look at how it is recognised.
    drawings = [each for each in load("flowcharts/fca-test") if "decision" in {s["kind"] for s in each["symbols"]}]
    truth = min(drawings, key=lambda each: len(each["strokes"]))
    kinds = {symbol["id"]: symbol["kind"] for symbol in truth["symbols"] if symbol["kind"] != "text"}
    arrows = [symbol for symbol in truth["symbols"] if symbol["kind"] == "arrow"]
    first = {symbol["id"]: min(symbol["strokes"]) for symbol in truth["symbols"]}
    sheet = Sheet(visitor()).open(either_server.url)

    def check():
        sheet.recognised()
        for kind, count in Counter(kinds.values()).items():
            expect(sheet.lines(kind)).to_have_count(count)
        expect(sheet.outline).to_contain_text(f"Flowchart: {len(kinds) - len(arrows)} nodes, {len(arrows)} arrows.")
        ends = sheet.get(
            """board.parts.filter((part) => part.kind === "arrow").map(({ source, target }) =>
                 [source, target].map((id) => Math.min(...board.part(id).strokes)))"""
        )
        assert sorted(ends) == sorted([first[arrow["source"]], first[arrow["target"]]] for arrow in arrows)
        expect(sheet.frames).to_have_count(1)
        assert sheet.is_inked(*sheet.on_screen((ink[0]["x"][0], ink[0]["y"][0])))

    sheet.replay(shapes.fitted(truth), gap=20, pointerType="pen")
    ink = sheet.ink
    assert len(ink) == len(truth["strokes"])
    check()
    sheet.page.reload()
    check()
    assert sheet.ink == ink


def test_the_three_views_and_the_corner_switch_leave_the_ink_alone(sheet):
    sheet.choose_domain("flowchart")
    sheet.replay([shapes.box(500, 300)])
    ink = sheet.ink
    expect(sheet.frames).to_contain_text("Flowchart")
    sheet.button("Tidy").click()
    expect(sheet.page.locator(".tidy [data-symbol]")).to_have_count(1)
    assert not sheet.is_inked(500, 265)
    sheet.button("Ink").click()
    expect(sheet.page.locator(".mark, .frame, .tidy [data-symbol]")).to_have_count(0)
    assert sheet.is_inked(500, 265)
    assert not sheet.is_inked(585, 260)
    sheet.menu("Show corners and tangent points")
    expect(sheet.page.get_by_text("Tangent point", exact=True)).to_be_visible()
    assert sheet.is_inked(585, 260)
    assert sheet.ink == ink


def test_shapes_mode_tells_lines_from_arcs_and_its_corners_can_be_corrected(sheet):
    sheet.choose_domain("shapes")
    sheet.replay([shapes.slot(500, 250), shapes.through((300, 500), (700, 500))])
    expect(sheet.lines("shape")).to_have_text([re.compile("line, arc, line, arc"), "Shape 2: line"])
    sheet.button("Select").click()
    sheet.page.mouse.click(350, 500)
    sheet.button("Edit corners").click()
    sheet.page.mouse.click(500, 500)
    expect(sheet.lines("shape").last).to_have_text("Shape 2: line, line")
    assert sheet.get("[...drawing.corrections.values()].map((said) => said.corners)") == [[0.5]]


def test_a_paused_page_keeps_its_result_until_it_is_resumed(sheet):
    sheet.choose_domain("flowchart")
    sheet.menu("Pause recognition")
    sheet.replay([shapes.box(500, 300)])
    sheet.until("drawing.result?.strokes.length === 1")
    assert sheet.get("board.parts") == []
    sheet.page.keyboard.press("l")
    expect(sheet.lines("process")).to_have_count(1)


def test_a_stale_result_does_not_replace_a_newer_one(sheet):
    sheet.replay([shapes.box(500, 300)])
    sheet.recognised()
    sheet.get("drawing.offer(drawing.rev - 1, { strokes: [] })")
    assert sheet.get("board.known.size") == 1


def test_a_failure_of_recognition_is_shown_and_ends_with_its_cause(sheet):
    sheet.get('session.perform([{ op: "add", strokes: [{ id: "sabotage:raise", x: [5, 90], y: [5, 90] }] }])')
    expect(sheet.page.locator(".banner")).to_contain_text("Recognition failed")
    sheet.saved()
    sheet.button("Undo").click()
    expect(sheet.page.locator(".banner")).to_be_empty()


def test_the_page_says_when_recognition_waits_for_a_worker(visitor, server):
    page, sockets = visitor(), []
    page.route_web_socket(re.compile("/ws/"), lambda socket: (socket.connect_to_server(), sockets.append(socket)))
    sheet = Sheet(page).open(server.url)
    sheet.replay([shapes.box(500, 300)])
    sheet.recognised()
    sockets[-1].send('{"type": "status", "state": "waiting", "message": ""}')
    expect(page.locator(".banner")).to_contain_text("Recognition is waiting")
    expect(sheet.status).to_have_text("Saved")


def test_every_control_has_a_name_and_the_help_sheet_lists_the_keys(sheet):
    sheet.page.keyboard.press("?")
    expect(sheet.page.get_by_role("dialog")).to_contain_text("Next question")
    sheet.page.keyboard.press("Escape")
    sheet.replay([shapes.box(500, 300)])
    sheet.recognised()
    sheet.page.keyboard.press("Control+a")
    expect(sheet.inspector).to_be_visible()
    tree = sheet.page.locator("body").aria_snapshot()
    assert 'button "Duplicate"' in tree
    assert not re.findall(r"- (?:button|link|combobox|textbox)(?::|$| \[)", tree, re.MULTILINE)
