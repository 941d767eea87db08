"""The organiser's pages."""

import uuid
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.cache import add_never_cache_headers

from annotation.campaigns import deleting, exports, organising, questions, report, results
from annotation.campaigns.api.organiser import NOT_AN_ORGANISER
from annotation.campaigns.errors import Refusal
from annotation.campaigns.models import MAX_EXTRA_VOTERS, Campaign, Task
from annotation.campaigns.pages.forms import CampaignForm
from annotation.campaigns.shapes import SHAPES
from recognition.formats import SUFFIXES
from sketchweb.addresses import public_address

TASKS_A_PAGE = 48
PEOPLE_A_PAGE = 100
LATEST_EVENTS = 30

View = Callable[..., HttpResponse]


def for_organisers(view: View) -> View:
    """Lets only organisers in, and turns the `pk` of one of their campaigns into that campaign."""

    @wraps(view)
    def guarded(request: HttpRequest, pk: uuid.UUID | None = None, **arguments: Any) -> HttpResponse:
        if getattr(request.user, "is_guest", True):
            return redirect_to_login(request.get_full_path())
        if not organising.may_organise(request.user):
            raise PermissionDenied(NOT_AN_ORGANISER)
        if pk:
            arguments["campaign"] = get_object_or_404(organising.organised_by(request.user), pk=pk)
            results.catch_up(pk)
        response = view(request, **arguments)
        # These pages hold names and links, and must not come back from a shared browser's history.
        add_never_cache_headers(response)
        return response

    return guarded


def _page(request: HttpRequest, name: str, campaign: Campaign, **context: Any) -> HttpResponse:
    shared = {"campaign": campaign, "tab": name, "api": f"/api/campaigns/{campaign.pk}"}
    return render(request, f"campaigns/{name}.html", shared | context)


@for_organisers
def campaigns(request: HttpRequest) -> HttpResponse:
    deleting.finish_abandoned()
    found = organising.organised_by(request.user).select_related("owner").order_by("-created")
    counted = found.annotate(total=Count("tasks"), waiting=Count("tasks", filter=Q(tasks__state=Task.State.OPEN)))
    return render(request, "campaigns/list.html", {"page": Paginator(counted, 24).get_page(request.GET.get("page"))})


def _form_context(form: CampaignForm) -> dict[str, Any]:
    return {
        "form": form,
        "templates": {name: {"strokes": [s.stroke], "answer": s.answer} for name, s in SHAPES.items()},
    }


@for_organisers
def create(request: HttpRequest) -> HttpResponse:
    form = CampaignForm(request.POST or None, instance=Campaign(owner_id=request.user.pk))
    if form.is_valid():
        return redirect(form.save())
    return render(request, "campaigns/new.html", _form_context(form))


@for_organisers
def settings(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    # The form writes on its instance even when it is invalid.
    form = CampaignForm(request.POST or None, instance=Campaign.objects.get(pk=campaign.pk))
    if form.is_valid():
        try:
            saved = organising.change(
                campaign, request.user, {name: form.cleaned_data[name] for name in form.changed_data}
            )
        except Refusal as refusal:
            form.add_error(None, str(refusal))
        else:
            messages.success(request, "The settings are saved, and every result follows them.")
            if newer := [form[name].label.lower() for name in form.fields if _differs(form, saved, name)]:
                messages.info(request, f"Changed since you opened the page, and kept so: {', '.join(newer)}.")
            return redirect(campaign)
    return _page(request, "settings", campaign, contents=deleting.contents(campaign), **_form_context(form))


def _differs(form: CampaignForm, campaign: Campaign, name: str) -> bool:
    stored = getattr(campaign, name)
    # Browsers send line ends as CRLF, and the API need not.
    stored = stored.replace("\r\n", "\n").replace("\n", "\r\n") if isinstance(stored, str) else stored
    return form.fields[name].has_changed(stored, form[name].data)


@for_organisers
def dashboard(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    summary = report.summary(campaign)
    return _page(
        request,
        "dashboard",
        campaign,
        summary=summary,
        votes_in_all=summary["votes_counted"] + summary["votes_wanted"],
        left_out=summary["undecided"] + summary["unusable"],
        fewest_more=organising.fewest_more(campaign.rule),
        most_more=MAX_EXTRA_VOTERS,
        failed=campaign.contributors.filter(counts=False).count(),
        exports=exports.EXPORTS,
        events=campaign.events.select_related("user")[:LATEST_EVENTS],
        suffixes=",".join([*SUFFIXES, ".zip"]),
    )


@for_organisers
def people(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    page = Paginator(report.contributors(campaign), PEOPLE_A_PAGE).get_page(request.GET.get("page"))
    return _page(request, "people", campaign, page=page)


@for_organisers
def invitations(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    page = Paginator(campaign.invitations.select_related("contributor"), PEOPLE_A_PAGE).get_page(
        request.GET.get("page")
    )
    origin = public_address(request, "/").removesuffix("/")
    only_here = any(f"//{host}" in origin for host in ("127.0.0.1", "localhost", "[::1]"))
    return _page(request, "links", campaign, page=page, origin=origin, only_here=only_here)


@for_organisers
def tasks(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    state = request.GET.get("state", "")
    page = Paginator(report.tasks(campaign, state), TASKS_A_PAGE).get_page(request.GET.get("page"))
    pictures = {
        task.pk: {"strokes": questions.bare([task.ink.strokes[i] for i in task.strokes]), "answer": task.result}
        for task in page
    }
    return _page(request, "tasks", campaign, page=page, pictures=pictures, state=state, states=report.FILTERS)


@for_organisers
def task(request: HttpRequest, campaign: Campaign, number: int) -> HttpResponse:
    shown = get_object_or_404(campaign.tasks.select_related("ink"), pk=number)
    state = request.GET.get("state", "")
    others = report.tasks(campaign, state)
    return _page(
        request,
        "task",
        campaign,
        task=report.task_detail(campaign, shown),
        events=shown.events.select_related("user"),
        state=state,
        previous=others.filter(pk__lt=number).last(),
        next=others.filter(pk__gt=number).first(),
    )
