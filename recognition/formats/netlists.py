"""What the exports of a circuit share."""

import re
import unicodedata
from collections.abc import Callable, Collection
from itertools import chain, count

from recognition.domains.circuit.components.component import Component
from recognition.domains.circuit.logic.evaluation import stages, upstream
from recognition.domains.circuit.logic.lowering import component_of
from recognition.domains.circuit.netlist import Block, Circuit, Gate, circuit_of
from recognition.domains.doubt.wording import caution
from recognition.ink.document import Document, InkError


def sound_circuit_of(result: Document) -> Circuit:
    """The circuit, for an export that would be wrong if any of it were."""
    circuit = circuit_of(result)
    if any(port["held"] for port in circuit["outputs"]) or (not circuit["outputs"] and result.get("problems")):
        causes = list(dict.fromkeys(problem["message"] for problem in result.get("problems", [])))
        raise InkError(" ".join(["The circuit cannot be exported until its problems are fixed.", *causes[:3]]))
    if not circuit["outputs"]:
        raise InkError("The circuit has no output to export.")
    return circuit


def identifiers(
    names: list[str], reserved: Collection[str], suffix: str = "_", key: Callable[[str], str] = str
) -> list[str]:
    """ASCII identifiers that differ by `key`, as like the names as may be: Q' becomes Q_n.

    One that is reserved or taken gets the `suffix`, and after that a number.
    """
    taken = set(reserved)
    found: list[str] = []
    for name in names:
        spelt = re.sub("['’′\u0304\u0305]", "_n", unicodedata.normalize("NFKD", name))
        plain = re.sub(r"[\W_]+", "_", spelt, flags=re.ASCII).strip("_")
        stem = plain if plain[:1].isalpha() else f"p{plain}"
        offers = chain([stem, stem + suffix], (f"{stem}_{number}" for number in count(len(found) + 1)))
        found.append(next(offer for offer in offers if key(offer) not in taken))
        taken.add(key(found[-1]))
    return found


def parts_behind_outputs(circuit: Circuit) -> tuple[list[Gate], list[tuple[Block, Component]]]:
    """The gates that are no block's, each after those that drive it, and the blocks, that an output depends on."""
    needed = upstream([port["net"] for port in circuit["outputs"]], circuit["gates"])
    gates = [gate for stage in stages(circuit["gates"]) for gate in stage if gate["output"] in needed]
    ranks = {gate["symbol"]: rank for rank, gate in enumerate(gates) if gate.get("inner")}
    blocks = sorted(
        (block for block in circuit["blocks"] if block["symbol"] in ranks), key=lambda b: ranks[b["symbol"]]
    )
    known = [(block, component) for block in blocks if (component := component_of(block))]
    return [gate for gate in gates if not gate.get("inner")], known


def warning_of(result: Document) -> str:
    """One line for a comment if the circuit has open questions, or nothing."""
    return caution(result.get("diagrams", []))
