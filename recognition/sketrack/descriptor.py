"""A candidate as numbers for the MSVM: its skeleton raster (§4.1, §4.2), its primitives, and the encoder's opinion."""

from collections.abc import Sequence

import numpy as np

from recognition.ink.cache import Cache, digest
from recognition.ink.corrections import Group
from recognition.ink.document import Stroke
from recognition.ink.geometry import Floats
from recognition.sketrack.neighbours import Samples
from recognition.sketrack.opinion import SUREST, Opinion

CELLS = 8
DIRECTIONS = 4
RASTER = DIRECTIONS * CELLS * CELLS
_CELL_CENTRES = np.linspace(-1.9, 1.9, CELLS)
_ANGLES = np.arange(DIRECTIONS) * np.pi / DIRECTIONS


def raster(samples: Samples) -> tuple[Floats, float]:
    """A plane for each direction of the pen, moment-normalised, and the log aspect that this took away.

    Neither depends on the order of the strokes or the way they were drawn.
    """
    middles = ((samples[:, 1:] + samples[:, :-1]) / 2).reshape(-1, 2).astype(np.float64)
    steps = (samples[:, 1:] - samples[:, :-1]).reshape(-1, 2)
    weights = np.hypot(steps[:, 0], steps[:, 1]) + 1e-9
    weights /= weights.sum()
    middles -= weights @ middles
    spread = np.sqrt(weights @ middles**2) + 1e-9
    # A line has no height to normalise.
    spread = np.maximum(spread, spread.max() / 8)
    steps = steps / spread
    directions = np.cos(np.arctan2(steps[:, 1], steps[:, 0])[:, None] - _ANGLES) ** 6 * weights[:, None]
    across, down = np.exp(-3 * ((middles / spread).T[:, :, None] - _CELL_CENTRES) ** 2)
    planes = (directions[:, :, None] * down[:, None]).reshape(len(down), -1).T @ across
    return np.sqrt(planes.ravel()), float(np.log(spread[0] / spread[1]))


def summarise(stroke: Stroke) -> tuple[int, int, float]:
    """CTPD-DL's corners and tangent points, and the share of the stroke that is straight."""
    straight = sum(part["end"] - part["start"] for part in stroke["primitives"] if part["kind"] == "line")
    return len(stroke["corners"]), len(stroke["tangents"]), straight


def describe(groups: Sequence[Group], samples: Samples, summaries: Floats, opinion: Opinion, cache: Cache) -> Floats:
    """(groups, RASTER + more), the raster first. `summaries` has a row of `summarise` for each stroke."""
    inks = [samples[list(group)] for group in groups]
    rasters = cache.many([digest("raster", ink) for ink in inks], lambda new: [raster(inks[place]) for place in new])
    members, counts = np.concatenate(groups), np.array([len(group) for group in groups])

    def total(values: Floats) -> Floats:
        return np.add.reduceat(values, np.cumsum(counts) - counts)

    steps = np.diff(samples[members], axis=1)
    lengths = np.hypot(steps[..., 0], steps[..., 1]).sum(axis=1, keepdims=True) + 1e-9
    kinds, points = opinion.kinds[members], summaries[members]
    by_length = total(lengths * np.hstack([points[:, 2:], np.log(kinds + 1e-3)])) / total(lengths)
    links = np.array([_links(group, opinion) for group in groups])
    images, aspects = zip(*rasters, strict=True)
    shape = [aspects, np.log(counts), np.log1p(total(points[:, :2])), by_length[:, 0]]
    grouping = [np.tanh(links / 4), np.tanh(links)]
    return np.column_stack([np.array(images), *shape, *grouping, by_length[:, 1:], total(kinds) / counts[:, None]])


def _links(group: Group, opinion: Opinion) -> tuple[float, float]:
    """The log-odds of the weakest link within the group, and of the strongest out of it."""
    pairs = [(other in group, odds) for stroke in group for other, odds in opinion.affinity[stroke].items()]
    weakest = min((odds for inside, odds in pairs if inside), default=SUREST)
    return weakest, max((odds for inside, odds in pairs if not inside), default=-SUREST)
