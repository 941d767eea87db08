"""Models trained on the first release cannot see the kinds of symbol that came later. Their files and datasets stay."""

from typing import Any

from django.db import migrations


def retire(apps: Any, schema_editor: Any) -> None:
    Activation = apps.get_model("jobs", "Activation")
    apps.get_model("jobs", "Bundle").objects.update(retired=True)
    active = Activation.objects.order_by("pk").last()
    if active and active.bundle_id:
        Activation.objects.create(
            is_rollback=True,
            note=f"The upgrade retired model {active.bundle_id}, which cannot see this release's new symbols. "
            "The shipped model is active. Your datasets are kept: train on one again to get back what was learnt.",
        )


class Migration(migrations.Migration):
    dependencies = [("jobs", "0002_tasks")]
    operations = [migrations.RunPython(retire)]
