"""The standard gate symbols as lines."""

import numpy as np

from recognition.domains.circuit.components.and_gate import AND
from recognition.domains.circuit.components.curves import hollow, sampled
from recognition.domains.circuit.components.or_gate import OR
from recognition.domains.circuit.components.triangle import TRIANGLE
from recognition.domains.circuit.components.xor_gate import XOR
from recognition.ink.plane import Line

FAMILIES = {family.name: family for family in (AND, OR, XOR, TRIANGLE)}
DRAWN_BUBBLE = 0.15
"""Its radius, in lengths of the body. People draw it larger than it is printed."""


def polylines(family: str, bubble: bool) -> list[Line]:
    """A symbol as people draw it: the body, an XOR's second curve, the bubble."""
    facts = FAMILIES[family]
    lines = [sampled(facts.body)]
    if facts.gap:
        lines.append(sampled([hollow(facts.depth, -facts.gap)]))
    if bubble:
        lines.append(1 + DRAWN_BUBBLE * (1 + np.exp(1j * np.linspace(-np.pi, np.pi, 16))))
    return lines
