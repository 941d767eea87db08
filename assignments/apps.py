from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_migrate

TEACHERS = "Teachers"


class AssignmentsConfig(AppConfig):
    name = "assignments"

    def ready(self) -> None:
        from assignments.enrolling import keep_both_places
        from sketchweb.accounts.signals import guest_signing_in

        guest_signing_in.connect(keep_both_places)
        post_migrate.connect(_make_teachers_group, sender=self)


def _make_teachers_group(sender: AppConfig, using: str, **_: Any) -> None:
    from sketchweb.accounts.groups import make_groups

    make_groups(sender, using, {TEACHERS: ["add_course"]})
