"""Interpreting and tidying real flowcharts, how that grows with a drawing, and each export, on one core."""

import math
import statistics
import time
from collections.abc import Callable
from functools import partial
from typing import Any, cast

from recognition.domains import flowchart
from recognition.domains.diagrams import as_one_diagram
from recognition.domains.graph import box_of
from recognition.formats import export, exports_for, read
from recognition.ink.document import Document
from recognition.training import corpus


def run() -> None:
    """The drawings carry their true symbols, so the time includes finding each arrow's shaft."""
    charts = sorted(corpus.load("flowcharts/fca-test"), key=lambda chart: len(chart["strokes"]))
    middle = charts[len(charts) // 2]
    print(f"{'CPU time':<44}{'ms':>8}")
    _show(f"interpret and draw, median of {len(charts)}", statistics.median(_time(partial(_tidy, c)) for c in charts))
    for copies in (1, 10, 100):
        tiled = _tiled(middle, copies)
        _show(f"interpret and draw, {len(tiled['strokes']):,} strokes", _time(partial(_tidy, tiled)))
    result = _tidy(middle)
    for entry in exports_for("flowchart"):
        # DXF is made of CTPD-DL's primitives, which labelled drawings lack.
        if entry.name != "dxf":
            _show(f"export {entry.name}", _time(partial(export, result, entry.name)))
    for name in ("json", "inkml"):
        _show(f"read {name}, {len(tiled['strokes']):,} strokes", _time(partial(read, export(tiled, name))))


def _show(name: str, milliseconds: float) -> None:
    print(f"{name:<44}{milliseconds:8.1f}")


def _time(work: Callable[[], object]) -> float:
    """The best of three, which leaves out first imports."""
    times = []
    for _ in range(3):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return 1000 * min(times)


def _tidy(chart: Document) -> Document:
    return as_one_diagram(flowchart.NOTATION, chart)


def _tiled(chart: Document, copies: int) -> Document:
    _, _, right, bottom = (
        box_of(chart, {"id": "", "kind": "", "strokes": list(range(len(chart["strokes"])))}) or [0] * 4
    )
    tiled: Document = {"domain": "flowchart", "strokes": [], "symbols": []}
    for copy in range(copies):
        row, column = divmod(copy, math.isqrt(copies))
        first = len(tiled["strokes"])
        tiled["strokes"] += [
            {"x": [x + 1.2 * right * column for x in stroke["x"]], "y": [y + 1.2 * bottom * row for y in stroke["y"]]}
            for stroke in chart["strokes"]
        ]
        for symbol in cast(list[Any], chart["symbols"]):
            names = {key: f"{copy}:{symbol[key]}" for key in ("id", "source", "target", "owner") if key in symbol}
            tiled["symbols"].append(symbol | names | {"strokes": [first + index for index in symbol["strokes"]]})
    return tiled
