"""Marks as CSV: for Moodle's and Canvas's grade imports, and for a spreadsheet."""

import csv
import io
from collections.abc import Callable, Iterator

from assignments.models import Course
from assignments.results import Table, number
from sketchweb.spreadsheets import safe_cell

Rows = Iterator[list[object]]
_POINTS_POSSIBLE = "Points Possible"


def _points(points: float | None, open_: str = "") -> str:
    return open_ if points is None else number(points)


def _moodle(table: Table) -> Rows:
    title = table.assignment.title
    yield ["Name", table.assignment.course.get_known_by_display(), safe_cell(title), safe_cell(f"{title} (feedback)")]
    for row in table.rows:
        said = [(each, cell.comment) for each, cell in zip(table.exercises, row.cells, strict=True) if cell]
        comments = " ".join(f"{each.title}: {' '.join(comment.split())}" for each, comment in said if comment)
        # Moodle may take a row with no identifier for the previous student's. A name makes it stop and say whose it is.
        known_by = row.student.identifier or row.student.name
        # To Moodle a dash is no grade.
        yield [safe_cell(row.student.name), safe_cell(known_by), _points(row.total, "-"), safe_cell(comments)]


def _canvas(table: Table) -> Rows:
    yield ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", safe_cell(table.assignment.title)]
    yield [_POINTS_POSSIBLE, "", "", "", "", number(table.worth)]
    by_number = table.assignment.course.known_by == Course.KnownBy.NUMBER
    for row in table.rows:
        # Canvas takes any row whose name has these words for the one above.
        name = row.student.name.replace(_POINTS_POSSIBLE, _POINTS_POSSIBLE.lower())
        identifier = safe_cell(row.student.identifier)
        yield [safe_cell(name), "", *((identifier, "") if by_number else ("", identifier)), "", _points(row.total)]


def _spreadsheet(table: Table) -> Rows:
    titles = [safe_cell(exercise.title) for exercise in table.exercises]
    yield ["Name", table.assignment.course.get_known_by_display(), *titles, "Total"]
    for row in table.rows:
        cells = [cell.text if cell else "" for cell in row.cells]
        yield [safe_cell(row.student.name), safe_cell(row.student.identifier), *cells, _points(row.total)]


GRADEBOOKS: dict[str, Callable[[Table], Rows]] = {"moodle": _moodle, "canvas": _canvas, "spreadsheet": _spreadsheet}


def write(table: Table, gradebook: str) -> bytes:
    file = io.StringIO()
    # Every cell is quoted, or a spreadsheet set to split at semicolons could find a formula inside one.
    csv.writer(file, quoting=csv.QUOTE_ALL).writerows(GRADEBOOKS[gradebook](table))
    # Excel needs the byte-order mark to read UTF-8. To an importer it may be part of the first cell.
    return file.getvalue().encode("utf-8-sig" if gradebook == "spreadsheet" else "utf-8")
