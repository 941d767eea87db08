from typing import Any

from django.apps import AppConfig
from django.conf import settings
from django.db import connections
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
    """Permissions come into being after the migrations, so no migration can grant one."""
    from django.contrib.auth.management import create_permissions
    from django.contrib.auth.models import Group, Permission

    if not {Group._meta.db_table, "django_content_type"} <= set(connections[using].introspection.table_names()):
        return
    # Django's own receiver may run after this one.
    create_permissions(sender, verbosity=0, using=using)
    allowed = Permission.objects.using(using).filter(content_type__app_label="campaigns", codename="add_campaign")
    if permission := allowed.first():
        Group.objects.using(using).get_or_create(name=ORGANISERS)[0].permissions.add(permission)
