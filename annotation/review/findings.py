"""What a corrected result says is true, and where the recogniser differed from it."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, cast

from annotation.diagrams import Part, excerpt, parts_of
from annotation.review import pictures
from annotation.review.models import Case, Evidence, Finding
from recognition.domains import DOMAINS
from recognition.ink.document import TEXT, Correction, Document, Primitive, Stroke, Symbol, meant_by, stroke_ids
from recognition.pipeline import AUTO, SHAPES
from recognition.training import attribution
from recognition.training.attribution import Difference
from recognition.training.junctions import bears_out, junctions_in, rows_of
from sketchweb.drawings import unstored

_INK_KEYS = ("id", "x", "y", "t", "pressure")
_SYMBOL_KEYS = ("id", "kind", "strokes", "placed", "spans", "source", "target", "owner", "text", "corrected")
_STYLE_KEYS = ("heads", "dashed")
SURE_READING = 0.8
"""The probability below which a reading that nobody typed is not learnt. Only doubts that matter are shown."""


def recognise(*documents: Document) -> list[Document]:
    """By a worker, with the active model. A result's `domain` is only its largest diagram's, so `asked` is added."""
    found = unstored.recognise(documents, owner="cases")
    return [cast(Document, {**result, "asked": each["domain"]}) for each, result in zip(documents, found, strict=True)]


def truth_of(corrected: Document) -> Document:
    """The labels of the whole page that are fit to learn from.

    Nobody checks every corner or unsure word, so those count only where somebody set them.
    """
    cornered = corners_set(corrected)
    strokes = [
        {key: value for key, value in stroke.items() if key in _INK_KEYS} | cornered.get(name, {})
        for name, stroke in zip(stroke_ids(corrected), corrected["strokes"], strict=True)
    ]
    symbols = [_labelled(each) for each in corrected["symbols"] if each["strokes"] or {"spans", "placed"} & set(each)]
    truth: dict[str, Any] = {"domain": corrected["domain"], "strokes": strokes, "symbols": symbols}
    if "diagrams" in corrected and corrected["domain"] in DOMAINS:
        truth["diagrams"] = [{"domain": each["domain"], "symbols": each["symbols"]} for each in corrected["diagrams"]]
    if junctions := [said for said in junctions_in(corrected) if bears_out(corrected, corrected, said)]:
        truth["corrections"] = junctions
    if corrected.get("placed"):
        truth["placed"] = corrected["placed"]
    return cast(Document, truth)


def training_documents(corrected: Document) -> Iterator[Document]:
    """One for each diagram, in the corpus's format. Of the notes, each checked word or stroke is one.

    The whole page is one more, if there is something to learn from its split.
    """
    truth = truth_of(corrected)
    if page := _whole_page(truth, corrected):
        yield page
    for part in parts_of(truth):
        if not part.is_notes:
            junctions = _junctions_of(truth, part)
            yield cast(Document, excerpt(truth, part) | ({"corrections": junctions} if junctions else {}))
            continue
        for note in part.symbols:
            if note["kind"] == TEXT and note.get("text"):
                yield excerpt(truth, Part(TEXT, [note], note["strokes"]))
            else:
                cornered = (row for row in note["strokes"] if "corners" in truth["strokes"][row])
                yield from (excerpt(truth, Part(SHAPES, [], [row])) for row in cornered)


def _whole_page(truth: Document, corrected: Document) -> Document | None:
    """Without the ink of a note pen or highlighter, which the splitter is not asked about."""
    if "diagrams" not in truth or "placed" in truth:
        return None
    pens = [stroke.get("pen", {}).get("kind", "pen") for stroke in corrected["strokes"]]
    symbols = [symbol for symbol in truth["symbols"] if {pens[row] for row in symbol["strokes"]} == {"pen"}]
    kinds = [cast(Symbol, {key: symbol[key] for key in ("id", "kind", "strokes")}) for symbol in symbols]
    page = excerpt(truth, Part(AUTO, kinds, sorted(row for symbol in symbols for row in symbol["strokes"])))
    page["strokes"] = [{"x": stroke["x"], "y": stroke["y"]} for stroke in page["strokes"]]
    page["diagrams"] = truth["diagrams"]
    said = any(each["type"] in ("diagram", "note") for each in corrected.get("corrections", []))
    return page if symbols and (said or len(parts_of(page)) > 1) else None


def _junctions_of(truth: Document, part: Part) -> list[Correction]:
    """Those within the part, naming strokes as its excerpt does."""
    names = {row: str(number) for number, row in enumerate(part.rows)}
    return [
        {**said, "strokes": [names[row] for row in rows]}
        for said in junctions_in(truth)
        if names.keys() >= set(rows := rows_of(truth, said))
    ]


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
    kept = {key: value for key, value in symbol.items() if key in _SYMBOL_KEYS + _STYLE_KEYS}
    guessed = not symbol.get("corrected") and any(
        best["confidence"] < SURE_READING for best in symbol.get("readings", [])[:1]
    )
    if symbol.get("doubtful") or guessed:
        kept.pop("text", None)
    return kept


def differences(evidence: Evidence, corrected: Document) -> list[Difference]:
    """In drawing order. Each diagram is judged as its own notation is."""
    truth, recognised = truth_of(corrected), evidence.whole(evidence.recognised)
    found = attribution.differences({"strokes": truth["strokes"], "corrections": junctions_in(truth)}, recognised)
    if "diagrams" in truth and "diagrams" in recognised:
        found += attribution.differences(truth, recognised)
    bare: list[Stroke] = [{"x": stroke["x"], "y": stroke["y"]} for stroke in truth["strokes"]]
    for part in parts_of(truth):
        found += attribution.differences({"domain": part.domain, "strokes": bare, "symbols": part.symbols}, recognised)
    return sorted(found, key=lambda difference: difference.strokes)


def means_otherwise(evidence: Evidence) -> bool:
    """Whether the corrections changed something that is no symbol: a diagram's extent, a junction, an arrow's style."""

    def outline(result: Any) -> list[Any]:
        diagrams = [(each["domain"], each["symbols"], meant_by(each)) for each in result["diagrams"]]
        return diagrams + [[each.get(key) for key in (*_STYLE_KEYS, "details")] for each in result["symbols"]]

    return outline(evidence.corrected) != outline(evidence.recognised)


def record(case: Case, evidence: Evidence) -> None:
    """Bring what the queue and the charts read level with `evidence.corrected`, and save both rows."""
    corrected = evidence.current()
    truth, found = truth_of(corrected), differences(evidence, corrected)
    counts = Counter[tuple[str, str, str, str]]()
    for part in parts_of(truth):
        rows = set(part.rows)
        errors = [error for error in found if error.strokes[0] in rows]
        counts.update((part.domain, error.stage, error.kind, error.found_kind) for error in errors)
        right = attribution.kinds_checked(excerpt(truth, part)) - Counter(error.kind for error in errors)
        counts.update({(part.domain, "", kind, kind): count for kind, count in right.items()})
    case.domain, case.thumbnail = corrected["domain"], pictures.thumbnail(corrected, found)
    case.save()
    evidence.case = case
    evidence.save()
    case.findings.all().delete()
    Finding.objects.bulk_create(
        Finding(case=case, domain=domain, stage=stage, kind=kind, found=taken, count=count)
        for (domain, stage, kind, taken), count in counts.items()
    )
