"""What `manage.py evaluate` runs: each topic's data, and its report."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from recognition import formats
from recognition.board.survey import Surveyor
from recognition.domains import DOMAINS
from recognition.ink.document import Document, InkError
from recognition.model import SHIPPED, load_model
from recognition.training import corpus
from recognition.training.board import evaluate as pages
from recognition.training.board.pages import compose_page
from recognition.training.board.pieces import page_pieces
from recognition.training.board.stock import corpus_stock, make_stock
from recognition.training.compose.hand import Simulated
from recognition.training.compose.pool import load_pool
from recognition.training.ctpd import evaluate as strokes
from recognition.training.ctpd.experiments import Experiments
from recognition.training.ctpd.gates import SOURCES, gate_strokes
from recognition.training.meaning import evaluate as meaning
from recognition.training.sketrack import evaluate, fit_calibration, habits, kernels, recipe, steadiness
from recognition.training.text import evaluate as text

DIAGRAMS = ("flowcharts/fca", "automata/fa", "circuits/homework", "circuits/gate-study")
FILES = {
    "meaning": ("pages/notes", "pages/homework", "pages/formulas", "automata/fa", "flowcharts/fca"),
    "diagrams": DIAGRAMS,
    "steadiness": DIAGRAMS,
    "strokes": ("strokes/real", "strokes/simulated", *SOURCES),
    "text": ("handwriting/words", "handwriting/characters", "handwriting/formulas", "flowcharts/fca", "automata/fa"),
}


@dataclass(frozen=True)
class Request:
    data: list[Path] | None
    model: Path | None
    out: Path
    most: int | None
    seed: int
    device: str | None
    set_aside: bool = False


def run(topic: str, request: Request) -> Iterator[str]:
    """The sections of the report, each as soon as it is ready."""
    model, present = load_model(request.model, request.device), corpus.corpus_folder().is_dir()
    if not present and topic not in ("habits", "pages") and (topic in ("kernels", "calibration") or not request.data):
        raise InkError("There is no corpus. Set SKETCHWEB_CORPUS to its folder, or name files with --data.")
    yield f"Model {model.version}"
    if topic == "kernels":
        yield kernels.report(recipe.unseen_candidates(request.model or SHIPPED, model.device, request.seed))
    elif topic == "calibration":
        # Not the seed that training fits on.
        cases = recipe.unseen_cases(model, request.seed + 1000, request.most or recipe.CALIBRATION_DRAWINGS)
        yield "Errors expected / errors made\n\n" + fit_calibration.reliability(model.recogniser.calibration, cases)
    elif topic == "stroke-folds":
        documents = [d for path in request.data or [] for d in _read(path)] or corpus.load("strokes/real-train")
        yield from Experiments(documents, seed=request.seed, device=model.device).report()
    elif topic == "pages":
        yield from _pages(model.surveyor, request, present)
    elif topic == "habits":
        source = load_pool(keep=corpus.set_aside) if present else Simulated("pen")
        yield habits.report(model, source, request.most or 120, request.seed)
    else:
        for path in request.data or [corpus.corpus_folder() / f"{name}-test.jsonl.gz" for name in FILES[topic]]:
            documents = [d for d in _read(path) if not request.set_aside or corpus.set_aside(d)]
            # Spread over the file, which is in the order of its writers.
            documents = documents[:: max(1, len(documents) // (request.most or len(documents) or 1))][: request.most]
            name = path.name.partition(".")[0]
            yield f"## {name} ({len(documents)} drawings)"
            if topic == "meaning":
                yield meaning.report(model, documents)
            elif topic == "text":
                yield text.report(model.reader, documents)
            elif topic == "strokes":
                yield strokes.report(request.model or SHIPPED, [*documents, *gate_strokes(documents)], model.device)
            elif topic == "steadiness":
                yield steadiness.report(model, _labelled_diagrams(documents, path))
            else:
                yield evaluate.report(model, _labelled_diagrams(documents, path), request.out / f"failures-{name}.png")


def _pages(surveyor: Surveyor, request: Request, present: bool) -> Iterator[str]:
    if request.data:
        yield pages.report(surveyor, page_pieces([d for path in request.data for d in _read(path)]), [])
        return
    rng, most = np.random.default_rng(request.seed), request.most or 300
    stock = (corpus_stock(most, rng, corpus.set_aside) if present else make_stock(most, rng)).all_drawn()
    yield f"## {most} pages composed from {'the ink of set-aside writers' if present else 'simulated ink'}"
    composed = [compose_page(stock, rng) for _ in range(most)]
    yield pages.report(surveyor, composed, [stock.diagram(rng) for _ in range(1 + most // 6)])


def _read(path: Path) -> list[Document]:
    return formats.read(path.read_bytes(), str(path), limit=None)


def _labelled_diagrams(documents: list[Document], path: Path) -> list[Document]:
    usable = [d for d in documents if d.get("symbols") and d["strokes"] and d.get("domain") in DOMAINS]
    if not usable:
        raise InkError(f'No drawing in {path} has "symbols" and one of the domains {", ".join(DOMAINS)}.')
    return usable
