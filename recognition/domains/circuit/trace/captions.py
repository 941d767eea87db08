"""Writing in a gate, and a gate's name beside it. Neither names a wire. Lengths are in gate sizes."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from recognition.domains.circuit.netlist import BUBBLE
from recognition.domains.circuit.trace.name_tags import Tag
from recognition.domains.circuit.trace.parts import LEAD, Part
from recognition.ink.boxes import Nearby
from recognition.ink.document import Symbol
from recognition.ink.plane import Line, clamped

BESIDE = 0.8
"""How far from its gate a gate's name may stand."""
AS_NEAR = 0.3
"""It may be that of any gate which is no more than this further off than the nearest."""
LIKELY = 0.25
"""The reader's confidence at which a label is a gate's name."""
WELL_INSIDE = 0.08

_WORD = re.compile(r"(n?and|x?n?or|nx[o0]r|not|inv(?:erter)?|buf(?:fer)?)\d?(?:gate)?\d?")
_KINDS = {"nxor": "xnor", "inv": "not", "inverter": "not", "buf": "buffer"}


@dataclass(frozen=True)
class Caption:
    """`gates` are those that it may belong to, the nearest first. It says `kind` with this `chance`."""

    label: Symbol
    gates: list[Part]
    kind: str | None
    chance: float


def gate_word(label: Symbol) -> tuple[str | None, float]:
    """The kind of gate that a label says, if any, and the chance of that."""
    readings = label.get("readings") or [{"text": label.get("text", ""), "confidence": 1.0}]
    chances: Counter[str] = Counter()
    for reading in readings[: 1 if label.get("corrected") else None]:
        if found := _WORD.fullmatch("".join(reading["text"].casefold().replace("0r", "or").split())):
            chances[_KINDS.get(found[1], found[1])] += reading["confidence"]  # type: ignore[assignment]
    return next(((kind, chance) for kind, chance in chances.most_common(1) if chance >= LIKELY), (None, 0.0))


def _near(places: Line, parts: list[Part]) -> list[list[Part]]:
    gates = [part for part in parts if part.kind not in (BUBBLE, LEAD)]
    found: list[list[Part]] = [[] for _ in places]
    for mine, theirs in zip(
        *Nearby(np.array([gate.centre for gate in gates], complex)).pairs(places, 4, 3), strict=True
    ):
        found[mine].append(gates[theirs])
    return found


def lies_in(inks: list[Line], parts: list[Part]) -> list[bool]:
    """Whether each is within a gate, and clear of its back where a bubble might be."""
    centres = np.array([ink.mean() for ink in inks], complex)
    return [
        any(
            gate.outside(centre[None])[0] < -WELL_INSIDE and gate.local(centre).real > -0.3 * gate.length
            for gate in gates
        )
        for centre, gates in zip(centres, _near(centres, parts), strict=True)
    ]


def captions_of(labels: list[Tag], parts: list[Part]) -> list[Caption]:
    """Any other label that the user gave to a gate names its output."""
    captions = []
    for tag, gates in zip(labels, _near(np.array([tag.centre for tag in labels], complex), parts), strict=True):
        if not gates or tag.label is None:
            continue
        kind, chance = gate_word(tag.label)
        if tag.chosen_owner is not None:
            if kind and (gates := [gate for gate in gates if gate.symbol["id"] == tag.chosen_owner]):
                captions.append(Caption(tag.label, gates, kind, chance))
            continue
        probes = [np.array([tag.centre, clamped(gate.centre, tag.low, tag.high)]) for gate in gates]
        depths, gaps = np.array([gate.outside(probe) for gate, probe in zip(gates, probes, strict=True)]).T
        if depths.min() < -WELL_INSIDE and (kind or tag.label["strokes"]):
            captions.append(Caption(tag.label, [gates[depths.argmin()]], kind, chance))
        elif kind and gaps.min() < BESIDE:
            near = [gates[index] for index in np.argsort(gaps) if gaps[index] < max(gaps.min(), 0) + AS_NEAR]
            captions.append(Caption(tag.label, near, kind, chance))
    return captions
