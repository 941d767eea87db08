"""A circuit drawn again less tidily, with the same nets. Lengths are in gate sizes."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from recognition.domains.circuit.netlist import PIN, WIRE, Circuit
from recognition.ink.document import TEXT, Document, Symbol
from recognition.ink.plane import Line, centred, fractions, ink_of, longer_side, spaced, turn, unit_vector
from recognition.training.compose.chance import pick, scatter

STEP = 0.03
SHORTEST = 0.5
"""Smaller wire ink is a dot or a stub, and is only moved."""
COPY = "~"
"""In the id of a new wire, after that of the wire which it is a part of."""
# How far things move, and how often each habit shows, in the messiest drawing.
END_SHIFT, DRIFT, LABEL_SHIFT, SPLICE_SHIFT = 0.085, 0.025, 0.16, 0.12
SPLICED, SPLICED_AT_A_CROSSING, STUTTERED, RETRACED, DOUBLED_BACK, HOOKED = 0.2, 0.15, 0.15, 0.08, 0.06, 0.12
DOTTED, RUN_ON, ANNOTATED = 0.3, 0.3, 0.5


@dataclass(frozen=True)
class Warp:
    """From the ink's coordinates to gate sizes, stretched, mirrored and turned."""

    across: complex
    down: complex

    @classmethod
    def random(cls, rng: Generator, unit: float) -> "Warp":
        facing = turn(rng.normal(0, 0.04)) * pick(rng, [1] * 8 + [1j, -1j]) / unit
        stretch = np.exp(rng.normal(0, 0.12))
        return cls(facing * stretch, facing * (1j * pick(rng, [1, -1]) / stretch + rng.normal(0, 0.04)))

    def __call__(self, line: Line) -> Line:
        return line.real * self.across + line.imag * self.down


def _lengthened(line: Line, extra: float) -> Line:
    """At its last point."""
    if extra < 0:
        return line[: max(len(line) + int(extra / STEP), len(line) * 2 // 3, 2)]
    return np.append(line, line[-1] + extra * unit_vector(line[-1] - line[max(len(line) - 8, 0)]))


def _spliced(line: Line, at: int, rng: Generator) -> list[Line]:
    overlap = int(
        np.clip(rng.normal(0.04, SPLICE_SHIFT) + rng.exponential(0.5) * (rng.random() < 0.15), -0.3, 2) / STEP
    )
    rest = line[int(np.clip(at - overlap, 4, len(line) - 4)) :]
    return [line[:at], rest + scatter(rng, 0.035) * fractions(len(rest))[::-1]]


def _messier(line: Line, others: Line, mess: float, rng: Generator) -> list[Line]:
    def shows(chance: float) -> bool:
        return bool(rng.random() < chance * mess)

    line = spaced(line, STEP) + scatter(rng, DRIFT * mess)
    for _ in range(2):
        line = _lengthened(line, float(np.clip(rng.standard_t(4) * END_SHIFT * mess, -0.45, 0.35)))[::-1]
    lines = [line := spaced(line, STEP)]
    if len(line) > 24:
        inner = line[10:-10:2]
        if shows(SPLICED):
            lines = _spliced(line, int(rng.integers(10, len(line) - 10)), rng)
        elif shows(SPLICED_AT_A_CROSSING) and len(others):
            lines = _spliced(line, 10 + 2 * int(np.abs(inner[:, None] - others).min(1).argmin()), rng)
        elif shows(STUTTERED) and len(others):
            at = 10 + 2 * int((np.abs(inner[:, None] - others).min(1) + rng.exponential(0.3, len(inner))).argmin())
            at, back = min(at + int(rng.integers(6)), len(line) - 2), int(rng.integers(3, 10))
            again = [line[at : at - back : -1] + scatter(rng, 0.02), line[at - back : at] + scatter(rng, 0.02)]
            lines = [np.concatenate([line[:at], *again * int(rng.integers(1, 3)), line[at:]])]
        if shows(RETRACED):
            start = int(rng.integers(len(line) - 10)) * (rng.random() < 0.6)
            lines.append(line[start : start + int(rng.integers(10, 50))] + scatter(rng, 0.03))
    for index, part in enumerate(lines):
        part = part[:: pick(rng, [1, -1])]
        if shows(DOUBLED_BACK):
            tail = part[: -int(rng.integers(6, 30)) : -1]
            part = np.concatenate([part, tail + scatter(rng, 0.04) * fractions(max(len(tail), 2))[: len(tail)]])
        elif shows(HOOKED):
            part = np.append(part, part[-1] + scatter(rng, 0.06))
        lines[index] = part
    return lines


def _dot(at: complex, rng: Generator) -> Line:
    steps = fractions(20)
    return at + scatter(rng, 0.025) + rng.uniform(0.03, 0.11) * (1 - 0.8 * steps) * np.exp(16j * steps)


def distorted(sketch: Document, circuit: Circuit, mess: float, rng: Generator) -> tuple[Document, Warp]:
    """`mess` runs from 0 to 1. Each symbol keeps its id, but for wires: see `COPY`."""
    warp = Warp.random(rng, circuit["unit"])
    inks = {symbol["id"]: [warp(line) for line in ink_of(sketch, symbol)] for symbol in sketch["symbols"]}
    dots, runs_on = [], rng.random() < RUN_ON * mess
    for wire in (wire for net in circuit["nets"] for wire in net["wires"]) if rng.random() < DOTTED else ():
        for side, joint in enumerate(wire["ends"]):
            if joint and joint["to"] == "wire" and rng.random() < 0.7:
                dots.append((wire["symbol"], at := complex(warp(np.array(complex(*wire["path"][-side]))))))
                # With a dot to say so, a wire may go on past the one that it taps.
                line = inks[wire["symbol"]][0][:: 1 if side else -1]
                if runs_on and abs(line[-1] - at) < 0.1 and longer_side(line) > SHORTEST:
                    longer = _lengthened(spaced(line, STEP), rng.uniform(0.2, 0.9))
                    inks[wire["symbol"]][0] = longer[:: 1 if side else -1]
    wires = {s["id"]: spaced(inks[s["id"]][0], 0.1) for s in sketch["symbols"] if s["kind"] == WIRE and inks[s["id"]]}
    pins = {symbol["id"] for symbol in sketch["symbols"] if symbol["kind"] == PIN}
    redrawn: Document = {"strokes": [], "symbols": []}

    def add(symbol: Symbol, lines: list[Line]) -> None:
        rows = range(len(redrawn["strokes"]), len(redrawn["strokes"]) + len(lines))
        redrawn["symbols"].append({**symbol, "strokes": list(rows), "spans": []})
        redrawn["strokes"] += [{"x": line.real.tolist(), "y": line.imag.tolist()} for line in lines]

    for symbol in sketch["symbols"]:
        name, lines = symbol["id"], inks[symbol["id"]]
        if name in wires and longer_side(lines[0]) > SHORTEST:
            others = np.concatenate([np.zeros(0, complex), *(line for other, line in wires.items() if other != name)])
            for number, part in enumerate(part for line in lines for part in _messier(line, others, mess, rng)):
                add({**symbol, "id": f"{name}{COPY}{number}"}, [part])
        elif lines:
            shift = scatter(
                rng, mess * (LABEL_SHIFT if symbol["kind"] == TEXT and symbol.get("owner") not in pins else DRIFT)
            )
            add({**symbol, "corrected": symbol["kind"] != TEXT}, [line + shift for line in lines])
    labels = [symbol for symbol in sketch["symbols"] if symbol["kind"] == TEXT and inks[symbol["id"]]]
    for number in range(int(rng.integers(1, 5)) if labels and wires and rng.random() < ANNOTATED * mess else 0):
        # Writing beside a wire, as values and the names of inner wires are.
        label, at = pick(rng, labels), pick(rng, list(pick(rng, list(wires.values()))))
        aside = centred(
            inks[label["id"]], at + pick(rng, [-1j, -1j, 1j, 1]) * rng.uniform(0.3, 0.7), rng.uniform(0.6, 1)
        )
        add({"id": f"{COPY}note{number}", "kind": TEXT, "strokes": [], "text": "n"}, aside)
    for number, (name, at) in enumerate(dots):
        add({"id": f"{name}{COPY}dot{number}", "kind": WIRE, "strokes": []}, [_dot(at, rng)])
    return redrawn, warp
