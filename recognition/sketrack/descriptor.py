"""A candidate as numbers for the MSVM: its skeleton raster (§4.1, §4.2), its primitives, and the encoder's opinion."""

from collections.abc import Sequence

import numpy as np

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


def describe(groups: Sequence[Group], samples: Samples, summaries: Floats, opinion: Opinion) -> Floats:
    """(groups, RASTER + more), the raster first. `summaries` has a row of `summarise` for each stroke."""
    lengths = np.linalg.norm(np.diff(samples, axis=1), axis=2).sum(axis=1) + 1e-9
    logs = np.log(opinion.kinds + 1e-3)
    rows = []
    for group in groups:
        members = list(group)
        image, aspect = raster(samples[members])
        shares = lengths[members] / lengths[members].sum()
        pairs = [(other in group, odds) for stroke in group for other, odds in opinion.affinity[stroke].items()]
        weakest = min((odds for inside, odds in pairs if inside), default=SUREST)
        strongest = max((odds for inside, odds in pairs if not inside), default=-SUREST)
        corners, tangents, _ = summaries[members].sum(axis=0)
        shape = [aspect, np.log(len(group)), np.log1p(corners), np.log1p(tangents), shares @ summaries[members, 2]]
        grouping = np.tanh([weakest / 4, strongest / 4, weakest, strongest])
        rows.append(
            np.concatenate([image, shape, grouping, shares @ logs[members], opinion.kinds[members].mean(axis=0)])
        )
    return np.array(rows)
