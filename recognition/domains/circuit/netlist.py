"""The shape of `result["circuit"]`. Places are in the ink's coordinates."""

from typing import Literal, NotRequired, TypedDict, cast

from recognition.domains.circuit.components.catalogue import BLOCK, COMPONENTS
from recognition.domains.circuit.components.outlines import FAMILIES
from recognition.ink.document import XY, Box, InkError, Meant

GATES = ("and", "or", "not", "nand", "nor", "xor", "xnor")
"""Those that the network learns."""
BUFFER, BUBBLE, PIN, WIRE = "buffer", "bubble", "pin", "wire"
DRAWN_GATES = (*GATES, BUFFER)
BLOCKS = (BLOCK, *COMPONENTS)
STORES = ("flip_flop", "latch")
"""The two entries of `gates` that remember. Every flip-flop and latch is built round one."""
CLOCK = "clock"
"""The net of a clock that has no wire."""

FAMILY = {kind: name for name, family in FAMILIES.items() for kind in family.kinds} | {BUBBLE: "not"}
"""The outline a kind is drawn with, which is also what it computes before any inversion."""
INVERTING = frozenset({family.kinds[1] for family in FAMILIES.values()} | {BUBBLE})

Side = Literal["left", "top", "right", "bottom"]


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
    inner: NotRequired[bool]
    """Whether it is only a part of the block with this `symbol`."""
    copied: NotRequired[bool]
    """Whether it is drawn in the other circuit that the block with this `symbol` stands for."""
    pins: NotRequired[list[str]]
    """What each input of a store is for."""


class BlockLead(TypedDict):
    """A wire at a block. `along` runs from 0 to 1 on its side, rightwards or downwards."""

    net: str
    side: Side
    along: float
    at: XY
    pin: str | None
    output: bool
    inverted: bool
    bubble: bool
    """Whether one is drawn. That of Q̄ inverts nothing."""
    wedge: bool
    label: str
    """What is written at it, inside the block."""
    name: str
    """What is written on its wire."""
    picked: bool
    """Whether the user said which pin it is."""


class Choice(TypedDict):
    pin: str
    output: bool


class Block(TypedDict):
    """A component with named pins. Its `kind` is "block" if it is unknown or stands for another `circuit`."""

    symbol: str
    kind: str
    leads: list[BlockLead]
    choices: list[Choice]
    """The pins that a lead may be."""
    captions: list[str]
    """What is written on it, with each other reading. Any may be the name of a circuit."""
    labels: list[str]
    """The symbols that are written in it."""
    fault: str | None
    """Why it cannot work."""
    box: NotRequired[Box]
    """None is given for a block inside another circuit's block."""
    facing: NotRequired[Side]
    circuit: NotRequired[str]
    """The id of the diagram that it stands for."""


class Memory(TypedDict):
    """A flip-flop or a latch, and the net that holds its bit."""

    name: str
    net: str
    symbol: str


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
    blocks: list[Block]
    spoiled: list[str]
    """The nets that a problem of the wiring is on."""
    memory: NotRequired[list[Memory]]
    clock: NotRequired[str | None]
    """The name of the input that is the clock."""
    idle: NotRequired[dict[str, int]]
    """The inputs that set or reset, each with the level at which it does nothing."""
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
