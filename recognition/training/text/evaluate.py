"""Measuring the reader alone: labels come with their true strokes and owners."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from recognition.domains import DOMAINS
from recognition.domains.base import Role
from recognition.ink.cache import Cache
from recognition.ink.document import TEXT, Document, Reading
from recognition.ink.geometry import Points, points_of
from recognition.text.context import Context
from recognition.text.reader import Reader


@dataclass(frozen=True)
class Outcome:
    truth: str
    readings: list[Reading]

    @property
    def errors(self) -> int:
        return edit_distance(plain(self.truth), plain(self.readings[0]["text"]))


def plain(text: str) -> str:
    """Case and spaces do not count."""
    return "".join(text.lower().split())


def edit_distance(first: str, second: str) -> int:
    costs = list(range(len(second) + 1))
    for row, one in enumerate(first, 1):
        above, costs = costs, [row]
        for column, other in enumerate(second):
            costs.append(min(above[column] + (one != other), above[column + 1] + 1, costs[-1] + 1))
    return costs[-1]


def labels_of(document: Document) -> tuple[list[list[Points]], list[Role], list[str]]:
    """The strokes, role and true text (perhaps empty) of each handwritten label."""
    symbols = {symbol["id"]: symbol for symbol in document.get("symbols", [])}
    labels = [symbol for symbol in symbols.values() if symbol["kind"] == TEXT and symbol["strokes"]]
    domain = DOMAINS.get(document.get("domain", ""))
    return (
        [[points_of(document["strokes"][index]) for index in sorted(label["strokes"])] for label in labels],
        [domain.role(symbols.get(label.get("owner", ""))) if domain else "free" for label in labels],
        [label.get("text", "") for label in labels],
    )


def context_of(domain: str) -> Context:
    return Context([meaning.grammars for meaning in DOMAINS[domain].meanings.values()] if domain in DOMAINS else [])


def outcomes(reader: Reader, documents: Iterable[Document]) -> list[Outcome]:
    found = []
    for document in documents:
        labels, roles, texts = labels_of(document)
        readings = reader.read(labels, roles, Cache(0), context_of(document.get("domain", "")))
        found += [Outcome(text, each) for text, each in zip(texts, readings, strict=True) if plain(text)]
    return found


def figures(found: list[Outcome]) -> dict[str, float]:
    """Percentages. `calibration_error` is the mean gap between confidence and accuracy, in ten bins."""
    errors = np.array([outcome.errors for outcome in found])
    confidences = np.array([outcome.readings[0]["confidence"] for outcome in found])
    bins = np.minimum(confidences * 10, 9).astype(int)
    shares = {
        "characters_right": 1 - errors.sum() / sum(len(plain(outcome.truth)) for outcome in found),
        "labels_right": np.mean(errors == 0),
        "among_readings": np.mean([plain(o.truth) in [plain(r["text"]) for r in o.readings] for o in found]),
        "calibration_error": np.abs(np.bincount(bins, confidences - (errors == 0))).sum() / len(found),
    }
    return {name: round(100 * float(share), 1) for name, share in shares.items()}


def report(reader: Reader, documents: Iterable[Document]) -> str:
    found = outcomes(reader, documents)
    if not found:
        return "No label in these documents has a text to compare with."
    return "\n".join([f"{'labels':<20}{len(found)}", *(f"{name:<20}{value}" for name, value in figures(found).items())])
