"""The editor's page, as a user handles it."""

from functools import cached_property

from playwright.sync_api import expect

REPLAY = """async ([strokes, options, gap]) => {
  const surface = document.querySelector(".surface");
  const fire = (type, [clientX, clientY], more) => surface.dispatchEvent(new PointerEvent(type,
    { clientX, clientY, pointerId: 7, buttons: 1, pressure: 0.5, bubbles: true, ...options, ...more }));
  for (const points of strokes) {
    fire("pointerdown", points[0]);
    for (const point of points.slice(1)) fire("pointermove", point);
    fire("pointerup", points.at(-1), { buttons: 0 });
    await new Promise((resolve) => setTimeout(resolve, gap));
  }
}"""

INKED = """async ([layer, x, y]) => {
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const canvas = document.querySelectorAll(".surface canvas")[layer];
  const { data } = canvas.getContext("2d").getImageData(x - 2, y - 2, 5, 5);
  return data.some((value, i) => i % 4 === 3 && value > 128);
}"""


class Sheet:
    def __init__(self, page):
        self.page = page
        self.status = page.locator(".saving")
        self.inspector = page.get_by_role("region", name="Selection")
        self.question = page.get_by_role("region", name="Question")
        self.frames = page.locator(".frame")
        self.outline = page.get_by_role("region", name="Outline of the diagram")

    def open(self, url):
        self.page.goto(url)
        self.until("drawing.loaded")
        return self

    def another_tab(self):
        return Sheet(self.page.context.new_page()).open(self.page.url)

    def get(self, expression):
        """An expression's value, with the session's fields in scope."""
        return self.page.evaluate(scoped(expression))

    def until(self, expression):
        self.page.wait_for_function(scoped(expression))

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def menu(self, name):
        self.button("Menu").click()
        self.button(name).click()

    def take_shape(self, title):
        self.button("Shapes").click()
        self.page.get_by_role("group", name="Palette").get_by_role("button", name=title, exact=True).first.click()

    def place(self, title, *nodes):
        """Place nodes of one kind, each given as (point, label)."""
        self.take_shape(title)
        for point, label in nodes:
            self.page.mouse.click(*point)
            self.write(label)

    def connect(self, *arrows):
        """Drag out arrows or wires, each given as (from, to, label)."""
        self.button("Arrow or wire").click()
        for tail, tip, label in arrows:
            self.drag(tail, tip)
            self.write(label)

    def write(self, label):
        """Type in the field that has opened by itself. None is for a kind that takes no label."""
        if label is not None:
            self.page.keyboard.insert_text(label)
            self.page.keyboard.press("Enter")

    def type_label(self, point, text):
        self.page.mouse.dblclick(*point)
        expect(self.page.get_by_role("textbox", name="Label")).to_be_focused()
        self.write(text)

    def select(self, point):
        self.button("Select").click()
        self.page.mouse.click(*point)
        expect(self.inspector).to_be_visible()

    def choose_kind(self, title):
        # An open question may offer the same kind, above the card's own list.
        self.inspector.get_by_role("button", name=title, exact=True).last.click()

    def export(self, name):
        self.saved()
        return self.page.request.get(f"{self.page.url.replace('/d/', '/api/drawings/')}export/{name}").text()

    def choose_domain(self, name):
        self.page.get_by_label("Kind of diagram").select_option(name)

    @property
    def ink(self):
        """The strokes that the page shows."""
        return self.get("drawing.toDocument().strokes")

    @property
    def stored(self):
        """The edits that the server holds."""
        return self.page.evaluate(
            """async () => {
              const { api } = JSON.parse(document.getElementById("config").textContent);
              return (await (await fetch(`${api}/edits?since=0`)).json()).edits;
            }"""
        )

    def saved(self):
        self.until("drawing.pending.size === 0")
        expect(self.status).to_have_text("Saved")

    def recognised(self):
        """Wait until the result of the newest edit is shown."""
        self.until("drawing.pending.size === 0 && board.rev === drawing.rev")

    def lines(self, kind):
        """The outline's entries of one kind."""
        return self.outline.locator(f"li[data-kind={kind}]")

    def is_inked(self, x, y, wet=False):
        return self.page.evaluate(INKED, [int(wet), x, y])

    def on_screen(self, point):
        return self.get(f"camera.toScreen({list(point)})")

    def replay(self, strokes, gap=0, **options):
        """Pointer events made in the page: quick, where the browser's own input takes a frame for each."""
        self.page.evaluate(REPLAY, [strokes, {"pointerType": "mouse", **options}, gap])

    def drag(self, *points):
        mouse = self.page.mouse
        mouse.move(*points[0])
        mouse.down()
        for point in points[1:]:
            mouse.move(*point)
        mouse.up()

    @cached_property
    def devtools(self):
        return self.page.context.new_cdp_session(self.page)

    def pen(self, action, point, force=0.5):
        """One event of a real pen: "Pressed", "Moved" or "Released"."""
        event = {"type": f"mouse{action}", "x": point[0], "y": point[1], "pointerType": "pen", "force": force}
        buttons = 0 if action == "Released" else 1
        self.devtools.send("Input.dispatchMouseEvent", {**event, "button": "left", "buttons": buttons, "clickCount": 1})

    def pen_stroke(self, *points):
        self.pen("Pressed", points[0], 0.1)
        for i, point in enumerate(points[1:], 1):
            self.pen("Moved", point, 0.1 + 0.8 * i / (len(points) - 1))
        self.pen("Released", points[-1], 0)

    def touch(self, action, *fingers, radius=8):
        """One event of real fingers: "Start" or "Move" with all that are down, or "End" with none."""
        points = [{"id": i, "x": x, "y": y, "radiusX": radius, "radiusY": radius} for i, (x, y) in enumerate(fingers)]
        self.devtools.send("Input.dispatchTouchEvent", {"type": f"touch{action}", "touchPoints": points})

    def finger_stroke(self, *points, radius=8):
        self.touch("Start", points[0], radius=radius)
        for point in points[1:]:
            self.touch("Move", point, radius=radius)
        self.touch("End")


def scoped(expression):
    return f"""() => {{
      if (!window.sketchweb) return false;
      const {{ session }} = sketchweb, {{ drawing, board, camera }} = session;
      return {expression};
    }}"""
