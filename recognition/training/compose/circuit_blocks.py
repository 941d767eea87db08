"""Circuits with boxes: flip-flops, latches, adders, decoders, IEC gates and multiplexers, in a row among gates."""

from dataclasses import dataclass, field
from itertools import count, pairwise

import numpy as np

from recognition.domains.circuit.netlist import BUBBLE
from recognition.ink.document import TEXT
from recognition.ink.plane import Ink, centre_and_size, centred, resampled, stretched
from recognition.training.compose.chance import log_uniform, pick, scatter, weighted
from recognition.training.compose.circuit_remarks import overbar
from recognition.training.compose.circuit_sheet import Sheet

CLOCK = ">"
"""In place of a pin's name, for the pin that has a wedge."""


@dataclass(frozen=True)
class Part:
    """Its pins' names on each side, and what may be written on it."""

    kind: str
    left: tuple[str, ...]
    right: tuple[str, ...]
    ends: tuple[str, ...] = ()
    """On the top or the bottom."""
    captions: tuple[str, ...] = ()


_OUTPUTS = ("Q", "Q'")
_PARTS = {
    Part("block", ("D", CLOCK), _OUTPUTS, (), ("", "", "FF", "D FF", "FF1")): 4.0,
    Part("block", ("D", CLOCK), ("Q",), (), ("", "", "reg")): 2.0,
    Part("block", ("D",), ("Q",), (CLOCK,), ("", "", "FF")): 4.0,
    Part("block", ("D",), _OUTPUTS, (CLOCK, "R"), ("", "D")): 1.0,
    Part("block", ("T", CLOCK), _OUTPUTS, (), ("", "", "T")): 1.5,
    Part("block", ("J", CLOCK, "K"), _OUTPUTS, (), ("", "", "JK")): 2.0,
    Part("block", ("S", CLOCK, "R"), _OUTPUTS, ("PR", "CLR"), ("",)): 0.7,
    Part("block", ("S", "R"), _OUTPUTS, (), ("", "SR", "latch", "SR\nlatch")): 1.0,
    Part("block", ("D", "EN"), _OUTPUTS, (), ("", "latch", "D\nLatch")): 1.0,
    Part("block", ("D",), ("Q",), ("CLK",), ("L1", "latch", "D latch", "")): 2.0,
    Part("block", ("A", "B", "Cin"), ("S", "Co"), (), ("FA", "+", "Full\nAdder", "add")): 1.5,
    Part("block", ("A", "B"), ("S", "C"), (), ("HA", "half\nadder")): 1.0,
    Part("block", ("Ci",), ("Co",), ("A", "B", "S"), ("FA", "+")): 1.0,
    Part("block", ("A0", "A1"), ("0", "1", "2", "3"), (), ("2:4", "DEC", "")): 1.0,
    Part("block", ("0", "1"), ("",), ("S",), ("MUX", "2:1")): 0.7,
    Part("block", ("", ""), ("",), (), ("&", "≥1", "=1")): 3.0,
    Part("block", ("",), ("",), (), ("1", "&", "f")): 0.7,
    Part("multiplexer", ("0", "1"), ("",), ("",), ("", "", "MUX")): 4.5,
    Part("multiplexer", ("00", "01", "10", "11"), ("",), ("", ""), ("", "", "4:1")): 2.0,
    Part("multiplexer", tuple("01234567"), ("",), ("",), ("",)): 0.3,
}
_GATES = ("and", "or", "xor", "nand", "nor", "not")
_NAMES = ("A", "B", "C", "D", "X", "Y", "Z", "S", "E", "1", "0", "in", "out", "Q0", "Q1", "S0", "D1", "en")


@dataclass
class _Standing:
    """Where wires meet a part that is on the sheet."""

    time: float
    left: float
    right: float
    inputs: list[complex] = field(default_factory=list)
    outputs: list[complex] = field(default_factory=list)
    clocks: list[tuple[complex, complex]] = field(default_factory=list)
    """Each with the direction in which its wire leaves."""


class Row:
    """Parts from left to right, each fed by the one before it. Clocks share a line, and an output may run back."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet, self.hand, self.rng, self.size = sheet, sheet.hand, sheet.rng, sheet.size
        self.nets = count()
        self.unit = complex(log_uniform(self.rng, 1.0, 2.3), log_uniform(self.rng, 0.55, 1.05)) * self.size
        """A box's width, and its height for each pin."""
        self.lettered = self.rng.random() < 0.7
        self.end = weighted(self.rng, {-1j: 1, 1j: 1})
        self.wires_after = weighted(self.rng, {-0.3: 2, 0.5: 4, 100.0: 2})

    def draw(self) -> None:
        rng, first = self.rng, weighted(self.rng, _PARTS)
        alike, gates = rng.random() < 0.5, weighted(rng, {0.0: 2, 0.4: 2, 0.8: 1})
        row: list[_Standing] = []
        for _ in range(weighted(rng, {1: 3, 2: 3, 3: 2, 4: 1.3})):
            if rng.random() < gates:
                row.append(self._gate(*self._next_place(row)))
            row.append(self._box(first if alike else weighted(rng, _PARTS), *self._next_place(row)))
        if rng.random() < gates:
            row.append(self._gate(*self._next_place(row)))
        self._join(row)

    def _next_place(self, row: list[_Standing]) -> tuple[float, complex]:
        if not row:
            return 0, 0j
        level = row[-1].outputs[0].imag + self.size * weighted(self.rng, {0.0: 3, self.rng.normal(0, 0.7): 1})
        return len(row), complex(row[-1].right + self.size * self.rng.uniform(1.3, 2.6), level)

    def _gate(self, time: float, at: complex) -> _Standing:
        """With its first input level with `at`."""
        kind = pick(self.rng, _GATES)
        body = self.sheet.body(kind, 2)
        offsets = [0.0] if kind == "not" else [-body.size.imag / 4, body.size.imag / 4]
        centre = at + body.size.real / 2 - 1j * offsets[0]
        self.sheet.put(time, kind, centred(body.ink, centre))
        inputs = [centre + body.back(offset) for offset in offsets]
        return _Standing(time, at.real, at.real + body.size.real, inputs, [centre + body.tip])

    def _outline(self, part: Part, size: complex) -> Ink:
        if part.kind == "block":
            # The sheet may be turned at the end, and a box is begun at the page's top left whichever way it faces.
            flow = complex(self.sheet.style.flow)
            upright = size if flow.real else complex(size.imag, size.real)
            return [line / flow for line in self.hand.outline("process", upright)]
        taper = 1 - min(2 * size.real * self.rng.uniform(0.3, 0.75) / size.imag, 0.68)
        corners = stretched(np.array([-1 - 1j, -1 + 1j, 1 + 1j * taper, 1 - 1j * taper]), size / 2)
        return self.hand.polygon(corners, size.real)

    def _box(self, part: Part, time: float, at: complex) -> _Standing:
        rng, pins = self.rng, max(len(part.left), len(part.right))
        size = stretched(np.array(1 + 1j * (max(pins, 2) + 0.6) ** 0.85), self.unit).item() * rng.uniform(0.9, 1.1)
        if part.kind == "multiplexer":
            size = complex(min(size.imag * rng.uniform(0.28, 0.6), 1.3 * self.size), size.imag)
        spread = rng.uniform(0.85, 1.1)

        def places(names: tuple[str, ...], length: float) -> list[float]:
            return [((rank + 0.5) / len(names) - 0.5) * length * spread for rank in range(len(names))]

        centre = at + size.real / 2 - 1j * places(part.left, size.imag)[0]
        mark = self.sheet.put(time, part.kind, [line + centre for line in self._outline(part, size)])
        rim = np.concatenate([resampled(line, 160 // len(mark.ink)) for line in mark.ink]) - centre
        standing = _Standing(time, at.real, at.real + size.real)
        sides = [(-1 + 0j, part.left, size.imag), (1 + 0j, part.right, size.imag)]
        sides += [(self.end, part.ends[:2], 0.8 * size.real), (-self.end, part.ends[2:], size.real)]
        for away, names, length in sides:
            for name, offset in zip(names, places(names, length), strict=True):
                across = rim.imag if away.real else rim.real
                pin = centre + rim[np.argmin(abs(across - offset) + 1e6 * ((rim / away).real < 0.15 * self.size))]
                if name == CLOCK:
                    mark.ink += self._wedge(pin, away, length / max(len(names), 1), size)
                elif name and self.lettered:
                    self._write(time + 0.1, name, pin, -away, min(0.42 * length / len(names), 0.26 * size.real))
                if part.kind == "block" and rng.random() < (0.25 if name in (CLOCK, "Q'", "R", "CLR", "") else 0.02):
                    across_bubble = self.size * rng.uniform(0.15, 0.28)
                    ring = self.hand.ring(across_bubble * (1 + 1j)) + pin + away * across_bubble / 2
                    self.sheet.put(time + 0.2, BUBBLE, [ring])
                    pin += away * across_bubble
                if name == CLOCK:
                    standing.clocks.append((pin, away))
                elif away.real:
                    (standing.outputs if away.real > 0 else standing.inputs).append(pin)
                else:
                    self._stub(time, pin, away)
        self._caption(time + 0.15, pick(rng, part.captions), centre, size, self.lettered and any(part.left))
        return standing

    def _wedge(self, pin: complex, away: complex, room: float, size: complex) -> Ink:
        half = min(room * self.rng.uniform(0.15, 0.45), 0.3 * abs(size))
        if away.imag and self.rng.random() < 0.25:
            half = size.real / 2
        depth = min(half * self.rng.uniform(0.9, 2), 0.4 * abs((size / away).real))
        corners = pin + away * np.array([1j * half, -depth, -1j * half])
        corners += [scatter(self.rng, 0.08 * half * self.hand.mess) for _ in corners]
        return self.hand.polyline(corners[:: pick(self.rng, (1, -1))], 0.4 * self.hand.lifts)

    def _lettering(self, text: str, height: float) -> Ink:
        """Upright once the sheet is turned. A prime may become a bar."""
        barred = text.endswith("'") and self.rng.random() < 0.75
        ink = self.hand.write(text.rstrip("'") if barred else text, height)
        if barred:
            ink.append(overbar(self.hand, ink))
        return centred([line / self.sheet.style.flow for line in ink])

    def _write(self, time: float, text: str, edge: complex, inward: complex, most: float) -> None:
        ink = self._lettering(text, min(self.sheet.style.text * self.size * 0.8, most) * (0.75 if len(text) > 2 else 1))
        depth = abs((centre_and_size(ink)[1] / inward).real) / 2 + self.size * self.rng.uniform(0.06, 0.2)
        self.sheet.put(time, TEXT, centred(ink, edge + inward * depth)).text = text

    def _caption(self, time: float, text: str, centre: complex, size: complex, crowded: bool) -> None:
        if not text:
            return
        ink = self._lettering(text, self.sheet.style.text * self.size * self.rng.uniform(0.6, 1))
        room = centre_and_size(ink)[1]
        fit = min(1, (0.42 if crowded else 0.8) * size.real / room.real, 0.6 * size.imag / room.imag)
        if fit < 0.55 or (len(text) > 2 and self.rng.random() < 0.2):
            at, fit = centre - self.end * ((size + room).imag / 2 + 0.15 * self.size), 1
        else:
            at = centre - 1j * size.imag * self.rng.uniform(0, 0.25) * (not crowded)
        self.sheet.put(time, TEXT, centred(ink, at, fit)).text = text

    def _wire(self, time: float, *corners: complex) -> int:
        self.sheet.wire(time + self.wires_after, net := next(self.nets), list(corners))
        return net

    def _stub(self, time: float, pin: complex, away: complex, name: str = "", longest: float = 1.4) -> None:
        end = pin + away * self.size * self.rng.uniform(0.4, longest)
        self._wire(time, *((pin, end) if away.real > 0 else (end, pin)))
        if self.rng.random() < 0.85:
            name = name or pick(self.rng, _NAMES if longest > 1 else _NAMES[:11])
            self.sheet.name(time + self.wires_after + 0.01, name, self.sheet.lettering(name), end, away)

    def _join(self, row: list[_Standing]) -> None:
        rng, size = self.rng, self.size
        middle, whole = centre_and_size([line for _, mark in self.sheet.marks for line in mark.ink])
        beyond = {way: middle.imag + way * (whole.imag / 2 + size * rng.uniform(0.3, 0.8)) for way in (-1, 1)}
        rippling = rng.random() < 0.2
        for before, after in pairwise(row):
            sideways = rippling and after.clocks and after.clocks[0][1].real
            start, end = before.outputs.pop(0), after.clocks.pop()[0] if sideways else after.inputs.pop(0)
            x = start.real + (end.real - start.real) * rng.uniform(0.3, 0.5)
            bends = [complex(x, start.imag), complex(x, end.imag)] if abs((end - start).imag) > 0.2 * size else []
            net = self._wire(before.time + 0.3, start, *bends, end)
            if rng.random() < 0.35:
                time = before.time + 0.4
                self._stub(
                    time, self.sheet.tap(time + self.wires_after, net, (start + complex(x, start.imag)) / 2), -1j
                )
        clocks = [(part, *clock) for part in row for clock in part.clocks]
        if len(clocks) > 1 and rng.random() < 0.8:
            way = -1 if clocks[0][2].imag < 0 else 1
            feet = [pin + away * 0.4 * size for _, pin, away in clocks]
            start, time = complex(row[0].left - size, beyond[way]), len(row)
            net = self._wire(time, start, complex(feet[-1].real, start.imag), feet[-1], clocks[-1][1])
            self.sheet.name(time + self.wires_after, "CLK", self.sheet.lettering(pick(rng, ("CLK", "clk"))), start, -1)
            for (_, pin, _), foot in zip(clocks[:-1], feet, strict=False):
                self._wire(
                    time, self.sheet.tap(time + self.wires_after, net, complex(foot.real, start.imag)), foot, pin
                )
            beyond[way] += way * 0.5 * size
        else:
            for part, pin, away in clocks:
                self._stub(part.time, pin, away, pick(rng, ("CLK", "clk", "C")))
        for place, part in enumerate(row):
            fed = [other for other in row[: place + 1] if other.inputs]
            if part.outputs and fed and rng.random() < 0.35:
                way = pick(rng, (-1, 1))
                start, end = part.outputs.pop(-(way > 0)), pick(rng, fed).inputs.pop(-(way > 0))
                out, back, y = start + size * rng.uniform(0.3, 0.6), end - size * rng.uniform(0.5, 0.8), beyond[way]
                self._wire(len(row), start, out, complex(out.real, y), complex(back.real, y), back, end)
                beyond[way] += way * 0.4 * size
        for place, part in enumerate(row):
            for pin in part.inputs:
                self._stub(part.time, pin, -1, longest=0.6 if place else 1.6)
            for rank, pin in enumerate(part.outputs):
                if (part is row[-1] and not rank) or rng.random() < 0.5:
                    self._stub(part.time, pin, 1, longest=1.6 if part is row[-1] else 0.5)
