"""A flowchart that is drawn and handwritten with a mouse, and run."""

import numpy as np
from playwright.sync_api import expect

from recognition.training.compose import flowcharts
from recognition.training.compose.charts import Chart, Link, Node
from recognition.training.compose.examples import careful_hand, finished
from tests.browser.shapes import fitted


def sum_to_n():
    start, read = Node("terminator", 0, "start"), Node("data", 2j, "read n")
    begin, test = Node("process", 4j, "sum = 0"), Node("decision", 2 + 4j, "n > 0")
    add, step = Node("process", 4 + 4j, "sum = sum + n"), Node("process", 4 + 2j, "n = n - 1")
    show, end = Node("data", 2 + 6j, "print sum"), Node("terminator", 6j, "end")
    links = [Link(start, read), Link(read, begin), Link(begin, test), Link(test, add, "yes"), Link(add, step)]
    links += [Link(step, test), Link(test, show, "no"), Link(show, end)]
    chart = Chart([start, read, begin, test, add, step, show, end], links)
    return finished(flowcharts.draw(chart, careful_hand(1), flowcharts.Style()))


def test_a_handwritten_sum_runs_on_five(sheet):
    sheet.replay([np.array(stroke).tolist() for stroke in fitted(sum_to_n())])
    sheet.recognised()
    sheet.button("Run").first.click()
    panel = sheet.page.get_by_role("complementary", name="Run")
    panel.get_by_role("button", name="Run", exact=True).click()
    panel.get_by_label("Input for").fill("5")
    sheet.page.keyboard.press("Enter")
    expect(panel.locator(".console")).to_contain_text("15")
    expect(panel).to_contain_text("Finished")
    panel.get_by_role("button", name="Step back").click()
    expect(panel).to_contain_text("Next: end")
