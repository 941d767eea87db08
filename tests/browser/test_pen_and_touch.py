import pytest
from playwright.sync_api import expect

from tests.browser import shapes
from tests.browser.sheet import Sheet

VIEW = "[camera.x, camera.y, camera.zoom]"
LINE = [(300, 300), (340, 320), (400, 330), (460, 300)]


@pytest.fixture
def tablet(visitor, server):
    return Sheet(visitor(has_touch=True, is_mobile=True)).open(server.url)


def test_a_mouse_a_finger_and_a_pen_all_draw_and_the_page_stays_still(tablet):
    tablet.drag(*LINE)
    tablet.finger_stroke((600, 600), (600, 500), (610, 300), (600, 150))
    tablet.pen_stroke((700, 300), (750, 350), (800, 300))
    tablet.saved()
    mouse, finger, pen = (edit["strokes"][0] for edit in tablet.stored)
    assert list(zip(mouse["x"], mouse["y"], strict=True)) == LINE
    assert finger["y"] == [600, 500, 300, 150]
    assert pen["pressure"] == [0.1, 0.5, 0.9]
    assert "pressure" not in mouse
    assert tablet.get("[scrollX, scrollY, visualViewport.scale, `${getSelection()}`]") == [0, 0, 1, ""]


def test_a_palm_that_lands_before_the_pen_leaves_no_ink(tablet):
    tablet.touch("Start", (700, 500))
    tablet.touch("Move", (725, 520))
    tablet.pen_stroke(*LINE)
    tablet.touch("Move", (760, 560))
    tablet.touch("End")
    tablet.saved()
    assert [edit["strokes"][0]["x"][0] for edit in tablet.stored] == [300]
    assert tablet.get(VIEW) == [0, 0, 1]


def test_a_broad_contact_is_a_palm_even_with_no_pen(tablet):
    tablet.finger_stroke(*LINE, radius=70)
    assert tablet.ink == []


def test_after_a_pen_a_finger_pans(tablet):
    tablet.pen_stroke(*LINE)
    tablet.page.wait_for_timeout(400)
    tablet.finger_stroke((600, 400), (640, 430), (700, 450))
    assert len(tablet.ink) == 1
    assert tablet.get(VIEW) == [100, 50, 1]


def test_pinching_and_panning_with_two_fingers_leave_no_ink(tablet):
    tablet.touch("Start", (500, 400))
    tablet.touch("Move", (480, 400))
    tablet.touch("Start", (480, 400), (580, 400))
    tablet.touch("Move", (430, 400), (630, 400))
    tablet.until("Math.abs(camera.zoom - 2) < 1e-6")
    tablet.touch("Move", (430, 500), (630, 500))
    tablet.touch("End", (430, 500))
    tablet.touch("End")
    assert tablet.on_screen((530, 400)) == pytest.approx([530, 500])
    assert tablet.ink == []
    assert tablet.get("visualViewport.scale") == 1


def test_the_eraser_end_of_the_pen_erases(sheet):
    sheet.replay([LINE, shapes.box(700, 300)], pointerType="pen")
    # The browser's input API has no eraser end.
    sheet.replay([[(400, 250), (400, 400)]], pointerType="pen", button=5, buttons=32)
    assert [stroke["x"][0] for stroke in sheet.ink] == [620]
    assert not sheet.is_inked(400, 330)


def test_every_coalesced_sample_is_kept(sheet):
    sheet.page.evaluate(
        """() => {
          const at = (type, clientX, more) => new PointerEvent(type, { clientX, pointerType: "pen", ...more });
          const coalescedEvents = [310, 320, 330, 340].map((x) => at("pointermove", x));
          const events = [at("pointerdown", 300), at("pointermove", 340, { coalescedEvents }), at("pointerup", 340)];
          for (const event of events) document.querySelector(".surface").dispatchEvent(event);
        }"""
    )
    assert sheet.ink[0]["x"] == [300, 310, 320, 330, 340]


def test_fifty_strokes_20_ms_apart_all_arrive(sheet):
    sheet.replay([shapes.through((200 + 15 * i, 300), (205 + 15 * i, 340)) for i in range(50)], 20, pointerType="pen")
    sheet.saved()
    assert [edit["strokes"][0]["x"][0] for edit in sheet.stored] == [200 + 15 * i for i in range(50)]


def test_pressure_shows_only_when_it_is_wanted(sheet):
    sheet.replay([shapes.through((300, 300), (500, 300))], pointerType="pen", pressure=1)
    sheet.button("Ink").click()
    sheet.get("camera.zoomBy(2, [400, 300])")
    assert not sheet.is_inked(400, 305)
    sheet.button("Menu").click()
    sheet.button("Settings").click()
    sheet.page.get_by_label("Show pen pressure").check()
    assert sheet.is_inked(400, 305)


def test_a_dot_is_ink_unless_the_click_closes_the_menu(sheet):
    sheet.button("Menu").click()
    sheet.page.mouse.click(600, 300)
    expect(sheet.button("Settings")).to_be_hidden()
    sheet.page.mouse.click(400, 300)
    sheet.recognised()
    assert len(sheet.ink) == 1
    assert sheet.is_inked(400, 300)


def test_a_scribble_erases_what_it_covers_and_undo_restores_it_exactly(sheet):
    sheet.replay([shapes.box(400, 300), shapes.box(800, 300)])
    before = sheet.ink
    sheet.replay([shapes.scribble(400, 300)])
    assert sheet.ink == before[1:]
    sheet.page.keyboard.press("Control+z")
    assert sheet.ink == before
    sheet.replay([shapes.scribble(400, 550)])
    assert len(sheet.ink) == 3


def test_the_controls_fit_phones_and_tablets(tablet):
    tablet.choose_domain("flowchart")
    tablet.replay([shapes.box(300, 300)])
    expect(tablet.button("Run")).to_be_visible()
    for width, height in (360, 640), (780, 360), (768, 1024):
        tablet.page.set_viewport_size({"width": width, "height": height})
        for name in "Menu", "Run", "Export", "Tidy", "Pen", "Redo", "Shapes":
            expect(tablet.button(name)).to_be_in_viewport(ratio=0.99)
            # A trial fails if another bar lies on top.
            if name != "Redo":
                tablet.button(name).tap(trial=True)


def test_pen_only_can_be_set_before_a_pen_has_touched(tablet):
    tablet.menu("Settings")
    tablet.page.get_by_label("A finger").select_option("never")
    tablet.button("Close").click()
    tablet.finger_stroke((600, 400), (640, 430), (700, 450))
    assert (tablet.ink, tablet.get(VIEW)) == ([], [100, 50, 1])


def test_the_card_on_a_phone_and_run_on_an_upright_tablet_leave_the_drawing_in_sight(tablet):
    page = tablet.page
    tablet.place("State", ((150, 480), "p"), ((290, 480), "q"))
    tablet.recognised()
    page.set_viewport_size({"width": 360, "height": 640})
    tablet.select((150, 480))
    _, bottom = tablet.get("camera.toScreen(session.boxOf(session.selection).slice(2))")
    assert bottom < tablet.inspector.bounding_box()["y"]
    tablet.button("Close the card").tap()
    expect(tablet.inspector).to_be_hidden()

    page.set_viewport_size({"width": 820, "height": 1180})
    zoom = tablet.get("camera.zoom")
    tablet.button("Run").tap()
    panel = page.get_by_role("complementary", name="Run").bounding_box()
    assert panel["width"] > 780 and panel["y"] + panel["height"] > 1080
    assert tablet.get("camera.toScreen(session.extent.slice(2))")[1] < panel["y"]
    assert tablet.get("camera.zoom") == zoom


def test_a_key_after_a_choice_in_a_list_is_a_shortcut(sheet):
    sheet.page.get_by_label("Kind of diagram").focus()
    sheet.choose_domain("flowchart")
    for key in "h", "t":
        sheet.page.keyboard.press(key)
    assert sheet.get("[drawing.domain, session.tool]") == ["flowchart", "text"]


def test_pens_keep_their_colour_and_width_and_a_note_pen_is_not_recognised(sheet):
    for choices, left in (("Blue", "Thick"), 300), (("Note pen",), 600), (("Highlighter",), 900):
        sheet.button("Pen style").click()
        for name in choices:
            sheet.button(name).click()
        sheet.replay([shapes.box(left, 300)])
    sheet.recognised()
    assert [stroke["pen"].get("kind") for stroke in sheet.ink] == [None, "note", "highlighter"]
    assert sheet.get("board.parts.map((part) => board.isNote(part))") == [False, True, True]
    picture = sheet.export("svg")
    assert all(stroke["pen"]["colour"] in picture for stroke in sheet.ink)
