"""What there is to know about a gate and its twin with a bubble."""

from collections.abc import Callable
from dataclasses import dataclass, field

from recognition.domains.circuit.components.curves import Curve


@dataclass(frozen=True)
class GateFamily:
    """A pair is for the plain gate and then for the inverting one."""

    name: str
    kinds: tuple[str, str]
    tones: tuple[str, str]
    combine: Callable[[int, int], int]
    """Bit by bit, so that it serves a whole column of a truth table."""
    sign: str
    """Between the operands of a formula. A gate with none has a single input."""
    body: list[Curve]
    verilog: tuple[str, str]
    logisim: tuple[str, str]
    circuitikz: str
    logisim_lengths: tuple[int, int] = (30, 40)
    logisim_attributes: dict[str, str] = field(default_factory=dict)
    depth: float = 0.0
    """How hollow its back is."""
    gap: float = 0.0
    """How far behind the body a second curve stands, if it has one."""

    def back(self, across: float) -> float:
        """Where a wire that comes in at this height meets the symbol."""
        return self.depth * (1 - 4 * across * across) - self.gap
