"""Training labels for drawings that come with a truth table and another recogniser's `hints`.

The hints are taken as truth only where tracing them gives the table that the writer was asked to draw.
"""

from itertools import permutations
from typing import cast

import numpy as np

from recognition.domains.circuit.meaning import interpret
from recognition.domains.circuit.netlist import WIRE, circuit_of
from recognition.ink.document import TEXT, Document, Logic, Symbol


def same_function(first: Logic, second: Logic | None) -> bool:
    """Whether two truth tables agree under some renaming of their ports."""
    count = len(first["inputs"])
    if second is None or len(second["inputs"]) != count:
        return False
    wanted = sorted(first["outputs"].values())
    cubes = [np.array(list(table)).reshape((2,) * count) for table in second["outputs"].values()]
    return any(
        sorted("".join(cube.transpose(order).ravel()) for cube in cubes) == wanted
        for order in permutations(range(count))
    )


def traced(document: Document, symbols: list[Symbol]) -> Document:
    """The meaning of labelled ink whose names were never transcribed: each label gets a name of its own."""
    split: list[Symbol] = []
    for symbol in symbols:
        groups = [[stroke] for stroke in symbol["strokes"]] if symbol["kind"] == WIRE else [symbol["strokes"]]
        split += [{"id": f"s{strokes[0]}", "kind": symbol["kind"], "strokes": strokes} for strokes in groups if strokes]
    for symbol in split:
        if symbol["kind"] == TEXT:
            symbol["text"] = symbol["id"]
    sketch: Document = {"domain": "circuit", "strokes": document["strokes"], "symbols": split}
    found = interpret(sketch)
    return {**sketch, **found.meant, "symbols": list(found.symbols or split), "problems": list(found.problems)}


def weakly_labelled(document: Document) -> Document | None:
    """The document with `symbols`, or None if its hints are not borne out. Stray ink stays unlabelled."""
    hints = cast(list[Symbol], document.get("hints", []))
    if not hints or "logic" not in document:
        return None
    result = traced(document, hints)
    if not same_function(document["logic"], result.get("logic")):
        return None
    circuit = circuit_of(result)
    ports = [*circuit["inputs"], *circuit["outputs"]]
    live = {port["net"] for port in ports} | {gate["output"] for gate in circuit["gates"]}
    sure = {gate["symbol"] for gate in circuit["gates"]} | {symbol for port in ports for symbol in port["symbols"]}
    sure |= {symbol for net in circuit["nets"] if net["id"] in live for symbol in net["symbols"]}
    symbols: list[Symbol] = [
        {"id": symbol["id"], "kind": symbol["kind"], "strokes": symbol["strokes"]}
        for symbol in result["symbols"]
        if symbol["id"] in sure
    ]
    labelled = document.copy()
    labelled["symbols"] = symbols
    return labelled
