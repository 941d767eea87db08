"""How many questions a user must answer, truly and in the order asked, before a diagram is right.

The truth says what a diagram means, and not which answer is true. So the fewest changed answers that make it right are
searched for, and those are taken for the true ones.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice

from recognition.domains.doubt.readings import corrections_of, name_of, readings
from recognition.ink.document import Answer, Correction, Question

MOST_TRIES = 30
"""Recognitions in the search for one diagram. Past them it counts as not mended, although it might be."""
MOST_TAPS = 30

Reader = Callable[[list[Correction]], tuple[bool, list[Question]]]
"""From further corrections to whether the diagram is then right, and its open questions."""


@dataclass(frozen=True)
class Taps:
    until_right: int
    until_no_question: int


def taps(read: Reader) -> Taps | None:
    """None if no answers were found that make it right."""
    if not (
        mended := next((each for each in islice(readings(lambda more, _: read(more)), MOST_TRIES) if each.found), None)
    ):
        return None
    true = {*map(name_of, mended.changed)}
    given: list[Answer] = []
    until_right = None
    while True:
        right, questions = read(corrections_of(*given))
        until_right = (len(given) if until_right is None else until_right) if right else None
        # A question stays open if its true answer is that the drawing is unfinished.
        questions = [asked for asked in questions if _true(asked, true)["corrections"]]
        if not questions or len(given) == MOST_TAPS:
            return None if until_right is None else Taps(until_right, len(given))
        given.append(_true(questions[0], true))


def _true(asked: Question, changed: set[tuple[str, ...]]) -> Answer:
    return next((answer for answer in asked["answers"] if name_of(answer) in changed), asked["answers"][0])
