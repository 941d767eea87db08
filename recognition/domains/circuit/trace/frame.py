"""The scale at which a circuit is traced."""

from dataclasses import dataclass

import numpy as np

from recognition.ink.document import XY


@dataclass(frozen=True)
class Frame:
    """Tracing measures everything in gate sizes."""

    unit: float

    def place(self, point: complex) -> XY:
        # Significant digits and not decimals, since the ink's units are arbitrary.
        digits = 3 - int(np.floor(np.log10(self.unit)))
        return [round(point.real * self.unit, digits), round(point.imag * self.unit, digits)]
