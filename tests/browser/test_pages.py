"""The gallery, accounts, and files in and out."""

import json
import re
import uuid

from playwright.sync_api import expect

from tests.browser import shapes
from tests.browser.sheet import Sheet

DROP = """([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""

EXCALIDRAW = json.dumps(
    {
        "type": "excalidraw",
        "elements": [
            {"type": "freedraw", "x": 0, "y": 0, "points": [[0, 0], [4000, 0], [4000, 3000]]},
            {"type": "image", "x": 0, "y": 0},
        ],
    }
)


def labelled(sheet, text):
    sheet.choose_domain("flowchart")
    sheet.replay([shapes.box(500, 300)])
    sheet.recognised()
    sheet.page.keyboard.press("Escape")
    sheet.button("Type a label").click()
    sheet.page.mouse.click(500, 300)
    sheet.page.keyboard.type(f"{text}\n")
    sheet.recognised()


def test_the_gallery_finds_renames_duplicates_bins_and_restores(sheet):
    labelled(sheet, "boil water")
    page = sheet.page
    page.get_by_label("Title").fill("<b>Tea</b>")
    page.keyboard.press("Enter")
    expect(page).to_have_title("<b>Tea</b> · Sketchweb")
    sheet.button("Your drawings").click()
    titles = page.locator("article h2")

    def choose(action):
        page.locator("article summary").first.click()
        sheet.button(action).click()

    choose("Duplicate")
    expect(titles).to_have_count(2)
    choose("Rename")
    page.get_by_label("Title", exact=True).fill("Coffee")
    page.keyboard.press("Enter")
    expect(titles).to_have_text(["Coffee", "<b>Tea</b>"])
    choose("Move to the bin")
    expect(titles).to_have_text(["<b>Tea</b>"])
    for words, count in ("kettle", 0), ("water", 1):
        page.get_by_role("searchbox").fill(words)
        page.keyboard.press("Enter")
        expect(titles).to_have_count(count)
    page.wait_for_function("() => document.querySelector('article img').naturalWidth > 0")
    page.get_by_role("link", name="Bin").click()
    sheet.button("Restore").click()
    expect(page.get_by_text("The bin is empty.")).to_be_visible()


def test_signing_up_keeps_a_guests_drawing_until_the_account_is_deleted(sheet, visitor, server):
    name, password = uuid.uuid4().hex, "seven drawn arrows"
    sheet.replay([shapes.box(500, 300)])
    sheet.saved()
    page, drawing = sheet.page, sheet.page.url
    sheet.button("Menu").click()
    page.get_by_role("link", name="Sign up").click()
    page.get_by_label("Username").fill(name)
    for field in page.locator("[type=password]").all():
        field.fill(password)
    sheet.button("Create account").click()
    sheet.until("drawing.strokes.size === 1")

    elsewhere = Sheet(visitor())
    page = elsewhere.page
    page.goto(f"{server.url}/accounts/login/?next=/accounts/")
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill(password)
    elsewhere.button("Sign in").click()
    elsewhere.button("Make a token").click()
    token = {"Authorization": f"Token {page.get_by_label('Your API token').input_value()}"}
    assert visitor().request.get(f"{server.url}/api/drawings", headers=token).json()["count"] == 1
    page.get_by_role("link", name="Delete the account").click()
    page.get_by_label("Password").fill(password)
    elsewhere.button("Delete my account and drawings").click()
    expect(sheet.status).to_have_text(re.compile("No access|Signed out"))
    page.goto(drawing)
    expect(page.get_by_text("Sign in to open this drawing")).to_be_visible()


def test_a_dropped_file_joins_the_drawing_and_says_what_was_left_out(sheet):
    sheet.replay([shapes.box(500, 300)])
    sheet.page.evaluate(DROP, ["board.excalidraw", EXCALIDRAW])
    expect(sheet.page.locator(".toast")).to_have_text(re.compile("Imported 1 stroke .*Left out: .*image"))
    imported = sheet.ink[1]
    assert min(imported["x"]) > 580
    assert round((imported["x"][2] - imported["x"][0]) / (imported["y"][2] - imported["y"][0]), 3) == 1.333
    sheet.page.evaluate(DROP, ["notes.txt", "no ink here"])
    expect(sheet.page.locator(".toast")).to_contain_text("InkML")


def test_exports_are_copied_and_downloaded_and_json_comes_back_with_its_label(visitor, server):
    sheet = Sheet(visitor(permissions=["clipboard-read", "clipboard-write"])).open(server.url)
    labelled(sheet, "boil water")
    page = sheet.page
    sheet.button("Export").click()
    expect(page.get_by_role("dialog")).not_to_contain_text("Verilog")
    page.get_by_role("button", name="Copy Mermaid").click()
    expect(page.get_by_text("Copied Mermaid")).to_be_visible()
    assert "boil water" in page.evaluate("navigator.clipboard.readText()")
    page.get_by_role("button", name="Copy PNG").click()
    expect(page.get_by_text("Copied PNG")).to_be_visible()
    assert page.evaluate("navigator.clipboard.read().then(([item]) => item.types)") == ["image/png"]
    with page.expect_download() as download:
        page.get_by_role("button", name=re.compile("Download.*JSON")).click()
    assert download.value.suggested_filename.endswith(".json")

    other = Sheet(visitor()).open(server.url)
    other.page.evaluate(DROP, ["again.json", download.value.path().read_text()])
    expect(other.lines("process")).to_have_text("Process “boil water”")


def test_a_tab_outlives_signing_up_out_and_in_again_in_another(sheet, server):
    name, password = uuid.uuid4().hex, "seven drawn arrows"
    page, other = sheet.page, sheet.page.context.new_page()

    def fill_in(form, button):
        form.get_by_label("Username").fill(name)
        for field in form.locator("[type=password]").all():
            field.fill(password)
        with form.expect_navigation():
            form.get_by_role("button", name=button).click()

    def rename_and_share(title):
        with page.expect_response(lambda response: response.request.method == "PATCH") as renamed:
            page.get_by_label("Title").fill(title)
            page.keyboard.press("Enter")
        assert renamed.value.ok
        sheet.button("Share").click()
        sheet.button("New view link").click()
        expect(page.get_by_label("Link: can view").last).to_be_visible()
        sheet.button("Close").click()

    sheet.replay([shapes.box(500, 300)])
    sheet.saved()
    drawing = page.url
    other.goto(f"{server.url}/accounts/signup/?next=/accounts/")
    fill_in(other, "Create account")
    rename_and_share("Signed up")
    other.get_by_role("button", name="Sign out").first.click()
    expect(page.locator(".banner")).to_contain_text("You are signed out")
    other.goto(server.url + page.locator(".banner a").get_attribute("href"))
    fill_in(other, "Sign in")
    assert other.url == drawing
    page.evaluate("dispatchEvent(new Event('focus'))")
    sheet.saved()
    rename_and_share("Signed in")


def test_a_text_export_is_copied_within_the_click_as_safari_needs(sheet):
    labelled(sheet, "boil water")
    sheet.page.evaluate(
        """() => { navigator.clipboard.writeText = () => Promise.reject(new Error("too late"));
          navigator.clipboard.write = async ([item]) => {
            if (window.event?.type !== "click") throw new Error("too late");
            window.copied = await (await item.getType("text/plain")).text();
          } }"""
    )
    sheet.button("Export").click()
    expect(sheet.page.get_by_role("button", name="Download DXF")).to_be_hidden()
    sheet.page.get_by_role("button", name="Copy Mermaid").click()
    expect(sheet.page.get_by_text("Copied Mermaid")).to_be_visible()
    assert "boil water" in sheet.get("window.copied")
