"""Lays a netlist out in columns. Each signal has an upright trunk, from which level wires run to its gates."""

from dataclasses import dataclass, field

from recognition.ink.plane import Ink, centred
from recognition.training.compose.circuit_plans import Plan, Planned
from recognition.training.compose.circuit_sheet import Body, Sheet


@dataclass
class Signal:
    """A rail has no `start`. `sinks` are (time, place)."""

    trunk: float
    start: complex | None
    sinks: list[tuple[float, complex]] = field(default_factory=list)
    time: float = 0
    named_at: complex | None = None


class Board:
    def __init__(self, sheet: Sheet, plan: Plan) -> None:
        self.sheet, self.plan, self.rng, self.size = sheet, plan, sheet.rng, sheet.size
        self.track = self.size * self.rng.uniform(0.36, 0.55)
        self.signals: dict[int, Signal] = {}
        self.taken: list[tuple[float, float, float, float, int]] = []
        """(left, right, top, bottom, signal) of level wires, and of gates and names with a signal of -1."""
        self.letters = [sheet.lettering(name) for name in plan.inputs]
        self.repeated = sheet.style.inputs == "repeated"
        self.wires_lead = self.rng.random() < 0.45
        self.wires_last = self.rng.random() < 0.15
        self.names_last = self.rng.random() < 0.2

    def draw(self) -> None:
        count, depths = len(self.plan.inputs), [0] * len(self.plan.inputs)
        for gate in self.plan.gates:
            depths.append(1 + max(depths[signal] for signal in gate.inputs))
        x = self._inputs()
        for depth in range(1, max(depths) + 1):
            x = self._column([signal for signal, own in enumerate(depths) if own == depth], x)
        if self.sheet.style.inputs == "rails":
            self._rails(count)
        for net, signal in self.signals.items():
            self._wire(net, signal)

    def _name_time(self, time: float) -> float:
        return time + 200 * self.names_last

    def _inputs(self) -> float:
        style, x, y = self.sheet.style, 0.0, 0.0
        for net, (name, letters) in enumerate(zip(self.plan.inputs, self.letters, strict=True)):
            room = letters[1]
            if style.inputs == "rails":
                x += room.real / 2 + 0.2 * self.size
                self.signals[net] = Signal(x, None)
                x += room.real / 2 + self.size * self.rng.uniform(0.1, 0.5)
            elif style.inputs == "side":
                x += self.track if net else 0.7 * self.size
                y += room.imag / 2
                self.signals[net] = Signal(x, 1j * y, time=-2)
                self.taken.append((0, x, y, y, net))
                self.sheet.name(self._name_time(-2 + net / 100), name, letters, 1j * y, -1)
                y += room.imag / 2 + self.size * self.rng.uniform(0.3, 1.0)
        return x

    def _column(self, nets: list[int], x: float) -> float:
        gates = [self.plan.gates[net - len(self.plan.inputs)] for net in nets]
        bodies = [self.sheet.body(gate.kind, len(gate.inputs)) for gate in gates]
        lead = self.size * (self.rng.uniform(0.5, 1.1) + 0.45 * any(gate.bubbles for gate in gates))
        if self.sheet.style.crowded and x and not self.repeated:
            lead = self.size * (self.rng.uniform(-0.15, 0.3) + 0.3 * any(gate.bubbles for gate in gates))
        if self.repeated:
            lead += 0.9 * self.size + max(room.real for _, room in self.letters)
            bodies = [self._roomy(gate, body) for gate, body in zip(gates, bodies, strict=True)]
        right = x + lead + max(body.size.real for body in bodies) + 0.25 * self.size
        end = right + self.track * len(nets)
        track = self.track
        if self.sheet.style.crowded:
            right, track = right - 0.1 * self.size, 0.4 * self.track
            end = right + track * len(nets)
        busy = any(net in gate.inputs for gate in self.plan.gates for net in nets)
        for rank, (net, gate, body) in enumerate(zip(nets, gates, bodies, strict=True)):
            left = x + lead + self.rng.uniform(0, 0.25) * self.size
            trunks = right + track * (rank + 1), right + track * len(nets) * busy
            end = max(end, self._place(net, gate, body, left, *trunks))
        return end

    def _roomy(self, gate: Planned, body: Body) -> Body:
        """Tall enough for a name beside each input."""
        needed = len(gate.inputs) * (max(room.imag for _, room in self.letters) + 0.2 * self.size) * 0.9
        if gate.kind == "not" or body.size.imag > needed:
            return body
        grown = needed / body.size.imag
        return Body(body.kind, [line.real * grown**0.5 + 1j * line.imag * grown for line in body.ink])

    def _height(self, net: int) -> float | None:
        start = self.signals[net].start if net in self.signals else None
        return None if start is None else start.imag

    def _clear(self, left: float, right: float, top: float, bottom: float, net: int) -> bool:
        gap = (0.12 if self.sheet.style.crowded else 0.27) * self.size
        for x0, x1, y0, y1, other in self.taken:
            continued = net == other >= 0 and abs(top - y0) < 1e-6 and x1 <= left + 1e-6
            if left < x1 + gap and x0 < right + gap and top < y1 + gap and y0 < bottom + gap and not continued:
                return False
        return True

    def _place(self, net: int, gate: Planned, body: Body, left: float, trunk: float, last_trunk: float) -> float:
        """Put a gate at the free height nearest to what feeds it. Returns how far right it claims."""
        order = sorted(range(len(gate.inputs)), key=lambda place: self._height(gate.inputs[place]) or 0)
        feeds, half = [gate.inputs[place] for place in order], body.size.imag / 2
        spread = 1.9 if self.repeated else self.rng.uniform(1.7, 2.0)
        offsets = [((rank + 0.5) / len(feeds) - 0.5) * spread * half for rank in range(len(feeds))]
        level = [
            height - offset
            for feed, offset in zip(feeds, offsets, strict=True)
            if (height := self._height(feed)) is not None
        ]
        wish = sum(level) / len(level) if level else 0.0
        letters = self.sheet.lettering(gate.name) if gate.name else None
        reach = last_trunk + self.size * self.rng.uniform(0.35, 0.8)
        name_room = letters[1] + 0.35 * self.size if letters else 0j
        stub = self.size * (0.55 + 0.35 * bool(gate.bubbles))
        steps = [wish + 0.2 * self.size * ((k + 1) // 2) * (-1) ** (k + 1) for k in range(400)]
        for y in [*level[: int(self.rng.integers(3))], *steps]:
            out = y + body.tip.imag
            claims = [(left, left + body.size.real, y - half, y + half, -1), (left, trunk, out, out, net)]
            if letters:
                claims.append((left, reach, out, out, net))
                claims.append((reach, reach + name_room.real, out - name_room.imag / 2, out + name_room.imag / 2, -1))
            for feed, offset in zip(feeds, offsets, strict=True):
                if feed in self.signals:
                    claims.append((self.signals[feed].trunk, left, y + offset, y + offset, feed))
                else:
                    room = self.letters[feed][1]
                    claims.append(
                        (
                            left - stub - room.real - 0.3 * self.size,
                            left,
                            y + offset - room.imag / 2,
                            y + offset + room.imag / 2,
                            -1,
                        )
                    )
            if all(self._clear(*claim) for claim in claims):
                break
        self.taken += claims
        centre, time = complex(left + body.size.real / 2, y), float(net)
        self.sheet.put(time, gate.kind, centred(body.ink, centre))
        for place, feed, offset in zip(order, feeds, offsets, strict=True):
            end = centre + body.back(offset)
            if place in gate.bubbles:
                on_wire = feed in self.signals and self.rng.random() < 0.15
                if on_wire:
                    self.sheet.bubble(time + 0.5, complex(left - 0.42 * self.size, end.imag))
                else:
                    end = self.sheet.bubble(time + 0.01, end)
            when = time + (100 if self.wires_last else -0.3 if self.wires_lead else 0.3) + offset / half / 20
            if feed in self.signals:
                self.signals[feed].sinks.append((when, end))
            else:
                start = complex(left - stub, end.imag)
                self.sheet.wire(when, feed, [start, end])
                name = self.plan.inputs[feed]
                self.sheet.name(self._name_time(when - 1e-3), name, self.letters[feed], start, -1)
        self.signals[net] = Signal(trunk, centre + body.tip, time=time + 0.6)
        if gate.name and letters:
            self._output(net, gate.name, letters, complex(reach, out))
        return reach + name_room.real if letters else trunk

    def _output(self, net: int, name: str, letters: tuple[Ink, complex], at: complex) -> None:
        self.signals[net].named_at = at
        self.sheet.name(self._name_time(net + 0.65), name, letters, at, 1)

    def _rails(self, count: int) -> None:
        top = min(claim[2] for claim in self.taken) - self.size * self.rng.uniform(0.3, 0.9)
        bottom = max(claim[3] for claim in self.taken) + self.size * self.rng.uniform(0.3, 1.2)
        names_first, below = self.rng.random() < 0.6, self.rng.random() < 0.08
        for net in range(count):
            x = self.signals[net].trunk
            ends = [complex(x, y + self.rng.normal(0, 0.07 * self.size)) for y in (top, bottom)]
            self.sheet.wire(-2 + net / 10, net, ends)
            time = self._name_time(-2 - names_first + net / 10 - 0.01)
            self.sheet.name(time, self.plan.inputs[net], self.letters[net], ends[below], 1j if below else -1j)

    def _crossed(self, net: int, left: float, end: complex) -> list[float]:
        found = []
        for other, signal in self.signals.items():
            heights = [place.imag for _, place in signal.sinks]
            spans = signal.start is None or min([signal.start.imag, *heights]) < end.imag < max(
                [signal.start.imag, *heights]
            )
            if other != net and left < signal.trunk < end.real and spans:
                found.append(signal.trunk)
        return found

    def _wire(self, net: int, signal: Signal) -> None:
        """Sinks furthest from the source come first, so that the nearer ones find a trunk to branch from."""
        sheet, start, reached = self.sheet, signal.start, set()
        if start is not None and signal.named_at is not None:
            sheet.wire(signal.time, net, [start, signal.named_at])
        begun = start is None or signal.named_at is not None
        for time, end in sorted(signal.sinks, key=lambda sink: -abs(sink[1].imag - (start or 0j).imag)):
            corner, crossed = complex(signal.trunk, end.imag), self._crossed(net, signal.trunk, end)
            if start is not None and not begun:
                path = [start, complex(signal.trunk, start.imag), corner, end]
            elif start is None or (end.imag > start.imag) in reached or abs(end.imag - start.imag) < 0.06 * self.size:
                path = [sheet.tap(time, net, corner), end]
            else:
                path = [sheet.tap(time, net, complex(signal.trunk, start.imag)), corner, end]
            sheet.wire(time, net, path, crossed)
            begun = True
            reached.add(start is not None and end.imag > start.imag)


def draw_latch(sheet: Sheet, kind: str, names: list[str]) -> None:
    """Two cross-coupled gates. `names` are the upper and lower input, then the upper and lower output."""
    rng, size = sheet.rng, sheet.size
    bodies = [sheet.body(kind, 2), sheet.body(kind, 2)]
    apart, right = (
        size * rng.uniform(1.2, 1.6),
        max(body.size.real for body in bodies) / 2 + size * rng.uniform(0.4, 0.7),
    )
    for net, (body, side) in enumerate(zip(bodies, (-1, 1), strict=True)):
        centre, other = 1j * side * apart, bodies[1 - net]
        sheet.put(net, kind, centred(body.ink, centre))
        inlet, tip = centre + body.back(side * body.size.imag / 4), centre + body.tip
        start, end = complex(-right - size, inlet.imag), complex(right + 0.8 * size, tip.imag)
        sheet.wire(net + 0.2, net + 2, [start, inlet])
        sheet.name(net + 0.1, names[net], sheet.lettering(names[net]), start, -1)
        sheet.wire(net + 0.3, net, [tip, end])
        sheet.name(net + 0.4, names[net + 2], sheet.lettering(names[net + 2]), end, 1)
        target, waist = other.back(side * other.size.imag / 4) - centre, side * (apart - 0.8 * size)
        tap = sheet.tap(net + 3, net, complex(right, tip.imag))
        sheet.wire(
            net + 3, net, [tap, complex(right, waist), complex(-right, -waist), complex(-right, target.imag), target]
        )
