"""The learning loop on real ink: several writers' corrections, and what they do for them and to everybody else."""

import os
import tempfile
import time
from collections import Counter
from pathlib import Path
from statistics import mean
from unittest import mock

from recognition.ink.document import Document
from recognition.model import Model, load_model
from recognition.training import corpus
from recognition.training.adapt.bundle import adapt
from recognition.training.adapt.compare import errors_in
from recognition.training.attribution import LABELS, SYMBOLS, measure_of, measures_checked

TAUGHT = {"flowcharts/fca": 4, "circuits/homework": 3, "handwriting/formulas": 4, "handwriting/words": 4}
"""How many writers of each set are taught: the first by name, of those who have enough drawings."""
LEAST_DRAWINGS = 10
HELD_OUT_ONE_IN = 3
"""Of each writer's cases, as in a dataset that holds out drawings."""
MOST_OTHERS = 400
OTHERS = (*TAUGHT, "circuits/gate-study", "automata/fa")
MEASURES = (SYMBOLS, LABELS)


def run(effort: float = 1.0, seed: int = 0, set_aside: bool = False) -> None:
    """Hand in half the drawings of fifteen writers, make one run, and count errors elsewhere. Its model is thrown away.

    --set-aside takes the set-aside training writers in place of the test files: use it to choose settings.
    """
    sets = {name: _load(name, set_aside) for name in OTHERS}
    cases: list[Document] = []
    own: dict[str, list[Document]] = {}
    for name, count in TAUGHT.items():
        sizes = Counter(document["writer"] for document in sets[name])
        for writer in sorted(writer for writer, size in sizes.items() if size >= LEAST_DRAWINGS)[:count]:
            first, own[writer] = _halves([document for document in sets[name] if document["writer"] == writer])
            cases += first
    others = {name: [each for each in sets[name] if each["writer"] not in own][:MOST_OTHERS] for name in sets}
    others["flowcharts/fca"] = _halves(others["flowcharts/fca"])[1]
    held_out = cases[HELD_OUT_ONE_IN - 1 :: HELD_OUT_ONE_IN]
    taught = [case for place, case in enumerate(cases, 1) if place % HELD_OUT_ONE_IN]

    active = load_model(device="cpu")
    with tempfile.TemporaryDirectory() as folder, mock.patch.dict(os.environ, SKETCHWEB_CORPUS=f"{folder}/none"):
        started = time.process_time()
        parts = adapt(taught, None, Path(folder), effort=effort, judged_on=held_out, seed=seed)
        candidate = load_model(Path(folder), "cpu")
    print(f"Model {active.version} learnt {len(taught)} real drawings ({', '.join(parts).lower()}), with no corpus,")
    print(f"in {time.process_time() - started:.0f} s of one core.", flush=True)
    for title, groups in (("Their other drawings", own), ("Other writers", others)):
        print(f"\n{title:<22}{'drawings':>9}" + "".join(f"{'errors in ' + measure:>24}" for measure in MEASURES))
        rows = [_row(name, documents, active, candidate) for name, documents in groups.items() if documents]
        was, now = (sum(column) for column in zip(*rows, strict=True))
        change = mean(100 * (new / old - 1) for old, new in rows if old)
        print(f"All errors: {was} to {now} ({100 * (now / was - 1):+.0f}%). Mean of the rows: {change:+.0f}%.")


def _load(name: str, set_aside: bool) -> list[Document]:
    if not set_aside:
        return corpus.load(f"{name}-test")
    return [] if name == "automata/fa" else list(filter(corpus.set_aside, corpus.load(f"{name}-train")))


def _halves(documents: list[Document]) -> tuple[list[Document], list[Document]]:
    """To teach, and to test. Drawings copied from one pattern have one text, so a pattern is on one side for all."""
    odd = [int(document.get("pattern", place + 1)) % 2 for place, document in enumerate(documents)]
    first, second = ([each for each, own in zip(documents, odd, strict=True) if own == side] for side in (1, 0))
    return first, second


def _row(name: str, documents: list[Document], *models: Model) -> tuple[int, int]:
    """Prints it, and gives all the errors of each of two models."""
    old, new = (
        Counter(measure_of(error) for truth in documents for error in errors_in(truth, model)[1]) for model in models
    )
    totals = sum((Counter(measures_checked(truth)) for truth in documents), Counter[str]())
    cells = (f"{old[measure]} to {new[measure]} of {totals[measure]}" for measure in MEASURES)
    print(f"{name:<22}{len(documents):>9}" + "".join(f"{cell:>24}" for cell in cells), flush=True)
    return old.total(), new.total()
