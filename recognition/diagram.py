"""One diagram, from its strokes to its meaning: SKETRACK, the user's corrections, the reader, then the notation."""

from collections.abc import Collection, Sequence

from recognition.domains.amending import amended
from recognition.domains.base import Notation
from recognition.domains.circuit.trace.link_network import tracing_with
from recognition.domains.understanding import Understood, candidates, understand
from recognition.ink.corrections import Corrections, setting
from recognition.ink.document import OTHER, Correction, Document, stroke_ids
from recognition.ink.geometry import Points, bounds
from recognition.model import Model
from recognition.sketrack.constraints import constraints_of
from recognition.sketrack.skimming import Letters
from recognition.text.labels import read_labels


def find_diagram(
    sketch: Document,
    lines: list[Points],
    choices: Sequence[Notation],
    model: Model,
    placed: Collection[str],
    letters: Letters,
) -> Understood:
    """Of at least one analysed stroke, in the likeliest notation of `choices`. Strokes in `placed` are stand-ins."""
    from recognition.sketrack.finder import find_symbols  # which loads torch

    ids = stroke_ids(sketch)
    if any(name not in placed for name in ids):
        found = find_symbols(sketch, lines, letters, choices, model.recogniser, model.diagrams)
        notation, symbols, obeyed = found.notation, found.symbols, found.obeyed
    else:
        notation, obeyed = choices[0], constraints_of(Corrections(sketch), choices[0])[1]
        symbols = [
            {"id": f"s{name}", "kind": OTHER, "strokes": [row], "box": bounds([lines[row]])}
            for row, name in enumerate(ids)
        ]
    arrows = {said["strokes"][0] for said in obeyed if said["type"] == "symbol" and said["kind"] in notation.arrows}
    for symbol in symbols:
        if symbol["strokes"] and (name := ids[row := symbol["strokes"][0]]) in placed:
            symbol["placed"] = name
            if name in arrows:
                # A stand-in is a bare line, whatever it stands for.
                symbol.update({"path": lines[row].tolist(), "heads": 1, "dashed": False})
                symbol.pop("other_styles", None)

    kept = {said["id"] for said in obeyed}
    binding = [
        c for c in sketch.get("corrections", []) if c["id"] in kept or c["type"] not in ("symbol", "text", "ends")
    ]
    sketch = {**sketch, "domain": notation.name, "symbols": symbols}
    sketch["symbols"] = amended(notation, sketch, binding)
    meanings = candidates(notation, sketch)
    words = setting(sketch, "vocabulary")
    sketch["symbols"] = read_labels(sketch["symbols"], lines, notation, meanings, model.reader, model.cache, words)
    with tracing_with(model.links):
        return understand(notation, sketch)


def of_use(correction: Correction, notation: Notation) -> bool:
    """A correction lapses where the notation has no such thing."""
    match correction["type"]:
        case "symbol":
            return correction["kind"] in notation.kinds
        case "ends":
            return bool(notation.arrows)
        case "junction":
            return bool(notation.wires)
    return True
