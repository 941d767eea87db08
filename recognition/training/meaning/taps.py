"""How many questions a user must answer, truly and in the order asked, before a diagram is right.

The truth says what a diagram means, and not which answer is true. So the fewest changed answers that make it right are
searched for, and those are taken for the true ones.
"""

import heapq
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count

from recognition.ink.document import Answer, Correction, Diagram

MOST_TRIES = 30
"""Recognitions in the search for one diagram. Past them it counts as not mended, although it might be."""
MOST_TAPS = 30

Reader = Callable[[list[Correction]], tuple[Diagram | None, bool]]
"""From further corrections to the diagram as it is then read, and whether that is right."""


@dataclass(frozen=True)
class Taps:
    until_right: int
    until_no_question: int


def taps(read: Reader) -> Taps | None:
    """None if no answers were found that make it right."""
    if (true := _true_answers(read)) is None:
        return None
    given: list[Correction] = []
    until_right = None
    for tapped in range(MOST_TAPS):
        diagram, right = read(given)
        until_right = (tapped if until_right is None else until_right) if right else None
        if not diagram or not diagram["questions"]:
            break
        answers = diagram["questions"][0]["answers"]
        given = _with(given, next((answer for answer in answers if _name(answer) in true), answers[0]))
    return None if until_right is None else Taps(until_right, tapped)


def _name(answer: Answer) -> tuple[str, ...]:
    return tuple(said["id"] for said in answer["corrections"])


def _with(given: list[Correction], answer: Answer) -> list[Correction]:
    return [said for said in given if said["id"] not in _name(answer)] + answer["corrections"]


def _true_answers(read: Reader) -> set[tuple[str, ...]] | None:
    """The likeliest changes are tried first."""
    order = count()
    waiting: list[tuple[float, int, list[Answer]]] = [(-1.0, next(order), [])]
    seen = set()
    for _ in range(MOST_TRIES):
        if not waiting:
            break
        chance, _, chosen = heapq.heappop(waiting)
        given: list[Correction] = []
        for answer in chosen:
            given = _with(given, answer)
        diagram, right = read(given)
        if right:
            return {*map(_name, chosen)}
        for asked in diagram["questions"] if diagram else ():
            for answer in asked["answers"][1:]:
                if (names := frozenset(map(_name, [*chosen, answer]))) not in seen:
                    seen.add(names)
                    heapq.heappush(waiting, (chance * max(answer["confidence"], 0.01), next(order), [*chosen, answer]))
    return None
