"""The tidy drawing as PNG and PDF, painted by matplotlib."""

import io
import math
import threading
import warnings
from typing import Any

import matplotlib
from fontTools.pens.basePen import BasePen
from fontTools.svgLib.path import parse_path
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from matplotlib.font_manager import get_font_names
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from recognition.formats.page import DASHES, PAPER, Page, colour_of, page_of
from recognition.ink.document import Document

PNG_SCALE = 2
"""Image pixels to each pixel of the page, for sharp screens and slides."""
MAX_PIXELS = 16_000_000
MAX_SIDE = 14_400
"""In pixels or points. PDF viewers refuse a larger page."""

_FONTS = ("DejaVu Sans", "Noto Sans CJK SC", "PingFang SC", "Microsoft YaHei", "Noto Sans")
"""The first comes with matplotlib. The others lend letters that it lacks, where they are installed."""
_FONT_SHARE = 0.9
"""DejaVu Sans is wider than the type that layouts allow for."""
_SETTINGS_LOCK = threading.Lock()


def write_png(result: Document) -> bytes:
    page = page_of(result)
    zoom = min(PNG_SCALE, math.sqrt(MAX_PIXELS / (page.width * page.height)), MAX_SIDE / max(page.width, page.height))
    return _paint(page, zoom, "png", {"Software": None})


def write_pdf(result: Document) -> bytes:
    page = page_of(result)
    return _paint(page, min(0.75, MAX_SIDE / max(page.width, page.height)), "pdf", {"CreationDate": None})


class _Pen(BasePen):
    """Collects SVG path data, arcs included, as a matplotlib path."""

    def __init__(self) -> None:
        super().__init__()
        self.points: list[tuple[float, float]] = []
        self.codes: list[Any] = []

    def _add(self, code: Any, *points: tuple[float, float]) -> None:
        self.points += points
        self.codes += [code] * len(points)

    def _moveTo(self, point: tuple[float, float]) -> None:
        self._add(Path.MOVETO, point)

    def _lineTo(self, point: tuple[float, float]) -> None:
        self._add(Path.LINETO, point)

    def _curveToOne(self, *points: tuple[float, float]) -> None:
        self._add(Path.CURVE4, *points)

    def _closePath(self) -> None:
        self._add(Path.CLOSEPOLY, self.points[-1])


def _path(data: str, place: Affine2D) -> Path:
    pen = _Pen()
    parse_path(data, pen)
    points = place.transform(pen.points or [(0, 0)])
    # Agg draws nothing for a line of no length, where SVG draws a dot.
    points[1:][(points[1:] == points[:-1]).all(axis=1)] += 0.01
    return Path(points, pen.codes or None)


def _paint(page: Page, zoom: float, format: str, metadata: dict[str, None]) -> bytes:
    """At 72 dots an inch, so that a point and an image pixel are the same, and `zoom` of them make a page's pixel."""
    width, height = max(1, round(page.width * zoom)), max(1, round(page.height * zoom))
    place = (
        Affine2D().translate(-page.left, -page.top).scale(page.scale * zoom, -page.scale * zoom).translate(0, height)
    )
    installed = get_font_names()
    file = io.BytesIO()
    # Both contexts change state of the whole process. Font type 42 keeps a PDF's text searchable.
    with _SETTINGS_LOCK, matplotlib.rc_context({"pdf.fonttype": 42, "savefig.bbox": None}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure = Figure(figsize=(width / 72, height / 72), dpi=72, facecolor=PAPER)
        figures = page.scene["figures"]
        looks = [page.look(item) for item in figures]
        lines = PathCollection(
            [_path(item["d"], place) for item in figures],
            facecolors=[look.fill for look in looks],
            edgecolors=[(look.colour, look.opacity) for look in looks],
            linewidths=[look.width * page.scale * zoom for look in looks] or None,
            linestyles=[(0, DASHES) if item.get("dashed") else "solid" for item in figures] or "solid",
            capstyle="round",
            joinstyle="round",
            snap=False,
        )
        lines.set_transform(Affine2D())
        figure.add_artist(lines)
        for caption in page.captions():
            for line, baseline in page.lines(caption):
                figure.text(
                    caption["x"] * zoom / width,
                    1 - baseline * zoom / height,
                    line.replace("\t", " "),
                    size=max(1, caption["size"] * zoom * _FONT_SHARE),
                    family=[name for name in _FONTS if name in installed],
                    color=colour_of(caption),
                    style="italic" if caption.get("doubtful") else "normal",
                    horizontalalignment="center",
                    parse_math=False,
                    usetex=False,
                )
        figure.savefig(file, format=format, dpi=72, metadata=metadata)
    return file.getvalue()
