"""An automaton as TikZ, with the drawn layout, loops and bends."""

import cmath
import math

from recognition.domains.doubt.wording import caution
from recognition.domains.outlines import DOUBLE_CIRCLE
from recognition.domains.tidy.parts import FONT, Edge, Label, Layout, Node
from recognition.formats.graphs import as_set, doubtful, layout_of
from recognition.formats.latex import maths
from recognition.ink.boxes import Rect
from recognition.ink.curves import cubics
from recognition.ink.document import Document
from recognition.ink.plane import Polyline, cross, length, nearest, point_along, unit_vector

_PREAMBLE = [r"\usepackage{tikz}", r"\usetikzlibrary{automata, arrows.meta}"]
_CM = 10 / FONT * 2.54 / 72.27
"""Centimetres to a layout's pixel, so that its type is LaTeX's 10 points."""
_LARGEST = 200
"""Centimetres. TeX's arithmetic overflows on lengths of a few metres."""
_LONGEST_LINE, _MOST_LINES = 80, 100
"""A label is cut to these, since a circle round a longer one would overflow too."""
_SIDES = {1: "right", -1: "left", 1j: "below", -1j: "above"}


def write(result: Document) -> bytes:
    return "\n".join(
        [f"% Needs {' and '.join(_PREAMBLE)}", *_caution(result), *_Picture(layout_of(result)).lines(), ""]
    ).encode()


def write_file(result: Document) -> bytes:
    picture = _Picture(layout_of(result))
    paper = picture.extent.size * picture.scale + (3 + 3j)
    return "\n".join(
        [
            *_caution(result),
            r"\documentclass{article}",
            rf"\usepackage[paperwidth={paper.real:.1f}cm, paperheight={paper.imag:.1f}cm, margin=2mm]{{geometry}}",
            *_PREAMBLE,
            r"\pagestyle{empty}",
            r"\begin{document}",
            r"\centering\vspace*{\fill}",
            *picture.lines(),
            r"\par\vspace*{\fill}",
            "\\end{document}\n",
        ]
    ).encode()


def _caution(result: Document) -> list[str]:
    return [f"% {warning}"] if (warning := caution(result.get("diagrams", []))) else []


class _Picture:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.names: dict[Node | None, str] = {node: f"(n{place})" for place, node in enumerate(layout.nodes)}
        points = [corner for node in layout.nodes for corner in node.rect.corners]
        points += [corner for label in layout.labels for corner in label.rect.corners]
        points += [point for edge in layout.edges for point in edge.points]
        points += [point for note in layout.notes for line in note.lines for point in line]
        self.extent = Rect.around(points or [0j])
        self.scale = min(_CM, _LARGEST / (abs(self.extent.size) or 1))

    def lines(self) -> list[str]:
        layout = self.layout
        initial = {edge.target: edge for edge in layout.edges if edge.sourceless and _from_side(edge)}
        body = [self._state(node, initial.get(node)) for node in layout.nodes]
        body += [self._arrow(edge) for edge in layout.edges if initial.get(edge.target) is not edge]
        body += [
            rf"\node{_text([label])[0]} at {self._at(label.centre)} {_text([label])[1]};"
            for label in layout.free_labels
        ]
        body += [self._ink(line) for note in layout.notes for line in note.lines]
        return [
            r"\begin{tikzpicture}[>={Stealth[round]}, semithick, auto, initial text=,",
            r"    every state/.style={inner sep=1pt}, every loop/.style={}, doubtful/.style={text=orange!70!black}]",
            *(f"  {line}" for line in body),
            r"\end{tikzpicture}",
        ]

    def _at(self, point: complex) -> str:
        x, y = point.real - self.extent.left, self.extent.bottom - point.imag
        return f"({x * self.scale:.2f}, {y * self.scale:.2f})"

    def _state(self, node: Node, initial: Edge | None) -> str:
        options = ["state", *["accepting"] * (node.outline is DOUBLE_CIRCLE)]
        if initial:
            options += ["initial", f"initial where={_from_side(initial)}"]
            options += [f"initial text={_text(initial.labels)[1]}"] if initial.labels else []
        options.append(f"minimum size={node.size.real * self.scale:.2f}cm")
        options += ["font=\\scriptsize"] * any(label.font < 0.8 * FONT for label in node.labels)
        style, text = _text(node.labels, *options)
        return rf"\node{style} {self.names[node]} at {self._at(node.centre)} {text};"

    def _arrow(self, edge: Edge) -> str:
        tail = self.names.get(edge.source) or self._at(edge.points[0])
        head = self.names.get(edge.target) or self._at(edge.points[-1])
        # TeX cannot work out a bend between nodes that touch or lie very far apart.
        if edge.loop is not None or (edge.bend is not None and 0.1 < length(edge.points) * self.scale < 50):
            style, text = _text(edge.labels, *["swap"] * _on_the_right(edge))
            label = f" node{style} {text}" if edge.labels else ""
            return rf"\path[{_line_style(edge)}] {tail} edge{_shape(edge)}{label} {head};"
        if edge.curve:
            steps = [f".. controls {self._at(b)} and {self._at(c)} .. " for _, b, c, _ in cubics(edge.curve)]
        else:
            steps = ["-- "] * (len(edge.points) - 1)
        stops = [*map(self._at, (edge.curve[::3] or edge.points)[1:-1]), head]
        labels = [f" node{_text([label])[0]} at {self._at(label.centre)} {_text([label])[1]}" for label in edge.labels]
        way = " ".join(step + stop for step, stop in zip(steps, stops, strict=True))
        return rf"\draw[{_line_style(edge)}] {tail} {way};" + (rf" \path{''.join(labels)};" if labels else "")

    def _ink(self, line: Polyline) -> str:
        return rf"\draw[line cap=round, line join=round] {' -- '.join(map(self._at, line if line[1:] else line * 2))};"


def _text(labels: list[Label], *options: str) -> tuple[str, str]:
    """A node's options in their brackets, and its text in braces."""
    lines = as_set(labels).split("\n") if labels else []
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES - 1 :] = ["…"]
    lines = [line if len(line) <= _LONGEST_LINE else line[: _LONGEST_LINE - 1] + "…" for line in lines]
    options += ("align=center",) * (len(lines) > 1) + ("doubtful",) * doubtful(labels)
    return f"[{', '.join(options)}]" * bool(options), "{" + r"\\".join(map(maths, lines)) + "}"


def _line_style(edge: Edge) -> str:
    return ("-", "->", "<->")[edge.heads] + ", dashed" * edge.dashed


def _from_side(edge: Edge) -> str | None:
    way = unit_vector(edge.points[0] - edge.points[-1])
    return next((name for side, name in _SIDES.items() if abs(way - side) < 1e-6 and len(edge.points) == 2), None)


def _shape(edge: Edge) -> str:
    if edge.loop is not None and edge.source:
        start, pull, _, end = edge.curve
        out, into = (round(-math.degrees(cmath.phase(point - edge.source.centre))) % 360 for point in (start, end))
        return f"[loop, out={out}, in={into}, distance={abs(pull - start) * _CM:.2f}cm]"
    if edge.bend:
        return f"[bend {'left' if edge.bend > 0 else 'right'}={abs(edge.bend):g}]"
    return ""


def _on_the_right(edge: Edge) -> bool:
    """TikZ sets a label on the left of its arrow unless told to swap."""
    if not edge.labels:
        return False
    foot = nearest(edge.points, edge.labels[0].centre)
    return cross(point_along(edge.points, foot.travelled)[1], edge.labels[0].centre - foot.point) > 0
