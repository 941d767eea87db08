"""What the exports of a circuit share."""

import re

from recognition.domains.circuit.netlist import Circuit, circuit_of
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


def identifiers(names: list[str], reserved: set[str]) -> list[str]:
    """Distinct ASCII identifiers for other programs, as like the names as may be: Q' becomes Q_n."""
    taken = set(reserved)
    found: list[str] = []
    for name in names:
        plain = re.sub(r"\W+", "_", re.sub("['’′]", "_n", name), flags=re.ASCII).strip("_")
        stem = unique = plain if plain[:1].isalpha() else f"p{plain}"
        number = len(found)
        while unique in taken:
            unique = f"{stem}_" if unique == stem else f"{stem}_{(number := number + 1)}"
        taken.add(unique)
        found.append(unique)
    return found
