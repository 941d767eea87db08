"""The run panel of state machines."""

import numpy as np
from playwright.sync_api import expect

from recognition import export
from recognition.training.compose import automata
from recognition.training.compose.hand import Hand
from recognition.training.compose.machines import Machine, State
from recognition.training.compose.order import Habits, drawing_order
from tests.automata.machines import INCREMENT, TWO_ONES, drawn
from tests.browser import shapes

THIRD_FROM_THE_END = [(0, "a,b", 0), (0, "a", 1), (1, "a,b", 2), (2, "a,b", 3)], {3}


def opened(sheet, machine):
    """The panel of a machine that is imported from JFLAP."""
    data = export(drawn(*machine), "jflap")
    with sheet.page.expect_file_chooser() as chooser:
        sheet.menu("Import a file…")
    chooser.value.set_files({"name": "machine.jff", "mimeType": "application/xml", "buffer": data})
    sheet.until("board.diagrams.length === 1")
    sheet.recognised()
    return run_panel(sheet)


def run_panel(sheet):
    sheet.page.keyboard.press("x")
    return sheet.page.get_by_role("complementary", name="Run")


def test_a_pushdown_automaton_is_drawn_with_a_mouse_and_steps_through_a_word(sheet):
    rules = {(0, 0): "0,e->0", (0, 1): "e,e->e", (1, 1): "1,0->e", (1, 2): "e,Z->e"}
    states = [State(place, "", final=place == 2, initial=place == 0) for place in range(3)]
    ink = automata.draw(
        Machine(states, dict.fromkeys(rules, "")), Hand(np.random.default_rng(1), mess=0.4), automata.Style()
    )
    document = ink.document(drawing_order(ink.marks, Habits(), ink.hand.rng))
    strokes = shapes.fitted(document, top=250, right=800)
    for stroke in strokes:
        sheet.drag(*stroke[:-1:3], stroke[-1])
    sheet.recognised()
    order = [symbol["id"] for symbol in document["symbols"] if symbol["kind"].endswith("state")]
    for arrow in (symbol for symbol in document["symbols"] if symbol["kind"] == "arrow"):
        shaft = max((strokes[row] for row in arrow["strokes"]), key=len)
        text = rules[order.index(arrow["source"]), order.index(arrow["target"])]
        sheet.button("Type a label").click()
        sheet.page.mouse.click(*shaft[len(shaft) // 2])
        expect(sheet.page.get_by_role("textbox", name="Label")).to_be_focused()
        sheet.page.keyboard.insert_text(text)
        sheet.page.keyboard.press("Enter")
        sheet.recognised()

    panel = run_panel(sheet)
    expect(panel).to_contain_text("Pushdown")
    expect(panel).not_to_contain_text("Rejected")
    panel.get_by_label("Word", exact=True).fill("0011")
    expect(panel).to_contain_text("Accepted")
    panel.get_by_role("button", name="Before the first symbol").click()
    for stack in "Z", "0Z", "00Z", "00Z", "0Z", "Z":
        expect(panel.get_by_role("group", name="Stack")).to_have_text(stack)
        sheet.button("Step forward").click()
    expect(panel).to_contain_text("Step 6. In q2")
    expect(sheet.button("Step forward")).to_be_disabled()

    panel.get_by_label("Word", exact=True).fill("00111")
    assert "Accepted" not in panel.inner_text(), "the old verdict goes with the old word"
    expect(panel).to_contain_text("Rejected at symbol 5")
    panel.get_by_label("What is on the stack at the start?").select_option("")
    expect(panel.get_by_role("group", name="Stack")).not_to_contain_text("Z")


def test_a_long_turing_run_is_stepped_across_its_windows(sheet):
    panel = opened(sheet, INCREMENT)
    panel.get_by_label("Word", exact=True).fill("1" * 200)
    expect(panel).to_contain_text("Accepted after 402 steps")
    panel.get_by_role("slider", name="Step").fill("402")
    expect(panel).to_contain_text("Step 402. In q2")
    expect(panel.get_by_role("group", name="Tape").locator("[aria-current]")).to_have_text("1")
    sheet.button("Step back").click()
    expect(panel.get_by_role("group", name="Tape").locator("[aria-current]")).to_have_text("⊔")


def test_a_mealy_machine_shows_its_output_and_its_table(sheet):
    panel = opened(sheet, TWO_ONES)
    panel.get_by_label("Word", exact=True).fill("0111")
    expect(panel.get_by_role("group", name="Output")).to_have_text("0011")
    panel.get_by_text("Transition table").click()
    expect(panel.get_by_role("row").last).to_have_text("q1q0/0q1/1")


def test_a_construction_is_one_step_of_undo_and_can_be_compared(sheet):
    panel = opened(sheet, THIRD_FROM_THE_END)
    panel.get_by_text("Convert", exact=True).click()
    sheet.button("Determinise").click()
    sheet.until("board.diagrams.length === 2")
    assert sorted(sheet.get("board.diagrams.map((each) => each.automaton.states.length)")) == [4, 8]
    panel.get_by_text("Compare with another machine").click()
    panel.get_by_label("The other machine").select_option(index=1)
    expect(panel).to_contain_text("They accept the same words.")
    sheet.button("Undo").click()
    sheet.until("board.diagrams.length === 1 && board.diagrams[0].automaton.states.length === 4")
