"""Every component, and each as a kind of symbol that can be placed."""

from functools import partial

import numpy as np

from recognition.domains.base import Kind, Pin
from recognition.domains.circuit.components.component import Component
from recognition.domains.circuit.components.d_flip_flop import D_FLIP_FLOP
from recognition.domains.circuit.components.d_latch import D_LATCH
from recognition.domains.circuit.components.decoder import DECODERS
from recognition.domains.circuit.components.family import GateFamily
from recognition.domains.circuit.components.full_adder import FULL_ADDER
from recognition.domains.circuit.components.half_adder import HALF_ADDER
from recognition.domains.circuit.components.iec import IEC_BOXES
from recognition.domains.circuit.components.jk_flip_flop import JK_FLIP_FLOP
from recognition.domains.circuit.components.multiplexer import MULTIPLEXERS
from recognition.domains.circuit.components.outlines import DRAWN_BUBBLE, polylines
from recognition.domains.circuit.components.sr_flip_flop import SR_FLIP_FLOP
from recognition.domains.circuit.components.sr_latch import SR_LATCH
from recognition.domains.circuit.components.t_flip_flop import T_FLIP_FLOP
from recognition.ink.document import OTHER
from recognition.ink.plane import Polyline, simplify

BLOCK, MULTIPLEXER = "block", MULTIPLEXERS[0].name
"""The two shapes that the network tells apart."""

COMPONENTS = {
    component.name: component
    for component in (
        *MULTIPLEXERS,
        *(D_FLIP_FLOP, T_FLIP_FLOP, JK_FLIP_FLOP, SR_FLIP_FLOP, D_LATCH, SR_LATCH),
        *DECODERS,
        *(HALF_ADDER, FULL_ADDER),
        *IEC_BOXES,
    )
}
WEDGE = 0.16
"""The depth of a clock wedge, in shorter sides of its box."""
GATE_HEIGHT = 56


def _scaled(shares: complex, size: complex) -> complex:
    return complex(shares.real * size.real, shares.imag * size.imag)


def gate_kind(family: GateFamily, inverting: bool) -> Kind:
    length = family.gap + 1 + 2 * DRAWN_BUBBLE * inverting

    def share(point: complex) -> complex:
        return complex((point.real + family.gap) / length, point.imag + 0.5)

    body, *others = polylines(family.name, inverting)
    if inverting:
        # The boundary is all that stands in for a placed symbol, so it goes round the bubble too.
        tip = int(np.argmax(body.real))
        body = np.concatenate([body[: tip + 1], others.pop(), body[tip:]])
    lines = [[share(point) for point in simplify(line, 0.004)] for line in (body, *others)]
    rows = {"A": -0.25, "B": 0.25} if family.sign else {"A": 0.0}
    pins = [Pin(name, share(complex(family.back(row), row))) for name, row in rows.items()]
    name = family.kinds[inverting]
    learnt = bool(family.sign) or inverting
    return Kind(
        name,
        name.upper() if learnt else name.capitalize(),
        tone=family.tones[inverting],
        outline=lambda size: [[_scaled(point, size) for point in line] for line in lines],
        size=complex(round(length * GATE_HEIGHT / 8) * 8, GATE_HEIGHT),
        pins=(*pins, Pin("Y", 1 + 0.5j, output=True)),
        learnt=learnt,
        seen_as=OTHER if learnt else family.kinds[1],
    )


def ring(size: complex) -> list[Polyline]:
    return [[_scaled(0.5 + 0.5j + complex(np.exp(1j * angle)) / 2, size) for angle in np.linspace(0, 2 * np.pi, 17)]]


def corners(taper: float) -> Polyline:
    """Of a box or a trapezium that faces right, in shares of its size."""
    return [0j, 1 + 1j * taper, 1 + 1j * (1 - taper), 1j]


def on_outline(at: complex, taper: float) -> complex:
    """A place on a box's edge, moved onto the slanted side where there is one."""
    return complex(at.real, abs(at.imag - taper * at.real)) if at.imag in (0, 1) else at


def _outline(component: Component, size: complex) -> list[Polyline]:
    depth = WEDGE * min(size.real, size.imag)
    clocks = [_scaled(terminal.at, size) for terminal in component.terminals if terminal.edge]
    boundary = [_scaled(corner, size) for corner in corners(component.taper)]
    return [[*boundary, boundary[0]], *([at - 0.7j * depth, at + depth, at + 0.7j * depth] for at in clocks)]


def component_kind(component: Component) -> Kind:
    kind = partial(
        Kind,
        component.name,
        component.title,
        tone=component.tone,
        outline=partial(_outline, component),
        size=component.size,
        pins=tuple(
            Pin(t.name, on_outline(t.at, component.taper), t.output) for t in component.terminals if t.placeable
        ),
    )
    if component.name == MULTIPLEXER:
        return kind()
    return kind(learnt=False, seen_as=MULTIPLEXER if component.taper else BLOCK)
