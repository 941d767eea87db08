"""The online phase of CTPD-DL (§3.1): strokes in; corners, tangent points and primitives out."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch

from recognition.ctpd.corners import FLOOR, pick, remove_false
from recognition.ctpd.fit import Division, fit_strokes
from recognition.ctpd.image import ImageNetworks
from recognition.ctpd.merge import ANTICLOCKWISE, CLOCKWISE, LINE, Votes, merge
from recognition.ctpd.networks import Networks
from recognition.ctpd.sequence import SequenceNetworks
from recognition.ctpd.settings import DEFAULT, Settings
from recognition.ctpd.straw import straws, walk
from recognition.ctpd.thin_boxes import with_short_sides
from recognition.ctpd.trace import LAST, Trace
from recognition.ink.geometry import Points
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
        self.device = device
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

    @torch.inference_mode()
    def classify(self, paths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """`Networks.classify` for resampled strokes, at the candidates of their straw graphs."""
        candidates = np.zeros(paths.shape, dtype=bool)
        for row, values in zip(candidates, straws(paths).tolist(), strict=True):
            row[walk(values)] = True
        arrays = (paths.astype(np.complex64), candidates)
        batches = (torch.from_numpy(array).to(self.device).split(self.networks.batch) for array in arrays)
        heat, kinds = zip(*map(self.networks.classify, *batches), strict=True)
        return torch.cat(heat).cpu().numpy(), torch.cat(kinds).cpu().numpy()


def _fractions(places: Sequence[float]) -> list[float]:
    return [round(place / LAST, 4) for place in places]
