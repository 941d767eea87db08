"""The fixed reference set: generated ink that stands for everybody who has reported nothing."""

from functools import cache

import numpy as np

from recognition.domains import DOMAINS
from recognition.ink.document import Document
from recognition.pipeline import SHAPES
from recognition.training.compose import synthetic
from recognition.training.ctpd.examples import simulated_stroke
from recognition.training.ctpd.hand import Hand

SEED = 2**40
"""Training takes small seeds, so it never draws these."""
DRAWINGS, STROKES = 24, 400
"""Of each domain, half by pen and half by mouse; and single strokes."""


@cache
def reference_set() -> list[Document]:
    documents = [
        synthetic.drawing(domain, np.random.default_rng([SEED, number]), tool="mouse" if number % 2 else "pen")
        for domain in DOMAINS
        for number in range(DRAWINGS)
    ]
    hand = Hand(SEED)
    return documents + [{"domain": SHAPES, "strokes": [simulated_stroke(hand)]} for _ in range(STROKES)]
