"""No ink is lost, whatever happens to the connection, and everyone ends up with the same drawing."""

from playwright.sync_api import expect

from tests.browser import shapes
from tests.browser.chromium import CLASSROOM_HOST
from tests.browser.sheet import Sheet
from tests.processes import until


def marks(*lefts):
    return [shapes.through((left, 300), (left + 20, 360)) for left in lefts]


def lefts(strokes):
    return [stroke["x"][0] for stroke in strokes]


def added(sheet):
    return lefts(stroke for edit in sheet.stored if edit["op"] == "add" for stroke in edit["strokes"])


def share(sheet, role):
    sheet.button("Share").click()
    sheet.button(f"New {role} link").click()
    return sheet.page.get_by_label(f"Link: can {role}").input_value()


def test_ink_drawn_offline_outlives_the_tab_and_arrives_once_in_order(visitor, cable):
    sheet = Sheet(visitor()).open(cable.url)
    url, context = sheet.page.url, sheet.page.context
    sheet.replay(marks(200))
    sheet.saved()
    # The server stores this one, but its answer is lost.
    cable.cut(["down"])
    sheet.replay(marks(300), gap=200)
    cable.cut()
    sheet.replay(marks(400, 500))
    expect(sheet.status).to_have_text("Offline · 3 waiting")
    sheet.replay(marks(600))
    sheet.page.close()
    cable.mend()
    again = Sheet(context.new_page()).open(url)
    again.saved()
    assert lefts(again.ink) == added(again) == [200, 300, 400, 500, 600]
    assert (
        again.get('import("/static/js/sync/outbox.js").then(({ waiting }) => waiting(location.pathname.split("/")[2]))')
        == []
    )


def test_two_tabs_see_each_other_draw_and_undo_takes_back_only_ones_own(sheet):
    other = sheet.another_tab()
    mouse = sheet.page.mouse
    mouse.move(200, 300)
    mouse.down()
    for x in range(210, 300, 10):
        mouse.move(x, 300)
    other.until("[...drawing.live.values()].some((stroke) => stroke.x.length > 2)")
    assert other.is_inked(215, 300, wet=True)
    assert other.ink == []
    mouse.up()
    other.until("drawing.strokes.size === 1 && drawing.live.size === 0")
    other.replay(marks(500))
    sheet.until("drawing.strokes.size === 2")
    sheet.page.keyboard.press("Control+z")
    sheet.page.keyboard.press("Control+z")
    other.until("drawing.strokes.size === 1")
    assert lefts(sheet.ink) == lefts(other.ink) == [500]


def test_a_stale_tab_removes_nothing_when_it_comes_back(visitor, server, cable):
    stale = Sheet(visitor()).open(cable.url)
    fresh = Sheet(stale.page.context.new_page()).open(stale.page.url.replace(cable.url, server.url))
    stale.replay(marks(200))
    stale.saved()
    cable.cut()
    fresh.replay(marks(300, 400))
    fresh.saved()
    stale.replay(marks(500))
    stale.page.keyboard.press("Control+a")
    stale.page.keyboard.press("Delete")
    stale.page.keyboard.press("p")
    stale.replay(marks(600))
    cable.mend()
    for sheet in stale, fresh:
        sheet.until("drawing.rev === 6")
        assert lefts(sheet.ink) == [300, 400, 600]


def test_a_refused_edit_is_explained_and_the_rest_go_through(sheet):
    sheet.get('session.perform([{ op: "add", strokes: [{ id: "uneven", x: [1, 2], y: [1] }] }])')
    sheet.replay(marks(300))
    expect(sheet.page.locator(".toast")).to_contain_text("unequal length")
    sheet.saved()
    assert lefts(sheet.ink) == [300]


def test_an_edit_link_lets_someone_draw_until_it_is_revoked(sheet, visitor):
    guest = Sheet(visitor()).open(share(sheet, "edit"))
    guest.replay(marks(300))
    sheet.until("drawing.strokes.size === 1")
    sheet.button("Revoke").click()
    expect(guest.status).to_have_text("No access")
    guest.replay(marks(400))
    assert added(sheet) == lefts(guest.ink) == [300]


def test_a_view_link_follows_the_drawing_and_cannot_change_it(sheet, visitor):
    guest = Sheet(visitor()).open(share(sheet, "view"))
    expect(guest.status).to_have_text("View only")
    expect(guest.button("Pen")).to_be_hidden()
    guest.replay(marks(400))
    sheet.replay(marks(300))
    guest.until("drawing.strokes.size === 1")
    assert lefts(guest.ink) == added(sheet) == [300]


def test_drawing_copying_and_reconnecting_work_on_plain_http(visitor, cable):
    sheet = Sheet(visitor()).open(cable.url.replace("127.0.0.1", CLASSROOM_HOST))
    missing = "[navigator.clipboard, crypto.randomUUID, PointerEvent.prototype.getCoalescedEvents]"
    assert sheet.get(missing) == [None] * 3
    sheet.drag((300, 300), (350, 350), (400, 300))
    sheet.recognised()
    cable.cut()
    sheet.drag((500, 300), (550, 350), (600, 300))
    cable.mend()
    sheet.saved()
    assert added(sheet) == [300, 500]
    link = share(sheet, "view")
    sheet.button("Copy").click()
    expect(sheet.page.get_by_text("Link copied.")).to_be_visible()
    sheet.button("Close").click()
    title = sheet.page.get_by_label("Title")
    title.fill("")
    title.press("Control+v")
    expect(title).to_have_value(link)


def test_a_guest_who_came_late_sees_ink_that_is_brought_back(sheet, visitor):
    sheet.replay(marks(200, 300))
    sheet.page.keyboard.press("Control+z")
    sheet.saved()
    guest = Sheet(visitor()).open(share(sheet, "view"))
    assert lefts(guest.ink) == [200]
    sheet.get("session.history.redo()")
    guest.until("drawing.strokes.size === 2")
    assert guest.ink == sheet.ink


def test_a_title_that_is_typed_offline_arrives_even_if_the_tab_is_closed(visitor, cable):
    sheet = Sheet(visitor()).open(cable.url)
    url, context = sheet.page.url, sheet.page.context
    cable.cut()
    sheet.page.get_by_label("Title").fill("On the train")
    sheet.page.keyboard.press("Enter")
    expect(sheet.page).to_have_title("On the train · Sketchweb")
    sheet.page.close()
    cable.mend()
    Sheet(context.new_page()).open(url)
    api = url.replace("/d/", "/api/drawings/").rstrip("/")
    until(lambda: context.request.get(api).json()["title"] == "On the train", "the title", seconds=40)


def test_drawing_works_where_indexeddb_never_answers_and_popovers_are_unknown(visitor, server):
    page = visitor()
    page.add_init_script(
        """indexedDB.open = () => ({});
        for (const name of ["popover", "showPopover", "hidePopover"]) delete HTMLElement.prototype[name];
        const query = document.querySelector.bind(document);
        document.querySelector = (selector) => query(selector.replace(":popover-open", ":unknown"));"""
    )
    sheet = Sheet(page).open(server.url)
    sheet.drag((300, 300), (350, 350))
    sheet.saved()
    assert added(sheet) == [300]
    sheet.menu("Settings")
    expect(page.get_by_role("dialog")).to_have_css("background-color", "rgb(255, 255, 255)")
    page.emulate_media(color_scheme="dark")
    expect(page.get_by_role("dialog")).to_have_css("background-color", "rgb(31, 33, 38)")


def test_an_older_browser_is_told_so(visitor, server):
    page = visitor()
    page.add_init_script("CSS.supports = () => false")
    page.goto(server.url)
    expect(page.get_by_role("alert")).to_contain_text("It needs Safari 16")
