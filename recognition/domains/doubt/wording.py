"""Making a question, and saying that one is open."""

from collections.abc import Sequence

from recognition.domains.graph import box_of
from recognition.ink.cache import digest
from recognition.ink.document import XY, Answer, Correction, Diagram, Document, Question, Symbol


def answer(title: str, confidence: float, *corrections: Correction) -> Answer:
    return {"title": title, "confidence": round(float(confidence), 3), "corrections": list(corrections)}


def question(
    sketch: Document, message: str, symbols: Sequence[Symbol], answers: list[Answer], at: XY | None = None
) -> Question:
    """The first answer is the present reading. It is shown `at` a place, or else in the middle of the first symbol."""
    if at is None:
        left, top, right, bottom = box_of(sketch, symbols[0]) or (0, 0, 0, 0)
        at = [(left + right) / 2, (top + bottom) / 2]
    name = digest(*(said["id"] for option in answers for said in option["corrections"])).hex()[:12]
    return {"id": name, "message": message, "at": at, "symbols": [s["id"] for s in symbols], "answers": answers}


def names_of(sketch: Document, *symbols: Symbol) -> list[str]:
    """The ids by which a correction names these symbols' strokes."""
    return [sketch["strokes"][index].get("id", str(index)) for symbol in symbols for index in symbol["strokes"]]


def caution(diagrams: Sequence[Diagram]) -> str:
    """One line for an answer or an export that rests on open questions, or nothing."""
    if not (asked := [item["message"] for diagram in diagrams for item in diagram["questions"]]):
        return ""
    first = " ".join(asked[0].split())
    if len(asked) == 1:
        return f"This depends on an open question: {first}"
    return f"This depends on {len(asked)} open questions. The first: {first}"
