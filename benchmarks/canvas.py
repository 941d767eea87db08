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
  window.timings = { pointermove: [], pointerup: [] };
  for (const type in timings) {
    let began;
    addEventListener(type, () => { began = performance.now(); }, true);
    addEventListener(type, (event) => {
      const handled = performance.now() - began;
      requestAnimationFrame(() => timings[type].push([performance.now() - event.timeStamp, handled + frameWork]));
    });
  }
  let frameWork = 0;
  const request = requestAnimationFrame.bind(window);
  window.requestAnimationFrame = (callback) => request((time) => {
    const began = performance.now();
    callback(time);
    frameWork = performance.now() - began;
  });
}"""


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


def _measure(sheet: Sheet, url: str, count: int, pen_strokes: int) -> str:
    sheet.open(url)
    if count:
        drawings = sheet.page.evaluate(
            """async (json) => {
              const { requestJson } = await import("/static/js/lib/http.js");
              const { csrf } = JSON.parse(document.getElementById("config").textContent);
              return (await requestJson("/api/import", { csrf, json })).drawings;
            }""",
            {"domain": "flowchart", "strokes": _tiled(count)},
        )
        sheet.open(f"{url}/d/{drawings[0]['id']}/").recognised()
    sheet.page.wait_for_timeout(2000)
    sheet.page.evaluate(WATCH)
    for stroke in tqdm(range(pen_strokes), desc=f"{count} strokes", leave=False):
        x, y = 200 + 37 * (stroke % 24), 250 + 90 * (stroke % 4)
        sheet.pen_stroke(*[(x + 3 * i, y + 30 * math.sin(i / 8)) for i in range(40)])
    moves, lifts = (np.array(sheet.get(f"timings.{name}")) for name in ("pointermove", "pointerup"))
    cells = [np.percentile(column, [50, 95]) for column in (moves[:, 0], moves[:, 1], lifts[:, 1])]
    return f"| {count:,} | " + " | ".join(f"{median:.1f} / {high:.1f}" for median, high in cells) + " |"


def run(strokes: int = 5000, pen_strokes: int = 20) -> str:
    rows = [
        "Milliseconds, median / 95th percentile. A frame at 60 Hz is 16.7.",
        "",
        "| Strokes | Pen event to ink drawn | Script for a pen event | Script for a pen-up |",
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
