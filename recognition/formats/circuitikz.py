"""A circuit as circuitikz, laid out as in the tidy drawing. Gates are circuitikz's own, sized to meet the wires."""

import cmath
import math
import re
import unicodedata
from collections.abc import Iterator

from recognition.domains.circuit.components.outlines import FAMILIES
from recognition.domains.circuit.draw.stamps import Stamp, stamps_of
from recognition.domains.circuit.netlist import circuit_of
from recognition.domains.diagrams import narrowed
from recognition.formats.latex import maths
from recognition.formats.netlists import warning_of
from recognition.ink.boxes import Rect
from recognition.ink.document import Caption, Document, Figure

GATE_CM = 1.1
LARGEST_CM = 200
"""TeX's arithmetic overflows on lengths of a few metres."""
POINTS_A_CM = 72.27 / 2.54
BODY_CM = {"and": 1.378 + 1.12j, "or": 1.528 + 1.12j, "xor": 1.528 + 1.12j, "not": 0.97 + 1.12j}
"""The length and width of each body in circuitikz's IEEE style."""


def write(result: Document) -> bytes:
    """Problems do not hold it back, since it is a picture."""
    lines = [r"% Needs \usepackage{circuitikz}", *([f"% {warning}"] if (warning := warning_of(result)) else [])]
    return "\n".join([*lines, *_Picture(result).lines(), ""]).encode()


class _Picture:
    def __init__(self, result: Document) -> None:
        self.circuit, self.scene = circuit_of(result), narrowed(result, result["diagrams"][0])["tidy"]
        self.extent = Rect(*self.scene["box"])
        self.scale = min(GATE_CM / self.circuit["unit"], LARGEST_CM / (abs(self.extent.size) or 1))

    def lines(self) -> list[str]:
        stamps = stamps_of(self.circuit)
        own = [figure for figure in self.scene["figures"] if figure["symbol"] not in stamps or "net" in figure]
        body = [*map(self._figure, own), *(line for stamp in stamps.values() for line in self._gate(stamp))]
        body += map(self._caption, self.scene["captions"])
        settings = r"\ctikzset{logic ports=ieee, logic ports draw leads=false, logic ports/fill=white}"
        return [r"\begin{circuitikz}", *(f"  {line}" for line in [settings, *body]), r"\end{circuitikz}"]

    def _at(self, point: complex) -> str:
        x, y = point.real - self.extent.left, self.extent.bottom - point.imag
        return f"({x * self.scale:.2f}, {y * self.scale:.2f})"

    def _gate(self, stamp: Stamp) -> Iterator[str]:
        if stamp.length:
            usual = BODY_CM[stamp.family]
            options = [
                FAMILIES[stamp.family].circuitikz,
                "anchor=bout",
                f"rotate={round(-math.degrees(cmath.phase(stamp.facing)))}",
                f"xscale={max(stamp.length * self.scale / usual.real, 0.05):.2f}",
                f"yscale={max(stamp.width * self.scale / usual.imag, 0.05):.2f}",
            ]
            yield rf"\node[{', '.join(options)}] at {self._at(stamp.origin + stamp.length * stamp.facing)} {{}};"
        # circuitikz's own bubble would be stretched with the body.
        if stamp.radius:
            centre = stamp.origin + (stamp.length + stamp.radius) * stamp.facing
            yield rf"\draw[thick, fill=white] {self._at(centre)} circle[radius={stamp.radius * self.scale:.3f}];"

    def _figure(self, figure: Figure) -> str:
        numbers = [float(number) for number in re.findall(r"-?[\d.]+", figure["d"])]
        points = [complex(x, y) for x, y in zip(numbers[::2], numbers[1::2], strict=True)]
        if "C" in figure["d"]:
            box = Rect.around(points)
            if figure["fill"] == "ink":
                return rf"\node[circ] at {self._at(box.centre)} {{}};"
            return (
                rf"\draw[thick, fill=white] {self._at(box.centre)} circle[radius={box.size.real / 2 * self.scale:.3f}];"
            )
        way = " -- ".join(map(self._at, points))
        return rf"\draw[thick, fill=white] {way} -- cycle;" if figure["fill"] == "paper" else rf"\draw {way};"

    def _caption(self, caption: Caption) -> str:
        size = max(caption["size"] * self.scale * POINTS_A_CM, 1)
        text = r"\\".join(map(_set, caption["text"].split("\n")))
        options = f"align=center, scale={min(size / 10, 1.2):.2f}"
        return rf"\node[{options}] at {self._at(complex(caption['x'], caption['y']))} {{{text}}};"


def _set(line: str) -> str:
    barred = re.fullmatch("([A-Za-z])[\u0304\u0305]", unicodedata.normalize("NFD", line))
    return rf"$\overline{{{barred[1]}}}$" if barred else maths(line)
