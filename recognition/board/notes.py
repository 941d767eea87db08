"""The symbols of a page that are in no diagram. They stay as ink, and block nothing."""

from recognition.board.split import Note
from recognition.domains import DOMAINS
from recognition.domains.amending import amended
from recognition.domains.tidy.scene import ink_scene
from recognition.ink.document import OTHER, TEXT, Correction, Document, Scene, Symbol, stroke_ids
from recognition.ink.geometry import Points, bounds
from recognition.model import Model


def note_symbols(
    notes: list[Note], page: Document, lines: list[Points], given: list[Correction], model: Model
) -> list[Symbol]:
    ids = stroke_ids(page)
    symbols: list[Symbol] = [
        {
            "id": f"s{ids[note.strokes[0]]}",
            "kind": TEXT if note.writing else OTHER,
            "strokes": list(note.strokes),
            "box": bounds(lines[row] for row in note.strokes),
        }
        for note in notes
    ]
    about_text = [said for said in given if said["type"] in ("text", "label")]
    return amended(DOMAINS["flowchart"], {**page, "symbols": symbols}, about_text)


def note_scene(page: Document, symbols: list[Symbol]) -> Scene:
    return ink_scene(page, [{**s, "kind": OTHER} if s["strokes"] else s for s in symbols])
