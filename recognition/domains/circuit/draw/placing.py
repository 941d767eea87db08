"""A circuit as placed symbols where it now lies, with wires that name their ends and keep their tidy routes."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import shapely
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra

from recognition.domains.base import Json, Kind
from recognition.domains.circuit.components.catalogue import BLOCK, COMPONENTS, component_kind, gate_kind
from recognition.domains.circuit.components.matching import side_of
from recognition.domains.circuit.components.outlines import FAMILIES
from recognition.domains.circuit.draw.boxes import BoxStamp, boxes_of
from recognition.domains.circuit.draw.routing import route
from recognition.domains.circuit.draw.stamps import Stamp, stamps_of
from recognition.domains.circuit.netlist import BUBBLE, CLOCK, FAMILY, INVERTING, PIN, WIRE, Circuit, Gate, circuit_of
from recognition.ink.boxes import Rect
from recognition.ink.corrections import correction
from recognition.ink.document import Diagram, InkError, Placed
from recognition.ink.plane import Polyline, simplify, to_points

PORT_SIZE, LETTER, SMALL_NOT = 0.45, 0.2, 0.35
"""In gate sizes. A bubble becomes a small NOT gate."""
MEETING = 0.02
"""Routes nearer together than this are joined."""


@dataclass(frozen=True)
class _End:
    """`drawn` is where the tidy route has this end, if the placed symbol takes its wire from the same side."""

    symbol: str
    pin: str | None
    at: complex
    drawn: complex | None


def placed_circuit(diagram: Diagram) -> Json:
    if diagram["problems"]:
        raise InkError(f"Fix the circuit's problems before tidying it up. {diagram['problems'][0]['message']}")
    circuit = circuit_of(diagram)
    if any(gate.get("facing", [1])[0] < 0.9 and gate["kind"] != BUBBLE for gate in circuit["gates"]):
        raise InkError("Placed gates face right, and some of these do not. The tidy view shows them as they are.")
    placed = _Placer(circuit).placed
    # Parts that only names join would otherwise be diagrams of their own.
    whole = correction("diagram", [symbol["id"] for symbol in placed], domain=diagram["domain"])
    return {"placed": placed, "corrections": [whole]}


def _pin_at(kind: Kind, box: Rect, name: str) -> complex:
    at = next(pin.at for pin in kind.pins if pin.name == name)
    return box.corners[0] + complex(at.real * box.size.real, at.imag * box.size.imag)


class _Placer:
    def __init__(self, circuit: Circuit) -> None:
        self.circuit, self.unit = circuit, circuit["unit"]
        self.placed: list[Placed] = []
        self.sources: dict[str, list[_End]] = {}
        self.readers: list[tuple[str, _End]] = []
        stamps, boxes = stamps_of(circuit), boxes_of(circuit)
        self.lines: dict[str, list[Polyline]] = {}
        for _, net, line in route(circuit, {**stamps, **boxes}).lines:
            self.lines.setdefault(net, []).append(line)
        for gate in (gate for gate in circuit["gates"] if "at" in gate):
            self._gate(gate, stamps[gate["symbol"]])
        for box in boxes.values():
            self._block(box)
        self._ports()
        for net, target in self.readers:
            if net in self.sources:
                self._wire(net, min(self.sources[net], key=lambda source: abs(source.at - target.at)), target)

    def _add(self, kind: str, box: Rect) -> Placed:
        self.placed.append({"id": f"p{len(self.placed)}", "kind": kind, "box": list(box)})
        return self.placed[-1]

    def _ends(self, net: str) -> Polyline:
        return [line[end] for line in self.lines.get(net, []) for end in (0, -1)]

    def _gate(self, gate: Gate, stamp: Stamp) -> None:
        family = FAMILIES[FAMILY[gate["kind"]]]
        kind, centre = gate_kind(family, gate["kind"] in INVERTING), (stamp.origin + stamp.tip) / 2
        size = complex(stamp.length * (1 + family.gap) + 2 * stamp.radius, stamp.width)
        if gate["kind"] == BUBBLE:
            size = SMALL_NOT * self.unit * kind.size / kind.size.real
            centre += 0.7 * size.real * stamp.facing * self._way_out(gate)
        box = Rect.centred(centre, size)
        name, upright = self._add(kind.name, box)["id"], stamp.facing.real > 0.9
        self.sources[gate["output"]] = [_End(name, "Y", _pin_at(kind, box, "Y"), stamp.tip if upright else None)]
        for rank, net in enumerate(gate["inputs"]):
            row = (rank + 0.5) / len(gate["inputs"])
            at = complex(box.left, box.top + row * box.size.imag)
            pin = "AB"[rank] if len(gate["inputs"]) == len(kind.pins) - 1 else None
            drawn = min(self._ends(net), key=lambda end: abs(end - at), default=None) if upright else None
            self.readers.append((net, _End(name, pin, _pin_at(kind, box, pin) if pin else at, drawn)))

    def _way_out(self, bubble: Gate) -> int:
        """Along a bubble's facing, the way that leads off the gate that it touches."""
        host = next((gate for gate in self.circuit["gates"] if gate["symbol"] == bubble.get("on")), None)
        return 0 if host is None else -1 if bubble["output"] in host["inputs"] else 1

    def _block(self, stamp: BoxStamp) -> None:
        block = stamp.block
        component = None if "circuit" in block else COMPONENTS.get(block["kind"])
        kind, node = (
            component and component_kind(component),
            self._add(component.name if component else BLOCK, stamp.box),
        )
        if not component and block["captions"]:
            node["text"] = block["captions"][0]
        picks = []
        for lead in block["leads"]:
            pin = lead["pin"] if kind and any(pin.name == lead["pin"] for pin in kind.pins) else None
            side, along = side_of(component.by_name[pin].at) if component and pin else (lead["side"], lead["along"])
            at = _pin_at(kind, stamp.box, pin) if kind and pin else stamp.foot(lead)
            end = _End(node["id"], pin, at, stamp.foot(lead) if side == lead["side"] else None)
            if lead["output"]:
                self.sources[lead["net"]] = [end]
            else:
                self.readers.append((lead["net"], end))
            if lead["inverted"] or not pin:
                picks.append({"side": side, "along": along, **{k: lead.get(k) for k in ("pin", "output", "inverted")}})
        if picks:
            node["details"] = {"pins": picks}

    def _port(self, text: str, net: str, near: complex, output: bool) -> _End:
        end = min(self._ends(net), key=lambda end: abs(end - near), default=near)
        size = self.unit * complex(max(PORT_SIZE, LETTER * (len(text) + 1)), PORT_SIZE)
        away = near - end or (1 if output else -1)
        step = (
            np.sign(away.real) * size.real if abs(away.real) >= abs(away.imag) else 1j * np.sign(away.imag) * size.imag
        )
        node = self._add(PIN, Rect.centred(complex(end + step / 2), size))
        node["text"] = text
        return _End(node["id"], None, end, end)

    def _ports(self) -> None:
        circuit = self.circuit
        names = {port["net"]: port["name"] for port in (*circuit["outputs"], *circuit["inputs"])}
        written = {net["id"]: str(net["constant"]) for net in circuit["nets"] if "constant" in net and net["wires"]}
        for gate in circuit["gates"]:
            if "at" not in gate and gate["output"] not in self.sources and gate["output"] in self.lines:
                written[gate["output"]] = f"{names[gate['inputs'][0]]}'"
        for net in (net for net in circuit["nets"] if net["id"] in written):
            ends = [(w["path"][-side], joint) for w in net["wires"] for side, joint in enumerate(w["ends"])]
            named = [at for at, joint in ends if joint and joint["to"] in ("name", "pin")] or [ends[0][0]]
            self.sources[net["id"]] = [self._port(written[net["id"]], net["id"], complex(*at), False) for at in named]
        for port in (port for port in circuit["inputs"] if port["net"] != CLOCK and port["net"] in self.lines):
            self.sources[port["net"]] = [
                self._port(port["name"], port["net"], complex(*at), False) for at in port["at"]
            ]
        for port in circuit["outputs"]:
            self.readers.append((port["net"], self._port(port["name"], port["net"], complex(*port["at"][0]), True)))

    def _wire(self, net: str, source: _End, target: _End) -> None:
        wire: Placed = {"id": f"p{len(self.placed)}", "kind": WIRE, "source": source.symbol, "target": target.symbol}
        if source.pin:
            wire["source_pin"] = source.pin
        if target.pin:
            wire["target_pin"] = target.pin
        start, stop = (end.at if end.drawn is None else end.drawn for end in (source, target))
        way = _way(self.lines.get(net, []), start, stop, MEETING * self.unit)
        bends = _squared(source.at, way[1:-1], target.at)
        wire["path"] = to_points(
            np.array([source.at] * (not source.pin) + bends + [target.at] * (not target.pin))
        ).tolist()
        self.placed.append(wire)


def _squared(start: complex, bends: Polyline, stop: complex) -> Polyline:
    """The bends, with the first and last brought level with the ends that they lead to."""
    if len(bends) < 2:
        middle = (start.real + stop.real) / 2
        if bends:
            corners = complex(start.real, stop.imag), complex(stop.real, start.imag)
            return [min(corners, key=lambda corner: abs(corner - bends[0]))]
        return [complex(middle, start.imag), complex(middle, stop.imag)]
    for index, inner, end in ((0, 1, start), (-1, -2, stop)):
        run = bends[inner] - bends[index]
        upright = abs(run.real) < abs(run.imag)
        bends[index] = complex(bends[index].real, end.imag) if upright else complex(end.real, bends[index].imag)
    return bends


def _way(lines: list[Polyline], start: complex, stop: complex, slack: float) -> Polyline:
    """The shortest way along a net's lines between the points nearest to two places, or nothing."""
    points = np.unique([point for line in lines for point in line])
    if len(points) < 2:
        return []
    tree, edges = shapely.STRtree(shapely.points(to_points(points))), set[tuple[int, int]]()
    for first, second in (pair for line in lines for pair in pairwise(line)):
        on = tree.query(shapely.LineString(to_points(np.array([first, second]))), "dwithin", distance=slack)
        edges.update(pairwise(on[np.argsort(np.abs(points[on] - first))].tolist()))
    tails, heads = np.array(sorted(edges), np.int32).reshape(-1, 2).T
    graph = coo_array((np.abs(points[tails] - points[heads]), (tails, heads)), (len(points), len(points)))
    origin, place = (int(np.abs(points - end).argmin()) for end in (stop, start))
    following = dijkstra(graph, directed=False, indices=origin, return_predecessors=True)[1]
    way = [place]
    while following[way[-1]] >= 0:
        way.append(int(following[way[-1]]))
    return simplify(points[way], slack) if len(way) > 1 else []
