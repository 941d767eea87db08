"""Random automata with a place for each state, before any ink."""

from dataclasses import dataclass

import numpy as np

from recognition.ink.plane import turn
from recognition.training.compose import wording
from recognition.training.compose.chance import scatter, weighted


@dataclass(frozen=True)
class State:
    at: complex
    """Neighbours are about 1 apart."""
    name: str = ""
    final: bool = False
    initial: bool = False


@dataclass(frozen=True)
class Machine:
    states: list[State]
    transitions: dict[tuple[int, int], str]
    """The label, perhaps empty, of the arrow from one state to another."""


def _places(count: int, rng: np.random.Generator) -> list[complex]:
    layout = weighted(rng, {"row": 3 if count < 6 else 0.3, "grid": 4, "ring": 2 * (count > 2), "grown": 3})
    if layout == "row":
        places = [complex(place) for place in range(count)]
    elif layout == "ring":
        radius, start = 0.5 / np.sin(np.pi / count), np.pi + rng.normal(0, 0.4)
        places = [radius * turn(start + 2 * np.pi * place / count) for place in range(count)]
    elif layout == "grid":
        rows = 2 + (count > 4 and rng.random() < 0.4)
        cells = rows * -(-count // rows) + rows * int(rng.integers(2))
        stagger = 0.5 * (rng.random() < 0.3)
        chosen = sorted(rng.permutation(cells)[:count].tolist())
        places = [complex(cell // rows + stagger * (cell % rows % 2), cell % rows) for cell in chosen]
    else:
        places = [0j]
        while len(places) < count:
            angle = np.pi / 4 * round(rng.normal(0, 1.5))
            place = places[int(rng.integers(len(places)))] + rng.uniform(1, 1.5) * turn(angle)
            if min(abs(place - other) for other in places) >= 0.99:
                places.append(place)
    facing = weighted(rng, {1: 8, 1j: 1.3, -1: 0.3, turn(rng.uniform(0, 7)): 0.5})
    stray = rng.uniform(0.01, 0.09)
    return [facing * place + scatter(rng, stray) for place in places]


def random_machine(rng: np.random.Generator) -> Machine:
    count = weighted(rng, {1: 0.5, 2: 2, 3: 3.5, 4: 4, 5: 3, 6: 2, 7: 1.3, 8: 0.8, 9: 0.5, 10: 0.4})
    places, names = _places(count, rng), wording.state_names(count, rng)
    first = weighted(rng, {0: 8, -1: 0.7}) if rng.random() < 0.85 else int(rng.integers(count))
    states = [
        State(at, name, final=rng.random() < (0.7 if place == count - 1 else 0.22), initial=place == first)
        for place, (at, name) in enumerate(zip(places, names, strict=True))
    ]

    def near(state: int, among: range, whim: float) -> int:
        return min(
            among, key=lambda other: abs(places[other] - places[state]) + whim * rng.random() + 99 * (other == state)
        )

    pairs = [(near(state, range(state), 0.5), state) for state in range(1, count)]
    pairs = [pair[::-1] if rng.random() < 0.12 else pair for pair in pairs]
    extra, back, loops = rng.uniform(0, 1.1), rng.uniform(0, 0.5), rng.uniform(0, 0.8)
    for _ in range(rng.poisson(extra * (count - 1))):
        state = int(rng.integers(count))
        pairs.append((state, near(state, range(count), 3)))
    pairs += [pair[::-1] for pair in pairs if rng.random() < back * 0.7]
    pairs += [(state, state) for state in range(count) if rng.random() < loops]
    letters, bare = weighted(rng, wording.ALPHABETS), weighted(rng, {0.0: 7, 0.2: 2.5, 1.0: 0.5})
    return Machine(states, {pair: "" if rng.random() < bare else wording.transition(letters, rng) for pair in pairs})
