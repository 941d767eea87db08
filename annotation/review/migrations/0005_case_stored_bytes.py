from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("review", "0004_finding_domain")]

    operations = [
        migrations.AddField(
            model_name="case",
            name="stored_bytes",
            field=models.PositiveBigIntegerField(default=0, help_text="Of its evidence as it came, for the quota."),
        ),
    ]
