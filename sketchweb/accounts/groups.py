"""The groups that an app needs."""

from collections.abc import Mapping, Sequence

from django.apps import AppConfig
from django.contrib.auth.management import create_permissions
from django.contrib.auth.models import Group, Permission
from django.db import connections


def make_groups(app: AppConfig, using: str, codenames: Mapping[str, Sequence[str]]) -> None:
    """For `post_migrate`. Permissions come into being after the migrations, so no migration can grant one."""
    if not {Group._meta.db_table, "django_content_type"} <= set(connections[using].introspection.table_names()):
        return
    # Django's own receiver may run after this one.
    create_permissions(app, verbosity=0, using=using)
    own = Permission.objects.using(using).filter(content_type__app_label=app.label)
    for name, granted in codenames.items():
        Group.objects.using(using).get_or_create(name=name)[0].permissions.add(*own.filter(codename__in=granted))
