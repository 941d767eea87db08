"""The pages of datasets, training runs and models."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, cast

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Prefetch
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from annotation.campaigns.organising import organised_by
from annotation.review import datasets, holding_out, runs, sources
from annotation.review.access import needs
from annotation.review.models import TRAIN, Case, Dataset, Entry, Run, Split
from annotation.review.pages import scores
from sketchweb.accounts.models import User
from sketchweb.jobs import bundles
from sketchweb.jobs.models import Activation, Worker
from sketchweb.refusals import Refusal

ROWS_A_PAGE = 20


class FreezeForm(forms.Form):
    campaigns: Any = forms.ModelMultipleChoiceField(None, required=False, widget=forms.CheckboxSelectMultiple)

    def __init__(self, request: HttpRequest) -> None:
        own = organised_by(_user(request))
        super().__init__(request.POST or None, initial={"campaigns": own})
        self.fields["campaigns"].queryset = own  # type: ignore[attr-defined]


class TrainForm(forms.Form):
    effort = forms.ChoiceField(choices=Run.Effort.choices)


def _user(request: HttpRequest) -> User:
    return cast(User, request.user)


@contextmanager
def _told(request: HttpRequest) -> Iterator[None]:
    """A refusal is shown on the page that the trainer came from."""
    try:
        yield
    except Refusal as refusal:
        messages.error(request, str(refusal))


@needs(TRAIN)
@require_http_methods(["GET", "HEAD", "POST"])
def dataset_list(request: HttpRequest) -> HttpResponse:
    form = FreezeForm(request)
    if request.method == "POST":
        with _told(request):
            if form.is_bound and not form.is_valid():
                raise Refusal("One of those campaigns is gone, or is not yours.")
            chosen = list(form.cleaned_data["campaigns"]) if form.is_bound else []
            dataset = datasets.freeze(chosen, _user(request))
            messages.success(request, f"{dataset} is frozen: {Entry.objects.filter(subject=dataset)[0].detail}")
        return redirect("review:datasets")
    rows = Dataset.objects.select_related("by").prefetch_related(
        Prefetch("splits", Split.objects.defer("content", "ink_keys"))
    )
    page = Paginator(rows, ROWS_A_PAGE).get_page(request.GET.get("page"))
    context = {
        "form": form,
        "page": page,
        "cards": [(dataset, sources.outdated(dataset.sources), dataset.withdrawn()) for dataset in page],
        "accepted": Case.objects.filter(status=Case.Status.ACCEPTED).count(),
        "efforts": Run.Effort.choices,
        "least_writers": holding_out.LEAST_WRITERS,
    }
    return render(request, "review/datasets.html", context)


@needs(TRAIN)
@require_safe
def download(request: HttpRequest, dataset_id: int, name: str) -> HttpResponse:
    split = get_object_or_404(Split, dataset=dataset_id, name=name)
    headers = {"Content-Disposition": content_disposition_header(True, str(split))}
    return HttpResponse(bytes(split.content), "application/gzip", headers=headers)


@needs(TRAIN)
@require_POST
def delete_dataset(request: HttpRequest, dataset_id: int) -> HttpResponse:
    with _told(request):
        datasets.delete(get_object_or_404(Dataset, pk=dataset_id), _user(request))
        messages.success(request, f"Dataset {dataset_id} is deleted.")
    return redirect("review:datasets")


@needs(TRAIN)
@require_POST
def train(request: HttpRequest, dataset_id: int) -> HttpResponse:
    dataset, form = get_object_or_404(Dataset, pk=dataset_id), TrainForm(request.POST)
    with _told(request):
        if not form.is_valid():
            raise Refusal(f"The effort must be one of {', '.join(Run.Effort.values)}.")
        return redirect(runs.start(dataset, form.cleaned_data["effort"], _user(request)))
    return redirect("review:datasets")


@needs(TRAIN)
@require_safe
def run_list(request: HttpRequest) -> HttpResponse:
    runs.reconcile()
    activation, version = bundles.active(), bundles.active_version()
    promoted = activation and activation.bundle_id
    earlier = activation and activation.previous
    listed = Run.objects.select_related("candidate").defer("curves", "learnt_ink")
    page = Paginator(listed, ROWS_A_PAGE).get_page(request.GET.get("page"))
    standing = runs.standing_versions()
    context = {
        "page": page,
        "rows": [(run, runs.outcome(run, standing)) for run in page],
        "version": version,
        "note": activation and activation.note,
        "source": Run.objects.filter(candidate=version).first(),
        "earlier": promoted and ((earlier and earlier.bundle_id) or bundles.shipped_version()),
        "shipped": bundles.shipped_version(),
        "history": Activation.objects.select_related("by").order_by("-pk")[:ROWS_A_PAGE],
        "refusals": Worker.objects.alive().exclude(note=""),
    }
    return render(request, "review/runs.html", context)


@needs(TRAIN)
@require_safe
def run_page(request: HttpRequest, run_id: int) -> HttpResponse:
    runs.reconcile()
    run = get_object_or_404(Run, pk=run_id)
    exhibits = list(run.exhibits.all())
    context = {
        "run": run,
        "outcome": runs.outcome(run, runs.standing_versions()),
        "has_trainer": runs.has_trainer(),
        "curves": [scores.curve(*each) for each in run.curves if each[1]],
        "sets": scores.tables(run.scores),
        "is_active": run.candidate_id == bundles.active_version(),
        "obstacles": runs.obstacles(run),
        "galleries": [
            ("What broke", [each for each in exhibits if each.broke]),
            ("What was fixed", [each for each in exhibits if not each.broke]),
        ],
    }
    return render(request, "review/run.html", context)


@needs(TRAIN)
@require_POST
def cancel(request: HttpRequest, run_id: int) -> HttpResponse:
    run = get_object_or_404(Run, pk=run_id)
    with _told(request):
        runs.cancel(run, _user(request))
    return redirect(run)


@needs(TRAIN)
@require_POST
def promote(request: HttpRequest, run_id: int) -> HttpResponse:
    run = get_object_or_404(Run, pk=run_id)
    with _told(request):
        runs.promote(run, _user(request))
        messages.success(request, f"Model {run.candidate_id} is active. Each worker takes it up before its next job.")
        return redirect("review:runs")
    return redirect(run)


@needs(TRAIN)
@require_POST
def roll_back(request: HttpRequest) -> HttpResponse:
    with _told(request):
        version = runs.roll_back(request.POST.get("version", ""), _user(request))
        messages.success(request, f"Rolled back: model {version} is active again.")
    return redirect("review:runs")
