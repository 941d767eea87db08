"""Building diagrams from the palette, with a mouse and typed labels."""

import pytest
from playwright.sync_api import expect

from tests.browser import shapes
from tests.browser.shapes import ASIDE, MIDDLE
from tests.browser.sheet import Sheet

COUNT_GESTURES = """() => {
  window.gestures = 0;
  addEventListener("pointerdown", () => gestures++, true);
  addEventListener("keydown", ({ target }) => target.matches(".label-editor") || gestures++, true);
}"""
PLACED = "[...drawing.placed.values()]"


def answer_as_read(sheet):
    while sheet.get("board.questions.length"):
        sheet.page.keyboard.press("n")
        sheet.page.keyboard.press("y")
        sheet.recognised()


def test_a_four_state_dfa_takes_at_most_25_gestures(sheet):
    even, odd_a, odd_b, odd = (400, 240), (700, 243), (398, 520), (703, 518)
    sheet.page.evaluate(COUNT_GESTURES)
    sheet.place("Final state", (even, "ee"))
    sheet.place("State", (odd_a, "oe"), (odd_b, "eo"), (odd, "oo"))
    pairs = [(even, odd_a, "a"), (odd_b, odd, "a"), (even, odd_b, "b"), (odd_a, odd, "b")]
    sheet.connect(((280, 240), even, None), *pairs, *((tip, tail, label) for tail, tip, label in pairs))
    assert sheet.get("window.gestures") == 18
    sheet.recognised()
    assert sheet.get("board.diagrams.map(({ type, sure }) => [type, sure])") == [["finite", True]]
    assert {tuple(node["box"][:2]) for node in sheet.get(PLACED)[:4]} == {
        (x, y) for x in (368, 668) for y in (208, 488)
    }
    words = ["", "abab", "bba", "ab"]
    verdicts = [sheet.get(f"session.runner({{ word: '{word}' }}, session.diagram.id)")["accepted"] for word in words]
    assert verdicts == [True, True, False, False]


def test_placed_gates_are_wired_pin_to_pin(sheet):
    sheet.place("Port", ((300, 260), "A"), ((300, 380), "B"), ((760, 320), "Y"))
    sheet.place("NAND", ((520, 320), None))
    sheet.connect(((300, 260), (492, 305), None), ((492, 335), (300, 380), None), ((550, 320), (760, 320), None))
    sheet.recognised()
    assert sheet.get("[session.diagram.logic, board.problems]") == [
        {"inputs": ["A", "B"], "outputs": {"Y": "1110"}},
        [],
    ]


def test_placed_shapes_and_ink_mix_and_follow_each_other(chart):
    chart.place("Decision", ((400, 600), "done?"))
    chart.button("Pen").click()
    chart.replay(shapes.arrow((400, 419), (400, 556)))
    chart.connect(((400, 600), ASIDE, "no"))
    joined = ["Arrow from Process 2 to Decision “done?”", "Arrow “no” from Decision “done?” to Process 3"]
    expect(chart.lines("arrow")).to_contain_text(joined)
    chart.recognised()
    chart.select((400, 600))
    left, top, right, bottom = chart.get(PLACED)[0]["box"]
    corner = chart.page.locator(".mark.corner").nth(2).bounding_box()
    x, y = corner["x"] + 4, corner["y"] + 4
    chart.drag((x, y), (x + 20, y + 10), (x + 60, y + 30))
    assert chart.get(PLACED)[0]["box"] == pytest.approx([left, top, right + 60, bottom + 30])
    chart.choose_kind("Database")
    chart.recognised()
    expect(chart.lines("arrow")).to_contain_text([line.replace("Decision", "Database") for line in joined])


def test_an_arrows_heads_and_dashes_are_set_on_its_card(chart):
    chart.connect((MIDDLE, ASIDE, ""))
    for point, heads in ((400, 280), "No head"), ((540, 380), "Two heads"):
        chart.select(point)
        chart.button(heads).click()
        chart.button("Dashed").click()
    chart.recognised()
    styles = "drawing.result.symbols.filter((symbol) => symbol.target).map(({ heads, dashed }) => [heads, dashed])"
    assert sorted(chart.get(styles)) == [[0, True], [2, True]]
    chart.button("Tidy").click()
    expect(chart.page.locator(".tidy .dashed")).to_have_count(2)


def test_tidy_up_turns_ink_into_shapes_in_one_step(chart):
    chart.type_label(MIDDLE, "stir")
    chart.recognised()
    answer_as_read(chart)
    ink = chart.ink
    chart.button("Select Flowchart").first.click()
    chart.button("Tidy up").click()
    chart.recognised()
    assert ink[1] not in chart.ink
    expect(chart.lines("arrow")).to_have_text(["Arrow from Process 1 to Process “stir”"])
    assert chart.get("board.parts.find((part) => part.target).placed")
    chart.button("Undo").click()
    assert (chart.ink, chart.get(PLACED)) == (ink, [])


def test_cut_and_paste_carry_a_diagram_to_another_drawing(chart, server):
    chart.type_label(MIDDLE, "stir")
    chart.connect((MIDDLE, ASIDE, "then"))
    chart.recognised()
    page = chart.page
    for keys in "Control+a", "Control+x":
        page.keyboard.press(keys)
    assert chart.get("drawing.size") == 0
    chart.saved()
    with page.expect_navigation():
        chart.menu("New drawing")
    other = Sheet(page)
    other.until("drawing.loaded")
    page.keyboard.press("Control+v")
    expect(other.outline).to_contain_text("Arrow “then” from Process “stir” to Process")
    assert len(other.ink) == 5


def test_a_drawn_circuit_is_tidied_up_into_the_same_circuit(sheet):
    sheet.page.emulate_media(reduced_motion="reduce")
    sheet.button("Circuit").click()
    sheet.until("board.diagrams.length > 0 && !session.outdated")
    answer_as_read(sheet)
    logic = sheet.get("session.diagram.logic")
    sheet.button("Select Circuit").click()
    sheet.button("Tidy up").click()
    sheet.until("drawing.placed.size > 0 && !session.outdated")
    assert (sheet.ink, sheet.get("board.diagrams.map(({ logic }) => logic)")) == ([], [logic])
