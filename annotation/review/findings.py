"""What a corrected result says is true, and where the recogniser differed from it."""

from collections import Counter
from typing import Any, cast

from annotation.review import pictures
from annotation.review.models import Case, Evidence, Finding
from recognition.ink.document import Document, Primitive, Symbol, stroke_ids
from recognition.training import attribution
from recognition.training.attribution import Difference
from sketchweb.drawings import unstored

_SYMBOL_KEYS = ("id", "kind", "strokes", "spans", "source", "target", "owner", "text", "corrected")


def recognise(*documents: Document) -> list[Document]:
    """By a worker, with the active model."""
    return unstored.recognise(documents, owner="cases")


def truth_of(corrected: Document) -> Document:
    """The labels that are fit to learn from, in the corpus's format.

    Nobody checks every corner or doubtful word, so those count only where somebody set them.
    """
    cornered = corners_set(corrected)
    strokes: list[dict[str, Any]] = []
    for name, stroke in zip(stroke_ids(corrected), cast(list[dict[str, Any]], corrected["strokes"]), strict=True):
        strokes.append({key: stroke[key] for key in ("x", "y", "t", "pressure") if key in stroke})
        if name in cornered:
            strokes[-1] |= cornered[name]
    symbols = [_labelled(symbol) for symbol in corrected["symbols"] if symbol["strokes"] or symbol.get("spans")]
    return cast(Document, {"domain": corrected["domain"], "strokes": strokes, "symbols": symbols})


def corners_set(corrected: Document) -> dict[str, dict[str, Any]]:
    """By stroke id, the points and stretches of the strokes on which somebody set them."""
    said = {item["strokes"][0]: item for item in corrected.get("corrections", []) if item["type"] == "corners"}
    found = {}
    for name, stroke in zip(stroke_ids(corrected), corrected["strokes"], strict=True):
        if name in said and not said[name].get("lapsed"):
            # The fit makes a curve of a stretch that is too bent for a line, but the person's word is the label.
            known = [*said[name].get("primitives", []), *stroke["primitives"]]
            parts = [
                {"kind": _kind_of(part, known), "start": part["start"], "end": part["end"]}
                for part in stroke["primitives"]
            ]
            found[name] = {"corners": stroke["corners"], "tangents": stroke["tangents"], "primitives": parts}
    return found


def _kind_of(stretch: Primitive, known: list[Primitive]) -> str:
    middle = (stretch["start"] + stretch["end"]) / 2
    return next(part["kind"] for part in known if part["start"] <= middle <= part["end"])


def _labelled(symbol: Symbol) -> dict[str, Any]:
    kept = {key: value for key, value in symbol.items() if key in _SYMBOL_KEYS}
    if symbol.get("doubtful"):
        kept.pop("text", None)
    return kept


def differences(evidence: Evidence, corrected: Document) -> list[Difference]:
    return attribution.differences(truth_of(corrected), evidence.whole(evidence.recognised))


def record(case: Case, evidence: Evidence) -> None:
    """Bring what the queue and the charts read level with `evidence.corrected`, and save both rows."""
    corrected = evidence.current()
    found = differences(evidence, corrected)
    counts = Counter((error.stage, error.kind, error.found_kind) for error in found)
    wrong = Counter(error.kind for error in found)
    for kind, total in attribution.kinds_checked(truth_of(corrected)).items():
        counts["", kind, kind] = total - wrong[kind]
    case.domain, case.thumbnail = corrected["domain"], pictures.thumbnail(corrected, found)
    case.save()
    evidence.case = case
    evidence.save()
    case.findings.all().delete()
    Finding.objects.bulk_create(
        Finding(case=case, stage=stage, kind=kind, found=taken, count=count)
        for (stage, kind, taken), count in counts.items()
        if count
    )
