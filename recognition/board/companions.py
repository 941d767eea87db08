"""Circuits that no wire joins, and that are still one diagram because of their names."""

from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from recognition.board.neighbours import box_gaps, sizes_of
from recognition.board.told import Groups
from recognition.ink.document import Diagram

TOGETHER = 0.6
"""The most space between two such circuits, as a share of the larger one's diagonal."""
NEAREST = 8
"""The circuits that each is compared with."""


@dataclass(frozen=True)
class Ports:
    """The names that are written on a circuit."""

    inputs: frozenset[str]
    outputs: frozenset[str]

    @staticmethod
    def of(diagram: Diagram) -> "Ports":
        sides = (diagram["circuit"][side] for side in ("inputs", "outputs"))
        return Ports(*(frozenset(port["name"] for port in side if port.get("named")) for side in sides))

    def go_with(self, other: "Ports") -> bool:
        """They have different outputs, and share an input or one feeds the other by name."""
        feeds = self.outputs & other.inputs or self.inputs & other.outputs
        return bool(feeds or self.inputs & other.inputs) and self.outputs.isdisjoint(other.outputs)


def companions(diagrams: list[Diagram], strokes: list[int], groups: Groups) -> list[list[int]]:
    """The places of the diagrams that make one, for each such set. `strokes` has a stroke of each diagram.

    A circuit with a name of its own stays apart from another that has one.
    """
    places = [place for place, diagram in enumerate(diagrams) if "circuit" in diagram]
    if len(places) < 2:
        return []
    boxes = np.array([diagrams[place]["box"] for place in places])
    sizes, offers = sizes_of(boxes), []
    for number, place in enumerate(places):
        gaps = box_gaps(boxes[number : number + 1], boxes)[0]
        near = np.argsort(gaps, kind="stable")[: NEAREST + 1]
        offers += [(gaps[n], place, places[n]) for n in near if gaps[n] <= TOGETHER * max(sizes[number], sizes[n])]
    sets, ports = DisjointSet(places), {place: Ports.of(diagrams[place]) for place in places}
    titled = {place for place in places if "name" in diagrams[place]}
    for _, first, second in sorted(offers):
        first, second = sets[first], sets[second]
        if first == second or {first, second} <= titled or not ports[first].go_with(ports[second]):
            continue
        if groups.merge(strokes[first], strokes[second]):
            sets.merge(first, second)
            a, b = ports[first], ports[second]
            ports[sets[first]] = Ports(a.inputs | b.inputs, a.outputs | b.outputs)
            titled |= {sets[first]} if titled & {first, second} else set()
    return [sorted(subset) for subset in sets.subsets() if len(subset) > 1]
