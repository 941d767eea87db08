"""Deleting drawings for good. They vanish at once, and their rows then go a few at a time."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from sketchweb import database, push
from sketchweb.drawings.models import DELETED, Drawing, Edit, Stroke
from sketchweb.jobs import tasks

ROWS_A_TRANSACTION = 2000
LEFTOVER_AGE = timedelta(hours=1)


def delete(drawings: QuerySet[Drawing]) -> None:
    doomed = list(drawings.only("pk"))
    # From here on nothing can be appended, so no edit slips in between deleting a log and deleting its drawing.
    drawings.update(hidden=DELETED, binned=True)
    for drawing in doomed:
        tasks.cancel(drawing)
        push.publish(push.drawing_room(drawing.pk), push.CHECK)
    for drawing in doomed:
        for rows in (Stroke.objects.filter(drawing=drawing), Edit.objects.filter(drawing=drawing)):
            deleted = ROWS_A_TRANSACTION
            while deleted == ROWS_A_TRANSACTION:
                with database.short_transaction():
                    deleted, _ = rows.filter(pk__in=rows.values_list("pk", flat=True)[:ROWS_A_TRANSACTION]).delete()
        with database.short_transaction():
            # A worker that is storing what it found holds this lock too.
            Drawing.objects.select_for_update().filter(pk=drawing.pk).first()
            Drawing.objects.filter(pk=drawing.pk).delete()


def delete_leftovers() -> None:
    """Drafts and deletions whose process died halfway."""
    delete(Drawing.objects.filter(hidden__gt="", modified__lt=timezone.now() - LEFTOVER_AGE))
