"""Which links of a distorted circuit are right, given the nets that it was drawn with.

Often several are: a wire may end where two others of its net meet. Training asks only that some right one is taken.
"""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from scipy.cluster.hierarchy import DisjointSet

from recognition.domains.circuit.netlist import BUBBLE, Circuit
from recognition.domains.circuit.trace.candidates import squashed
from recognition.domains.circuit.trace.choices import symbols_of, table_of
from recognition.domains.circuit.trace.crossings import UNDER_A_DOT
from recognition.domains.circuit.trace.layout import Layout, measure
from recognition.domains.circuit.trace.link_network import Array, Table
from recognition.domains.circuit.trace.links import Link
from recognition.ink.boxes import Indices
from recognition.ink.document import Document
from recognition.ink.plane import spaced
from recognition.training.circuit.distort import COPY, Warp, distorted

TOUCHING, AS_GOOD, HARMLESS = 0.12, 0.12, 0.3
"""Gaps: one that is always closed, how much more than the needed link's another may have, and one that may be."""
UNDOTTED = 0.3
"""Added to the gap of a crossing with no dot, so that it is the last resort."""
UNIT_SPREAD = 0.2
"""The same wires are drawn with gates of many sizes."""


@dataclass(frozen=True)
class Examples:
    """Choices one after another, each of `sizes` links."""

    sorts: Indices
    measures: Array
    right: np.ndarray
    sizes: Indices

    @staticmethod
    def joined(many: list["Examples"]) -> "Examples":
        return Examples(*(np.concatenate(column) for column in zip(*(vars(one).values() for one in many), strict=True)))


class Truth:
    def __init__(self, circuit: Circuit, layout: Layout, warp: Warp) -> None:
        self.layout, self.gates = layout, {gate["symbol"]: gate for gate in circuit["gates"] if "at" in gate}
        paths: dict[str, list[tuple[str, np.ndarray]]] = {}
        self.names: Counter[tuple[str, str]] = Counter()
        for net in circuit["nets"]:
            for wire in net["wires"]:
                line = warp(np.array(wire["path"]).view(complex).ravel()) / layout.frame.unit
                paths.setdefault(wire["symbol"], []).append((net["id"], spaced(line, 0.2)))
                self.names.update((e["symbol"], net["id"]) for e in wire["ends"] if e and e["to"] in ("name", "pin"))
        self.ports = {
            (name, port["net"]) for port in (*circuit["inputs"], *circuit["outputs"]) for name in port["symbols"]
        }
        wireless = {net["id"] for net in circuit["nets"] if not net["wires"]}
        self.names.update(port for port in self.ports if port[1] in wireless)
        dots = {symbol: net["id"] for net in circuit["nets"] for symbol in net["symbols"]}
        self.nets = []
        for piece in layout.pieces:
            name, middle = piece.symbol.partition(COPY)[0], piece.line[len(piece.line) // 2]
            nearest = min(paths.get(name, []), key=lambda path: np.abs(path[1] - middle).min(), default=None)
            self.nets.append(nearest[0] if nearest else dots.get(name, name))
        for part in layout.parts:
            last = [part, *part.output_bubbles][min(len(part.output_bubbles), 1)]
            self.nets.append(self.gates[name]["output"] if (name := last.symbol["id"]) in self.gates else name)

    def wanted(self, link: Link) -> tuple[tuple[str, ...], int] | None:
        """None if it is wrong. Otherwise what it would do, and how many links must do that; none for a mere join."""
        net = self.nets[link.node]
        if link.to == "wire":
            return ((), 0) if self.nets[link.target] == net else None
        if link.to == "name":
            own = [(symbol, net) for symbol in self.layout.tags[link.target].symbols]
            count = max(self.names[port] for port in own)
            return (("name", str(link.target), net), count) if count or not self.ports.isdisjoint(own) else None
        part, symbol = self.layout.parts[link.target], symbols_of(self.layout, link)[1]
        if (gate := self.gates.get(symbol)) is None:
            return None
        if part.kind == BUBBLE:
            own_side = (part.local(link.origin).real > 0) == (link.to == "output")
            return ((link.to, symbol), 1) if own_side and net in (*gate["inputs"], gate["output"]) else None
        if link.to == "output":
            return ((), 0) if self.nets[len(self.layout.pieces) + link.target] == net else None
        return (("input", symbol, net), count) if (count := gate["inputs"].count(net)) else None


def _needed(table: Table, owners: Indices, truth: Truth, wanted: list) -> dict[int, int]:
    """By choice, the link that the nets cannot do without, when the narrowest gaps are closed first."""
    layout = truth.layout
    joined = DisjointSet(range(len(truth.nets)))
    for node in (node for node, piece in enumerate(layout.pieces) if piece.follows):
        joined.merge(node - 1, node)
    holders: dict[tuple[str, ...], int] = {}
    needed: dict[int, int] = {}
    done: Counter[tuple[str, ...]] = Counter()
    dots, _, deliberate = layout.candidates.dots.measures(np.array([link.place for link in table.links]))
    dotted = (dots < squashed(UNDER_A_DOT / 2)) & (deliberate > 0)

    def turn_of(row: int) -> tuple[bool, float]:
        link = table.links[row]
        return not wanted[row][1], link.gap + UNDOTTED * (link.end is None and not dotted[row])

    for row in sorted((row for row, want in enumerate(wanted) if want), key=turn_of):
        link, (job, count) = table.links[row], wanted[row]
        if owners[row] in needed:
            continue
        if count:
            if useful := done[job] < count:
                done[job] += 1
                if job[0] == "name":
                    joined.merge(link.node, holders.setdefault(job[::2], link.node))
        elif job:
            useful = False
        else:
            useful = joined.merge(link.node, link.target + len(layout.pieces) * (link.to == "output"))
            useful |= link.end is None and bool(dotted[row])
        if useful:
            needed[owners[row]] = row
    return needed


def examples_of(sketch: Document, circuit: Circuit, mess: float, rng: Generator) -> Examples:
    redrawn, warp = distorted(sketch, circuit, mess, rng)
    layout = measure(redrawn, float(np.exp(rng.normal(0, UNIT_SPREAD * mess))))
    table, truth = table_of(layout), Truth(circuit, layout, warp)
    sizes = np.diff(table.starts, append=len(table.links))
    owners = np.repeat(np.arange(len(sizes)), sizes)
    wanted = [None if link.to == "nothing" else truth.wanted(link) for link in table.links]
    needed = _needed(table, owners, truth, wanted)
    right = np.zeros(len(wanted), bool)
    for choice, start in enumerate(table.starts.tolist()):
        rows = [row for row in range(start, start + sizes[choice]) if wanted[row]]
        end = table.links[start].end
        if (best := needed.get(choice)) is not None:
            alike = (row for row in rows if (wanted[row] or [0])[0] == (wanted[best] or [0])[0])
            right[[row for row in alike if table.links[row].gap <= table.links[best].gap + AS_GOOD]] = True
            continue
        joins = [row for row in rows if table.links[row].gap < HARMLESS and table.links[row].to != "input"]
        right[joins] = True
        true_end = end is not None and end < layout.ends.first_tip and not layout.samples.turning_back[end]
        right[start] = not (true_end and any(table.links[row].gap < TOUCHING for row in joins))
    useful = np.bincount(owners, ~right, len(sizes)) > 0
    kept = useful[owners]
    return Examples(table.sorts[kept], table.measures[kept], right[kept], sizes[useful])
