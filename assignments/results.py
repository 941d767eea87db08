"""Which hand-in counts and for how much, and the table of a whole class."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple, TypeVar

from assignments.models import RIGHT, STUDENT, UNSURE, WRONG, Assignment, Exercise, HandIn, Member

LATE, OVERRIDDEN = "late", "overridden"


class Entry(NamedTuple):
    """What a table needs of a hand-in. Model instances would take most of its time."""

    id: int
    received: datetime
    verdict: str
    share: float
    override: float | None
    message: str
    comment: str


Given = TypeVar("Given", HandIn, Entry)


def is_late(received: datetime, closes: datetime | None) -> bool:
    return closes is not None and received > closes


def counted(hand_ins: Sequence[Given], closes: datetime | None) -> Given | None:
    """The last that was in time, or that a person has given points. They are in the order of their arrival."""
    accepted = (each for each in reversed(hand_ins) if each.override is not None or not is_late(each.received, closes))
    return next(accepted, None)


def points_of(hand_in: HandIn | Entry, worth: float, closes: datetime | None) -> float | None:
    """None while it waits for the marker or for a person."""
    if hand_in.override is not None:
        return hand_in.override
    if is_late(hand_in.received, closes):
        return 0
    return round(worth * hand_in.share, 2) if hand_in.verdict in (RIGHT, WRONG) else None


def number(points: float) -> str:
    return f"{points:.2f}".rstrip("0").rstrip(".")


@dataclass(slots=True)
class Cell:
    """`state` is the verdict, or LATE or OVERRIDDEN. `late_one` is a later hand-in that does not count."""

    hand_in: int
    state: str
    points: float | None
    attempts: int
    late_one: int | None
    message: str
    comment: str

    @property
    def text(self) -> str:
        if self.points is None:
            return "unsure" if self.state == UNSURE else "…"
        return LATE if self.state == LATE else number(self.points)


@dataclass
class Row:
    student: Member
    cells: list[Cell | None]

    @property
    def total(self) -> float | None:
        """None while any of the student's marks is open, so that no gradebook gets too low a sum."""
        points = [cell.points for cell in self.cells if cell]
        return None if None in points else round(sum(filter(None, points)), 2)


class Placing(NamedTuple):
    student: Member
    exercise: Exercise
    cell: Cell


class Group(NamedTuple):
    exercise: Exercise
    message: str
    members: list[Placing]


class Table:
    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        self.exercises = list(assignment.exercises.defer("specification_json", "start_json"))
        extensions = dict(assignment.extensions.values_list("member", "closes"))
        entries: dict[tuple[int, int], list[Entry]] = defaultdict(list)
        hand_ins = HandIn.objects.filter(work__exercise__assignment=assignment)
        for member, exercise, *fields in hand_ins.values_list("work__member", "work__exercise", *Entry._fields):
            entries[member, exercise].append(Entry(*fields))
        self.rows = []
        for student in sorted(assignment.course.members.filter(role=STUDENT), key=lambda each: each.name.casefold()):
            closes = assignment.extended_to(extensions.get(student.pk))
            cells = [_cell(entries.get((student.pk, each.pk), []), each.points, closes) for each in self.exercises]
            self.rows.append(Row(student, cells))

    @property
    def worth(self) -> float:
        return round(sum(exercise.points for exercise in self.exercises), 2)

    def having(self, state: str) -> Iterator[Placing]:
        """Exercise by exercise, so that whoever goes through them keeps one task in mind."""
        for column, exercise in enumerate(self.exercises):
            for row in self.rows:
                if (cell := row.cells[column]) and cell.state == state:
                    yield Placing(row.student, exercise, cell)

    def groups(self) -> list[Group]:
        """Wrong answers that the same counterexample shows to be wrong, the commonest of each exercise first."""
        found: dict[tuple[Exercise, str], list[Placing]] = defaultdict(list)
        for placing in self.having(WRONG):
            found[placing.exercise, placing.cell.message].append(placing)
        groups = [Group(exercise, message, members) for (exercise, message), members in found.items()]
        return sorted(groups, key=lambda group: (group.exercise.position, group.exercise.pk, -len(group.members)))


def _cell(entries: list[Entry], worth: float, closes: datetime | None) -> Cell | None:
    if not entries:
        return None
    accepted = counted(entries, closes)
    entry = accepted or entries[-1]
    state = OVERRIDDEN if entry.override is not None else entry.verdict if accepted else LATE
    late_one = None if entry is entries[-1] else entries[-1].id
    return Cell(entry.id, state, points_of(entry, worth, closes), len(entries), late_one, entry.message, entry.comment)
