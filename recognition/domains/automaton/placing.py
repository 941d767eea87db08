"""A machine as placed symbols, laid out so that it reads back as itself."""

import cmath
import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from statistics import fmean
from typing import TypedDict

import numpy as np
from scipy.spatial import KDTree

from recognition.domains.automaton.alphabet import label_lines, spelled
from recognition.domains.automaton.budget import MAX_STATES
from recognition.domains.automaton.model import BLANK, Automaton, Rule, State, initial_of, moves_of
from recognition.ink.corrections import correction
from recognition.ink.document import XY, Correction, Placed
from recognition.ink.validate import MAX_STROKES, MAX_TEXT, check_count

# Lengths are in radii of a state.
RADIUS = 32.0
"""In pixels, for short names."""
ROW = 4.6
COLUMN = 4.4
"""Between centres, besides the room for a label."""
CLEARANCE = 1.45
"""From an arrow to the centre of a state that it passes."""
LETTER = 10.0
"""The width of a character, in pixels."""
BOWS = (0.0, 0.14, 0.22, 0.32, 0.45)
"""How far an arrow's middle may stand off the straight line, as shares of its length."""

_ALONG = np.linspace(0, 1, 21)


class Placement(TypedDict):
    """The `corrections` keep unconnected states in the machine, and fix its type and conventions."""

    placed: list[Placed]
    corrections: list[Correction]


def placed_machine(
    automaton: Automaton, centres: Mapping[str, complex] | None = None, radius: float | None = None
) -> Placement:
    """At the states' given `centres`, or else in columns from left to right. The ids are the caller's to change."""
    check_count(len(automaton["states"]), MAX_STATES, "states", "The machine to place")
    rules: defaultdict[tuple[str, str], dict[Rule, None]] = defaultdict(dict)
    for way, rule in moves_of(automaton):
        rules[way["source"], way["target"]][rule] = None
    check_count(len(rules), MAX_STROKES // 2, "arrows", "The machine to place")
    lines = {pair: label_lines(automaton["type"], list(each)) for pair, each in rules.items()}
    texts = {state["id"]: _text_in(state) for state in automaton["states"]}
    radius = radius or min(max(RADIUS, 0.45 * LETTER * max(map(len, texts.values())) + 8), 2.2 * RADIUS)
    widest = max((len(line) for each in lines.values() for line in each), default=1)
    tallest = max(map(len, lines.values()), default=1)
    step = complex(COLUMN * radius + LETTER * min(widest, 24), ROW * radius + 2 * LETTER * min(tallest - 1, 8))
    at = dict(centres or _in_columns(automaton, step))

    ids = {state: f"state{number}" for number, state in enumerate(texts)}
    placed: list[Placed] = []
    for state in automaton["states"]:
        corners = [at[state["id"]] + side * radius * (1 + 1j) for side in (-1, 1)]
        kind, box = "final_state" if state["final"] else "state", [*_xy(corners[0]), *_xy(corners[1])]
        placed.append({"id": ids[state["id"]], "kind": kind, "box": box, "text": texts[state["id"]]})

    router = _Router(at, radius)
    paths = {pair: router.arrow(*pair, two_way=pair[::-1] in lines) for pair in lines if pair[0] != pair[1]}
    for start in initial_of(automaton):
        tail = at[start] + 2.4 * radius * router.free_side(start, (-1, -1j, 1j, 1))
        placed.append({"id": f"to{ids[start]}", "kind": "initial_arrow", "target": ids[start], "path": [_xy(tail)]})
    for (source, target), label in lines.items():
        for text in _within_limit(label):
            arrow: Placed = {"id": f"arrow{len(placed)}", "kind": "arrow", "source": ids[source], "target": ids[target]}
            path = router.loop(source) if source == target else paths[source, target]
            placed.append({**arrow, "text": text, **({"path": [*map(_xy, path)]} if path else {})})  # type: ignore[typeddict-item]
    # A setting holds while any symbol that it names is there.
    states = list(ids.values())
    said = [correction("setting", states, name=name, value=value) for name, value in _settings(automaton).items()]
    return {"placed": placed, "corrections": [correction("diagram", states), *said]}


def _xy(point: complex) -> XY:
    return [round(point.real, 1), round(point.imag, 1)]


def _text_in(state: State) -> str:
    name = state["name"][: MAX_TEXT // 2]
    if "output" not in state:
        return name
    return "".join(f"'{char}'" if char in "/|" else char for char in name) + "/" + spelled(state["output"])


def _within_limit(lines: list[str]) -> Iterator[str]:
    """A label that would be too long is shared among several arrows."""
    text = ""
    for line in lines:
        if text and len(text) + len(line) >= MAX_TEXT:
            yield text
            text = ""
        text += "\n" * bool(text) + line
    yield text


def _settings(automaton: Automaton) -> dict[str, str]:
    settings = {"type": automaton["type"]} | ({"starts": "several"} if len(initial_of(automaton)) > 1 else {})
    if automaton["type"] == "turing":
        settings |= {"blank": BLANK, "halting": "circles"}
    elif any("e" in rule for _, rule in moves_of(automaton)):
        settings["e"] = "letter"
    return settings | {key: str(automaton.get(key)) for key in ("bottom", "acceptance", "tape") if key in automaton}


def _in_columns(automaton: Automaton, step: complex) -> dict[str, complex]:
    """A state's column is its distance from the start, and it stands level with those that lead to it."""
    targets, sources = defaultdict(list), defaultdict(list)
    for way in automaton["transitions"]:
        targets[way["source"]].append(way["target"])
        sources[way["target"]].append(way["source"])
    left = dict.fromkeys(state["id"] for state in automaton["states"])
    at: dict[str, complex] = {}
    column, number = initial_of(automaton), 0
    while left:
        column = column or [next(iter(left))]
        column.sort(key=lambda state: fmean([at[source].imag for source in sources[state] if source in at] or [0]))
        for row, state in enumerate(column):
            at[state] = complex(number * step.real, (row - (len(column) - 1) / 2) * step.imag)
            del left[state]
        column = list(dict.fromkeys(target for state in column for target in targets[state] if target in left))
        number += 1
    return at


class _Router:
    """Bends arrows round the states in their way, and gives loops and start arrows the sides that are left."""

    def __init__(self, at: dict[str, complex], radius: float) -> None:
        self.at, self.radius, self.order = at, radius, {state: place for place, state in enumerate(at)}
        self.tree = KDTree([(centre.real, centre.imag) for centre in at.values()])
        self.taken: defaultdict[str, list[complex]] = defaultdict(list)

    def arrow(self, source: str, target: str, two_way: bool) -> list[complex]:
        """Its bends, or none if its usual course is clear, so that it follows its states when they are moved."""
        start, step = self.at[source], self.at[target] - self.at[source]
        # Two opposite arrows each keep to their own left.
        bows = BOWS[1:] if two_way else (0.0, *(side * bow for bow in BOWS[1:] for side in (1, -1)))
        courses = start + step * (_ALONG - 4j * np.outer(bows, _ALONG * (1 - _ALONG)))
        gaps, nearest = self.tree.query(np.stack([courses.real, courses.imag], axis=-1))
        gaps = np.where(np.isin(nearest, (self.order[source], self.order[target])), np.inf, gaps)
        best = int(np.minimum(gaps.min(axis=1), CLEARANCE * self.radius).argmax())
        course = courses[best].tolist()
        self.taken[source].append(course[2] - course[0])
        self.taken[target].append(course[-3] - course[-1])
        clear = [
            point
            for point in course[2:-2:2]
            if min(abs(point - course[0]), abs(point - course[-1])) > 1.2 * self.radius
        ]
        return clear if best else []

    def free_side(self, state: str, sides: tuple[complex, ...]) -> complex:
        """The first of them with room, or else the one with most."""

        def room(side: complex) -> float:
            return min([math.pi / 3.5, *(abs(cmath.phase(other / side)) for other in self.taken[state])])

        self.taken[state].append(side := max(sides, key=room))
        return side

    def loop(self, state: str) -> list[complex]:
        """Its bends, or none if it can stand in the usual place, on top."""
        side = self.free_side(state, (-1j, 1j, 1, -1, *(cmath.rect(1, math.pi * k / 4) for k in (-1, -3, 1, 3))))
        circle = [1.55 + cmath.rect(0.5, angle) for angle in np.linspace(-2.1, 2.1, 11)]
        return [] if side == -1j else [self.at[state] + self.radius * side * point for point in circle]
