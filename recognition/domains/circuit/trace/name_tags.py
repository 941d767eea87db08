"""Port names and pins, and the wire or gate that each one names. Lengths are in gate sizes."""

from dataclasses import dataclass, field

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import min_weight_full_bipartite_matching

from recognition.domains.circuit.trace.candidates import End, Link
from recognition.domains.circuit.trace.pieces import Samples
from recognition.ink.boxes import Nearby, least_in_groups
from recognition.ink.document import Symbol
from recognition.ink.plane import clamped

REACH = 1.7
"""The dearest attachment. Text further from everything is a note."""
BESIDE_A_WIRE, BESIDE_REACH = 0.6, 0.6
"""The extra cost of naming a wire away from its ends, and how far off such a name may stand."""
END_IN_USE = 0.9
PROSE = 1.2
"""The extra cost of taking several words for a name."""


@dataclass
class Tag:
    """A label, a pin, or a pin with its label. `text` is set if the label holds several names and this is one."""

    low: complex
    high: complex
    label: Symbol | None = None
    pin: Symbol | None = None
    text: str | None = None
    extra: list[Symbol] = field(default_factory=list)
    node: int | None = None
    end: int | None = None
    cost: float = 0.0
    name: str = ""
    unread: bool = False
    """It is a port, but its reading is too unsure to give it a name."""

    @property
    def centre(self) -> complex:
        return (self.low + self.high) / 2

    @property
    def chosen_owner(self) -> str | None:
        """The symbol that the user said it names."""
        return self.label.get("owner") if self.label and self.label.get("corrected") else None

    @property
    def prose(self) -> bool:
        text = self.text or (self.label.get("text", "") if self.label and not self.pin else "")
        return "=" not in text and (len(text) > 8 or (len(text) > 5 and len(text.split()) > 1))

    @property
    def symbols(self) -> list[str]:
        return [symbol["id"] for symbol in (self.label, self.pin, *self.extra) if symbol]


def boxed(labels: list[Tag], pins: list[Tag]) -> list[Tag]:
    """Each pin takes the label in it or, failing that, one close by. The other labels are bare."""
    if not pins or not labels:
        return pins + labels
    near = Nearby(np.array([pin.centre for pin in pins])).pairs(np.array([label.centre for label in labels]), 4, 3)
    by_id = {pin.symbols[0]: index for index, pin in enumerate(pins)}
    gaps = [(-1.0, 0.0, k, by_id[label.chosen_owner]) for k, label in enumerate(labels) if label.chosen_owner in by_id]
    for mine, theirs in zip(*near, strict=True):
        label, pin = labels[mine], pins[theirs]
        inside = abs(clamped(label.centre, pin.low, pin.high) - label.centre)
        gap = abs(clamped(pin.centre, label.low, label.high) - clamped(label.centre, pin.low, pin.high))
        if (gap < 0.6 or not inside) and label.chosen_owner is None:
            gaps.append((inside, -abs(label.high - label.low), int(mine), int(theirs)))
    taken = set()
    for distance, _, mine, theirs in sorted(gaps):
        label, pin = labels[mine], pins[theirs]
        if mine in taken or label.label is None:
            continue
        if pin.label is None:
            pin.label, pin.text = label.label, label.text
            taken.add(mine)
        elif distance <= 0:
            pin.extra.append(label.label)
            taken.add(mine)
    return pins + [label for index, label in enumerate(labels) if index not in taken]


def end_cost(tag: Tag, end: End, centred: bool = True) -> float:
    offset = (clamped(end.place, tag.low, tag.high) - end.place) / end.heading
    centre = (tag.centre - end.place) / end.heading
    gap = abs(complex(offset.real * (0.6 if offset.real > 0 else 1.2), offset.imag * 1.2))
    return PROSE * tag.prose + gap + 0.3 * centred * abs(centre.imag) + 0.3 * max(-centre.real, 0)


def attach(
    tags: list[Tag], ends: list[End], links: list[Link], samples: Samples, owners: dict[str, int], settled: set[int]
) -> None:
    """Set each tag's `node`, and its `end` if it stands at one, so that no two share an end.

    `owners` gives the node of each symbol, for labels whose owner the user has chosen. `settled` ends take no name.
    """
    if not tags or not ends:
        return
    nearest = [1.0] * len(ends)
    for link in links:
        # A rail often starts just past a wire that crosses it, and is named there all the same.
        nearest[link.end] = min(nearest[link.end], link.cost + 1.5 * link.overshoot)
    busy = [np.inf if end in settled else max(1 - cost / 0.3, 0) for end, cost in enumerate(nearest)]
    for tag in tags:
        if (node := owners.get(tag.chosen_owner or "")) is not None:
            wire = 2 * node < len(ends) and ends[2 * node].side is not None
            free = [end for end in (2 * node, 2 * node + 1) if wire and busy[end] < 0.5]
            tag.node, tag.end = (
                node,
                min(free, key=lambda end: ends[end].place.real + ends[end].place.imag, default=None),
            )
    if not (tags := [tag for tag in tags if tag.node is None]):
        return
    centres = np.array([tag.centre for tag in tags])
    reach = REACH / 0.6 + min(max(abs(tag.high - tag.low) for tag in tags), 10) / 2
    options: dict[tuple[int, int], float] = {}
    for mine, theirs in zip(
        *(side.tolist() for side in Nearby(np.array([e.place for e in ends])).pairs(centres, reach, 12)), strict=True
    ):
        if (cost := end_cost(tags[mine], ends[theirs]) + END_IN_USE * busy[theirs]) < REACH:
            options[mine, theirs] = cost
    # A column of its own for each tag: the wire beside it, or else nothing.
    beside = _wires_beside(tags, samples, reach)
    for index in range(len(tags)):
        options[index, len(ends) + index] = beside[index][0] + BESIDE_A_WIRE if index in beside else REACH
    rows, columns = np.array(list(options), dtype=np.int32).T
    graph = coo_array((np.array(list(options.values())) + 1, (rows, columns)), (len(tags), len(ends) + len(tags)))
    for mine, theirs in zip(
        *(side.tolist() for side in min_weight_full_bipartite_matching(graph.tocsr())), strict=True
    ):
        tag = tags[mine]
        tag.cost = options[mine, theirs]
        if theirs < len(ends):
            tag.node, tag.end = ends[theirs].node, theirs
        elif mine in beside:
            tag.node = beside[mine][1]


def _wires_beside(tags: list[Tag], samples: Samples, reach: float) -> dict[int, tuple[float, int]]:
    low, high = np.array([tag.low for tag in tags]), np.array([tag.high for tag in tags])
    mine, theirs = samples.nearby.pairs((low + high) / 2, reach, 8)
    points = samples.points[theirs]
    nearest = np.clip(points.real, low.real[mine], high.real[mine]) + 1j * np.clip(
        points.imag, low.imag[mine], high.imag[mine]
    )
    gaps = np.abs(points - nearest)
    best = least_in_groups(mine, np.zeros_like(mine), gaps)
    return {int(mine[k]): (float(gaps[k]), int(samples.piece[theirs[k]])) for k in best if gaps[k] < BESIDE_REACH}
