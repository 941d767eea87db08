"""Pages put together from generated drawings and notes."""

from functools import cache

import numpy as np

from recognition.ink.geometry import bounds, points_of, stroke_of
from recognition.ink.plane import to_points
from recognition.training.board.pieces import Notes, without_extras
from recognition.training.board.writing import Maths, Writer
from recognition.training.compose import synthetic
from recognition.training.compose.hand import Simulated

LETTER = 20


@cache
def drawing(domain, number=0):
    """The strokes of a diagram of middling size."""
    found = (without_extras(synthetic.drawing(domain, np.random.default_rng([number, seed]))) for seed in range(99))
    return next(each["strokes"] for each in found if 30 < len(each["strokes"]) < 70)


def writer(seed=0):
    return Writer(Simulated("pen").hand(np.random.default_rng(seed)), Maths())


def strokes_of(ink):
    return [stroke_of(to_points(line * LETTER)) for line in (ink.ink if isinstance(ink, Notes) else ink)]


def words(text, seed=0):
    return strokes_of(writer(seed).hand.write(text, 1.0))


def box_of(strokes):
    return bounds(map(points_of, strokes))


def put(name, strokes, x=0, y=0):
    """With their top left corner at (x, y), and ids that begin with `name`."""
    shift = np.array([x, y]) - box_of(strokes)[:2]
    return [{**stroke_of(points_of(stroke) + shift), "id": f"{name}{n}"} for n, stroke in enumerate(strokes)]


def column(gap=70, **pieces):
    """Each piece under the last."""
    strokes = []
    for name, piece in pieces.items():
        strokes += put(name, piece, 0, box_of(strokes)[3] + gap if strokes else 0)
    return strokes


def named(strokes, name):
    return [stroke["id"] for stroke in strokes if stroke["id"].rstrip("0123456789") == name]


def held(result):
    """For each diagram, its notation and the ids of its strokes and placed symbols."""
    symbols = {symbol["id"]: symbol for symbol in result["symbols"]}

    def ids(symbol):
        return [result["strokes"][row]["id"] for row in symbol["strokes"]] + [symbol.get("placed")]

    return [
        (diagram["domain"], {name for each in diagram["symbols"] for name in ids(symbols[each]) if name})
        for diagram in result["diagrams"]
    ]


def messages(result):
    return [question["message"] for diagram in result["diagrams"] for question in diagram["questions"]]


def said(*corrections):
    return [{"id": f"c{number}", **correction} for number, correction in enumerate(corrections)]
