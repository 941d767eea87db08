"""Making a file's labels hold when its ink is recognised again."""

from typing import Any, cast

from recognition.ink.document import TEXT, Correction, Document, Symbol, stroke_ids

_PREFIX = "label:"


def keep_labels(document: Document, model: str | None = None) -> Document:
    """The document with its `symbols` restated as corrections, since recognition reads only those.

    Nothing is added to a result of the model whose version is `model`: that will find the same again,
    and its symbols stay free to change as drawing goes on. A doubtful symbol stays open in any case.
    The file's own corrections come last, and so they win.
    """
    if not document.get("symbols") or (model and document.get("model") == model):
        return document
    names = stroke_ids(document)
    own = [item for item in document.get("corrections", []) if not item["id"].startswith(_PREFIX)]
    ink = {symbol["id"]: [names[index] for index in symbol["strokes"]] for symbol in document["symbols"]}
    typed = {item.get("text") for item in own if item["type"] == "label"}
    said = [
        statement
        for symbol in document["symbols"]
        if not symbol.get("doubtful") and (symbol["strokes"] or symbol.get("text") not in typed)
        for statement in _statements(symbol, ink)
    ]
    kept = [cast(Correction, {"id": f"{_PREFIX}{place}", **statement}) for place, statement in enumerate(said)]
    return {**document, "corrections": [*kept, *own]}


def _statements(symbol: Symbol, ink: dict[str, list[str]]) -> list[dict[str, Any]]:
    strokes, text, owner = ink[symbol["id"]], symbol.get("text"), ink.get(symbol.get("owner", ""))
    if not strokes:
        if text and owner:
            return [{"type": "label", "strokes": owner, "text": text}]
        if text and (box := symbol.get("box")):
            return [
                {"type": "label", "strokes": [], "text": text, "at": [(box[0] + box[2]) / 2, (box[1] + box[3]) / 2]}
            ]
        return []
    # A correction takes whole strokes, and would undo the split of a shared one.
    if symbol.get("spans"):
        return []
    said: list[dict[str, Any]] = [{"type": "symbol", "strokes": strokes, "kind": symbol["kind"]}]
    ends = {"source": ink.get(symbol.get("source", "")), "target": ink.get(symbol.get("target", ""))}
    if any(ends.values()):
        said.append({"type": "ends", "strokes": strokes, **{end: node for end, node in ends.items() if node}})
    if symbol["kind"] == TEXT and text:
        said.append({"type": "text", "strokes": strokes, "text": text})
    if symbol["kind"] == TEXT and owner:
        said.append({"type": "owner", "strokes": strokes, "owner": owner})
    return said
