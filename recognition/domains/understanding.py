"""From the symbols of one diagram to its meaning, its questions and its tidy drawing."""

from collections.abc import Iterator
from dataclasses import dataclass

from scipy.special import softmax

from recognition.domains.base import Interpretation, Meaning, Notation
from recognition.domains.doubt.runners_up import NEGLIGIBLE, Doubt, RunnersUp
from recognition.domains.doubt.trials import Trials
from recognition.domains.doubt.wording import answer, question
from recognition.domains.graph import box_of
from recognition.domains.tidy.scene import coloured
from recognition.ink.corrections import correction, setting
from recognition.ink.document import Diagram, Document, Question, Scene, Symbol, stroke_ids


@dataclass(frozen=True)
class Understood:
    diagram: Diagram
    symbols: list[Symbol]
    scene: Scene


def candidates(notation: Notation, sketch: Document) -> list[Meaning]:
    """The one that the user chose, or else all."""
    chosen = setting(sketch, "type")
    return [meaning for meaning in notation.meanings.values() if meaning.name == chosen] or [
        *notation.meanings.values()
    ]


def _ranked(notation: Notation, sketch: Document) -> list[tuple[Meaning, float]]:
    """Each meaning that it may have, with its probability, the likeliest first."""
    meanings = candidates(notation, sketch)
    chances = softmax([meaning.fit(sketch) for meaning in meanings]).tolist() if len(meanings) > 1 else [1.0]
    return sorted(zip(meanings, chances, strict=True), key=lambda pair: -pair[1])


def interpret(notation: Notation, sketch: Document) -> tuple[Meaning, Interpretation]:
    meaning = _ranked(notation, sketch)[0][0]
    return meaning, meaning.interpret(sketch)


def understand(notation: Notation, sketch: Document) -> Understood:
    meaning, found = interpret(notation, sketch)
    seen: Document = {**sketch, "symbols": list(sketch["symbols"] if found.symbols is None else found.symbols)}
    doubts = [*RunnersUp(notation, seen), *_other_types(notation, sketch)]
    doubts += [("own", doubt) for doubt in found.doubts]
    trials = Trials(notation, sketch, meaning, found, lambda changed: interpret(notation, changed))
    certain = {item["id"] for item in found.questions}
    questions = [*found.questions, *trials.questions(doubt for doubt in doubts if doubt[1]["id"] not in certain)]
    symbols = _marked(seen["symbols"], questions)
    shown: Document = {**sketch, "symbols": symbols, **found.meant}
    scene = coloured(notation.draw(shown), shown)
    boxes = [box for symbol in symbols if (box := box_of(sketch, symbol))] or [[0.0] * 4]
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    diagram: Diagram = {
        "id": f"d{next(iter(stroke_ids(sketch)), 0)}",
        "domain": notation.name,
        "type": meaning.name,
        "box": [min(lefts), min(tops), max(rights), max(bottoms)],
        "symbols": [symbol["id"] for symbol in symbols],
        "sure": not found.problems and not questions,
        "problems": list(found.problems),
        "questions": questions,
        "tidy": {"box": scene["box"], "line_width": scene["line_width"]},
        **found.meant,
    }
    if isinstance(name := setting(sketch, "name"), str) and name.strip():
        diagram["name"] = name.strip()
    return Understood(diagram, symbols, scene)


def _other_types(notation: Notation, sketch: Document) -> Iterator[Doubt]:
    ranked = [(meaning, chance) for meaning, chance in _ranked(notation, sketch) if chance >= NEGLIGIBLE]
    if len(ranked) > 1 and sketch["symbols"]:
        names = stroke_ids(sketch)
        answers = [answer(m.title, p, correction("setting", names, name="type", value=m.name)) for m, p in ranked]
        yield "type", question(sketch, f"{ranked[0][0].title} or {ranked[1][0].title}?", sketch["symbols"][:1], answers)


def _marked(symbols: list[Symbol], questions: list[Question]) -> list[Symbol]:
    """A symbol is doubtful if a question is about it. A doubt that changes nothing is not shown."""
    asked = {name for item in questions for name in item["symbols"]}
    return [
        {**symbol, "doubtful": symbol["id"] in asked}
        if "confidence" in symbol and symbol.get("doubtful") != (symbol["id"] in asked)
        else symbol
        for symbol in symbols
    ]
