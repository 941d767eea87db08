"""A few practice tasks with known answers, and feedback that says what to look at again."""

from dataclasses import dataclass
from typing import Any

from annotation.campaigns import answers, questions
from annotation.campaigns.answers import Answer
from annotation.campaigns.shapes import SHAPES, arc, line, turn, walk
from recognition.ctpd.straw import candidates
from recognition.domains import DOMAINS
from recognition.ink.document import OTHER, Stroke
from recognition.ink.geometry import points_of
from recognition.training.attribution import title


@dataclass(frozen=True)
class Lesson:
    advice: str
    strokes: list[Stroke]
    answer: Answer
    domain: str = ""


def _shape(name: str, advice: str) -> Lesson:
    return Lesson(advice, [SHAPES[name].stroke], SHAPES[name].answer)


def _ring(centre: complex, radius: float) -> Stroke:
    return walk(180, arc(radius, -360), start=centre - radius * 1j).stroke


def _bar(start: complex, heading: float, length: float) -> Stroke:
    return walk(heading, line(length), start=start).stroke


_SYMBOL = "Say what the dark ink is. Grey ink, if there is any, only shows its surroundings."
_DIAMOND = walk(35, line(70), turn(110), line(70), turn(70), line(70), turn(110), line(70)).stroke
_ARROW = [_bar(0, 0, 120), walk(35, line(28), turn(110), line(28), start=98 - 16j).stroke]
_GATE = [_bar(0, 90, 80), walk(0, line(40), arc(40, 180), line(40)).stroke]
_ONE = walk(-50, line(22), turn(140), line(70), start=115 - 18j).stroke
_NOT_A_SYMBOL = f"Lines between symbols have their own answers. Choose “{title(OTHER)}” for ink that is none of these."

LESSONS: dict[str, list[Lesson]] = {
    answers.STROKE: [
        _shape(
            "lightning",
            "Rings show where a corner might be. Tap each real one, then tap the numbers to say whether each "
            "stretch is a line or a curve.",
        ),
        _shape(
            "sickle",
            "Not every ring is a corner: a steady bend is one curve, however tight. The two ends of a stroke are "
            "never corners.",
        ),
        _shape(
            "crook",
            "A tangent point is where a line runs smoothly into a curve, or a curve starts to bend the other way. "
            "This stroke has one, besides its corners: choose Tangent, and tap it.",
        ),
    ],
    answers.TEXT: [
        Lesson(
            "Type exactly what is written, mistakes included. Spaces do not matter.",
            [_bar(0, 50, 52), _bar(33, 130, 52), _bar(55 + 10j, 0, 36), _bar(55 + 26j, 0, 36), _ONE],
            {"text": "x = 1"},
        ),
        Lesson(
            "Capital and small letters are different answers.",
            [walk(-90, line(80), turn(148), line(94), turn(-148), line(80), start=80j).stroke, _ring(92 + 60j, 20)],
            {"text": "No"},
        ),
    ],
    "flowchart": [
        Lesson(_SYMBOL, [_DIAMOND], {"kind": "decision"}, "flowchart"),
        Lesson(_NOT_A_SYMBOL, _ARROW, {"kind": "arrow"}, "flowchart"),
    ],
    "automaton": [
        Lesson(_SYMBOL, [_ring(0, 50), _ring(0, 39)], {"kind": "final_state"}, "automaton"),
        Lesson("One ring is an ordinary state.", [_ring(0, 50)], {"kind": "state"}, "automaton"),
    ],
    "circuit": [
        Lesson(_SYMBOL, _GATE, {"kind": "and"}, "circuit"),
        Lesson("A small ring at the output negates a gate.", [*_GATE, _ring(89 + 40j, 9)], {"kind": "nand"}, "circuit"),
    ],
}


def lessons(kind: str, domain: str) -> list[Lesson]:
    return LESSONS.get(domain if kind == answers.SYMBOL else kind, [])


def as_task(kind: str, lesson: Lesson) -> dict[str, Any]:
    task: dict[str, Any] = {"kind": kind, "strokes": lesson.strokes, "advice": lesson.advice}
    if kind == answers.STROKE:
        task["candidates"] = candidates(points_of(lesson.strokes[0]))
    elif kind == answers.SYMBOL:
        task |= questions.offered(lesson.domain)
    return task


def _choices(lesson: Lesson) -> list[str]:
    return list(DOMAINS[lesson.domain].kinds) if lesson.domain else []


def mark(kind: str, lesson: Lesson, value: object) -> dict[str, Any]:
    answer = answers.clean(kind, value, _choices(lesson))
    right = answers.matches(answer, lesson.answer)
    return {
        "right": right,
        "feedback": "That is right." if right else _hint(answer, lesson.answer),
        "answer": lesson.answer,
    }


def _hint(given: Answer, true: Answer) -> str:
    if "unusable" in given:
        return "This one is fine. “Unusable” is for scribbles, and ink that nobody could make out."
    if "stretches" not in true:
        return f"Not quite: the answer is “{true.get('text') or title(true['kind'])}”."
    for name, called in (("corner", "corner"), ("tangent", "tangent point")):
        marked, there = len(answers.marks(given, name)), len(answers.marks(true, name))
        if marked != there:
            return f"This stroke has {there or 'no'} {called}{'' if there == 1 else 's'}, and you marked {marked}."
        if not answers.same_marks(given, true, name):
            return f"A {called} is in the wrong place."
    pairs = enumerate(zip(given["stretches"], true["stretches"], strict=True), 1)
    return next(f"Your points are right, but stretch {n} is a {b}." for n, (a, b) in pairs if a != b)
