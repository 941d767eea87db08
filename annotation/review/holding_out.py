"""Choosing the real ink that a candidate is judged on, and so must not learn from. Needs no database."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from scipy.cluster.hierarchy import DisjointSet

from recognition.training.attribution import MEASURES

WRITERS_SHARE = 0.2
"""Of the documents, when whole writers are held out."""
LEAST_WRITERS = 3
"""With fewer, holding one out would leave too much unlearnt, so drawings are held out instead."""
ONE_DRAWING_IN = 3
"""More than the writers' share, since such a dataset is small and a check on little ink is easily passed."""


@dataclass(frozen=True)
class Sample:
    """A document, as far as the split needs to know it."""

    writer: str
    keys: list[str]
    """Names that outlast a dataset. Documents that share one are of one drawing."""
    strokes: frozenset[bytes]
    measures: frozenset[str]
    """Those on which it can judge a model."""


@dataclass(frozen=True)
class Learnt:
    """What the active model was taught, and so a candidate that starts from it too."""

    writers: set[str] = field(default_factory=set)
    keys: set[str] = field(default_factory=set)


def split(samples: Sequence[Sample], learnt: Learnt) -> tuple[list[int], list[int]]:
    """The places of those to train on and of those to hold out. They are given oldest first.

    Each measure gets held-out ink if there is enough. The newest is taken, so it is learnt once more has come.
    """
    drawing = _drawings(samples)
    known = {drawing[place] for place, sample in enumerate(samples) if not learnt.keys.isdisjoint(sample.keys)}
    everything = range(len(samples))
    aside: set[int] = set()

    def held_out(without: set[int]) -> list[int]:
        """Two people may report the same example or imported file, and a copy of training ink tests nothing."""
        seen = known | {drawing[place] for place in everything if place not in without}
        return [place for place in sorted(without) if drawing[place] not in seen]

    def can_judge(measure: str, without: set[int]) -> bool:
        return any(measure in samples[place].measures for place in held_out(without))

    for measure in MEASURES:
        if can_judge(measure, aside):
            continue
        pool = [place for place in everything if place not in aside and measure in samples[place].measures]
        writers = held_out_writers([samples[place].writer for place in pool], learnt.writers)
        theirs = {place for place in everything if samples[place].writer in writers}
        if not can_judge(measure, aside | theirs):
            chosen = _newest_drawings({drawing[place]: samples[place].writer for place in pool}, known)
            theirs = {place for place in everything if drawing[place] in chosen}
        aside |= theirs
    return [place for place in everything if place not in aside], held_out(aside)


def held_out_writers(writers: Sequence[str], learnt: set[str]) -> set[str]:
    """The newest writers of about a fifth of the documents, among those that the model has not `learnt` from."""
    sizes = Counter(writers)
    if len(sizes) < LEAST_WRITERS:
        return set()
    unseen = [writer for writer in reversed(sizes) if writer not in learnt]
    held, room = set(), WRITERS_SHARE * len(writers)
    for writer in unseen:
        if sizes[writer] <= room:
            held.add(writer)
            room -= sizes[writer]
    return held or set(sorted(unseen, key=sizes.__getitem__)[:1])


def _newest_drawings(writer_of: dict[int, str], known: set[int]) -> set[int]:
    """A share of each writer's, or else the newest of all, unless it is the only one."""
    unseen = [drawing for drawing in reversed(writer_of) if drawing not in known]
    by_writer = defaultdict(list)
    for drawing in unseen:
        by_writer[writer_of[drawing]].append(drawing)
    chosen = {drawing for own in by_writer.values() for drawing in own[: len(own) // ONE_DRAWING_IN]}
    return chosen or set(unseen[:1] if len(writer_of) > 1 else [])


def _drawings(samples: Sequence[Sample]) -> list[int]:
    """A number for each, which is the same for those that share a key, or most of the strokes of either."""
    same = DisjointSet(range(len(samples)))
    first_with: dict[str | bytes, int] = {}
    for place, sample in enumerate(samples):
        for key in sample.keys:
            same.merge(place, first_with.setdefault(key, place))
        for other, shared in Counter(first_with.setdefault(stroke, place) for stroke in sample.strokes).items():
            if 2 * shared > min(len(sample.strokes), len(samples[other].strokes)):
                same.merge(place, other)
    return [same[place] for place in range(len(samples))]
