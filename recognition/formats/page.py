"""What all pictures share: the tidy drawing, cropped, on a light page that is measured in pixels."""

import math
from dataclasses import dataclass

from recognition.domains.tidy.scene import ink_scene
from recognition.ink.document import Caption, Document, Figure, Pen, Scene

INK = "#1f2933"
PAPER = "#ffffff"
DOUBT = "#b45309"
LINE_WIDTH = 1.6
"""In pixels. The ink's units are arbitrary, so a page's scale comes from the width of its lines."""
DASHES = (3.5, 3.5)
"""A dash and a gap, in line widths."""
HIGHLIGHTER = 0.35
"""Its opacity."""
_MARGIN = 12


@dataclass(frozen=True)
class Look:
    """How a figure is painted. `width` is in the ink's units."""

    colour: str
    width: float
    opacity: float
    fill: str


@dataclass(frozen=True)
class Page:
    """The ink's point (left, top) is the page's origin, and one unit of ink is `scale` pixels."""

    scene: Scene
    left: float
    top: float
    scale: float
    width: int
    height: int

    def look(self, figure: Figure) -> Look:
        pen = figure.get("pen", {})
        colour = pen.get("colour", INK)
        fill = {"none": "none", "paper": PAPER, "ink": colour}[figure["fill"]]
        return Look(colour, pen.get("width", self.scene["line_width"]), opacity(pen), fill)

    def captions(self) -> list[Caption]:
        return [
            {
                **caption,
                "x": (caption["x"] - self.left) * self.scale,
                "y": (caption["y"] - self.top) * self.scale,
                "size": caption["size"] * self.scale,
            }
            for caption in self.scene["captions"]
        ]

    @staticmethod
    def lines(caption: Caption) -> list[tuple[str, float]]:
        """Each line of a caption, with the y of its baseline."""
        lines = caption["text"].split("\n")
        middle = (len(lines) - 1) / 2
        return [
            (line, caption["y"] + caption["size"] * (1.2 * (row - middle) + 0.35)) for row, line in enumerate(lines)
        ]


def opacity(pen: Pen) -> float:
    return HIGHLIGHTER if pen.get("kind") == "highlighter" else 1.0


def colour_of(caption: Caption) -> str:
    return DOUBT if caption.get("doubtful") else caption.get("colour", INK)


def scene_of(result: Document) -> Scene:
    """Bare ink is shown as it is."""
    return result["tidy"] if "tidy" in result else ink_scene(result)


def page_of(result: Document) -> Page:
    scene = scene_of(result)
    left, top, right, bottom = scene["box"]
    scale = LINE_WIDTH / (scene["line_width"] or 1)
    width, height = (math.ceil(side * scale) + 2 * _MARGIN for side in (right - left, bottom - top))
    return Page(scene, left - _MARGIN / scale, top - _MARGIN / scale, scale, width, height)
