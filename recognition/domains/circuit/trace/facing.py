"""Which way each gate faces: its outline is matched in 16 directions, and its wires and neighbours break ties."""

from functools import cache

import numpy as np

from recognition.domains.circuit.components.outlines import polylines
from recognition.domains.circuit.netlist import FAMILY, INVERTING
from recognition.ink.boxes import Nearby
from recognition.ink.geometry import Floats
from recognition.ink.plane import Line, spaced

DIRECTIONS: Line = np.round(np.exp(2j * np.pi * np.arange(16) / 16), 12).astype(np.complex128)
FACINGS = {"right": 1 + 0j, "down": 1j, "left": -1 + 0j, "up": -1j}
"""The values of a gate's `facing` detail."""
SAMPLES = 32

# Costs, in the unit of the match: the mean gap between ink and outline when both fill a unit square.
SLANTED = np.tile([0.0, 0.05, 0.04, 0.05], 4)
NOT_RIGHTWARDS = 0.03
AGAINST_THE_FLOW = 0.03
WIRES = 0.05
A_NAT = 0.02


def evenly(points: Line) -> Line:
    return points[(np.arange(SAMPLES) * len(points)) // SAMPLES]


def _squared(points: Line) -> Floats:
    """(..., n) points stretched to fill the unit square, as (..., n, 2)."""
    parts = []
    for values in (points.real, points.imag):
        low = values.min(-1, keepdims=True)
        parts.append((values - low) / np.maximum(values.max(-1, keepdims=True) - low, 1e-9))
    return np.stack(parts, -1).astype(np.float32)


@cache
def _template(family: str, bubble: bool) -> Floats:
    return _squared(evenly(np.concatenate([spaced(line, 0.02) for line in polylines(family, bubble)])))


def mismatch(ink: Line, family: str, bubble: bool) -> Floats:
    """The chamfer distance from a gate's ink to the standard outline, for each of the DIRECTIONS."""
    turned, template = _squared(evenly(ink) / DIRECTIONS[:, None]), _template(family, bubble)
    gaps = (turned * turned).sum(-1)[..., None] + (template * template).sum(-1) - 2 * turned @ template.T
    return (np.sqrt(np.abs(gaps.min(1))) + np.sqrt(np.abs(gaps.min(2)))).mean(1) / 2


def _wire_support(ink: Line, kind: str, ends: Line, headings: Line) -> Floats:
    """From 0 to 1 for each direction: how well the wires near a gate run into its back and out of its tip."""
    turned = evenly(ink) / DIRECTIONS[:, None]
    back, front = turned.real.min(1, keepdims=True), turned.real.max(1, keepdims=True)
    top, bottom = turned.imag.min(1, keepdims=True), turned.imag.max(1, keepdims=True)
    local, forward = ends / DIRECTIONS[:, None], (headings / DIRECTIONS[:, None]).real
    depth = (local.real - back) / np.maximum(front - back, 1e-9)
    side = np.abs(local.imag - (top + bottom) / 2) / np.maximum(bottom - top, 1e-9)
    entering = ((depth > -0.4) & (depth < 0.6) & (side < 0.5)) * np.maximum(forward, 0) ** 2
    leaving = ((depth > 0.6) & (depth < 1.4) & (side < 0.25)) * np.maximum(-forward, 0) ** 2
    wanted = 1 if FAMILY[kind] == "not" else 2
    return (np.minimum(entering.sum(1), wanted) + leaving.max(1)) / (wanted + 1)


def facings(
    inks: list[Line], kinds: list[str], given: list[complex | None], ends: Line, headings: Line
) -> tuple[list[tuple[complex, tuple[str, float] | None]], complex]:
    """Each gate's direction with its runner-up, and that of the drawing. `headings` point out of the wires' `ends`."""
    if not inks:
        return [], 1 + 0j
    centres = np.array([ink.mean() for ink in inks])
    gate, end = Nearby(ends).pairs(centres, 2.0, 12)
    starts = np.searchsorted(gate, np.arange(len(inks) + 1))
    costs = np.empty((len(inks), len(DIRECTIONS)))
    for index, (ink, kind) in enumerate(zip(inks, kinds, strict=True)):
        if (facing := given[index]) is not None:
            costs[index] = np.abs(DIRECTIONS - facing) > 1e-6
            continue
        costs[index] = mismatch(ink, FAMILY[kind], kind in INVERTING)
        if kind == "not":
            # People leave the bubble off an inverter, or it was taken for a symbol of its own.
            costs[index] = np.minimum(costs[index], mismatch(ink, "not", False) + 0.01)
        near = end[starts[index] : starts[index + 1]]
        if len(near):
            costs[index] -= WIRES * _wire_support(ink, kind, ends[near], headings[near])
    others = np.arange(len(DIRECTIONS))
    flow = int((costs.sum(0) + SLANTED * len(inks) + NOT_RIGHTWARDS * (others != 0)).argmin())
    costs += np.where(others == flow, 0, SLANTED + AGAINST_THE_FLOW)
    found = []
    for own, facing in zip(costs, given, strict=True):
        best = complex(DIRECTIONS[own.argmin()])
        square = zip(((own[::4] - own.min()) / A_NAT).tolist(), FACINGS, strict=True)
        nats, name = min((nats, name) for nats, name in square if (FACINGS[name] / best).real < 0.9)
        found.append((best, (name, nats) if facing is None else None))
    return found, complex(DIRECTIONS[flow])
