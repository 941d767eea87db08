"""The one pipeline: CTPD-DL on each stroke, SKETRACK on the drawing, the reader on its labels, then its meaning."""

from itertools import pairwise
from typing import cast

from recognition.corrections import Corrections
from recognition.diagram import find_diagram
from recognition.domains import DOMAINS, shapes
from recognition.domains.base import Domain
from recognition.ink.cache import digest
from recognition.ink.document import FORMAT_VERSION, TEXT, Correction, Document, InkError, Stroke, Symbol, stroke_ids
from recognition.ink.geometry import Points, bounds, points_of
from recognition.ink.validate import clean
from recognition.model import Model, shipped_model
from recognition.text.labels import read_labels

AUTO, SHAPES = "auto", "shapes"
DOMAIN_NAMES = (AUTO, *DOMAINS, SHAPES, TEXT)

_DERIVED = {"symbols", "problems", "logic", "circuit", "automaton", "tidy", "hints"}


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
    lines = [points_of(stroke) for stroke in document["strokes"]]
    corrections = Corrections(document)
    strokes = _analysed(document["strokes"], lines, model, reuse)
    for said in corrections.of_type("corners"):
        strokes[said.strokes[0]] = _with_corners(strokes[said.strokes[0]], said.correction)

    result: Document = {key: value for key, value in document.items() if key not in _DERIVED}  # type: ignore[assignment]
    result |= {"version": FORMAT_VERSION, "model": model.version, "domain": name, "strokes": strokes}
    result |= {"symbols": [], "problems": []}
    if name == SHAPES:
        result["tidy"] = shapes.draw(result)
    elif name == TEXT:
        _one_label(result, lines, corrections, model)
    else:
        find_diagram(result, lines, corrections, _choices(name, corrections), model)
    if corrections.given:
        result["corrections"] = corrections.reported()
    return result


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


def _choices(name: str, corrections: Corrections) -> list[Domain]:
    if name != AUTO:
        return [DOMAINS[name]]
    # A user who has called something a NAND gate has said what the drawing is.
    fitting = [domain for domain in DOMAINS.values() if corrections.kinds() <= set(domain.kinds)]
    return fitting or list(DOMAINS.values())


def _one_label(result: Document, lines: list[Points], corrections: Corrections, model: Model) -> None:
    if lines:
        strokes = list(range(len(lines)))
        label: Symbol = {"id": f"s{stroke_ids(result)[0]}", "kind": TEXT, "strokes": strokes, "box": bounds(lines)}
        for said in corrections.of_type("text"):
            label |= {"text": said.correction["text"], "corrected": True}
        read_labels([label], ["free"], lines, model.reader, model.cache)
        label["confidence"] = 1.0 if label.get("corrected") else label["readings"][0]["confidence"]
        result["symbols"].append(label)
    # A flowchart of one label is drawn as that label alone.
    result["tidy"] = DOMAINS["flowchart"].draw(result)
