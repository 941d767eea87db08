"""The paper's measures of a trained model (§6.2 to §6.4). `experiments` has those that train models of their own."""

from collections.abc import Sequence
from pathlib import Path

from recognition.ctpd.detector import Detector, load_networks, weights_file
from recognition.ctpd.settings import DEFAULT, PAPER
from recognition.ctpd.straw import candidates
from recognition.ink.document import Document, InkError
from recognition.ink.geometry import points_of
from recognition.training.ctpd.examples import labelled_strokes
from recognition.training.ctpd.scores import CORNER_TOLERANCE, HEADS, matches, measure, percent
from recognition.training.tables import table

MERGES = {"default": DEFAULT, "as published": PAPER, "none": None}


def report(folder: Path, documents: Sequence[Document], device: str = "cpu") -> str:
    """The sequence networks in the bundle `folder` with and without the vote merge, and its image networks."""
    strokes = labelled_strokes(documents)
    if not strokes:
        raise InkError('No stroke in the data has "corners" and "primitives".')
    sequence = load_networks(folder, "sequence")
    rows: list[list[str | float]] = [
        ["sequence", name, *measure(Detector(sequence, device, settings), strokes)] for name, settings in MERGES.items()
    ]
    if weights_file(folder, "image").exists():
        rows.append(["image", "default", *measure(Detector.load(folder, device, "image"), strokes)])
    proposed = [candidates(points_of(stroke)) for stroke in strokes]
    found = sum(matches(s["corners"], places, CORNER_TOLERANCE) for s, places in zip(strokes, proposed, strict=True))
    recall = percent(found, sum(len(stroke["corners"]) for stroke in strokes))
    return (
        f"{table(['Networks', 'Vote merge', *HEADS], rows)}\n\n"
        f"The straw walk proposes {sum(map(len, proposed)) / len(strokes):.1f} candidates a stroke, "
        f"and among them {recall:.1f}% of the corners."
    )
