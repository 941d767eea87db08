"""The shape of `result["circuit"]`, and what each kind of gate computes. Places are in the ink's coordinates."""

from typing import Literal, NotRequired, TypedDict, cast

from recognition.ink.document import XY, Document, InkError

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
    """What a wire's end is attached to: a gate's or a pin's symbol id, or the index of a wire in the same net."""

    to: Literal["input", "output", "pin", "wire"]
    symbol: NotRequired[str]
    wire: NotRequired[int]


class Wire(TypedDict):
    symbol: str
    path: list[XY]
    ends: list[Joint | None]


class Net(TypedDict):
    id: str
    symbols: list[str]
    wires: list[Wire]
    joins: list[XY]
    """Where wires are joined away from their ends, as by a dot on a crossing."""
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


def circuit_of(result: Document) -> Circuit:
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
