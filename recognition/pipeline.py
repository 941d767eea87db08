"""The one pipeline: CTPD-DL on each stroke, then the diagrams and notes of the page."""

from itertools import pairwise
from typing import cast

from recognition.domains import DOMAINS, shapes
from recognition.domains.amending import amended
from recognition.domains.base import Json
from recognition.domains.diagrams import run_in
from recognition.ink.boxes import Rect
from recognition.ink.cache import digest
from recognition.ink.corrections import Corrections
from recognition.ink.document import (
    FORMAT_VERSION,
    TEXT,
    Correction,
    Diagram,
    Document,
    InkError,
    Meant,
    Stroke,
    Symbol,
    meant_by,
    stroke_ids,
)
from recognition.ink.geometry import Points, bounds, points_of
from recognition.ink.validate import clean
from recognition.model import Model, shipped_model
from recognition.page import find_diagrams
from recognition.placed import stand_ins
from recognition.text.labels import read_labels

AUTO, SHAPES = "auto", "shapes"
DOMAIN_NAMES = (AUTO, *DOMAINS, SHAPES, TEXT)

_DERIVED = {"symbols", "problems", "diagrams", "tidy", "hints", *Meant.__optional_keys__}


def analyse_strokes(strokes: list[Stroke], model: Model | None = None) -> list[Stroke]:
    """Copies of the strokes, with `corners`, `tangents` and `primitives`. The strokes must be valid."""
    return _analysed(strokes, [points_of(stroke) for stroke in strokes], model or shipped_model(), reuse=False)


def recognize(document: Document, model: Model | None = None, *, reuse: bool = False) -> Document:
    """A new document: the ink, untouched, and all that was found in it. Raises `InkError` for bad input.

    Any `symbols` of the input are ignored; only its `corrections` bind. With `reuse`, strokes that already
    carry this model's primitives are not analysed again, and the document is trusted to be valid.
    The result shares lists with the input and with the model's cache, so treat it as read-only.
    """
    document = document if reuse else clean(document)
    name = document.get("domain", AUTO)
    if name not in DOMAIN_NAMES:
        raise InkError(f"There is no domain {name!r}. The domains are {', '.join(DOMAIN_NAMES)}.")
    model = model or shipped_model()
    placed, given, drawn = stand_ins(document), document.get("corrections", []), len(document["strokes"])
    page: Document = {"strokes": document["strokes"] + placed.strokes, "corrections": placed.corrections + given}
    lines = [points_of(stroke) for stroke in page["strokes"]]
    corrections = Corrections(page)
    strokes = page["strokes"] = _analysed(page["strokes"], lines, model, reuse)
    for said in corrections.of_type("corners"):
        strokes[said.strokes[0]] = _with_corners(strokes[said.strokes[0]], said.correction)
    holding = {said.correction["id"] for said in corrections.holding}

    result: Document = {key: value for key, value in document.items() if key not in _DERIVED}  # type: ignore[assignment]
    result |= {"version": FORMAT_VERSION, "model": model.version, "domain": name, "strokes": strokes[:drawn]}
    result |= {"symbols": [], "problems": [], "diagrams": []}
    if name == SHAPES:
        from recognition.ctpd.outlines import outlined

        settled = {said.strokes[0] for said in corrections.of_type("corners")}
        result["strokes"] = outlined(result["strokes"], lines[:drawn], settled, model.cache)
        result["tidy"] = shapes.draw(result)
    elif name == TEXT:
        result["symbols"] = _one_label(result, lines[:drawn], model)
        result["tidy"] = DOMAINS["flowchart"].draw(result)  # which draws a label with no owner as it stands
    else:
        found = find_diagrams(page, lines, corrections, None if name == AUTO else name, drawn, model)
        holding -= found.lapsed
        result |= {"diagrams": found.diagrams, "symbols": found.symbols, "tidy": found.scene}
        result["problems"] = [problem for diagram in found.diagrams for problem in diagram["problems"]]
        if name == AUTO:
            result["domain"] = max(found.diagrams, key=_area)["domain"] if found.diagrams else next(iter(DOMAINS))
        if len(found.diagrams) == 1:
            result = {**result, **meant_by(found.diagrams[0])}
    if given:
        result["corrections"] = [{**said, "lapsed": said["id"] not in holding} for said in given]
    return result


def run(result: Document, request: Json, diagram: str | None = None) -> Json:
    """The answer of a result's diagram to a request. Its id may be left out when there is only one."""
    return run_in(DOMAINS, result, request, diagram)


def _area(diagram: Diagram) -> float:
    size = Rect(*diagram["box"]).size
    return size.real * size.imag


def _analysed(strokes: list[Stroke], lines: list[Points], model: Model, reuse: bool) -> list[Stroke]:
    wanted = [index for index, stroke in enumerate(strokes) if not (reuse and "primitives" in stroke)]
    found = model.cache.many(
        [digest("ctpd", lines[index]) for index in wanted],
        lambda missing: model.detector.analyse([lines[wanted[place]] for place in missing]),
    )
    analysed = list(strokes)
    for index, analysis in zip(wanted, found, strict=True):
        analysed[index] = cast(Stroke, {**strokes[index], **analysis})
    return analysed


def _with_corners(stroke: Stroke, correction: Correction) -> Stroke:
    """The stroke fitted to the user's points. A stretch that they did not call a line or curve stays as it was."""
    from recognition.ctpd.fit import fit_stroke

    corners = sorted({at for at in correction["corners"] if 0 < at < 1})
    tangents = sorted({at for at in correction.get("tangents", []) if 0 < at < 1} - set(corners))
    known = [*correction.get("primitives", []), *stroke["primitives"]]
    middles = [(start + end) / 2 for start, end in pairwise([0, *sorted(corners + tangents), 1])]
    kinds = [next(part["kind"] for part in known if part["start"] <= at <= part["end"]) for at in middles]
    primitives = fit_stroke(points_of(stroke), corners, tangents, kinds)
    return {**stroke, "corners": corners, "tangents": tangents, "primitives": primitives}


def _one_label(ink: Document, lines: list[Points], model: Model) -> list[Symbol]:
    if not lines:
        return []
    ids, notation = stroke_ids(ink), DOMAINS["flowchart"]
    label: Symbol = {"id": f"s{ids[0]}", "kind": TEXT, "strokes": list(range(len(lines))), "box": bounds(lines)}
    texts: list[Correction] = [{**said.correction, "strokes": ids} for said in Corrections(ink).of_type("text")]
    typed = amended(notation, {**ink, "symbols": [label]}, texts)
    [label] = read_labels(typed, lines, notation, [], model.reader, model.cache)
    return [{**label, "confidence": label["readings"][0]["confidence"]}]
