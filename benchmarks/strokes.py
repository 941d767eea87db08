"""CTPD-DL on one core, fit included, against the paper's configuration in the same run."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median

import numpy as np
import torch

from recognition.ctpd.detector import Detector
from recognition.ctpd.image import RESNET_18, ImageNetworks
from recognition.ctpd.straw import candidates
from recognition.ctpd.trace import COUNT, Trace
from recognition.ink.geometry import Points, points_of
from recognition.model import SHIPPED
from recognition.training import corpus
from recognition.training.ctpd.examples import simulated_stroke
from recognition.training.ctpd.hand import Hand
from recognition.training.tables import table

BATCH = 80
"""About the strokes of a flowchart."""
PAPER_POINTS = 4
"""Points whose four pictures are timed with ResNet-18."""


def run(model: str = "", strokes: int = 400) -> None:
    """`model` is a bundle's folder, the shipped one by default."""
    torch.set_num_threads(1)
    folder = Path(model) if model else SHIPPED
    sequence, image = Detector.load(folder), Detector.load(folder, networks="image")
    inks = _inks(strokes)
    name, shapes = next(iter(inks.items()))
    paper = _paper(shapes)
    rows = [
        ("ResNet-18 at 224 px, random weights, scaled up", name, paper),
        ("Image networks, one stroke", name, _each(image, shapes[:: max(len(shapes) // 20, 1)], 1)),
    ]
    for name, lines in inks.items():
        rows.append(("Sequence networks, one stroke", name, _each(sequence, lines, 1)))
        rows.append((f"Sequence networks, {BATCH} at once", name, _each(sequence, lines, BATCH)))
    cells = [(what, ink, f"{1000 * seconds:,.2f}", f"{paper / seconds:,.0f}") for what, ink, seconds in rows]
    print(table(["Configuration", "Ink", "CPU ms a stroke, median", "Times as fast"], cells))


def _inks(count: int) -> dict[str, list[Points]]:
    if not corpus.corpus_folder().is_dir():
        hand = Hand(0)
        return {"simulated": [points_of(simulated_stroke(hand)) for _ in range(count)]}
    inks = {}
    for name in ("strokes/real-test", "flowcharts/fca-test"):
        found = [stroke for document in corpus.load(name) for stroke in document["strokes"]]
        inks[name] = [points_of(stroke) for stroke in found[:: max(len(found) // count, 1)]]
    return inks


def _seconds(work: Callable[..., object], *arguments: object) -> float:
    began = time.process_time()
    work(*arguments)
    return time.process_time() - began


def _each(detector: Detector, lines: Sequence[Points], batch: int) -> float:
    detector.analyse(lines[:batch])
    batches = [lines[start : start + batch] for start in range(0, len(lines), batch)]
    return median(_seconds(detector.analyse, some) / len(some) for some in batches)


@torch.inference_mode()
def _paper(lines: Sequence[Points]) -> float:
    """The networks alone, for every point and candidate of a median stroke. Drawing the pictures is not counted."""
    networks = ImageNetworks(**RESNET_18).eval()
    path = torch.from_numpy(Trace.of(lines[0]).resampled().astype(np.complex64))
    pictures = networks.pictures(path[None], torch.arange(PAPER_POINTS)[None])
    seconds = min(_seconds(networks.judge, networks.point_net, pictures) for _ in range(3))
    return seconds / PAPER_POINTS * (COUNT + median(len(candidates(line)) for line in lines))
