"""What one more stroke costs on a full page, against what it costs on its diagram alone."""

import gc
import time
from statistics import median

import numpy as np

from recognition import Document, Model, load_model, recognize
from recognition.ink.document import Stroke
from recognition.ink.geometry import bounds, points_of, stroke_of
from recognition.ink.plane import to_points
from recognition.training import corpus
from recognition.training.board.figures import NOTES
from recognition.training.board.pieces import without_extras
from recognition.training.board.writing import Maths, Writer, paragraph
from recognition.training.compose import synthetic
from recognition.training.compose.chance import weighted
from recognition.training.compose.hand import Simulated
from recognition.training.tables import table

LETTER, GAP, COLUMN = 20, 60, 1500
"""In pixels: the notes' capitals, the space between pieces, and the height of the page."""
REAL = {"flowchart": "flowcharts/fca-test", "automaton": "automata/fa-test", "circuit": "circuits/homework-test"}


def _one_more(strokes: list[Stroke], model: Model, repeats: int) -> float:
    """As a worker does it: the earlier strokes come with their stored primitives, and the caches have the rest."""
    times = []
    for added in range(len(strokes) - repeats, len(strokes)):
        before = recognize({"strokes": strokes[:added]}, model)
        grown: Document = {"strokes": [*before["strokes"], strokes[added]]}
        gc.collect()
        started = time.process_time()
        recognize(grown, model, reuse=True)
        times.append(1000 * (time.process_time() - started))
    model.forget()
    return median(times)


def _laid_out(pieces: list[list[Stroke]]) -> list[list[Stroke]]:
    """In columns."""
    placed, left, top, width = [], 0.0, 0.0, 0.0
    for number, piece in enumerate(pieces):
        box = bounds(map(points_of, piece))
        if top > COLUMN:
            left, top, width = left + width + GAP, 0.0, 0.0
        moved = (stroke_of(points_of(stroke) + np.array([left - box[0], top - box[1]])) for stroke in piece)
        placed.append([Stroke(x=s["x"], y=s["y"], id=f"{number}-{row}") for row, s in enumerate(moved)])
        top, width = top + box[3] - box[1] + GAP, max(width, box[2] - box[0])
    return placed


def _typical(domain: str, rng: np.random.Generator) -> list[Stroke]:
    """A drawing of the median size, scaled to the notes."""
    if corpus.corpus_folder().is_dir():
        drawings = corpus.load(REAL[domain])
    else:
        drawings = [without_extras(synthetic.drawing(domain, rng)) for _ in range(15)]
    lines = [*map(points_of, sorted(drawings, key=lambda d: len(d["strokes"]))[len(drawings) // 2]["strokes"])]
    scale = 4 * LETTER / np.quantile([np.ptp(line, axis=0).max() for line in lines], 0.8)
    return [stroke_of(line * scale) for line in lines]


def run(strokes: int = 500, repeats: int = 7) -> str:
    """Milliseconds of CPU, the median over each piece's last `repeats` strokes. The notes are simulated ink."""
    rng, model = np.random.default_rng(0), load_model(device="cpu")
    writer, pieces = Writer(Simulated("pen").hand(rng), Maths()), [_typical(domain, rng) for domain in REAL]
    while sum(map(len, pieces)) < strokes:
        note = paragraph if len(pieces) == len(REAL) else weighted(rng, NOTES)
        pieces.append([stroke_of(to_points(line * LETTER)) for line in note(writer).ink])
    pieces = _laid_out(pieces)
    recognize({"strokes": pieces[0]}, model)
    gc.freeze()  # as a worker does
    rows: list[tuple[str, int, float, float, str]] = []
    for place, name in enumerate([*REAL, "notes"]):
        page = [stroke for other in pieces if other is not pieces[place] for stroke in other] + pieces[place]
        alone, among = (_one_more(ink, model, min(repeats, len(pieces[place]) - 1)) for ink in (pieces[place], page))
        rows.append((name, len(pieces[place]), alone, among, f"{among / alone:.2f}"))
    return table(("one more stroke of", "strokes", "alone, ms", f"on a page of {len(page)}, ms", "ratio"), rows)
