"""Random netlists for the circuit composer, and their truth tables."""

from dataclasses import dataclass, field
from itertools import product

import numpy as np

from recognition.ink.document import Logic
from recognition.training.compose.chance import pick, weighted
from recognition.training.compose.hand import SUBSCRIPT

_KINDS = {"and": 3, "or": 3, "not": 2.5, "nand": 2, "nor": 2, "xor": 2, "xnor": 2}


@dataclass
class Planned:
    """A gate. Signals are numbered inputs first, then gates. `bubbles` has the positions of inverted inputs."""

    kind: str
    inputs: list[int]
    bubbles: set[int] = field(default_factory=set)
    name: str | None = None


@dataclass
class Plan:
    inputs: list[str]
    gates: list[Planned]

    def logic(self) -> Logic:
        """Worked out row by row, with none of the recogniser's code, so that it can check the recogniser."""
        tables = {plain(gate.name): "" for gate in self.gates if gate.name}
        for row in product((0, 1), repeat=len(self.inputs)):
            values = list(row)
            for gate in self.gates:
                ones = sum(values[signal] ^ (place in gate.bubbles) for place, signal in enumerate(gate.inputs))
                every = ones == len(gate.inputs)
                answers = {"and": every, "nand": not every, "or": ones > 0, "xor": ones % 2, "xnor": 1 - ones % 2}
                values.append(int(answers.get(gate.kind, not ones)))
                if gate.name:
                    tables[plain(gate.name)] += str(values[-1])
        return {"inputs": [plain(name) for name in self.inputs], "outputs": tables}


def plain(name: str) -> str:
    return name.replace(SUBSCRIPT, "")


def _names(rng: np.random.Generator, count: int) -> tuple[list[str], list[str]]:
    """For the inputs, and more than enough for the outputs."""
    letters = "ABCDEFGHJKLMNPQRSTUVWXYZ"
    style = weighted(rng, {"run": 6, "indexed": 1.5, "words": 1.5})
    if style == "indexed":
        first, second = (letters[index] for index in rng.choice(len(letters), 2, replace=False))
        mark = SUBSCRIPT * int(rng.random() < 0.7)
        return [f"{first}{mark}{k}" for k in range(count)], [f"{second}{mark}{k}" for k in range(12)]
    start = 0 if style == "words" or rng.random() < 0.7 else int(rng.integers(len(letters) - count))
    inputs = list(letters[start : start + count])
    ends = pick(rng, ["YZXW", "FGH", "QRS", "XYZ", letters[start + count :]]) + letters[::-1]
    outputs = [letter for letter in dict.fromkeys(ends) if letter not in inputs]
    if style == "words":
        inputs[-1] = pick(rng, ["Cin", "Sel", "En", "CLK", "in", "Reset"])
        outputs.insert(int(rng.integers(2)), pick(rng, ["Cout", "Sum", "Out", "carry", "Q1"]))
    elif rng.random() < 0.45:
        return [name.lower() for name in inputs], [name.lower() for name in outputs]
    return inputs, outputs


def random_plan(rng: np.random.Generator) -> Plan:
    count = weighted(rng, {2: 2.5, 3: 4, 4: 2.5, 5: 1})
    inputs, outputs = _names(rng, count)
    bubbly = weighted(rng, {0.0: 7, 0.2: 3})
    gates: list[Planned] = []
    unused = list(range(count))
    for _ in range(weighted(rng, {1: 1, 2: 1.5, 3: 2, 4: 3, 5: 3, 6: 2, 8: 1.5, 10: 0.7})):
        kind, signals = weighted(rng, _KINDS), count + len(gates)
        wanted = 1 if kind == "not" else min(weighted(rng, {2: 8, 3: 1.6, 4: 0.5}), signals)
        chosen: list[int] = []
        while len(chosen) < wanted:
            fresh = unused and rng.random() < 0.65
            signal = pick(rng, unused) if fresh else int(rng.integers(count if rng.random() < 0.7 else signals))
            if signal not in chosen:
                chosen.append(signal)
        unused = [signal for signal in unused if signal not in chosen] + [signals]
        bubbles = {place for place in range(wanted) if kind != "not" and rng.random() < bubbly}
        gates.append(Planned(kind, chosen, bubbles))
    ends = [gate for index, gate in enumerate(gates) if count + index in unused or rng.random() < 0.06]
    for gate, name in zip(ends, outputs, strict=False):
        gate.name = name
    kept = [signal for signal in range(count + len(gates)) if signal >= count or signal not in unused]
    for gate in gates:
        gate.inputs = [kept.index(signal) for signal in gate.inputs]
    return Plan([inputs[rank] for rank, signal in enumerate(kept) if signal < count], gates)
