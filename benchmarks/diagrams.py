"""The whole pipeline on one core: a median flowchart, one more stroke, and how both grow with the drawing."""

import gc
import json
import multiprocessing
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from statistics import median

import numpy as np

from recognition import Document, Model, load_model, recognize
from recognition.training import corpus
from recognition.training.compose import synthetic
from recognition.training.compose.tiling import GAP, tiled
from recognition.training.tables import table

SIZES = (80, 800, 2000, 8000)


def _from_scratch(document: Document, model: Model) -> float:
    model.forget()
    started = time.process_time()
    recognize(document, model)
    return 1000 * (time.process_time() - started)


def _one_more(document: Document, model: Model) -> float:
    """As a worker does it: the earlier strokes come with their stored primitives, and the cache has the rest."""
    *earlier, last = document["strokes"]
    model.forget()
    before = recognize({**document, "strokes": earlier}, model)
    started = time.process_time()
    recognize({**document, "strokes": [*before["strokes"], last]}, model, reuse=True)
    return 1000 * (time.process_time() - started)


def _megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def _measure(lines: list[str], repeats: int) -> tuple[float, ...]:
    """Run in a new process, so that its peak memory is its own."""
    model = load_model(device="cpu")
    recognize({"strokes": json.loads(lines[0])["strokes"][:30]}, model)
    idle = _megabytes()
    gc.freeze()  # as a worker does
    times = []
    for document in map(json.loads, lines):
        gc.collect()
        times.append([min(step(document, model) for _ in range(repeats)) for step in (_from_scratch, _one_more)])
    return *np.median(times, axis=0).tolist(), _megabytes(), _megabytes() - idle


def _board(charts: list[Document], size: int, gap: float) -> Document:
    """The first chart is the one cut short, so that the last stroke goes to a whole one."""
    chosen: list[Document] = []
    while sum(len(chart["strokes"]) for chart in chosen) < size:
        chosen.append(charts[len(chosen) % len(charts)])
    return {"domain": "flowchart", "strokes": tiled(chosen, gap)["strokes"][-size:]}


def run(repeats: int = 3) -> str:
    """Milliseconds of CPU, the least of `repeats` tries, with labels read and the tidy drawing made."""
    real = corpus.corpus_folder().is_dir()
    rng = np.random.default_rng(0)
    drawings = corpus.load("flowcharts/fca-test") if real else [synthetic.drawing("flowchart", rng) for _ in range(160)]
    middle = median(len(drawing["strokes"]) for drawing in drawings)
    typical = sorted(drawings, key=lambda drawing: abs(len(drawing["strokes"]) - middle))[:15]
    cases = {f"median flowchart ({middle:.0f} strokes)": typical}
    for size in SIZES:
        cases[f"board of {size} strokes"] = [_board(typical, size, GAP)]
    cases["board of 2000 strokes, with no space between its charts"] = [_board(typical, 2000, 0)]
    rows: list[tuple[str, *tuple[float, ...]]] = []
    for name, documents in cases.items():
        lines = [json.dumps({"domain": d["domain"], "strokes": d["strokes"]}) for d in documents]
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            rows.append((name, *pool.submit(_measure, lines, repeats).result()))
    heads = (
        f"{'real' if real else 'synthetic'} ink",
        "from scratch, ms",
        "one more stroke, ms",
        "peak MB",
        "MB above idle",
    )
    return table(heads, rows)
