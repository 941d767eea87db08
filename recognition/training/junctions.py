"""Whether a result's nets bear out a `junction` correction. It needs no torch."""

from collections.abc import Iterator

import numpy as np

from recognition.domains.circuit.netlist import Circuit, circuit_of
from recognition.ink.document import Correction, Document, Meant, stroke_ids
from recognition.ink.plane import length, line_of, nearest, point_along


def junctions_in(truth: Document) -> list[Correction]:
    """Those between two places of its ink. A cut in a wire is left out, as no network makes one."""
    names = set(stroke_ids(truth))
    return [
        said
        for said in truth.get("corrections", [])
        if said["type"] == "junction" and not said.get("lapsed") and names.issuperset(said["strokes"])
        if len(set(zip(said["strokes"], said["positions"], strict=True))) == 2
    ]


def rows_of(truth: Document, said: Correction) -> list[int]:
    return [*map(stroke_ids(truth).index, said["strokes"])]


def bears_out(result: Document, truth: Document, said: Correction) -> bool:
    """Whether the two places are on one net just if they are said to be joined. Both documents have the same ink."""
    meant: list[Meant] = [*result.get("diagrams", [])] or [result]
    circuits = [circuit_of(holder) for holder in meant if "circuit" in holder]
    sides = []
    for row, share in zip(rows_of(truth, said), said["positions"], strict=True):
        line = line_of(truth["strokes"][row]).tolist()
        place = point_along(line, share * length(line))[0]
        holders = {symbol["id"] for symbol in result["symbols"] if row in symbol["strokes"]}
        sides.append({(k, net) for k, circuit in enumerate(circuits) for net in _nets(circuit, holders, place)})
    return bool(sides[0] & sides[1]) == said["joined"]


def _nets(circuit: Circuit, symbols: set[str], place: complex) -> Iterator[str]:
    """A wire's net at the place, or all that a gate, a block, a name or a dot is on."""
    wires = []
    for net in circuit["nets"]:
        own = [wire for wire in net["wires"] if wire["symbol"] in symbols]
        if symbols.isdisjoint(net["symbols"]) or not own:
            ends = (end.get("symbol") for wire in net["wires"] for end in wire["ends"] if end)
            if own or not symbols.isdisjoint([*net["symbols"], *ends]):
                yield net["id"]
        else:
            paths = (np.array(wire["path"], float).view(complex).ravel() for wire in own)
            wires += [(nearest(path.tolist(), place).distance, net["id"]) for path in paths]
    if wires:
        yield min(wires)[1]
    for port in (*circuit["inputs"], *circuit["outputs"]):
        if not symbols.isdisjoint(port["symbols"]):
            yield port["net"]
    for gate in circuit["gates"]:
        if not symbols.isdisjoint([gate["symbol"], gate.get("on")]):
            yield from (*gate["inputs"], gate["output"])
    for block in circuit["blocks"]:
        if block["symbol"] in symbols:
            yield from (lead["net"] for lead in block["leads"])
