"""Circuits with a clock, drawn and run as a user does."""

import json

from playwright.sync_api import expect

from tests.browser.shapes import box, through
from tests.circuits.parts import placed
from tests.circuits.test_identifying import FULL_ADDER

DETECTOR = ["x"], {"f": ("d_flip_flop", {"D": "x"}), "g": ("and", {"A": "x", "B": "f.Q"})}, {"y": "g"}


def flip_flop(x, y):
    """A box with a clock wedge, and a wire from its lower output round to its input."""
    return [
        box(x, y, 110, 160),
        through((x - 55, y + 28), (x - 30, y + 45), (x - 55, y + 62), step=4),
        through(
            (x + 55, y + 45),
            (x + 150, y + 45),
            (x + 150, y - 130),
            (x - 110, y - 130),
            (x - 110, y - 45),
            (x - 55, y - 45),
            step=14,
        ),
        through((x + 55, y - 45), (x + 115, y - 45), step=14),
    ]


def run_panel(sheet):
    sheet.recognised()
    sheet.button("Run").click()
    return sheet.page.get_by_role("complementary", name="Run")


def imported(sheet, circuit):
    document = json.dumps({"strokes": [], "placed": placed(*circuit)}).encode()
    with sheet.page.expect_file_chooser() as chooser:
        sheet.button("Menu").click()
        sheet.button("Import a file…").click()
    chooser.value.set_files({"name": "circuit.json", "mimeType": "application/json", "buffer": document})
    sheet.until("board.diagrams.length > 0")
    return run_panel(sheet)


def test_a_two_bit_counter_that_is_drawn_with_a_mouse_counts(sheet):
    clock, ripple = through((150, 445), (265, 445), step=14), through((470, 445), (605, 445), step=14)
    for stroke in (*flip_flop(320, 400), clock, *flip_flop(660, 400), ripple):
        sheet.drag(*stroke)
    panel = run_panel(sheet)
    stored = panel.locator(".stored")

    def shows(count):
        expect(stored).to_contain_text(f"Q1 = {count >> 1}Q0 = {count & 1}")

    shows(0)
    for count in (1, 2, 3, 0, 1):
        panel.get_by_role("button", name="Step").click()
        shows(count)
        lit = panel.get_by_label("State table").locator("[aria-current]")
        expect(lit).to_have_text(f"{count:02b}{(count + 1) % 4:02b}")
    sheet.button("Run").click()
    sheet.drag(*through((200, 700), (230, 660), (260, 700)))
    run_panel(sheet)
    shows(1)
    panel.get_by_role("button", name="Play").click()
    expect(panel.get_by_role("columnheader", name="11", exact=True)).to_be_attached()
    panel.get_by_role("button", name="Reset").click()
    shows(0)


def test_the_timing_diagram_sets_inputs_and_the_placed_state_diagram_agrees(sheet):
    panel = imported(sheet, DETECTOR)
    stored, step = panel.locator(".stored"), panel.get_by_role("button", name="Step")
    panel.get_by_role("button", name="x in tick 2").click()
    step.click()
    expect(panel.get_by_role("button", name="x = 1")).to_be_visible()
    step.click()
    expect(stored).to_have_text("Q0 = 1y = 1")
    panel.get_by_role("button", name="x in tick 2").click()
    expect(stored).to_have_text("Q0 = 0y = 0")

    panel.get_by_role("button", name="Place its state diagram").click()
    sheet.until("board.diagrams.length === 2")
    sheet.get("session.choose(board.diagrams.find(({ circuit }) => circuit))")
    panel.get_by_text("Compare with another diagram").click()
    expect(panel).to_contain_text("They agree on every sequence of inputs.")


def test_a_long_table_scrolls_to_its_lit_row_and_a_map_shows_the_minimal_sum(sheet):
    inputs, parts, outputs = FULL_ADDER
    panel = imported(sheet, ([*inputs, "D", "E"], parts | {"n": ("nor", {"A": "D", "B": "E"})}, outputs | {"Z": "n"}))
    expect(panel).to_contain_text("Cout = A · B + A · Cin + B · Cin")
    panel.get_by_role("button", name="A = 0").click()
    expect(panel.get_by_label("Karnaugh map of Cout").locator("[aria-current]")).to_have_attribute("data-row", "100")
    lit, frame = (panel.locator(css).first.bounding_box() for css in (".truth [aria-current]", ".truth"))
    assert frame["y"] <= lit["y"] and lit["y"] + lit["height"] <= frame["y"] + frame["height"]


def test_the_card_of_a_block_exchanges_its_pins(sheet):
    imported(sheet, (["a", "b"], {"h": ("half_adder", {"A": "a", "B": "b"})}, {"y": "h.S", "z": "h.Cout"}))
    sheet.button("Run").click()
    sheet.get("session.select(board.part(board.diagrams[0].circuit.blocks[0].symbol).ids)")
    sheet.inspector.get_by_label("Pin of Right 1").select_option("Cout")
    sheet.until("board.diagrams[0].logic?.outputs.y === '0001' && board.diagrams[0].logic.outputs.z === '0110'")
