from typing import Any

from django import template
from django.db.models import Count, QuerySet

from annotation.campaigns.models import Campaign
from recognition.training.attribution import title

register = template.Library()
register.filter("kind_title", title)


@register.simple_tag
def campaigns_owned_by(user: Any) -> QuerySet[Campaign]:
    """Each with the number of `people` who joined it."""
    return Campaign.objects.filter(owner=user.pk).annotate(people=Count("contributors")).order_by("created")
