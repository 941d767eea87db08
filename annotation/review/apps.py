from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_migrate, pre_delete

GROUPS = {"Reviewers": ["review_case"], "Trainers": ["review_case", "train_model"]}


class ReviewConfig(AppConfig):
    name = "annotation.review"
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        from annotation.campaigns.signals import case_tasks_changed
        from annotation.review.crowd import follow
        from annotation.review.reporting import keep_sharing, leave_campaigns
        from sketchweb.accounts.signals import guest_signing_in

        case_tasks_changed.connect(follow)
        guest_signing_in.connect(keep_sharing)
        post_migrate.connect(_make_groups, sender=self)
        pre_delete.connect(leave_campaigns, sender=self.get_model("Case"))


def _make_groups(sender: AppConfig, using: str, **_: Any) -> None:
    from sketchweb.accounts.groups import make_groups

    make_groups(sender, using, GROUPS)
