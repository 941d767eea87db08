from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("review", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="case",
            name="drawing_revision",
            field=models.PositiveBigIntegerField(default=0, help_text="At which all its ink was last visible."),
        ),
        migrations.AddField(
            model_name="case",
            name="overruled",
            field=models.JSONField(default=list, help_text="Keys of the crowd's answers that it was accepted against."),
        ),
        migrations.AddField(
            model_name="case",
            name="truth_revision",
            field=models.PositiveIntegerField(default=0, help_text="Raised when what it would teach changes."),
        ),
        migrations.AddField(
            model_name="dataset",
            name="sources",
            field=models.JSONField(default=dict, help_text="What it was made from: see sources.py."),
        ),
        migrations.AddField(
            model_name="run",
            name="learnt_ink",
            field=models.JSONField(default=list, help_text="The ink keys of that side."),
        ),
        migrations.AddField(
            model_name="run",
            name="sources",
            field=models.JSONField(default=dict, help_text="The dataset's, since that may be deleted."),
        ),
        migrations.AddField(
            model_name="split",
            name="ink_keys",
            field=models.JSONField(default=list, help_text="For each document, the names by which its ink is known."),
        ),
    ]
