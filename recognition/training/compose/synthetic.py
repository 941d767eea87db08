"""Labelled drawings that need no corpus: for tests, for retraining on any install, and for mouse-drawn ink."""

from importlib import import_module

import numpy as np

from recognition.ink.document import Document
from recognition.training.compose.hand import Simulated, Tool
from recognition.training.compose.joining import joined

__all__ = ["drawing", "joined"]

COMPOSERS = {"flowchart": "flowcharts", "automaton": "automata", "circuit": "circuit"}
"""The module of this package whose `compose(source, rng)` draws each domain."""


def drawing(domain: str, rng: np.random.Generator, *, tool: Tool = "pen", wide: bool = False) -> Document:
    """A random drawing with its truth. The same state of `rng` gives the same drawing.

    A plain one is a flowchart of the five usual shapes, a finite automaton or a circuit of gates. A `wide` one may have
    anything in the notation, and hastier habits.
    """
    if domain not in COMPOSERS:
        raise ValueError(f"There is no composer for {domain!r}. Choose from {', '.join(COMPOSERS)}.")
    if tool not in ("pen", "mouse"):
        raise ValueError(f"The tool must be pen or mouse, not {tool!r}.")
    return import_module(f"{__package__}.{COMPOSERS[domain]}").compose(Simulated(tool), rng, wide=wide)
