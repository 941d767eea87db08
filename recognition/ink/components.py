"""The connected parts of a graph."""

import numpy as np

from recognition.ink.boxes import Indices


def leaders(first: Indices, second: Indices, count: int) -> Indices:
    """For each of `count` nodes, the lowest that a chain of edges leads to.

    This is Shiloach and Vishkin's method. On graphs as small as a drawing's, SciPy takes longer to check its input.
    """
    found = np.arange(count)
    while (apart := found[first] != found[second]).any():
        first, second = found[first[apart]], found[second[apart]]
        np.minimum.at(found, np.maximum(first, second), np.minimum(first, second))
        while ((further := found[found]) != found).any():
            found = further
    return found
