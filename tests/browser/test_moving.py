"""Labels and arrows stay with what they belong to, through moves, erasures and undos."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser import shapes
from tests.browser.shapes import ASIDE, MIDDLE, TOP

ON_MIDDLE = (460, 400)


def typed(sheet):
    return sheet.get("Object.fromEntries(session.typedLabels.map((label) => [label.correction.text, label]))")


def redraw_middle(chart, at):
    chart.select((at[0] + 60, at[1] + 20))
    chart.page.keyboard.press("Delete")
    chart.page.keyboard.press("p")
    chart.replay([shapes.box(*at)])
    chart.recognised()


def test_typed_labels_belong_to_what_they_stand_in_or_beside(chart):
    chart.type_label((422, 280), "yes")
    chart.type_label((800, 180), "first")
    chart.replay([shapes.box(800, 180)])
    chart.page.keyboard.press("l")
    chart.replay([shapes.box(800, 560)])
    chart.page.wait_for_timeout(300)
    chart.type_label((800, 560), "paused")
    chart.button("Select").click()
    chart.drag((760, 525), (780, 560), (780, 565))
    assert typed(chart)["paused"]["at"] == [820, 600]
    chart.button("Resume").click()
    chart.recognised()
    chart.drag((860, 200), (900, 200), (910, 200))
    assert typed(chart)["first"]["at"] == [850, 180]
    assert all(word in chart.export("mermaid") for word in ("yes", "first", "paused"))
    expect(chart.lines("text")).to_have_count(0)

    chart.page.mouse.click(422, 280)
    chart.inspector.get_by_label("Label of").select_option(label="Process 1")
    expect(chart.lines("arrow")).to_contain_text("Arrow from Process “yes”")


def test_a_typed_label_is_clear_of_its_arrow_and_wraps_in_its_node(chart):
    chart.type_label((400, 280), "otherwise")
    chart.type_label(ASIDE, "put the kettle on and wait for it to boil")
    chart.recognised()
    expect(chart.page.locator(".tidy text")).to_have_count(2)
    beside, inside = (chart.page.locator(".tidy text").nth(i).bounding_box() for i in range(2))
    assert beside["x"] > 400
    assert inside["x"] > 720 and inside["x"] + inside["width"] < 880


def test_a_moved_node_that_is_drawn_again_leaves_no_warning_and_its_arrow_holds(chart):
    chart.button("Select").click()
    chart.drag(ON_MIDDLE, (460, 440), (460, 460))
    redraw_middle(chart, (400, 440))
    assert chart.get("board.lapsed") == []
    chart.select(TOP)
    for _ in range(5):
        chart.page.keyboard.press("ArrowRight")
    shaft = chart.ink[1]
    assert (shaft["x"][0], shaft["x"][-1]) == pytest.approx((440, 400), abs=3)
    expect(chart.lines("arrow")).to_have_text(re.compile("from Process 1 to Process"))


def test_a_reversed_arrow_stays_reversed_when_a_node_is_drawn_again(chart):
    chart.select((400, 280))
    chart.button("Reverse").click()
    redraw_middle(chart, MIDDLE)
    expect(chart.lines("arrow")).to_have_text(re.compile("from Process 3 to Process 1"))
    chart.until("board.lapsed.length === 0")


def test_two_people_drag_the_ends_of_an_arrow_and_one_undoes(chart):
    other = chart.another_tab()
    other.recognised()
    chart.button("Select").click()
    chart.drag(ON_MIDDLE, (480, 440), (490, 460))
    chart.saved()
    other.until(f"board.rev === {chart.get('drawing.rev')}")
    other.button("Select").click()
    x, y = other.on_screen(TOP)
    other.drag((x, y), (x - 20, y), (x - 40, y))
    other.saved()
    chart.page.keyboard.press("Control+z")
    chart.saved()
    other.until(f"drawing.rev === {chart.get('drawing.rev')}")
    chart.recognised()
    assert len(chart.ink) == 5 and chart.ink == other.ink
    expect(chart.lines("arrow")).to_have_text(["Arrow from Process 1 to Process 2"])


def test_an_elbowed_loop_keeps_its_elbows(chart):
    head = shapes.arrow((560, 180), (484, 180))[1]
    chart.replay([shapes.through((484, 380), (580, 380), (580, 180), (484, 180)), head])
    expect(chart.lines("arrow")).to_have_count(2)
    chart.recognised()
    chart.button("Select").click()
    chart.drag((340, 400), (400, 430), (440, 440))
    loop = chart.ink[5]
    right = [y for x, y in zip(loop["x"], loop["y"], strict=True) if x > max(loop["x"]) - 5]
    assert max(loop["x"]) > 620 and max(right) - min(right) > 220


def test_the_eraser_takes_what_tidy_shows_and_a_shaft_takes_its_arrow(chart):
    bowed = shapes.through((484, 380), (540, 372), (600, 362), (660, 372), (716, 380))
    chart.replay([bowed, shapes.arrow((660, 372), (716, 380))[1]])
    expect(chart.lines("arrow")).to_have_count(2)
    chart.recognised()
    chart.button("Tidy").click()
    chart.button("Eraser").click()
    chart.page.mouse.click(600, 358)
    assert len(chart.ink) == 7
    chart.page.mouse.click(600, 382)
    assert len(chart.ink) == 5

    chart.button("Recognised").click()
    chart.button("Select").click()
    chart.drag(ON_MIDDLE, (460, 440), (460, 460))
    chart.button("Eraser").click()
    chart.drag((380, 280), (420, 280))
    chart.recognised()
    assert chart.get("board.parts.filter(({ source, target }) => source && target).length") == 0
