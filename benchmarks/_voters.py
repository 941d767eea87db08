"""Simulated voters, who know the truth and slip. Their slips are independent, which real people's are not."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from annotation.campaigns import answers
from annotation.campaigns.answers import CURVE, LINE, Answer
from recognition.ink.document import Stroke

SNAP = 0.012
"""A tap this near a candidate lands on it, as in the page. Like every distance here, a fraction of the stroke."""


@dataclass(frozen=True)
class Voter:
    aim: float
    """The standard deviation of a tap on a corner. A tangent point is harder to see, and has twice as much."""
    misses: float
    """The chance of overlooking each true point."""
    strays: float
    """The chance of tapping each false candidate."""
    confuses: float
    """The chance of mislabelling each stretch."""

    def answer(self, truth: Answer, candidates: Sequence[float], rng: random.Random) -> Answer:
        marks: dict[float, str] = {}
        for name, spread in (("corner", self.aim), ("tangent", 2 * self.aim)):
            for at in answers.marks(truth, name):
                if rng.random() >= self.misses:
                    tap = rng.gauss(at, spread)
                    near = [place for place in candidates if abs(place - tap) <= SNAP and name == "corner"]
                    marks[min(near, key=lambda place: abs(place - tap), default=round(tap, 4))] = name
        for place in candidates:
            false = all(abs(place - at) > answers.TOLERANCE["corner"] for at in truth["corners"])
            if false and rng.random() < self.strays:
                marks[place] = "corner"
        places = sorted(at for at in marks if 0 < at < 1)[: answers.MAX_MARKS]

        parts = answers.primitives(truth)
        stretches = []
        for start, end in pairwise([0, *places, 1]):
            straight = next(part["kind"] == LINE for part in parts if part["end"] >= (start + end) / 2)
            stretches.append(LINE if straight != (rng.random() < self.confuses) else CURVE)
        corners, tangents = ([at for at in places if marks[at] == name] for name in ("corner", "tangent"))
        return {"corners": corners, "tangents": tangents, "stretches": stretches}


CAREFUL = Voter(aim=0.01, misses=0.02, strays=0.005, confuses=0.01)
CARELESS = Voter(aim=0.025, misses=0.3, strays=0.1, confuses=0.2)


def truth_of(stroke: Stroke) -> Answer:
    """The answer that a corpus stroke's labels amount to."""
    cuts = pairwise([0, *sorted(stroke["corners"] + stroke["tangents"]), 1])
    kinds = [next(part["kind"] for part in stroke["primitives"] if part["end"] >= (a + b) / 2) for a, b in cuts]
    stretches = [LINE if kind == LINE else CURVE for kind in kinds]
    return {"corners": stroke["corners"], "tangents": stroke["tangents"], "stretches": stretches}
