"""The shape of `result["circuit"]`, and what each kind of gate computes. Places are in the ink's coordinates."""

import re
from typing import Literal, NotRequired, TypedDict, cast

from recognition.ink.document import XY, Document, InkError, Meant

GATES = ("and", "or", "not", "nand", "nor", "xor", "xnor")
BUBBLE, PIN, WIRE = "bubble", "pin", "wire"

Family = Literal["and", "or", "xor", "not"]
FAMILY: dict[str, Family] = {
    "and": "and",
    "nand": "and",
    "or": "or",
    "nor": "or",
    "xor": "xor",
    "xnor": "xor",
    "not": "not",
    BUBBLE: "not",
}
"""The outline a kind is drawn with, which is also what it computes before any inversion."""
INVERTING = frozenset({"nand", "nor", "xnor", "not", BUBBLE})


class Port(TypedDict):
    """An input. `at` has a place for each time that its name is written; `named` is false if we made the name up."""

    name: str
    net: str
    symbols: list[str]
    at: list[XY]
    named: bool


class Output(Port):
    formula: str | None
    held: bool
    feedback: bool


class Gate(TypedDict):
    """A gate or a bubble. An inverter implied by a name such as A' has the label's `symbol` and no geometry."""

    symbol: str
    kind: str
    inputs: list[str]
    output: str
    at: NotRequired[XY]
    facing: NotRequired[XY]
    size: NotRequired[XY]
    """Along and across the direction it faces."""
    on: NotRequired[str]
    """The gate that a bubble touches."""


class Joint(TypedDict):
    """What a wire's end is attached to: the symbol of a gate, pin or label, or a wire's index in the same net."""

    to: Literal["input", "output", "pin", "name", "wire"]
    symbol: NotRequired[str]
    wire: NotRequired[int]


class Wire(TypedDict):
    """A stretch of wire ink or, with a gate's `symbol`, the gap between that gate and what it touches."""

    symbol: str
    path: list[XY]
    ends: list[Joint | None]


class Join(TypedDict):
    """Two wires, by their index in the net, that are joined away from their ends, as by a dot on a crossing."""

    wires: list[int]
    at: XY


class Net(TypedDict):
    id: str
    symbols: list[str]
    wires: list[Wire]
    joins: list[Join]
    held: bool
    constant: NotRequired[int]


class Name(TypedDict):
    """A name as it is understood, and where it is written. One label may hold several."""

    symbol: str
    text: str
    at: XY


class Circuit(TypedDict):
    inputs: list[Port]
    outputs: list[Output]
    gates: list[Gate]
    nets: list[Net]
    names: list[Name]
    absorbed: list[str]
    """Symbols that are only a part of another, such as the bubble of a NOT gate."""
    feedback: bool
    no_table: str | None
    unit: float
    """The size of a typical gate."""


def circuit_of(result: Meant) -> Circuit:
    if "circuit" not in result:
        raise InkError("This drawing is not a recognised circuit.")
    return cast(Circuit, result["circuit"])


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
