import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="campaign",
            name="deleted",
            field=models.DateTimeField(editable=False, help_text="Set while its rows are being removed.", null=True),
        ),
        migrations.AddField(
            model_name="task",
            name="decided",
            field=models.DateTimeField(help_text="When it got its present result.", null=True),
        ),
        migrations.AddField(
            model_name="task",
            name="shelved",
            field=models.BooleanField(
                default=False, help_text="Its case was rejected. It keeps its votes, and no result."
            ),
        ),
        migrations.AlterField(
            model_name="campaign",
            name="owner",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="campaigns",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AlterField(
            model_name="task",
            name="state",
            field=models.CharField(
                choices=[
                    ("open", "Open"),
                    ("accepted", "Accepted"),
                    ("undecided", "Undecided"),
                    ("unusable", "Unusable"),
                    ("gold", "Gold"),
                    ("shelved", "Shelved"),
                ],
                default="open",
                max_length=10,
            ),
        ),
        migrations.CreateModel(
            name="Retraction",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("decided", models.DateTimeField(null=True)),
                ("retracted", models.DateTimeField(auto_now_add=True)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="retractions", to="campaigns.campaign"
                    ),
                ),
            ],
            options={
                "default_permissions": [],
            },
        ),
    ]
