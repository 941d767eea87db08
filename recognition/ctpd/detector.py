"""The online phase of CTPD-DL (§3.1): strokes in; corners, tangent points and primitives out."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np

from recognition.ctpd.corners import FLOOR, pick, remove_false
from recognition.ctpd.fit import Division, fit_strokes
from recognition.ctpd.image import ImageNetworks
from recognition.ctpd.merge import ANTICLOCKWISE, CLOCKWISE, LINE, Votes, merge
from recognition.ctpd.networks import Networks
from recognition.ctpd.sequence import SequenceNetworks
from recognition.ctpd.settings import DEFAULT, Settings
from recognition.ctpd.straw import straws, walk
from recognition.ctpd.thin_boxes import with_short_sides
from recognition.ctpd.trace import COUNT, LAST, Trace
from recognition.ink.geometry import Points
from recognition.ink.inference import Inference
from recognition.ink.networks import read_network

NETWORKS: dict[str, type[Networks]] = {"sequence": SequenceNetworks, "image": ImageNetworks}
CHUNK = 256
"""Strokes in memory at once."""


def weights_file(folder: Path, networks: str) -> Path:
    if networks not in NETWORKS:
        raise ValueError(f"There are no {networks!r} networks. Choose {' or '.join(NETWORKS)}.")
    return folder / f"ctpd-{networks}.safetensors"


def load_networks(folder: Path, networks: str) -> Networks:
    weights, options = read_network(weights_file(folder, networks))
    loaded = NETWORKS[networks](**options)
    loaded.load_state_dict(weights)
    return loaded


class Detector:
    """With `settings` None, the networks' answers are taken as they are, with no vote merge."""

    def __init__(self, networks: Networks, device: str = "cpu", settings: Settings | None = DEFAULT) -> None:
        self.networks = networks.to(device).eval()
        example = np.zeros((2, COUNT, 2), np.float32), np.zeros((2, COUNT), bool)
        self.inference = Inference(networks, type(networks).classify, example, networks.batch * networks.traceable)
        self.settings = settings

    @classmethod
    def load(cls, folder: Path, device: str = "cpu", networks: str = "sequence") -> Self:
        return cls(load_networks(folder, networks), device)

    def analyse(self, lines: Sequence[Points]) -> list[dict[str, Any]]:
        """For each stroke its `corners`, `tangents` and `primitives`, ready for JSON. No stroke affects another."""
        results = []
        for start in range(0, len(lines), CHUNK):
            divisions = self.divide([Trace.of(line) for line in lines[start : start + CHUNK]])
            for division, primitives in zip(divisions, fit_strokes(divisions), strict=True):
                results.append({"corners": division.corners, "tangents": division.tangents, "primitives": primitives})
        return results

    def divide(self, traces: Sequence[Trace]) -> list[Division]:
        """The paper's part of the work, without the fit."""
        paths = np.stack([trace.resampled() for trace in traces])
        heat, kinds = self.classify(paths)
        lines, turns = kinds[..., LINE].tolist(), (kinds[..., CLOCKWISE] - kinds[..., ANTICLOCKWISE]).tolist()
        divisions = []
        for trace, path, row, line, turn in zip(traces, paths.tolist(), heat, lines, turns, strict=True):
            if not trace.size:
                divisions.append(Division(trace, [], [], [True]))
                continue
            (places,) = (row > FLOOR).nonzero()
            corners = pick(places.tolist(), row[places].tolist(), (self.settings or DEFAULT).corner)
            votes, settings = Votes(path, line, turn), self.settings
            kept = [corner.place for corner in (remove_false(path, corners, settings) if settings else corners)]
            outline = merge(
                votes, with_short_sides(votes, kept) if settings and settings.thin_boxes else kept, settings
            )
            divisions.append(Division(trace, _fractions(outline.corners), _fractions(outline.tangents), outline.lines))
        return divisions

    def classify(self, paths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """`Networks.classify` for resampled strokes, at the candidates of their straw graphs."""
        candidates = np.zeros(paths.shape, dtype=bool)
        for row, values in zip(candidates, straws(paths).tolist(), strict=True):
            row[walk(values)] = True
        heat, kinds, doubtful = self._in_batches(paths, candidates)
        if doubtful.any():
            # A second opinion, from the stroke drawn backwards and mirrored, in which curves turn as they did.
            again = self._in_batches(paths[doubtful, ::-1].conj(), candidates[doubtful][:, ::-1].copy())
            for first, second in zip((heat, kinds), again, strict=False):
                first[doubtful] = (first[doubtful] + second[:, ::-1]) / 2
        return heat, kinds

    def _in_batches(self, paths: np.ndarray, candidates: np.ndarray) -> list[np.ndarray]:
        xy, size = paths.astype(np.complex64)[..., None].view(np.float32), self.networks.batch
        batches = (self.inference(xy[at : at + size], candidates[at : at + size]) for at in range(0, len(paths), size))
        return [np.concatenate(outputs) for outputs in zip(*batches, strict=True)]


def _fractions(places: Sequence[float]) -> list[float]:
    return [round(place / LAST, 4) for place in places]
