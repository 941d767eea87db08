from typing import Any

from django.apps import AppConfig
from django.conf import settings
from django.db.models.signals import post_migrate, pre_delete

ORGANISERS = "Organisers"


class CampaignsConfig(AppConfig):
    name = "annotation.campaigns"
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        from annotation.campaigns.deleting import organiser_leaves

        pre_delete.connect(organiser_leaves, sender=settings.AUTH_USER_MODEL)
        post_migrate.connect(_make_organisers_group, sender=self)


def _make_organisers_group(sender: AppConfig, using: str, **_: Any) -> None:
    from sketchweb.accounts.groups import make_groups

    make_groups(sender, using, {ORGANISERS: ["add_campaign"]})
