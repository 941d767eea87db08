"""What is wrong or odd about a way of joining a circuit up, in nats, for many ways at once.

People mean to draw circuits that work, so this tips the links that the ink leaves open. Each cost is finite: a
mistake that is plainly drawn stays, and is reported as a problem.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from recognition.domains.circuit.netlist import BUBBLE
from recognition.domains.circuit.trace.layout import Layout
from recognition.domains.circuit.trace.links import Link
from recognition.domains.circuit.trace.parts import LEAD
from recognition.ink.boxes import Indices
from recognition.ink.components import leaders
from recognition.ink.geometry import Floats

TWO_SOURCES = 6.0
"""Two gates' outputs or two inputs on one net, or one of each."""
FLOATING = 5.0
"""A wire into a gate that has no source. It costs `UNNAMED` in a drawing whose inputs have no names."""
UNNAMED = 0.7
UNWIRED = 6.0
"""For each wire that a gate or a bubble lacks."""
UNUSED = 3.0
"""An output that has no name and feeds nothing, or a name that does neither."""
STRAY = 1.5
"""Wire that touches nothing."""
ODD_NAME = 2.0
"""A second name for an output, or a name on the wrong side for what it is."""
FED_TWICE = 3.5
"""One net into a gate at two places, unless that ties a NAND or a NOR into an inverter."""
SHORTED_TWICE = 0.3
"""The share of that cost on a short circuit, which may be its cause. At 0, making a short would hide the fault."""
LOOP, SELF_LOOP = 3.5, 7.0
NAMES_NOTHING = 1.0
"""On top of its link's cost, for a name beside a wire that has a name already."""
NAMED_BESIDE = 3.0
"""An input whose only name is beside its wire."""
ONE_PLACE = 0.12
"""Wires of one net that reach a gate this close together are one input."""
WITH_THE_FLOW = 0.5
"""The cosine between an end and the drawing's flow past which its name stands as an output's does, or an input's."""


@dataclass(frozen=True)
class Audit:
    """For each way: its cost, a number that only ways with the same nets share, and each node's net and blame."""

    costs: Floats
    marks: Floats
    nets: Indices
    blame: Floats


class Faults:
    """The layout's nodes are followed by one for each tag, and one for each input that takes a single wire."""

    def __init__(self, layout: Layout, links: list[Link], likeliest: Indices) -> None:
        parts, first_part = layout.parts, len(layout.pieces)
        self.first_tag = first_part + len(parts)
        self.first_slot = self.count = self.first_tag + len(layout.tags)
        slots: dict[tuple[int, int | None], int] = {}
        entries = []
        for index, part in enumerate(parts):
            for via in [*range(len(part.input_bubbles)), *[None] * (part.wanted == 1 and not part.input_bubbles)]:
                slots[index, via] = self.count
                across = 0.0 if via is None else part.local(part.input_bubbles[via].centre).imag
                entries += [(self.count, index, across)] * (part.kind != BUBBLE)
                self.count += 1
        self.entries = np.array(entries, float).reshape(-1, 3).T
        self.follows = np.array([node for node, piece in enumerate(layout.pieces) if piece.follows], int)
        self.lone = np.array([(slots[k, None], first_part + k) for k, p in enumerate(parts) if p.kind == BUBBLE], int)
        self.lone = self.lone.reshape(-1, 2)
        self.outputs = first_part + np.arange(len(parts))
        self.leads = self.outputs[[part.kind == LEAD for part in parts]]
        self.drivers = self.outputs[[part.kind not in (LEAD, BUBBLE) for part in parts]]
        self.wanted = np.array([part.wanted * (part.kind != BUBBLE) for part in parts], int)
        self.may_tie = np.array([part.kind in ("nand", "nor") for part in parts], bool)
        self.spellings = np.unique([tag.key for tag in layout.tags] or [""], return_inverse=True)[1]
        self.weights = np.random.default_rng(0).uniform(1, 2, self.count + len(parts))
        self.weights[:first_part] = 0

        def row(link: Link) -> tuple[int, int, int, int, float, float]:
            other, gate, tag, across = link.node, -1, -1, 0.0
            if link.to in ("wire", "output"):
                other = link.target + first_part * (link.to == "output")
            elif link.to == "input" and (link.target, link.via) in slots:
                other = slots[link.target, link.via]
            elif link.to == "input":
                gate, across = link.target, parts[link.target].local(link.place).imag
            elif link.to != "nothing":
                other, tag = self.first_tag + link.target, link.target
            along = (layout.ends.headings[link.end] / layout.flow).real if link.end is not None else np.nan
            return link.node, other, gate, tag, across, along

        table = np.array([row(link) for link in links], float).reshape(-1, 6).T
        self.first, self.second, self.gate, self.tag = table[:4].astype(int)
        self.across, self.along = table[4:]
        beside = any(tag.chosen_owner for tag in layout.tags)
        along = self.along[likeliest][self.tag[likeliest] >= 0]
        self.floating = FLOATING if beside or (along < WITH_THE_FLOW).any() else UNNAMED
        self.unused = UNUSED if beside or len(along) else UNNAMED
        self.reached = np.where(self.gate < 0, self.second, first_part + self.gate)
        """The node that each link leads to, which for a gate's input is its output."""

    def claimed(self, ways: Indices) -> np.ndarray:
        """For each way and tag, whether an end has it for its name. A way is a row of links."""
        found = np.zeros((len(ways), self.first_slot - self.first_tag + 1), bool)
        found[np.arange(len(ways))[:, None], np.where(np.isnan(self.along[ways]), -1, self.tag[ways])] = True
        found[:, -1] = False
        return found

    def audit(self, ways: Indices) -> Audit:
        total, base = len(ways) * self.count, self.count * np.arange(len(ways))[:, None]
        tag, along = self.tag[ways], self.along[ways]
        at_end = (tag >= 0) & ~np.isnan(along)
        # A name at an end is not also the name of a wire beside it.
        void = ~at_end & np.take_along_axis(self.claimed(ways), tag, 1)
        first = np.hstack([self.first[ways] + base, self.follows + base]).ravel()
        second = np.hstack(
            [np.where(void, self.first[ways], self.second[ways]) + base, self.follows - 1 + base]
        ).ravel()
        exact = nets = leaders(first, second, total)
        if len(self.lone):
            # A signal passes through a lone bubble either way.
            sides = [exact[self.lone[:, side] + base].ravel() for side in (0, 1)]
            nets = leaders(sides[0], sides[1], total)[exact]

        def tally(nodes: Indices, weights: Floats | None = None) -> np.ndarray:
            return np.bincount(nets[nodes].ravel(), weights, total)

        def names(wanted: np.ndarray) -> np.ndarray:
            kinds = len(self.spellings)
            distinct = np.unique(nets[(self.second[ways] + base)[wanted]] * kinds + self.spellings[tag[wanted]])
            return np.bincount(distinct // kinds, minlength=total)

        entering = self.gate[ways] >= 0
        way = np.nonzero(entering)[0]
        slot, slot_gate = self.entries[:2].astype(int)
        feeders = np.concatenate([(self.first[ways] + base)[entering], (slot + base).ravel()])
        parts = len(self.outputs)
        gates = np.concatenate(
            [self.gate[ways][entering] + way * parts, (slot_gate + base // self.count * parts).ravel()]
        )
        across = np.concatenate([self.across[ways][entering], np.tile(self.entries[2], len(ways))])

        sizes, sinks = np.bincount(nets, minlength=total), tally(feeders)
        drivers, leads = tally(self.drivers + base), tally(self.leads + base)
        inputs, outputs = names(at_end & (along < WITH_THE_FLOW)), names(at_end & (along >= WITH_THE_FLOW))
        surely_inputs, beside = (
            names(at_end & (along < -WITH_THE_FLOW)),
            tally((self.second[ways] + base)[(tag >= 0) & ~at_end & ~void]),
        )
        named, driven = inputs + outputs + beside > 0, drivers > 0
        costs = TWO_SOURCES * (np.maximum(drivers - 1, 0) + np.where(driven, surely_inputs, np.maximum(inputs - 1, 0)))
        shorted = costs[nets[feeders]] > 0
        costs += ODD_NAME * driven * (np.maximum(inputs + outputs - 1, 0) + (inputs > surely_inputs) * (sinks > 0))
        costs += ODD_NAME * (~driven & (leads == 0) & (outputs > 0)) * (1 + (sinks == 0))
        costs += NAMES_NOTHING * beside * (inputs + outputs > 0)
        costs += NAMED_BESIDE * (~driven & (beside > 0) & (inputs + outputs + leads == 0))
        costs += self.floating * ((sinks > 0) & ~driven & ~named & (leads == 0))
        costs += self.unused * ((sinks + leads == 0) & np.where(driven, ~named, named))
        costs += STRAY * ((tally(np.arange(self.first_tag - parts) + base) == sizes) & (sizes > 0))
        alone = np.bincount(exact, minlength=total)[exact] == 1
        single = np.concatenate([np.arange(self.first_slot, self.count), self.lone[:, 1]]) + base
        costs += (UNWIRED - self.floating) * tally(single[alone[single]])

        gate_costs, fed, fed_by = self._gates(gates, exact[feeders], across, shorted, len(ways))
        outlets = (self.outputs + base).ravel()
        costs += tally(outlets, gate_costs) + self._loops(nets[feeders], nets[outlets[gates]], total)

        weights = np.tile(self.weights[: self.count], len(ways))
        marks = np.bincount(exact, weights, total) + np.bincount(
            fed_by, self.weights[self.count + fed % max(parts, 1)], total
        )
        return Audit(
            (costs[nets] / sizes[nets]).reshape(len(ways), -1).sum(1),
            (marks[exact] ** 2 / np.bincount(exact)[exact]).reshape(len(ways), -1).sum(1).round(6),
            nets.reshape(len(ways), -1),
            costs[nets].reshape(len(ways), -1),
        )

    def _gates(
        self, gates: Indices, nets: Indices, across: Floats, shorted: np.ndarray, ways: int
    ) -> tuple[Floats, Indices, Indices]:
        """Each gate's cost, and the gate and the net of each input."""
        order = np.lexsort((across, nets, gates))
        gates, nets, across, total = gates[order], nets[order], across[order], ways * len(self.outputs)
        again = (np.diff(gates, prepend=-1) == 0) & (np.diff(nets, prepend=-1) == 0)
        counted = ~(again & (np.diff(across, prepend=0) < ONE_PLACE))
        inputs, repeats = (np.bincount(gates[rows], minlength=total) for rows in (counted, counted & again))
        odd = np.bincount(gates, counted * again * np.where(shorted[order], SHORTED_TWICE, 1), total)
        tied = np.tile(self.may_tie, ways) & (inputs - repeats == 1)
        costs = UNWIRED * np.maximum(np.tile(self.wanted, ways) - inputs, 0) + FED_TWICE * odd * ~tied
        return costs, gates[~again], nets[~again]

    @staticmethod
    def _loops(sources: Indices, targets: Indices, total: int) -> Floats:
        graph = coo_array(
            (np.ones(len(sources), bool), (sources.astype(np.int32), targets.astype(np.int32))), (total,) * 2
        )
        loops = connected_components(graph, connection="strong")[1]
        sizes = np.bincount(loops)[loops]
        return LOOP * (sizes > 1) / sizes + SELF_LOOP * np.bincount(sources[sources == targets], minlength=total)
