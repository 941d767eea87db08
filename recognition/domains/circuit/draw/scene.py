"""The tidy drawing of a circuit: standard symbols where they were drawn, and straight wires attached to them."""

from typing import Literal

import numpy as np

from recognition.domains.circuit.components.curves import CIRCLE, Curve, hollow
from recognition.domains.circuit.components.outlines import FAMILIES
from recognition.domains.circuit.draw.boxes import BoxStamp, boxes_of
from recognition.domains.circuit.draw.routing import Routes, route
from recognition.domains.circuit.draw.stamps import Stamp, stamps_of
from recognition.domains.circuit.netlist import PIN, circuit_of
from recognition.ink.document import TEXT, Caption, Document, Figure, Scene, Symbol
from recognition.ink.plane import Line, bounding_corners, clamped, ink_of, simplify

LINE_WIDTH, DOT_RADIUS = 0.035, 0.06
"""In gate sizes."""


class _Canvas:
    def __init__(self, unit: float) -> None:
        self.unit, self.digits = unit, max(3 - int(np.floor(np.log10(unit))), 0)
        self.figures: list[Figure] = []
        self.points: list[complex] = []

    def path(self, command: str, *points: complex) -> str:
        self.points += points
        return command + " ".join(f"{p.real:.{self.digits}f} {p.imag:.{self.digits}f}" for p in points)

    def polyline(self, points: list[complex]) -> str:
        return self.path("M", points[0]) + "".join(self.path("L", point) for point in points[1:] or points)

    def curves(self, curves: list[Curve], origin: complex, along: complex, across: complex) -> str:
        placed = [[origin + p.real * along + p.imag * across for p in curve] for curve in curves]
        return self.path("M", placed[0][0]) + "".join(self.path("C", *curve[1:]) for curve in placed)

    def circle(self, centre: complex, radius: float) -> str:
        return self.curves(CIRCLE, centre, radius, radius * 1j) + "Z"

    def add(self, symbol: str, d: str, fill: Literal["none", "paper", "ink"] = "none", net: str | None = None) -> None:
        figure: Figure = {"symbol": symbol, "d": d, "fill": fill}
        if net is not None:
            figure["net"] = net
        self.figures.append(figure)


def draw(result: Document) -> Scene:
    circuit = circuit_of(result)
    canvas, stamps, boxes = _Canvas(circuit["unit"]), stamps_of(circuit), boxes_of(circuit)
    symbols = result.get("symbols", [])
    pins = {
        s["id"]: bounding_corners(np.concatenate(ink))
        for s in symbols
        if s["kind"] == PIN and (ink := ink_of(result, s))
    }
    routes = route(circuit, {**stamps, **boxes})
    drawn_pins = dict(pins)
    for symbol, (low, high) in drawn_pins.items():
        centre = _beyond(routes, symbol, (low + high) / 2, (high - low) / 2)
        pins[symbol] = centre - (high - low) / 2, centre + (high - low) / 2
    _draw_wires(canvas, routes)
    for stamp in stamps.values():
        _draw_gate(canvas, stamp)
    titles = [caption for box in boxes.values() for caption in _draw_box(canvas, box)]
    net_of = {symbol: port["net"] for port in (*circuit["inputs"], *circuit["outputs"]) for symbol in port["symbols"]}
    for symbol, (low, high) in pins.items():
        outline = [low, complex(high.real, low.imag), high, complex(low.real, high.imag)]
        canvas.add(symbol, canvas.polyline(outline) + "Z", "paper", net_of.get(symbol))

    # A known block writes its own names, in place of those that were written in it.
    rewritten = {label for box in boxes.values() for label in box.block["labels"] if box.component}
    written = [symbol for symbol in symbols if symbol["id"] not in rewritten]
    captions = _captions({**result, "symbols": written}, routes, drawn_pins, canvas) + titles
    shown = {*stamps, *boxes, *pins, *rewritten, *(caption["symbol"] for caption in captions)}
    shown |= {symbol for net in circuit["nets"] for symbol in net["symbols"]} | set(circuit["absorbed"])
    for other in symbols:
        if other["id"] not in shown:
            for line in ink_of(result, other):
                canvas.add(other["id"], canvas.polyline(simplify(line, 0.01 * canvas.unit)))
    low, high = bounding_corners(np.array(canvas.points or [0j], complex))
    margin = 0.3 * canvas.unit
    box = [low.real - margin, low.imag - margin, high.real + margin, high.imag + margin]
    return {"box": box, "line_width": LINE_WIDTH * canvas.unit, "figures": canvas.figures, "captions": captions}


def _beyond(routes: Routes, symbol: str, centre: complex, half: complex) -> complex:
    """The centre for a box that is to stand squarely at the end of its wire, if it has one."""
    if symbol not in routes.ports:
        return centre
    end, heading = min(routes.ports[symbol], key=lambda port: abs(port[0] - centre))
    return end + heading * min(half.real / max(abs(heading.real), 1e-9), half.imag / max(abs(heading.imag), 1e-9))


def _draw_wires(canvas: _Canvas, routes: Routes) -> None:
    for symbol, net, points in routes.lines:
        canvas.add(symbol, canvas.polyline(points), net=net)
    for symbol, net, centre in routes.dots:
        canvas.add(symbol, canvas.circle(centre, DOT_RADIUS * canvas.unit), "ink", net)


def _draw_gate(canvas: _Canvas, stamp: Stamp) -> None:
    if stamp.length:
        frame = stamp.origin, stamp.length * stamp.facing, stamp.width * stamp.facing * 1j
        family = FAMILIES[stamp.family]
        canvas.add(stamp.symbol, canvas.curves(family.body, *frame) + "Z", "paper")
        if family.gap:
            canvas.add(stamp.symbol, canvas.curves([hollow(family.depth, -family.gap)], *frame))
    if stamp.radius:
        centre = stamp.origin + (stamp.length + stamp.radius) * stamp.facing
        canvas.add(stamp.symbol, canvas.circle(centre, stamp.radius), "paper")


def _draw_box(canvas: _Canvas, box: BoxStamp) -> list[Caption]:
    canvas.add(box.symbol, canvas.polyline(box.outline) + "Z", "paper")
    for wedge in box.wedges():
        canvas.add(box.symbol, canvas.polyline(wedge))
    for centre in box.bubbles():
        canvas.add(box.symbol, canvas.circle(centre, box.radius), "paper")
    return [{"symbol": box.symbol, "text": text, "x": at.real, "y": at.imag, "size": n} for text, at, n in box.texts()]


def _label_box(symbol: Symbol, ink: list[Line]) -> tuple[complex, complex] | None:
    if ink:
        return bounding_corners(np.concatenate(ink))
    box = symbol.get("box")
    return (complex(box[0], box[1]), complex(box[2], box[3])) if box else None


def _captions(
    result: Document, routes: Routes, pins: dict[str, tuple[complex, complex]], canvas: _Canvas
) -> list[Caption]:
    """One size of type for the whole drawing, but smaller where a pin would not hold it."""
    labels = [symbol for symbol in result.get("symbols", []) if symbol["kind"] == TEXT and symbol.get("text")]
    placed = [(label, box) for label in labels if (box := _label_box(label, ink_of(result, label)))]
    if not placed:
        return []
    heights = [(high - low).imag / (label["text"].count("\n") + 1) for label, (low, high) in placed]
    common = min(max(1.2 * float(np.median(heights)), 0.3 * canvas.unit), 0.7 * canvas.unit)
    named: dict[str, list[tuple[str, complex]]] = {}
    for name in circuit_of(result)["names"]:
        named.setdefault(name["symbol"], []).append((name["text"], complex(*name["at"])))
    captions = []
    for label, (low, high) in placed:
        for text, centre in named.get(label["id"], [(label["text"], (low + high) / 2)]):
            lines, size = text.split("\n"), common
            widest = 0.6 * max(map(len, lines)) or 1
            pin = pins.get(label.get("owner", ""))
            if pin and clamped(centre, *pin) == centre:
                room = pin[1] - pin[0]
                centre = _beyond(routes, label["owner"], (pin[0] + pin[1]) / 2, room / 2)
                size = max(min(size, 0.8 * room.imag / len(lines), 0.85 * room.real / widest), 0.1 * size)
            elif pin:
                centre += _beyond(routes, label["owner"], sum(pin) / 2, (pin[1] - pin[0]) / 2) - sum(pin) / 2
            else:
                centre = _beyond(routes, label["id"], centre, complex(widest + 0.7, 1.2 * len(lines) + 0.2) * size / 2)
            half = complex(widest, 1.2 * len(lines)) * size / 2
            canvas.points += [centre - half, centre + half]
            caption: Caption = {"symbol": label["id"], "text": text, "x": centre.real, "y": centre.imag, "size": size}
            if label.get("doubtful"):
                caption["doubtful"] = True
            captions.append(caption)
    return captions
