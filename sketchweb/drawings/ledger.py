"""Which ids a drawing has, and which are erased, kept level with a batch of edits in a few queries."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from django.db import connection

from recognition.ink.document import InkError
from recognition.ink.validate import MAX_STROKES
from sketchweb.drawings.edits import Change, named_ids
from sketchweb.drawings.models import Drawing, Stroke

KEYS_A_QUERY = 5000


def in_groups(keys: Sequence[Any]) -> Iterator[Sequence[Any]]:
    return (keys[start : start + KEYS_A_QUERY] for start in range(0, len(keys), KEYS_A_QUERY))


@dataclass(slots=True)
class _Row:
    """As in `Stroke`. Model instances would take ten times as long, and this runs under the write lock."""

    revision: int
    is_placed: bool
    erased: bool = False
    toggled_at: int = 0
    serial: int = 0
    pk: int | None = None


class Ledger:
    def __init__(self, drawing: Drawing, author_id: int, changes: Sequence[Change]) -> None:
        self.drawing, self.author_id, self._revision_before = drawing, author_id, drawing.revision
        keys = {key for change in changes if change["op"] in ("add", "erase", "restore") for key in named_ids(change)}
        self._rows = {
            key: _Row(*fields)
            for group in in_groups(list(keys))
            for key, *fields in drawing.strokes.filter(key__in=group).values_list("key", *_Row.__slots__)
        }
        self._changed: dict[str, _Row] = {}

    def add(self, change: Change) -> None:
        for place, key in enumerate(named_ids(change)):
            if key in self._rows:
                raise InkError(f"The drawing already has a stroke with the id {key}.")
            self._rows[key] = self._changed[key] = _Row(self.drawing.revision, place >= len(change["strokes"]))
        self._count(len(named_ids(change)))

    def toggle(self, keys: list[str], erased: bool) -> None:
        rows = {key: self._rows[key] for key in keys if key in self._rows and self._rows[key].erased != erased}
        for row in rows.values():
            row.erased, row.toggled_at = erased, self.drawing.revision
            if row.serial and not erased:
                # Its analysis was sent to nobody while it was erased, so it joins the end of the line again.
                row.serial = self.drawing.analysis_serial = self.drawing.analysis_serial + 1
        self._changed |= rows
        self._count(-len(rows) if erased else len(rows))

    def restorable(self, keys: list[str]) -> list[str]:
        """Without those that the author neither drew nor erased. Else an edit link would reveal all that is erased."""
        if self.author_id == self.drawing.owner_id:
            return keys
        erased = {key: self._rows[key] for key in keys if key in self._rows and self._rows[key].erased}
        steps = list({step for row in erased.values() for step in (row.revision, row.toggled_at)})
        own = {step for step in steps if step > self._revision_before}
        for group in in_groups(steps):
            edits = self.drawing.edits.filter(revision__in=group, author=self.author_id)
            own.update(edits.values_list("revision", flat=True))
        return [key for key in keys if key not in erased or own & {erased[key].revision, erased[key].toggled_at}]

    def save(self) -> None:
        table, drawing_id = Stroke._meta.db_table, Drawing._meta.pk.get_db_prep_value(self.drawing.pk, connection)
        new = [
            (drawing_id, key, row.revision, row.is_placed, row.erased, row.toggled_at)
            for key, row in self._changed.items()
            if row.pk is None
        ]
        old = [(row.erased, row.toggled_at, row.serial, row.pk) for row in self._changed.values() if row.pk]
        with connection.cursor() as cursor:
            if new:
                columns = '(drawing_id, "key", revision, is_placed, erased, toggled_at, analysis, model, serial)'
                cursor.executemany(f"INSERT INTO {table} {columns} VALUES (%s, %s, %s, %s, %s, %s, '', '', 0)", new)
            if old:
                cursor.executemany(f"UPDATE {table} SET erased = %s, toggled_at = %s, serial = %s WHERE id = %s", old)

    def _count(self, more: int) -> None:
        self.drawing.stroke_count += more
        if self.drawing.stroke_count > MAX_STROKES:
            count = self.drawing.stroke_count
            raise InkError(f"The drawing would have {count:,} strokes; the limit is {MAX_STROKES:,}.")
