"""Several diagrams on a page, their frames, and their questions."""

import pytest
from playwright.sync_api import expect

from tests.browser import shapes

SORTS = "board.diagrams.map(({ domain }) => domain)"


def machine(sheet, top, letter):
    """It accepts one letter."""
    first, last = (300, top), (500, top)
    sheet.place("State", (first, "p"))
    sheet.place("Final state", (last, "q"))
    sheet.connect(((210, top), first, None), (first, last, letter))


def test_run_and_export_act_on_the_selected_diagram(sheet):
    machine(sheet, 180, "a")
    machine(sheet, 560, "b")
    expect(sheet.frames).to_have_count(2)
    sheet.recognised()
    page, panel = sheet.page, sheet.page.get_by_role("complementary", name="Run")
    sheet.frames.last.get_by_role("button").first.click()
    sheet.inspector.get_by_label("Name").fill("Only b")
    page.keyboard.press("Enter")
    expect(sheet.frames.last).to_contain_text("Only b")

    sheet.button("Export").click()
    for title, wanted, unwanted in ("JFLAP", ">b<", ">a<"), ("SVG", ">b<", ">a<"):
        with page.expect_download() as download:
            sheet.button(f"Download {title}").click()
        assert wanted in (text := download.value.path().read_text()) and unwanted not in text
    page.get_by_label("Picture of").select_option("the whole page")
    with page.expect_download() as download:
        sheet.button("Download SVG").click()
    assert ">a<" in download.value.path().read_text()
    sheet.button("Close").click()

    for frame, style in (sheet.frames.first, "error"), (sheet.frames.last, "success"):
        frame.get_by_role("button").last.click()
        panel.get_by_label("Word", exact=True).fill("b")
        expect(panel.locator(".notice.success")).to_have_count(int(style == "success"))


def test_a_page_adds_a_panel_opens_run_with_a_request_and_lays_ink_over_the_drawing(sheet):
    machine(sheet, 300, "a")
    sheet.recognised()
    sheet.get(
        "void sketchweb.addPanel('Exercise', Object.assign(document.createElement('p'), { innerText: 'Accept a.' }))"
    )
    sheet.button("Exercise").click()
    expect(sheet.page.get_by_role("complementary", name="Exercise")).to_contain_text("Accept a.")
    sheet.get("sketchweb.run({ word: 'aa' })")
    expect(sheet.page.get_by_label("Word", exact=True)).to_have_value("aa")

    sheet.get("""session.set({ readOnly: true, overlay: { strokes: [],
      add: (stroke) => session.set({ overlay: { ...session.overlay, strokes: [stroke] } }) } })""")
    sheet.button("Pen").click()
    sheet.drag((300, 600), (400, 600))
    assert sheet.is_inked(350, 600, wet=True) and sheet.ink == []


def test_diagrams_are_split_changed_joined_and_made_notes(chart):
    ids = [stroke["id"] for stroke in chart.ink]
    whole = {"id": "c", "type": "diagram", "strokes": ids}
    chart.get(f'session.perform([{{ op: "correct", correction: {whole} }}])')
    chart.recognised()
    chart.button("Select").click()
    chart.drag((300, 110), (400, 280), (500, 440))
    chart.inspector.get_by_role("group", name="Split off as").get_by_role("button", name="Flowchart").click()
    expect(chart.frames).to_have_count(2)
    chart.recognised()
    chart.frames.last.get_by_role("button").first.click()
    chart.inspector.get_by_role("combobox", name="Kind", exact=True).select_option("automaton")
    chart.recognised()
    assert chart.get(SORTS) == ["flowchart", "automaton"]
    chart.frames.first.get_by_role("button").first.click()
    chart.inspector.get_by_label("Join with").select_option(index=1)
    chart.recognised()
    assert chart.get(SORTS) == ["flowchart"]

    chart.drag((300, 110), (400, 280), (500, 440))
    chart.inspector.get_by_role("button", name="A note").click()
    chart.recognised()
    expect(chart.page.locator(".mark.heading")).to_have_count(0)
    assert chart.get("board.diagrams.flatMap((diagram) => board.idsOf(diagram))") == [chart.ink[4]["id"]]
    assert len(chart.ink) == 5


@pytest.fixture
def asking(sheet):
    """A label that is typed halfway between two arrows may be either's."""
    left, upper, lower = (300, 400), (600, 330), (600, 470)
    sheet.place("State", (left, "p"), (upper, "q"))
    sheet.place("Final state", (lower, "r"))
    sheet.connect(((210, 400), left, None), (left, upper, "a"), (left, lower, "a"))
    sheet.button("Select").click()
    sheet.type_label((420, 400), "b")
    sheet.recognised()
    return sheet


def test_a_question_stands_at_its_place_until_it_is_answered_and_run_says_so(asking):
    page = asking.page
    expect(asking.question).to_contain_text("Whose label is “b”?")
    box = asking.question.bounding_box()
    assert abs(box["x"] + box["width"] / 2 - 420) < 220 and abs(box["y"] + box["height"] / 2 - 400) < 150
    page.keyboard.press("Escape")
    expect(asking.question).to_be_hidden()

    asking.button("Run").click()
    panel = page.get_by_role("complementary", name="Run")
    panel.get_by_label("Word", exact=True).fill("b")
    expect(panel).to_contain_text("This depends on an open question")
    panel.get_by_role("button", name="Whose label").click()
    asking.question.get_by_role("button", name="The arrow from p to r").click()
    expect(panel.locator(".notice.success")).to_be_visible()
    expect(panel).not_to_contain_text("open question")
    assert asking.get("session.diagram.sure")


def test_the_pen_draws_through_a_question_and_keys_answer_it(asking):
    asking.page.keyboard.press("p")
    answer = asking.question.locator(".choice").last
    answer.wait_for()
    box = answer.bounding_box()
    x, y = box["x"] + 10, box["y"] + 10
    asking.drag((x, y), (x + 20, y + 5), (x + 40, y))
    assert len(asking.ink) == 1 and asking.get("[...drawing.corrections.values()].every(({ owner }) => !owner)")
    asking.page.keyboard.press("Control+z")
    asking.recognised()
    for key in "n", "2":
        asking.page.keyboard.press(key)
    asking.until("session.diagram.sure")


def test_wires_show_their_nets_and_are_joined_parted_and_named(sheet):
    sheet.choose_domain("circuit")
    sheet.place("AND", ((700, 300), None))
    sheet.button("Pen").click()
    upper, lower = sheet.get("[...board.shapes.values()][0].shape.kind.pins.map(({ at }) => 272 + 56 * at[1])")[:2]
    sheet.replay(
        [
            shapes.through((400, upper), (668, upper)),
            shapes.through((500, 180), (500, lower + 60), (600, lower + 60), (600, lower), (668, lower)),
            shapes.through((732, 300), (840, 300)),
        ]
    )
    sheet.recognised()
    inputs = "session.diagram.circuit.inputs.map(({ name }) => name)"
    sheet.select((440, upper))
    for nets in 1, 2:
        # Two taps in quick succession would open the wire's name.
        sheet.page.wait_for_timeout(450)
        sheet.page.mouse.click(500, upper)
        sheet.recognised()
        assert len(set(sheet.get("session.diagram.circuit.gates[0].inputs"))) == nets
    sheet.inspector.get_by_role("button", name="Name").click()
    sheet.write("enable")
    sheet.until(f"{inputs}.includes('enable')")
