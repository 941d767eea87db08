"""The drawings that the page replays as examples. `python -m recognition.training.compose.examples` rewrites them."""

import json
from pathlib import Path

import numpy as np

from recognition.ink.document import Document, Stroke
from recognition.ink.plane import line_of, travelled
from recognition.training.compose import automata, circuit, flowcharts
from recognition.training.compose.charts import Chart, Link, Node
from recognition.training.compose.hand import SUBSCRIPT, Hand
from recognition.training.compose.machines import Machine, State
from recognition.training.compose.order import Habits, drawing_order
from recognition.training.compose.page import Page

FOLDER = Path(__file__).resolve().parents[3] / "static" / "examples"

_SPEED = 0.9
"""Pixels a millisecond: brisker than a person, so that a visitor need not wait."""
_PAUSE = 45
"""Milliseconds between strokes, besides the pen's travel."""


def careful_hand(seed: int) -> Hand:
    hand = Hand(np.random.default_rng(seed), mess=0.4)
    hand.slant, hand.letter_width, hand.letter_gap, hand.round_ends = 0.08, 1.05, 0.24, True
    return hand


def finished(page: Page) -> Document:
    return page.document(drawing_order(page.marks, Habits(), page.hand.rng))


def flowchart() -> Document:
    """A countdown."""
    start = Node("terminator", 0, "start")
    read = Node("data", 2j, "read n")
    test = Node("decision", 4j, "n > 0?")
    show = Node("data", 2 + 4j, "print n")
    step = Node("process", 2 + 2j, "n = n - 1")
    end = Node("terminator", 6j, "end")
    links = [
        Link(start, read),
        Link(read, test),
        Link(test, show, "yes"),
        Link(show, step),
        Link(step, test),
        Link(test, end, "no"),
    ]
    chart = Chart([start, read, test, show, step, end], links)
    return finished(flowcharts.draw(chart, careful_hand(1), flowcharts.Style()))


def automaton() -> Document:
    """Accepts the binary numbers that are multiples of three."""
    states = [State(rest, f"q{SUBSCRIPT}{rest}", final=rest == 0, initial=rest == 0) for rest in range(3)]
    transitions = {(rest, (2 * rest + bit) % 3): str(bit) for rest in range(3) for bit in (0, 1)}
    return finished(automata.draw(Machine(states, transitions), careful_hand(1), automata.Style()))


EXAMPLES = {"flowchart": flowchart, "automaton": automaton, "circuit": circuit.example}
"""Each gives its drawing with the truth."""


def replayable(document: Document) -> Document:
    """The ink alone, with times. The pen starts and ends each stroke slowly."""
    strokes: list[Stroke] = []
    clock, pen = 0.0, line_of(document["strokes"][0])[0]
    for stroke in document["strokes"]:
        line = line_of(stroke)
        distances = travelled(line)
        clock += _PAUSE + abs(line[0] - pen) / (2 * _SPEED)
        eased = np.arccos(1 - 2 * distances / max(distances[-1], 1e-9)) / np.pi
        times = clock + eased * (30 + distances[-1] / _SPEED)
        strokes.append({"x": line.real.round(1).tolist(), "y": line.imag.round(1).tolist(), "t": [*map(round, times)]})
        clock, pen = times[-1], line[-1]
    return {"domain": document["domain"], "strokes": strokes}


def write_examples(folder: Path = FOLDER) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, example in EXAMPLES.items():
        text = json.dumps(replayable(example()), separators=(",", ":"))
        (folder / f"{name}.json").write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    write_examples()
