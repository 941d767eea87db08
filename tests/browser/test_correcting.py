import math
import re

import pytest
from playwright.sync_api import expect

from tests.browser import shapes
from tests.browser.shapes import ASIDE, MIDDLE, TOP


def test_a_chosen_kind_holds_as_drawing_goes_on_and_can_be_undone(chart):
    chart.select(ASIDE)
    chart.choose_kind("Decision")
    expect(chart.lines("decision")).to_have_count(1)
    chart.page.keyboard.press("p")
    chart.replay([shapes.box(800, 600)])
    expect(chart.lines("process")).to_have_count(3)
    expect(chart.lines("decision")).to_have_count(1)
    chart.button("Undo").click()
    chart.button("Undo").click()
    expect(chart.lines("decision")).to_have_count(0)
    expect(chart.lines("process")).to_have_count(3)


def test_an_arrows_heading_opens_it_with_the_pen_still_in_hand(chart):
    chart.page.wait_for_timeout(1000)
    expect(chart.page.locator(".mark.tag")).to_have_count(0)
    heading = chart.page.locator(".mark.heading").bounding_box()
    chart.page.mouse.click(heading["x"] + 5, heading["y"] + 5)
    expect(chart.inspector).to_contain_text("Reverse")
    assert len(chart.ink) == 5


def test_an_arrow_is_reversed_and_reattached(chart):
    chart.select((400, 280))
    chart.button("Reverse").click()
    expect(chart.lines("arrow")).to_have_text("Arrow from Process 2 to Process 1")
    chart.inspector.get_by_label("From", exact=True).select_option(label="Process 3")
    expect(chart.lines("arrow")).to_have_text("Arrow from Process 3 to Process 1")
    head = chart.on_screen(chart.get("session.selectedPart.path.at(-1)"))
    chart.drag(head, (420, 330), MIDDLE)
    expect(chart.lines("arrow")).to_have_text("Arrow from Process 3 to Process 2")


@pytest.mark.parametrize(("choice", "kind"), [("Decision", "decision"), ("Note", "other"), ("Text", "text")])
def test_lassoed_strokes_become_what_the_user_says(sheet, choice, kind):
    sheet.choose_domain("flowchart")
    sheet.replay([shapes.through((400, 300), (480, 250), (560, 300)), shapes.through((400, 340), (560, 340))])
    sheet.recognised()
    sheet.page.keyboard.press("v")
    sheet.drag((360, 220), (600, 220), (600, 380), (360, 380), (360, 230))
    sheet.choose_kind(choice)
    sheet.recognised()
    assert sheet.get("board.parts.map((part) => [part.kind, part.strokes, part.corrected])") == [[kind, [0, 1], True]]


def test_a_double_click_types_on_a_node_an_arrow_or_a_blank_spot(chart):
    ink = chart.ink
    chart.type_label(TOP, 'a<b & "c"]')
    chart.type_label((400, 280), "yes")
    chart.type_label((800, 600), "<i>a note</i>")
    expect(chart.lines("arrow")).to_have_text('Arrow “yes” from Process “a<b & "c"]” to Process 2')
    expect(chart.lines("text")).to_have_text("Text “<i>a note</i>”")
    assert chart.ink == ink
    for view in "Ink", "Tidy":
        chart.button(view).click()
        expect(chart.page.locator(".tidy text")).to_have_count(3)
        expect(chart.page.locator(".tidy")).to_contain_text("<i>a note</i>")


def test_a_moved_node_takes_its_label_and_its_arrow_stays_attached(chart):
    # A zigzag stands for handwriting, and is said to be text so that the test does not hang on how it is read.
    chart.replay([shapes.through((370, 390), (380, 370), (390, 390), (400, 370), (410, 390), step=4)])
    chart.recognised()
    said = {"id": "c", "type": "symbol", "kind": "text", "strokes": [chart.ink[-1]["id"]]}
    chart.get(f'session.perform([{{ op: "correct", correction: {said} }}])')
    chart.recognised()
    before = chart.ink
    chart.button("Select").click()
    chart.drag((460, 400), (500, 450), (580, 600))
    chart.recognised()
    after = {stroke["id"]: stroke for stroke in chart.ink}
    for moved in before[1], before[5]:
        assert after[moved["id"]]["x"] == pytest.approx([x + 120 for x in moved["x"]])
    shaft, head = chart.ink[2:4]
    assert math.dist((shaft["x"][0], shaft["y"][0]), (400, 218)) < 2
    assert math.dist((shaft["x"][-1], shaft["y"][-1]), (520, 542)) < 2
    assert math.dist((head["x"][0], head["y"][0]), (520, 542)) == pytest.approx(16, abs=1)
    expect(chart.lines("arrow")).to_have_text(re.compile("from Process 1 to Process “"))
    chart.button("Undo").click()
    chart.recognised()
    assert [(stroke["id"], stroke["y"]) for stroke in chart.ink] == [(stroke["id"], stroke["y"]) for stroke in before]


def test_a_selection_is_duplicated_and_deleted_and_undo_restores_the_ink(chart):
    before = chart.ink
    chart.select(ASIDE)
    chart.page.keyboard.press("Control+d")
    expect(chart.lines("process")).to_have_count(4)
    chart.page.keyboard.press("Control+a")
    chart.page.keyboard.press("Delete")
    expect(chart.outline).to_contain_text("The drawing is empty.")
    chart.page.keyboard.press("Control+z")
    chart.page.keyboard.press("Control+z")
    assert chart.ink == before
    chart.page.keyboard.press("Control+Shift+z")
    assert len(chart.ink) == len(before) + 1


def test_a_correction_lapses_visibly_when_its_ink_is_erased(chart):
    chart.select(ASIDE)
    chart.choose_kind("Decision")
    chart.button("Delete").click()
    chart.page.get_by_role("button", name=re.compile("to check")).click()
    chart.page.get_by_role("button", name=re.compile("“Decision” has lapsed")).click()
    assert chart.get("drawing.corrections.size") == 0


def test_the_editor_corrects_a_document_with_no_socket(sheet):
    corrected = sheet.page.evaluate(
        """async (points) => {
          const { mountEditor } = await import("/static/js/editor.js");
          const { LocalBackend } = await import("/static/js/sync/local.js");
          const { requestJson } = await import("/static/js/lib/http.js");
          const { declare } = await import("/static/js/state/correcting.js");
          const { notations, csrf } = JSON.parse(document.getElementById("config").textContent);
          const strokes = [{ x: points.map(([x]) => x), y: points.map(([, y]) => y) }];
          const recognise = (json) => requestJson("/api/recognize", { csrf, json });
          const backend = new LocalBackend({ domain: "flowchart", strokes }, recognise);
          const { session } = mountEditor(document.createElement("div"), { backend, notations, keys: false });
          const next = () => new Promise((resolve) => session.on("board", resolve));
          await next();
          session.select(["0"]);
          declare(session, "data");
          await next();
          return [session.board.parts[0].kind, session.drawing.toDocument().corrections[0].strokes];
        }""",
        shapes.box(300, 300),
    )
    assert corrected == ["data", ["0"]]
    assert sheet.stored == []
