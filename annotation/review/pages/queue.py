"""The queue, its bulk actions, and the audit trail."""

import re
from collections import Counter
from typing import Any, cast

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from annotation.review import deciding, reporting
from annotation.review.access import campaigns_taking_cases, needs
from annotation.review.models import REVIEW, Case, Entry
from annotation.review.pages.filters import Filters
from recognition.ink.document import InkError
from recognition.training.attribution import STAGES
from sketchweb.accounts.models import User
from sketchweb.refusals import Refusal

CASES_A_PAGE, ENTRIES_A_PAGE = 24, 100
_DONE = {deciding.ACCEPT: "Accepted", deciding.REJECT: "Rejected", deciding.SEND: "Sent", deciding.REOPEN: "Reopened"}


class BulkForm(forms.Form):
    action = forms.ChoiceField(choices=_DONE)
    campaign = forms.UUIDField(required=False)


@needs(REVIEW)
@require_safe
def queue(request: HttpRequest) -> HttpResponse:
    filters = Filters(request.GET)
    while True:
        page = Paginator(filters.cases().prefetch_related("findings"), CASES_A_PAGE).get_page(request.GET.get("page"))
        if not reporting.drop_erased([case.pk for case in page]):
            break
    context = {
        "filters": filters,
        "page": page,
        "cards": [(case, _errors(case)) for case in page],
        "campaigns": campaigns_taking_cases(request.user),
        "any_cases": Case.objects.exists(),
    }
    return render(request, "review/queue.html", context)


def _errors(case: Case) -> list[dict[str, Any]]:
    counts = Counter[str]()
    for finding in case.findings.all():
        counts[finding.stage] += finding.count
    return [
        {"stage": stage, "tone": tone, "count": counts[stage]} for tone, stage in enumerate(STAGES) if counts[stage]
    ]


@needs(REVIEW)
@require_POST
def bulk(request: HttpRequest) -> HttpResponse:
    """Each ticked case comes as "id:revision". One that cannot be changed is named, and the others still are."""
    form, ticked = BulkForm(request.POST), request.POST.getlist("case")
    if not form.is_valid() or not all(re.fullmatch(r"[0-9]{1,18}:[0-9]{1,9}", each) for each in ticked):
        raise Refusal("This is not a form that the queue sent.")
    campaign = campaigns_taking_cases(request.user).filter(pk=form.cleaned_data["campaign"]).first()
    decision, done = deciding.Decision(form.cleaned_data["action"], campaign=campaign), 0
    for each in ticked:
        case_id, revision = map(int, each.split(":"))
        reporting.drop_erased([case_id])
        try:
            deciding.decide(case_id, revision, cast(User, request.user), decision)
            done += 1
        except (Refusal, InkError) as error:
            named = str(error).startswith(f"Case {case_id} ")
            messages.warning(request, str(error) if named else f"Case {case_id} was left as it is. {error}")
    if done:
        messages.success(request, f"{_DONE[decision.action]} {done} case{pluralize(done)}.")
    elif not ticked:
        messages.info(request, "Tick some cases first.")
    return redirect(reverse("review:queue", query=request.GET))


@needs(REVIEW)
@require_safe
def audit(request: HttpRequest) -> HttpResponse:
    page = Paginator(Entry.objects.all(), ENTRIES_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "review/audit.html", {"page": page})
