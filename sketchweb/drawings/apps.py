from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_delete

from sketchweb import push


class DrawingsConfig(AppConfig):
    name = "sketchweb.drawings"

    def ready(self) -> None:
        post_delete.connect(_drawing_deleted, self.get_model("Drawing"))
        post_delete.connect(_link_deleted, self.get_model("Link"))


def _drawing_deleted(instance: Any, **_: Any) -> None:
    from sketchweb.jobs import tasks

    tasks.cancel(instance)
    push.publish(push.drawing_room(instance.pk), push.CHECK)


def _link_deleted(instance: Any, **_: Any) -> None:
    push.publish(push.drawing_room(instance.drawing_id), push.CHECK)
