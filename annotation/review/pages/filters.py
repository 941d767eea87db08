"""Choosing cases, for the queue, the charts and a case's neighbours."""

from typing import Any

from django import forms
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import QueryDict

from annotation.review.models import Case, Finding
from recognition.pipeline import AUTO, DOMAIN_NAMES
from recognition.training.attribution import STAGES, title

ANY_STATUS = "any"


def _choices(any_title: str, values: Any) -> list[tuple[str, str]]:
    return [("", any_title), *((value, title(value)) for value in values)]


class Filters(forms.Form):
    status = forms.ChoiceField(choices=[*Case.Status.choices, (ANY_STATUS, "Any status")], required=False)
    domain = forms.ChoiceField(choices=_choices("Any domain", [n for n in DOMAIN_NAMES if n != AUTO]), required=False)
    kind = forms.ChoiceField(required=False, label="Kind of symbol")
    stage = forms.ChoiceField(choices=_choices("Any stage", STAGES), required=False)
    model = forms.ChoiceField(required=False, label="Model version")
    origin = forms.ChoiceField(choices=[("", "Any origin"), *Case.Origin.choices], required=False)

    def __init__(self, query: QueryDict, status: str = Case.Status.OPEN) -> None:
        super().__init__({**query.dict(), "status": query.get("status") or status}, label_suffix="")
        kinds = Finding.objects.order_by("kind").values_list("kind", flat=True).distinct()
        versions = Case.objects.order_by("model").values_list("model", flat=True).distinct()
        self.fields["kind"].choices = _choices("Any kind", kinds)  # type: ignore[attr-defined]
        self.fields["model"].choices = [("", "Any model"), *((name, name) for name in versions)]  # type: ignore[attr-defined]

    def cases(self) -> QuerySet[Case]:
        """A value that no case has finds none. `kind` and `stage` must be of the same error."""
        if not self.is_valid():
            return Case.objects.none()
        chosen = {name: value for name, value in self.cleaned_data.items() if value not in ("", ANY_STATUS)}
        of_error = {name: chosen.pop(name) for name in ("kind", "stage") if name in chosen}
        domain = chosen.pop("domain", None)
        cases = Case.objects.filter(**chosen)
        if domain:
            cases = cases.filter(Q(domain=domain) | Exists(Finding.objects.filter(case=OuterRef("pk"), domain=domain)))
        errors = Finding.objects.filter(case=OuterRef("pk"), **of_error).exclude(stage="")
        return cases.filter(Exists(errors)) if of_error else cases
