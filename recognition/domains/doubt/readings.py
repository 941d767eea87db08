"""Searching the ways in which a diagram's questions might be answered."""

import heapq
from collections.abc import Callable, Iterator
from itertools import count
from typing import Generic, NamedTuple, TypeVar

from recognition.ink.corrections import newest
from recognition.ink.document import Answer, Correction, Question

T = TypeVar("T")

LEAST_CHANCE = 0.005
"""An answer's, for the order of the search."""


class Reading(NamedTuple, Generic[T]):
    """`changed` has the answers that differ from the present reading, and `chance` is their joint probability."""

    chance: float
    changed: tuple[Answer, ...]
    found: T
    known: int
    """How many readings have turned up so far, tried or not. All of them will come."""


def name_of(answer: Answer) -> tuple[str, ...]:
    return tuple(said["id"] for said in answer["corrections"])


def corrections_of(*answers: Answer) -> list[Correction]:
    return newest(said for answer in answers for said in answer["corrections"])


def readings(
    read: Callable[[list[Correction], float], tuple[T, list[Question]]], least: float = 0
) -> Iterator[Reading[T]]:
    """The present reading, and then the others down to a chance of `least`, the likeliest first.

    `read` recognises the page again with more corrections, and gives what it found and the questions still open. It
    is told the least probability at which an answer to those will be followed up.
    """
    order = count()
    waiting: list[tuple[float, int, tuple[Answer, ...]]] = [(-1.0, next(order), ())]
    seen = set()
    while waiting:
        against, _, changed = heapq.heappop(waiting)
        found, questions = read(corrections_of(*changed), least / -against)
        for answer in (answer for asked in questions for answer in asked["answers"][1:]):
            chance = -against * max(answer["confidence"], LEAST_CHANCE)
            if chance >= least and (names := frozenset(map(name_of, (*changed, answer)))) not in seen:
                seen.add(names)
                heapq.heappush(waiting, (-chance, next(order), (*changed, answer)))
        yield Reading(-against, changed, found, 1 + len(seen))
