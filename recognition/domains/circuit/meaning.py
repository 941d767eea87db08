"""From a result's symbols to its circuit, truth table and problems."""

from itertools import chain

import numpy as np

from recognition.domains.base import Interpretation
from recognition.domains.circuit.logic.summary import same_netlist, summarise
from recognition.domains.circuit.netlist import circuit_of
from recognition.domains.circuit.trace.link_doubts import link_doubts, overruled_links
from recognition.domains.circuit.trace.oddities import noticed, oddity, unsure_names
from recognition.domains.circuit.trace.second_look import looked_over
from recognition.ink.document import Document, Logic, Meant

MOST_PROBLEMS = 4
"""With more, a drawing is unfinished, and its links are not asked about until some are mended."""


def interpret(sketch: Document) -> Interpretation:
    """The `circuit`, and `logic` if any output has a truth table. Port names get their `owner`."""
    traced, facings = looked_over(sketch)
    meant, problems = summarise(traced.circuit, traced.wiring.problems)
    links = traced.layout, traced.way
    doubts, asked = (link_doubts(*links), overruled_links(*links)) if len(problems) <= MOST_PROBLEMS else ((), [])
    odd, blocks = noticed(traced), traced.wiring.identities
    return Interpretation(
        meant,
        problems,
        traced.layout.sketch["symbols"],
        doubts=chain(doubts, facings, *(block.doubts for block in blocks)),
        questions=[*asked, *(item for block in blocks for item in block.questions), *odd, *unsure_names(traced)],
        oddity=oddity(odd, meant.get("logic")),
        strain=traced.way.faults,
    )


def same(first: Meant, second: Meant) -> bool:
    """Whether the same labels are the inputs and outputs, with the same tables.

    How a label is spelt counts only where that joins or parts nets: `unsure_names` asks about the rest. What is
    written beside an inner wire may or may not be its name, and that changes no output.
    """
    if any(port["held"] or port["feedback"] for port in circuit_of(first)["outputs"]) or "logic" not in first:
        return same_netlist(first, second)
    return "logic" in second and _tables(first, first["logic"]) == _tables(second, second["logic"])


def _tables(meant: Meant, logic: Logic) -> tuple[list[str], dict[str, bytes]]:
    """By the labels of the ports, with the inputs in the order of those."""
    circuit = circuit_of(meant)
    read = {net for gate in circuit["gates"] for net in gate["inputs"]}
    at_ends = {end.get("symbol") for net in circuit["nets"] for wire in net["wires"] for end in wire["ends"] if end}
    inputs = [min(port["symbols"], default=port["name"]) for port in circuit["inputs"]]
    tables = {
        min(port["symbols"], default=port["name"]) + f" {port['at'][:1]}" * bool(port["symbols"]): table.encode()
        for port in circuit["outputs"]
        if (table := logic["outputs"].get(port["name"]))
        if not (port["symbols"] and port["net"] in read and at_ends.isdisjoint(port["symbols"]))
    }
    places = [port["at"] * bool(port["symbols"]) for port in circuit["inputs"]]
    order = sorted(range(len(inputs)), key=lambda k: (inputs[k], sorted(places[k])))
    cubes = {name: np.frombuffer(table, np.uint8).reshape((2,) * len(order)) for name, table in tables.items()}
    return sorted(inputs), {name: cube.transpose(order).tobytes() for name, cube in cubes.items()}
