"""The examples draw themselves, and automata and circuits run."""

import json
import re

import pytest
from playwright.sync_api import expect

from recognition.formats import keep_labels
from recognition.training.compose.examples import EXAMPLES
from tests.browser.sheet import Sheet


def open_example(sheet, domain):
    """With its true labels as corrections, so that these tests are about running and not about the model."""
    document = json.dumps(keep_labels(EXAMPLES[domain]())).encode()
    with sheet.page.expect_file_chooser() as chooser:
        sheet.button("Menu").click()
        sheet.button("Import a file…").click()
    chooser.value.set_files({"name": "example.json", "mimeType": "application/json", "buffer": document})
    sheet.until("drawing.strokes.size > 0")
    sheet.recognised()
    sheet.button("Run").click()
    return sheet.page.get_by_role("complementary", name="Run")


@pytest.mark.parametrize("domain", EXAMPLES)
def test_an_example_draws_itself_and_is_recognised_with_no_problem(visitor, server, domain):
    sheet = Sheet(visitor(reduced_motion="no-preference" if domain == "automaton" else "reduce")).open(server.url)
    truth = EXAMPLES[domain]()
    sheet.button(domain.title()).click()
    sheet.until(f"drawing.strokes.size === {len(truth['strokes'])}")
    sheet.recognised()
    assert sheet.get("board.diagrams.map(({ domain }) => domain)") == [domain]
    assert sheet.get("board.problems") == []
    sheet.button("Undo").click()
    assert sheet.ink == []


def test_an_automaton_steps_through_a_word_and_is_compared_with_an_expression(sheet):
    panel = open_example(sheet, "automaton")
    expect(panel).to_contain_text("Deterministic")
    panel.get_by_label("Word", exact=True).fill("110")
    expect(panel.get_by_role("button", name="After symbol 3")).to_be_visible()
    expect(panel.locator(".notice.success")).to_be_visible()
    live = "board.result.automaton.states.filter(({ id }) => session.lights.symbols.has(id)).map(({ name }) => name)"
    seen = [sheet.get(live)]
    for _ in range(3):
        sheet.button("Step back").click()
        seen.append(sheet.get(live))
    assert seen == [["q0"], ["q0"], ["q1"], ["q0"]]
    expect(sheet.page.locator(".mark.lamp")).to_have_count(1)

    panel.get_by_text("Test a list of words").click()
    panel.get_by_label("Words, one a line").fill("11\n10")
    expect(panel.get_by_role("row")).to_have_text([re.compile("11.*Accepted"), re.compile("10.*Rejected")])
    panel.get_by_text("Compare with a regular expression").click()
    panel.get_by_label("Regular expression").fill("(0|11)*")
    expect(panel.locator("details", has_text="Compare with a regular expression")).to_contain_text("1001")

    sheet.button("Close panel").click()
    expect(sheet.page.locator(".mark.lamp")).to_have_count(0)


def test_a_problem_stands_on_the_drawing_and_holds_the_run_back(sheet):
    panel = open_example(sheet, "automaton")
    sheet.get('session.select(board.parts.find((part) => part.kind === "text" && part.text === "0").ids)')
    sheet.button("Delete").click()
    expect(sheet.page.locator(".mark.problem")).to_have_count(1)
    expect(panel.locator(".finding", has_text="has no label")).to_be_visible()
    expect(panel.get_by_label("Word", exact=True)).to_be_disabled()


def test_tapping_a_circuits_inputs_lights_its_wires(sheet):
    panel = open_example(sheet, "circuit")
    ink = sheet.ink
    switches, current = sheet.page.locator(".mark.switch"), panel.locator("tr[aria-current]")
    expect(current).to_have_text("0000")
    expect(sheet.page.locator(".glow")).to_have_attribute("d", "")
    for place in range(2):
        switch = switches.nth(place).bounding_box()
        sheet.page.mouse.click(switch["x"] + 12, switch["y"] + 12)
        expect(switches.nth(place)).to_have_text("1")
    expect(current).to_have_text(re.compile("11(01|10)"))
    expect(sheet.page.locator(".glow")).to_have_attribute("d", re.compile("^M"))
    assert sheet.ink == ink

    tables, (first, second) = sheet.get("[board.result.logic.outputs, board.result.logic.inputs]")
    panel.get_by_text("Compare with a formula").click()
    panel.get_by_label("Output").select_option(next(name for name in tables if tables[name] == "0110"))
    panel.get_by_label("Formula").fill(f"{first} + {second}")
    expect(panel).to_contain_text(f"They differ at {first} = 1, {second} = 1")
