"""SKETRACK's experiments on labelled drawings: Tables 5 to 7 and 10, candidate recall, and each stage left out."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from tqdm import tqdm

from recognition.domains import DOMAINS
from recognition.ink.document import Document, stroke_ids
from recognition.ink.geometry import points_of
from recognition.model import Model
from recognition.pipeline import analyse_strokes
from recognition.sketrack.constraints import Constraints
from recognition.sketrack.hypotheses import Scorer
from recognition.sketrack.recogniser import Drawing, Recogniser
from recognition.training.metrics import STAGES, WIRE, Error, Tally, count
from recognition.training.sketrack.pictures import draw_failures
from recognition.training.tables import table

HEADLINE = ("stroke_accuracy", "symbol_recall", "symbol_precision", "diagrams_right")
VARIANTS: dict[str, dict] = {
    "no spectral clustering": {"clustering": False},
    "no MSVM": {"msvm": False},
    "no arrowhead detector": {"arrowheads": False},
    "lion solver": {"solver": "lion"},
}
Studied = list[tuple[Document, Drawing]]


@dataclass
class Outcome:
    tally: Tally = field(default_factory=Tally)
    failures: list[tuple[Document, list[Error]]] = field(default_factory=list)
    verdicts: list[tuple[float, bool]] = field(default_factory=list)
    """For each symbol found in labelled ink, its confidence and whether it has a part in an error."""
    seconds: float = 0

    def headline(self) -> list[float]:
        return [self.tally.percent(metric) for metric in HEADLINE]

    def errors_among_doubtful(self, share: float = 0.1) -> float:
        """The percentage of wrong symbols that are among the least confident `share`."""
        wrong = [mistaken for _, mistaken in sorted(self.verdicts)]
        return 100 * sum(wrong[: round(share * len(wrong))]) / sum(wrong) if any(wrong) else float("nan")


def study_one(model: Model, document: Document) -> Drawing:
    """The stages before clustering, which every variant shares."""
    strokes, domain = analyse_strokes(document["strokes"], model), DOMAINS[document["domain"]]
    return model.recogniser.study(strokes, [*map(points_of, strokes)], stroke_ids(document), [domain])


def study(model: Model, documents: Sequence[Document]) -> Studied:
    return [
        (document, study_one(model, document)) for document in tqdm(documents, "encoding", leave=False, disable=None)
    ]


def measure(recogniser: Recogniser, studied: Studied) -> Outcome:
    outcome = Outcome()
    for truth, drawing in tqdm(studied, "recognising", leave=False, disable=None):
        started = time.process_time()
        symbols = recogniser.find_symbols(drawing, DOMAINS[truth["domain"]], Constraints())
        outcome.seconds += time.process_time() - started
        result = truth.copy()
        result["symbols"] = symbols
        if errors := count(truth, result, outcome.tally):
            outcome.failures.append((result, errors))
        wrong = {error.found["id"] for error in errors}
        labelled = {stroke for symbol in truth["symbols"] for stroke in symbol["strokes"]}
        judged = (s for s in symbols if s["kind"] != WIRE and not labelled.isdisjoint(s["strokes"]))
        outcome.verdicts += [(s["confidence"], s["id"] in wrong) for s in judged]
    return outcome


def candidate_recall(recogniser: Recogniser, studied: Studied) -> Tally:
    """The share of true nodes and arrows whose exact strokes are among the greedy groups, and among all candidates."""
    tally = Tally()
    for truth, drawing in studied:
        domain = DOMAINS[truth["domain"]].only(drawing.opinion.names)
        scorer = Scorer(drawing.samples, drawing.opinion, domain, Constraints(), recogniser.settings)
        for symbol in truth["symbols"]:
            if symbol["kind"] in domain.nodes + domain.arrows:
                group = tuple(sorted(symbol["strokes"]))
                tally.add("greedy", group in scorer.greedy)
                tally.add("all", group in scorer.candidates or group in scorer.singles)
    return tally


def report(model: Model, documents: Sequence[Document], picture: Path) -> str:
    studied, recogniser = study(model, documents), model.recogniser
    outcomes = {"all stages": measure(recogniser, studied)}
    for name, changes in VARIANTS.items():
        outcomes[name] = measure(replace(recogniser, settings=replace(recogniser.settings, **changes)), studied)
    whole, recall = outcomes["all stages"], candidate_recall(recogniser, studied)
    tally = whole.tally
    kinds = sorted(metric.removeprefix("SL/") for metric in tally.total if metric.startswith("SL/"))
    by_class = [(k, tally.percent(f"SL/{k}"), tally.percent(f"SR1/{k}"), tally.total[f"SR1/{k}"]) for k in kinds]
    errors = tally.total[f"stage/{STAGES[0]}"]
    parts = [
        table(
            ("class", "SL", "SR1", "symbols"),
            [*by_class, ("total", *whole.headline()[:2], tally.total["symbol_recall"])],
        ),
        table(
            ("errors", *(f"{stage} %" for stage in STAGES)), [(errors, *(tally.percent(f"stage/{s}") for s in STAGES))]
        ),
        table(
            ("variant", *HEADLINE, "errors", "ms after the encoder"),
            [
                (name, *o.headline(), o.tally.total[f"stage/{STAGES[0]}"], 1000 * o.seconds / len(studied))
                for name, o in outcomes.items()
            ],
        ),
        f"Candidate recall: {recall.percent('all'):.1f}% (greedy groups alone: {recall.percent('greedy'):.1f}%).",
    ]
    if whole.failures:
        draw_failures(whole.failures, picture)
        parts.append(
            f"The least confident tenth of the symbols holds {whole.errors_among_doubtful():.0f}% of the errors."
        )
        parts.append(f"The failures are drawn in {picture}.")
    return "\n\n".join(parts)
