from typing import Any

from django.db import migrations, models


def take_the_cases_domain(apps: Any, _: Any) -> None:
    own = apps.get_model("review", "Case").objects.filter(pk=models.OuterRef("case"))
    apps.get_model("review", "Finding").objects.update(domain=models.Subquery(own.values("domain")))


class Migration(migrations.Migration):
    dependencies = [("review", "0003_describe_earlier_work")]

    operations = [
        migrations.AddField(
            model_name="finding",
            name="domain",
            field=models.CharField(default="", help_text="Of their diagram.", max_length=40),
            preserve_default=False,
        ),
        migrations.RunPython(take_the_cases_domain, migrations.RunPython.noop),
    ]
