"""The rectangular gates of IEC 60617. A bubble on the output makes one a NAND, NOR, XNOR or NOT."""

from recognition.domains.circuit.components.component import Component, Logic, Terminal

MOST_INPUTS = 8
_ONE = r"[1il|]"


def _box(gate: str, shown: str, caption: str, fewest: int, most: int) -> Component:
    def behaviour(logic: Logic) -> dict[str, str]:
        return {"Y": logic.gate(gate, *logic.pins.values())}

    rows = (0.3, 0.7) if fewest == 2 else (0.5,)
    inputs = [Terminal(chr(ord("A") + k), 1j * row, "", shown="") for k, row in enumerate(rows)]
    inputs += [
        Terminal(chr(ord("A") + k), 0.5j, "", optional=True, shown="", placeable=False) for k in range(fewest, most)
    ]
    terminals = (*inputs, Terminal("Y", 1 + 0.5j, "", output=True, shown=""))
    title = f"{gate.upper() if fewest > 1 else 'Buffer'} box ({shown})"
    return Component(
        f"iec_{gate}", title, terminals, caption, 3.5, behaviour, shown=shown, size=56 + 72j, tone="blue", gate=gate
    )


IEC_BOXES = (
    _box("and", "&", "&|and", 2, MOST_INPUTS),
    _box("or", "≥1", f"(≥|⩾|>=?){_ONE}|or", 2, MOST_INPUTS),
    # With more inputs the standard means "exactly one" and most people mean parity, so such a box stays unknown.
    _box("xor", "=1", f"={_ONE}|xor", 2, 2),
    _box("buffer", "1", f"{_ONE}|buf(fer)?", 1, 1),
)
