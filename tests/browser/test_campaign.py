"""Campaigns as organisers and contributors meet them."""

import json
import subprocess

import numpy as np
import pytest
from playwright.sync_api import expect

from annotation.campaigns import answers
from annotation.campaigns.shapes import SHAPES
from recognition.ink.geometry import points_of
from tests.campaigns.cast import elbow, lines
from tests.campaigns.live import LiveOrganiser
from tests.processes import MANAGE, environment

PHONE = {"viewport": {"width": 390, "height": 720}, "has_touch": True, "is_mobile": True}
PRACTICE = ["lightning", "sickle", "crook"]
ON_INK = """([selector, fractions]) => {
  const ink = document.querySelector(selector);
  return fractions.map((at) => {
    const { x, y } = ink.getPointAtLength(at * ink.getTotalLength()).matrixTransform(ink.getScreenCTM());
    return [x, y];
  });
}"""


@pytest.fixture(scope="module")
def organiser(server):
    return LiveOrganiser(server)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def sign_in(page, organiser, path="/campaigns/"):
    page.goto(organiser.url + path)
    page.fill("[name=username]", organiser.name)
    page.fill("[name=password]", organiser.password)
    page.keyboard.press("Enter")
    page.wait_for_url(organiser.url + path)
    return page


def mark(page, answer, touch=False):
    """Give a stroke's answer by tapping it."""
    page.wait_for_selector(".markable .ink", state="attached")
    for name, key in (("corner", "c"), ("tangent", "t")):
        places = page.evaluate(ON_INK, [".markable .ink", answers.marks(answer, name)])
        if places:
            button(page, name.title()).tap() if touch else page.keyboard.press(key)
        for x, y in places:
            (page.touchscreen.tap if touch else page.mouse.click)(x, y)
    if touch:
        button(page, "All lines").tap()
        for place, kind in enumerate(answer["stretches"]):
            if kind == "curve":
                page.locator(".chip").nth(place).tap()
    else:
        page.keyboard.type("".join("l" if kind == "line" else "v" for kind in answer["stretches"]))


def pass_tutorial(page, touch=False):
    for step, name in enumerate(PRACTICE):
        page.wait_for_selector(f"[data-task=practice-{step}]")
        mark(page, SHAPES[name].answer, touch)
        page.keyboard.press("Enter")
        expect(page.locator(".advice")).to_have_text("That is right.")
        page.keyboard.press("Enter")


def next_task(page, seen):
    """The id of the task that is shown next, or None at the end."""
    others = "".join(f':not([data-task="{one}"])' for one in seen)
    found = page.wait_for_selector(f".task:not([data-task^=practice]){others}, .tick").get_attribute("data-task")
    seen.append(found)
    return found


def shape_shown(page, names):
    """Which template is on the screen, told by its proportions."""
    box = page.wait_for_selector(".markable .ink").bounding_box()

    def misfit(name):
        width, height = np.ptp(points_of(SHAPES[name].stroke), axis=0)
        return abs(width / height - box["width"] / box["height"])

    return min(names, key=misfit)


def test_five_contributors_finish_a_campaign_whose_export_trains_a_model(visitor, organiser, tmp_path):
    names = ["sail", "heart", "ski-jump"]
    ink = tmp_path / "ink.jsonl"
    ink.write_bytes(lines({"id": name, "strokes": [SHAPES[name].stroke]} for name in names))

    desk = sign_in(visitor(), organiser, "/campaigns/new/")
    desk.get_by_label("Title").fill("Three shapes")
    desk.get_by_label("Consent text").fill("My answers may be published.")
    desk.get_by_label("Completion code").fill("C0DE")
    desk.get_by_label("Return link").fill("study.example/done")
    button(desk, "Create campaign").click()
    desk.wait_for_load_state()
    desk.set_input_files("[type=file]", ink)
    expect(desk.locator("#notices")).to_have_text("Added 3 tasks.")
    overview = desk.url
    desk.goto(f"{overview}tasks/")
    desk.get_by_text("sail").click()
    desk.wait_for_selector("#picture .ink")
    button(desk, "Label as gold").click()
    mark(desk, SHAPES["sail"].answer)
    desk.keyboard.press("Enter")
    expect(button(desk, "Remove gold")).to_be_visible()
    desk.wait_for_load_state()
    button(desk, "Open").click()
    expect(button(desk, "Pause")).to_be_visible()
    desk.goto(f"{overview}links/")
    button(desk, "Make links").click()
    expect(desk.locator("[data-copy]")).to_have_count(5)

    for number, link in enumerate(desk.locator("[data-copy]").all_inner_texts()):
        touch = number == 0
        page = visitor(**PHONE if touch else {})
        page.goto(link)
        page.check("[name=consents]")
        button(page, "Start").click()
        pass_tutorial(page, touch)
        seen = []
        while next_task(page, seen):
            name = shape_shown(page, names)
            # The fifth is wrong about one stroke, and is outvoted.
            wrong = number == 4 and name == "heart"
            mark(page, {"corners": [], "tangents": [], "stretches": ["curve"]} if wrong else SHAPES[name].answer, touch)
            button(page, "Submit").tap() if touch else page.keyboard.press("Enter")
        expect(page.locator(".code code")).to_have_text("C0DE")
        expect(page.get_by_role("link")).to_have_attribute("href", "https://study.example/done")
        page.close()

    desk.goto(overview)
    expect(desk.locator("#accepted")).to_have_text("2")
    with desk.expect_download() as download:
        desk.get_by_role("link", name="Labelled set").click()
    export = tmp_path / download.value.suggested_filename
    download.value.save_as(export)
    found = {document["id"]: document["strokes"][0] for document in map(json.loads, export.read_text().splitlines())}
    assert list(found) == names
    for name, stroke in found.items():
        labels = {**stroke, "stretches": [part["kind"] for part in stroke["primitives"]]}
        assert answers.matches(labels, SHAPES[name].answer)

    command = [*MANAGE, "train", "strokes", "--data", export, "--out", tmp_path / "model", "--steps", "2"]
    trained = subprocess.run(command, env=environment(tmp_path / "data"), capture_output=True, text=True)
    assert trained.returncode == 0, trained.stderr
    assert list((tmp_path / "model").glob("ctpd*.safetensors"))


def joined(visitor, organiser, campaign, **options):
    page = visitor(**options)
    page.goto(organiser.ask(campaign)["link"])
    button(page, "Start").click()
    return page


def test_the_keyboard_undo_and_a_lost_connection(visitor, organiser):
    campaign = organiser.open_campaign(lines({"strokes": [elbow(n)]} for n in range(3)), access="anyone", voters=1)
    page = joined(visitor, organiser, campaign)
    page.wait_for_selector(".markable .ink")
    page.keyboard.press("l")
    page.keyboard.press("Enter")
    expect(page.locator(".advice")).to_contain_text("has 2 corners, and you marked 0")
    pass_tutorial(page)
    seen = []
    next_task(page, seen)
    # A reload neither repeats the tutorial nor loses the task.
    expect(page.locator("#count")).to_have_text("0 of 3 done")
    page.wait_for_load_state("networkidle")
    page.reload()
    page.wait_for_selector(f'[data-task="{seen[0]}"] .ink')

    page.keyboard.press("Enter")
    expect(page.locator(".problem")).to_contain_text("stretch 1")
    page.context.set_offline(True)
    for key in ("ArrowRight", "c", "l", "v", "z", "l", "Enter"):
        page.keyboard.press(key)
    assert next_task(page, seen)
    expect(page.locator("#trouble")).to_contain_text("No connection")
    page.keyboard.press("x")
    page.keyboard.press("Enter")
    page.context.set_offline(False)
    assert next_task(page, seen)
    page.keyboard.press("s")
    assert not next_task(page, seen)
    assert [task["result"] for task in organiser.ask(f"{campaign}/tasks")["results"]] == [
        {"corners": [pytest.approx(0.5, abs=0.01)], "tangents": [], "stretches": ["line", "line"]},
        {"unusable": True},
        None,
    ]


def test_a_template_is_drawn_and_the_organiser_overrules_its_task(visitor, organiser):
    campaign = organiser.open_campaign(access="anyone", rounds=1, shapes=["sail"], labelling=False)
    page = joined(visitor, organiser, campaign, **PHONE)
    page.wait_for_selector(".pad .prompt")
    for right in (300, 250):
        page.mouse.move(100, 150)
        page.mouse.down()
        page.mouse.move(100, 300, steps=3)
        page.mouse.move(right, 300, steps=3)
        page.mouse.up()
    button(page, "Submit").tap()
    expect(page.locator(".ending")).to_contain_text("You drew 1 shape.")

    [task] = organiser.ask(f"{campaign}/tasks")["results"]
    assert task["name"] == "1-1-sail"
    desk = sign_in(visitor(), organiser, f"/campaigns{campaign}/tasks/{task['id']}/")
    button(desk, "Overrule").click()
    mark(desk, {"corners": [0.5], "tangents": [], "stretches": ["line", "line"]})
    desk.get_by_label("Reason").fill("Plainly an L")
    button(desk, "Save").click()
    expect(desk.get_by_text("open became accepted. Plainly an L")).to_be_visible()
    assert max(organiser.ask(f"{campaign}/tasks/{task['id']}")["question"]["strokes"][0]["x"]) == 250


@pytest.mark.parametrize(("kind", "practice", "said"), [("text", ["x=1", "No"], "size"), ("symbol", ["2", "q"], "1")])
def test_a_preview_stores_nothing_and_a_contributor_answers(visitor, organiser, kind, practice, said):
    ink = lines([{"domain": "flowchart", "strokes": [elbow()]}])
    campaign = organiser.open_campaign(ink, access="anyone", kind=kind, voters=1)

    def work(page):
        for step, keys in enumerate(practice):
            page.wait_for_selector(f"[data-task=practice-{step}]")
            page.keyboard.type(keys + "\n")
            expect(page.locator(".advice")).to_have_text("That is right.")
            page.keyboard.press("Enter")
        next_task(page, [])
        page.keyboard.type(said + "\n")
        expect(page.locator(".ending")).to_contain_text("You answered 1 task.")

    desk = sign_in(visitor(), organiser, f"/campaigns{campaign}/preview/")
    button(desk, "Start").click()
    work(desk)
    assert organiser.ask(f"{campaign}/report")["contributors"] == 0
    work(joined(visitor, organiser, campaign))
    [task] = organiser.ask(f"{campaign}/tasks")["results"]
    assert task["result"] == ({"text": "size"} if kind == "text" else {"kind": "process"})
