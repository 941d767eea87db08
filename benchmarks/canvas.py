"""How closely ink follows the pen in Chromium, in an empty drawing and in a very large one.

The large one is the example flowchart (generated ink) tiled, all of it on screen in the recognised view. The pen's
events are the browser's own, and a real server stores and recognises each stroke.
"""

import json
import math
import tempfile
from typing import Any

import numpy as np
from tqdm import tqdm

from tests.browser.chromium import chromium
from tests.browser.sheet import Sheet
from tests.processes import PATIENCE, ROOT, Server

# The listener is on the window, so it runs after the editor's, and its animation frame after the editor's too.
WATCH = """() => {
  window.delays = [];
  addEventListener("pointermove", ({ timeStamp }) => {
    requestAnimationFrame(() => delays.push(performance.now() - timeStamp));
  });
}"""
NEXT_FRAME = "new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))"
SAMPLES = 30


def _tiled(count: int) -> list[dict[str, Any]]:
    tile = json.loads((ROOT / "static/examples/flowchart.json").read_text())["strokes"]
    width, height = (1.2 * max(max(stroke[axis]) for stroke in tile) for axis in "xy")
    columns = math.ceil(math.sqrt(2 * count / len(tile) * height / width))
    strokes = []
    for index in range(count):
        copy, place = divmod(index, len(tile))
        row, column = divmod(copy, columns)
        x, y = np.add(tile[place]["x"], column * width), np.add(tile[place]["y"], row * height)
        strokes.append({"x": x.round(1).tolist(), "y": y.round(1).tolist()})
    return strokes


def _busy(sheet: Sheet) -> float:
    """The CPU time of the page's main thread so far, in milliseconds, once the next frame is drawn."""
    sheet.get(NEXT_FRAME)
    metrics = sheet.devtools.send("Performance.getMetrics")["metrics"]
    return 1000 * next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")


def _measure(sheet: Sheet, url: str, count: int, pen_strokes: int) -> str:
    sheet.open(url)
    if count:
        drawings = sheet.page.evaluate(
            """async (text) => {
              const { requestJson } = await import("/static/js/lib/http.js");
              const { csrf } = JSON.parse(document.getElementById("config").textContent);
              return (await requestJson("/api/import", { csrf, file: new File([text], "tiled.json") })).drawings;
            }""",
            json.dumps({"domain": "flowchart", "strokes": _tiled(count)}),
        )
        sheet.open(f"{url}/d/{drawings[0]['id']}/").recognised()
    sheet.page.wait_for_timeout(2000)
    sheet.page.evaluate(WATCH)
    sheet.devtools.send("Performance.enable", {"timeDomain": "threadTicks"})
    moves, lifts = [], []
    for stroke in tqdm(range(pen_strokes), desc=f"{count} strokes", leave=False):
        x, y = 200 + 110 * (stroke % 8), 250 + 90 * (stroke % 5)
        points = [(x + 3 * i, y + 30 * math.sin(i / 8)) for i in range(SAMPLES + 1)]
        began = _busy(sheet)
        sheet.pen("Pressed", points[0])
        for point in points[1:]:
            sheet.pen("Moved", point)
        moved = _busy(sheet)
        sheet.pen("Released", points[-1])
        moves.append((moved - began) / SAMPLES)
        lifts.append(_busy(sheet) - moved)
    cells = [np.percentile(column, [50, 95]) for column in (sheet.get("delays"), moves, lifts)]
    return f"| {count:,} | " + " | ".join(f"{median:.1f} / {high:.1f}" for median, high in cells) + " |"


def run(strokes: int = 5000, pen_strokes: int = 12) -> str:
    rows = [
        "Milliseconds, median / 95th percentile. A frame at 60 Hz is 16.7.",
        "",
        "| Strokes | Pen event to ink drawn | Page CPU for a pen event | Page CPU for a pen-up |",
        "|---|---|---|---|",
    ]
    with (
        tempfile.TemporaryDirectory() as data,
        Server(data, SKETCHWEB_JOB_SECONDS=PATIENCE) as server,
        chromium() as browser,
    ):
        for count in 0, strokes:
            with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
                context.set_default_timeout(1000 * PATIENCE)
                rows.append(_measure(Sheet(context.new_page()), server.url, count, pen_strokes))
    return "\n".join(rows)
