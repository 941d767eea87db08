"""Circuits drawn with a ruler, a gate being 100 across, so that each test shows one rule."""

import numpy as np

from recognition.domains.circuit import NOTATION
from recognition.domains.circuit.components.outlines import polylines
from recognition.domains.circuit.netlist import FAMILY, INVERTING
from recognition.domains.diagrams import as_one_diagram


class Bench:
    def __init__(self):
        self.marks = []

    def add(self, kind, lines, **extra):
        self.marks.append((kind, [np.array(line, complex) for line in lines], extra))
        return f"m{len(self.marks) - 1}"

    def gate(self, kind, at=0, facing=1):
        """`at` is the middle of the back. The tip is 100 further on, or 130 with a bubble."""
        return self.add(kind, [at + 100 * facing * line for line in polylines(FAMILY[kind], kind in INVERTING)])

    def wire(self, *corners):
        return self.add("wire", [corners])

    def dot(self, at):
        steps = np.linspace(0, 1, 30)
        return self.add("wire", [at + 7 * (1 - steps) * np.exp(20j * steps)])

    def bubble(self, at):
        return self.add("bubble", [at + 11 * np.exp(1j * np.linspace(0, 6.3, 20))])

    def name(self, text, at, **extra):
        return self.add("text", [at + np.array([-15 + 20j, -20j, 15 + 20j])], text=text, **extra)

    def input(self, text, *corners):
        self.name(text, corners[0] - 35)
        return self.wire(*corners)

    def output(self, text, *corners):
        self.name(text, corners[-1] + 35)
        return self.wire(*corners)

    def simple(self, kind, at=0, inputs="ab", output="y"):
        """A gate with a named stub at each terminal."""
        for text, y in zip(inputs, np.linspace(-30, 30, len(inputs)) * (len(inputs) > 1), strict=True):
            if text:
                self.input(text, at - 120 + 1j * y, at + 1j * y)
        if output:
            self.output(output, at + (130 if kind in INVERTING else 100), at + 250)
        return self.gate(kind, at)

    def result(self, turn=1):
        return interpreted(self.sketch(turn))

    def sketch(self, turn=1):
        strokes, symbols = [], []
        for number, (kind, lines, extra) in enumerate(self.marks):
            own = list(range(len(strokes), len(strokes) + len(lines)))
            strokes += [{"x": (line * turn).real.tolist(), "y": (line * turn).imag.tolist()} for line in lines]
            symbols.append({"id": f"m{number}", "kind": kind, "strokes": own, **extra})
        return {"domain": "circuit", "strokes": strokes, "symbols": symbols}

    def tables(self, turn=1):
        result = self.result(turn)
        assert result["problems"] == []
        return result["logic"]["outputs"]


def interpreted(document):
    return as_one_diagram(NOTATION, document)


def latch():
    """Two NOR gates: R above with Q, S below with Q'."""
    bench = Bench()
    for y, side, given, taken in ((0, 1, "R", "Q"), (300, -1, "S", "Q'")):
        bench.gate("nor", 1j * y)
        bench.input(given, -200 + 1j * (y - 30 * side), 1j * (y - 30 * side))
        bench.output(taken, 130 + 1j * y, 300 + 1j * y)
        far = 300 - y - 30 * side
        bench.wire(200 + 1j * y, 200 + 1j * (y + 80 * side), -60 + 1j * (far - 50 * side), -60 + 1j * far, 1j * far)
    return bench


def in_order(logic, inputs):
    """The tables with their inputs in another order."""
    axes = [logic["inputs"].index(name) for name in inputs]
    cubes = {name: np.array(list(table)).reshape((2,) * len(axes)) for name, table in logic["outputs"].items()}
    return {name: "".join(cube.transpose(axes).ravel()) for name, cube in cubes.items()}
