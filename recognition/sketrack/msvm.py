"""The modified SVM (§4.4.1), with the KNN boundary that rejects ink like no known symbol.

This file only predicts, from plain arrays. `training/sketrack/fit_msvm.py` fits them with scikit-learn.
"""

from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file
from scipy.special import softmax

from recognition.ink.geometry import Floats

COMPONENTS = 24
"""The raster is reduced to this many dimensions (§4.2)."""
NEAREST = 3


def squared_distances(a: Floats, b: Floats) -> Floats:
    return np.maximum((a * a).sum(axis=1)[:, None] + (b * b).sum(axis=1) - 2 * a @ b.T, 0)


def hybrid_kernel(a: Floats, b: Floats, blend: float, gamma: float) -> Floats:
    """Eq. 9 to 11. `blend` is λ; above 1 the RBF term is negative and this is no longer a valid kernel."""
    polynomial = ((a @ b.T / a.shape[1] + 1) / 2) ** 2
    return blend * polynomial + (1 - blend) * np.exp(-gamma * squared_distances(a, b))


def nearest_distance(shapes: Floats, known: Floats) -> Floats:
    nearest = min(NEAREST, len(known))
    return np.sqrt(np.partition(squared_distances(shapes, known), nearest - 1, axis=1)[:, :nearest].mean(axis=1))


@dataclass(frozen=True)
class Msvm:
    """One domain's classifier. Its classes are the domain's kinds of node, then "no whole node"."""

    mean: Floats  # (descriptor)
    projection: Floats  # (descriptor, reduced): principal components of the raster, and a scale for the rest
    support: Floats  # (vectors, reduced)
    weights: Floats  # (vectors, classes): dual coefficients, with the calibration folded in
    bias: Floats  # (classes)
    kernel: Floats  # λ, γ and C
    known: Floats  # (symbols, COMPONENTS): reduced rasters of the training symbols
    boundary: Floats  # (1): the distance from them beyond which ink is novel

    def predict(self, descriptors: Floats) -> tuple[Floats, Floats]:
        """(candidates, classes) probabilities, and each candidate's distance as a multiple of the boundary."""
        reduced = (descriptors.astype(np.float32) - self.mean) @ self.projection
        margins = hybrid_kernel(reduced, self.support, *self.kernel[:2]) @ self.weights + self.bias
        return softmax(margins, axis=1), nearest_distance(reduced[:, :COMPONENTS], self.known) / self.boundary

    def save(self, path: Path) -> None:
        save_file({f.name: np.ascontiguousarray(getattr(self, f.name), np.float32) for f in fields(self)}, path)
        path.chmod(0o644)

    @classmethod
    def load(cls, path: Path) -> "Msvm":
        return cls(**load_file(path))
