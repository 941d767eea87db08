"""A course from an empty server to the CSV, with one student on a phone."""

import csv
import json
import re

from playwright.sync_api import expect

from tests.assignments.cast import machine, unsure_machine
from tests.browser.shapes import through
from tests.browser.sheet import Sheet
from tests.processes import Server

PASSWORD = "a long test password"
PHONE = {"viewport": {"width": 390, "height": 780}, "has_touch": True, "is_mobile": True}


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).first.click()


def import_shapes(sheet, placed, folder):
    (folder / "machine.json").write_text(json.dumps({"strokes": [], "placed": placed}))
    with sheet.page.expect_file_chooser() as chooser:
        sheet.menu("Import a file…")
    chooser.value.set_files(folder / "machine.json")
    sheet.until("board.diagrams.length === 1")
    sheet.recognised()


def become_a_teacher(page, admin, server):
    page.goto(f"{server.url}/accounts/signup/")
    for name, value in {"username": "teacher", "password1": PASSWORD, "password2": PASSWORD}.items():
        page.fill(f"[name={name}]", value)
    press(page, "Create account")
    username, password = server.add_admin()
    admin.goto(f"{server.url}/admin/accounts/user/")
    admin.fill("[name=username]", username)
    admin.fill("[name=password]", password)
    press(admin, "Sign in")
    press(admin, "teacher", "link")
    admin.locator("#id_groups_from").get_by_text("Teachers").dblclick()
    press(admin, "Save")
    expect(admin.get_by_text("was changed successfully")).to_be_visible()


def set_the_work(page, server, folder):
    """The first exercise starts from a machine that lacks only its final state. Gives the join link."""
    sheet = Sheet(page).open(server.url)
    import_shapes(sheet, [{**each, "kind": each["kind"].removeprefix("final_")} for each in machine()], folder)
    page.goto(f"{server.url}/drawings/")
    press(page, "Courses", "link")
    page.get_by_label("Title", exact=True).fill("Theory of computation")
    press(page, "Make the course")
    link = page.get_by_label("Join link").input_value()
    page.get_by_label("Title", exact=True).fill("Week 1")
    press(page, "Make")

    press(page, "Add an exercise", "link")
    page.get_by_label("Title", exact=True).fill("Finish the machine")
    page.get_by_label("Prompt").fill("Make it accept the words that end in b.")
    page.get_by_label("Starting drawing").select_option(index=1)
    page.get_by_label("Regular expression", exact=True).fill("(a|b*b")
    page.get_by_label("Points", exact=True).fill("3")
    press(page, "Save the exercise")
    expect(page.get_by_role("alert")).to_contain_text("(")
    page.get_by_label("Regular expression", exact=True).fill("(a|b)*b")
    press(page, "Save the exercise")
    press(page, "Add an exercise", "link")
    page.get_by_label("Start from a ready exercise").select_option(label="Ends in b")
    press(page, "Save the exercise")
    press(page, "Publish")
    expect(page.get_by_text("It is published.")).to_be_visible()
    press(page, "Settings", "link")
    page.get_by_label("Closes").fill("2099-06-01T23:59")
    press(page, "Save")
    expect(page.get_by_text("The settings are saved.")).to_be_visible()
    return link


def start(page, link, name, number):
    page.goto(link)
    page.get_by_label("Your name").fill(name)
    page.get_by_label("Email address").fill(f"student{number}@example.org")
    press(page, "Join")
    expect(page.get_by_text(re.compile("Due .* 1 Jun 2099, 23:59 CEST"))).to_be_visible()
    page.get_by_role("link", name="Week 1").click()
    page.get_by_role("link", name="Start").nth(number).click()
    sheet = Sheet(page)
    sheet.until("drawing.loaded")
    return sheet


def work_on_a_phone(sheet):
    page = sheet.page
    sheet.recognised()
    sheet.button("Check").tap()
    expect(page.get_by_text("It rejects “b”, and should accept it.")).to_be_visible()
    sheet.button("Step through it").tap()
    sheet.until("session.lights.symbols?.size > 0")
    sheet.button("Close panel").tap()
    sheet.button("Select").tap()
    left, top, right, bottom = sheet.get("[...drawing.placed.values()].find(({ text }) => text === 'q1').box")
    page.touchscreen.tap(*sheet.on_screen([(left + right) / 2, (top + 3 * bottom) / 4 + 8]))
    sheet.choose_kind("Final state")
    sheet.recognised()
    sheet.button("Pen").tap()
    sheet.button("Exercise").tap()
    sheet.button("Hand in").tap()
    expect(page.get_by_alt_text("Your drawing as it was read")).not_to_have_js_property("naturalWidth", 0)
    sheet.button("Hand it in").tap()
    expect(page.get_by_text(re.compile(r"Handed in .* It is right on every word"))).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]


def hand_in_with_a_question_open(sheet, folder):
    page, lost = sheet.page, []

    def lose_the_first_answer(route):
        answer = route.fetch()
        route.fulfill(response=answer) if lost else route.abort()
        lost.append(answer.status)

    import_shapes(sheet, unsure_machine(), folder)
    page.route("**/hand-ins", lose_the_first_answer)
    sheet.button("Hand in").click()
    expect(page.get_by_role("dialog")).to_contain_text("1 thing to check first")
    sheet.button("Hand it in as it is").click()
    expect(page.get_by_text("A person will mark it.")).to_be_visible()
    assert lost == [201, 200]


def watch_the_wall(page, student):
    press(page, "Wall", "link")
    tile = page.get_by_role("link", name="Drawing 1")
    expect(tile.locator("img")).not_to_have_js_property("naturalWidth", 0)
    tile.click()
    Sheet(page).until("board.diagrams.length === 1")
    assert "On a Phone" not in page.content()
    student.button("Close panel").tap()
    student.finger_stroke(*through((60, 600), (200, 620), step=30))
    Sheet(page).until("drawing.strokes.size === 1 && board.result.strokes.length === 1 && !session.outdated")
    press(page, "Wall", "link")


def mark_what_is_unsure(page):
    press(page, "Results", "link")
    press(page, "Look at it", "link")
    expect(page.get_by_alt_text("The drawing as it was read")).not_to_have_js_property("naturalWidth", 0)
    sheet, paper = Sheet(page), page.locator("#paper").bounding_box()
    sheet.button("Pen").click()
    sheet.drag(*((paper["x"] + x, paper["y"] + y) for x, y in [(100, 160), (120, 190), (170, 120)]))
    press(page, "Right")
    page.get_by_label("Comment").fill("Draw the arrow's head.")
    press(page, "Save and go on")
    expect(page.get_by_text("No hand-in waits for a person.")).to_be_visible()


def test_from_an_empty_server_to_the_csv(visitor, server_settings, tmp_path):
    with Server(tmp_path / "data", **server_settings) as server:
        teacher = visitor(timezone_id="Europe/Madrid")
        become_a_teacher(teacher, visitor(), server)
        link = set_the_work(teacher, server, tmp_path)
        phone = start(visitor(**PHONE), link, "On a Phone", 0)
        work_on_a_phone(phone)
        desk = start(visitor(), link, "At a Desk", 1)
        hand_in_with_a_question_open(desk, tmp_path)
        watch_the_wall(teacher, phone)
        mark_what_is_unsure(teacher)
        with teacher.expect_download() as download:
            press(teacher, "Moodle", "link")
        with open(download.value.path(), newline="") as file:
            assert list(csv.reader(file))[1:] == [
                ["At a Desk", "student1@example.org", "1", "Ends in b: Draw the arrow's head."],
                ["On a Phone", "student0@example.org", "3", ""],
            ]

        press(teacher, "Settings", "link")
        teacher.get_by_label("Closes").fill("")
        teacher.get_by_label("Marks are released").check()
        press(teacher, "Save")
        expect(teacher.get_by_text("The settings are saved.")).to_be_visible()
        desk.page.get_by_role("list", name="Your hand-ins").get_by_role("link").click()
        expect(desk.page.get_by_text("Draw the arrow's head.")).to_be_visible()
        desk.until("session.overlay.strokes.length === 1 && board.diagrams.length === 1")
