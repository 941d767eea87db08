"""The learning loop on real ink: one writer's corrections, and what they do for that writer and to everybody else."""

import os
import tempfile
import time
from collections import Counter
from pathlib import Path
from unittest import mock

from annotation.review.holding_out import Learnt, Sample, split
from recognition.ink.document import Document
from recognition.model import Model, load_model
from recognition.training import corpus
from recognition.training.adapt.bundle import adapt
from recognition.training.adapt.compare import REFERENCE, compare, errors_in, summed
from recognition.training.attribution import SYMBOLS
from recognition.training.metrics import Tally, count

SETS = (
    "circuits/homework",
    "circuits/gate-study",
    "circuits/gate-sheets",
    "circuits/single-gates",
    "flowcharts/fca",
    "automata/fa",
)
"""All that have true symbols."""
RECALL = "symbol_recall"

Counts = Counter[str]
"""Of true symbols, wires aside: the "symbols", and the "errors" among them."""


def run(effort: float = 1.0, seed: int = 0, set_aside: bool = False) -> None:
    """Accept every second drawing of the circuit writer with the most errors, and train. The weights are thrown away.

    --set-aside takes the set-aside training writers in place of the test files: use it to choose settings.
    """
    sets = {name: documents for name in SETS if (documents := _load(name, set_aside))}
    active = load_model(device="cpu")
    before = {id(document): _counts(document, active) for documents in sets.values() for document in documents}
    circuits = [document for documents in sets.values() for document in documents if document["domain"] == "circuit"]
    errors = Counter[str]()
    for document in circuits:
        errors[document["writer"]] += before[id(document)]["errors"]
    [(writer, most)] = errors.most_common(1)
    own = [document for document in circuits if document["writer"] == writer]
    cases, unseen = own[::2], own[1::2]
    samples = [Sample(writer, [str(place)], frozenset(), frozenset([SYMBOLS])) for place in range(len(cases))]
    taught, held_out = ([cases[place] for place in side] for side in split(samples, Learnt()))
    print(f"Model {active.version}. Writer {writer} has {most} errors in {len(own)} real drawings.", flush=True)

    with tempfile.TemporaryDirectory() as folder, mock.patch.dict(os.environ, SKETCHWEB_CORPUS=f"{folder}/none"):
        clock, processor = time.monotonic(), time.process_time()
        parts = adapt(taught, None, Path(folder), effort=effort, judged_on=held_out, seed=seed)
        candidate = load_model(Path(folder), "cpu")
        # The other half is the test, so the decision to promote does not get to see it.
        comparison = compare(active, candidate, taught, held_out)
        seconds = f"{time.process_time() - processor:.0f} s of one core, {time.monotonic() - clock:.0f} s by the clock"
    reference = summed(comparison.rows, REFERENCE)
    print(f"Training ({', '.join(parts).lower()}) and comparing, with no corpus: {seconds}.")
    print(f"Reference set (synthetic): {reference.active} errors to {reference.candidate} in {reference.total}.")
    print(" ".join(comparison.objections) or "The candidate may be promoted.")

    rows = {"the writer, learnt": taught, "the writer, held out": held_out, "the writer, other half": unseen}
    rows |= {name: [d for d in documents if d["writer"] != writer] for name, documents in sets.items()}
    print(f"\n{'Real ink':<24}{'drawings':>9}{'symbols':>9}{'errors':>12}{RECALL:>18}{'change':>8}")
    for name, documents in rows.items():
        old = sum((before[id(document)] for document in documents), Counts())
        new = sum((_counts(document, candidate) for document in documents), Counts())
        was, now = (100 * (1 - each["errors"] / max(each["symbols"], 1)) for each in (old, new))
        figures = (
            f"{old['symbols']:>9}{old['errors']:>5} to{new['errors']:>4}{was:>9.2f} to{now:>6.2f}{now - was:>+8.2f}"
        )
        print(f"{name:<24}{len(documents):>9}{figures}", flush=True)


def _load(name: str, set_aside: bool) -> list[Document]:
    if not set_aside:
        return corpus.load(f"{name}-test")
    return [] if name == "automata/fa" else list(filter(corpus.set_aside, corpus.load(f"{name}-train")))


def _counts(truth: Document, model: Model) -> Counts:
    tally = Tally()
    count(truth, errors_in(truth, model)[0], tally)
    return Counts(symbols=tally.total[RECALL], errors=tally.total[RECALL] - tally.right[RECALL])
