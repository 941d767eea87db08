"""One case: the ink, what was recognised, and the canvas on which it is corrected."""

from typing import Any, cast

from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from annotation.review import crowd, deciding, findings, pictures, reporting
from annotation.review.access import campaigns_taking_cases, needs
from annotation.review.models import REVIEW, Case, Evidence
from annotation.review.pages.filters import Filters
from recognition.domains import describe
from recognition.ink.document import Document
from recognition.training.attribution import STAGES
from sketchweb.accounts.models import User

_ALSO = {
    "diagram": "which ink is one diagram",
    "note": "which ink is a note",
    "junction": "whether wires join",
    "detail": "a detail, such as an arrow's heads",
    "setting": "a diagram's type",
}
"""The corrections that may change no symbol, and so show as no difference."""


def comparison(evidence: Evidence, corrected: Document) -> dict[str, Any]:
    """The context of differences.html. `marked` has the stroke ids of each difference, for the canvas."""
    found = findings.differences(evidence, corrected)
    answers = crowd.answers(evidence.case, corrected)
    disputed = crowd.disputes(evidence.case, answers)
    holding = (each for each in corrected.get("corrections", []) if not each.get("lapsed"))
    return {
        "also": sorted({_ALSO[each["type"]] for each in holding if each["type"] in _ALSO}),
        "answers": [(each, each in disputed) for each in answers],
        "crowd": [
            {"key": each.key, "strokes": each.strokes, "correction": each.correction, "disputed": each in disputed}
            for each in answers
        ],
        "recognised": pictures.result(evidence.whole(evidence.recognised), found),
        "differences": [(each, STAGES.index(each.stage)) for each in found],
        "marked": [[evidence.ink[stroke]["id"] for stroke in each.strokes] for each in found],
    }


@needs(REVIEW)
@require_safe
def page(request: HttpRequest, case_id: int) -> HttpResponse:
    reporting.drop_erased([case_id])
    case = get_object_or_404(Case, pk=case_id)
    others = Filters(request.GET).cases().values_list("pk", flat=True)

    def link(other: int | None) -> str | None:
        return reverse("review:case", args=[other], query=request.GET) if other else None

    links = {
        "queue": reverse("review:queue", query=request.GET),
        "previous": link(others.filter(pk__lt=case_id).last()),
        "next": link(others.filter(pk__gt=case_id).first()),
    }
    context: dict[str, Any] = {"case": case, "links": links, "entries": case.entries.all()}
    if evidence := Evidence.objects.filter(case=case).first():
        corrected = evidence.current()
        context |= comparison(evidence, corrected)
        context |= {
            "ink": pictures.ink(corrected),
            "rival": deciding.visit(case, cast(User, request.user)),
            "campaigns": campaigns_taking_cases(request.user),
            "config": {
                "name": str(case),
                "revision": case.revision,
                "accepted": case.status == Case.Status.ACCEPTED,
                "result": {"diagrams": [], **corrected},
                "asked": evidence.asked,
                "marked": context["marked"],
                "crowd": context["crowd"],
                "notations": describe(),
                "csrf": get_token(request),
                "try": reverse("review:api-try", args=[case.pk]),
                "decide": reverse("review:api-decide", args=[case.pk]),
                "links": links,
            },
        }
    return render(request, "review/case.html", context)
