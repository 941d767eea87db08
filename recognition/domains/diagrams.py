"""The diagrams of a result: picking one, narrowing the result to it, and running it."""

from collections.abc import Mapping
from typing import cast

from recognition.domains.base import Json, Notation
from recognition.domains.doubt.wording import caution
from recognition.domains.understanding import understand
from recognition.ink.document import Diagram, Document, InkError, Meant, meant_by

LISTED = 12
"""Ids that a message names."""


def with_diagrams(document: Document, notations: Mapping[str, Notation]) -> Document:
    """A result as it is. A document that has only `symbols`, such as a labelled one, is taken for one diagram."""
    if "diagrams" in document or "symbols" not in document or document.get("domain") not in notations:
        return document
    return as_one_diagram(notations[document["domain"]], document)


def as_one_diagram(notation: Notation, document: Document) -> Document:
    sketch = _without_meaning(document)
    found = understand(notation, sketch)
    sketch |= {"symbols": found.symbols, "problems": found.diagram["problems"], "tidy": found.scene}
    return {**sketch, "diagrams": [found.diagram], **meant_by(found.diagram)}


def _without_meaning(document: Document) -> Document:
    return cast(Document, {key: value for key, value in document.items() if key not in Meant.__optional_keys__})


def pick(result: Document, name: str | None, among: list[Diagram] | None = None) -> Diagram:
    """The diagram with this id or, with none, the only one `among` those that would do."""
    if "diagrams" not in result:
        raise InkError("This drawing has not been recognised as a diagram.")
    diagrams = result["diagrams"] if among is None or name is not None else among
    found = [diagram for diagram in diagrams if name in (None, diagram["id"])]
    if len(found) == 1:
        return found[0]
    if not diagrams:
        raise InkError("This drawing has no diagram yet.")
    listed = ", ".join(f"{d['id']} ({d['domain']})" for d in diagrams[:LISTED]) + ", …" * (len(diagrams) > LISTED)
    if name is None:
        raise InkError(f"This drawing has {len(diagrams)} diagrams. Name one of them: {listed}.")
    raise InkError(f"There is no diagram {str(name)[:70]!r}. This drawing has {listed}.")


def narrowed(result: Document, diagram: Diagram) -> Document:
    """The result with this diagram's symbols, meaning and tidy drawing alone. The strokes are still the page's."""
    own, scene = set(diagram["symbols"]), result["tidy"]
    return {
        **_without_meaning(result),
        **meant_by(diagram),
        "domain": diagram["domain"],
        "symbols": [symbol for symbol in result["symbols"] if symbol["id"] in own],
        "problems": diagram["problems"],
        "diagrams": [diagram],
        "tidy": {
            **diagram["tidy"],
            "figures": [figure for figure in scene["figures"] if figure["symbol"] in own],
            "captions": [caption for caption in scene["captions"] if caption["symbol"] in own],
        },
    }


def run_in(notations: Mapping[str, Notation], result: Document, request: Json, name: str | None) -> Json:
    """Runs a diagram, which must be in one of `notations`. An answer that rests on open questions says so."""
    if not isinstance(request, dict):
        raise InkError("A request must be a JSON object.")
    result = with_diagrams(result, notations)
    diagram = pick(result, name, [d for d in result.get("diagrams", []) if d["domain"] in notations] or None)
    if diagram["domain"] not in notations:
        raise InkError(f"This diagram is read as {diagram['domain']}, not as {' or '.join(notations)}.")
    reply = notations[diagram["domain"]].meanings[diagram["type"]].run(diagram, request, result["diagrams"])
    if diagram["questions"]:
        return {**reply, "caution": caution([diagram]), "questions": [item["id"] for item in diagram["questions"]]}
    return reply
