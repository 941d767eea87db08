"""A user's own page: what they have handed over, and whether they share their corrections."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from annotation.review import reporting
from annotation.review.models import Case
from sketchweb.accounts.guests import visitor
from sketchweb.refusals import Refusal

CASES_A_PAGE = 24


class ChangeForm(forms.Form):
    withdraw = forms.IntegerField(required=False)
    sharing = forms.BooleanField(required=False)


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def reports(request: HttpRequest) -> HttpResponse:
    user = visitor(request)
    if request.method != "POST":
        cases = Case.objects.filter(user=user).exclude(status=Case.Status.WITHDRAWN).order_by("-pk")
        page = Paginator(cases, CASES_A_PAGE).get_page(request.GET.get("page"))
        return render(request, "review/reports.html", {"page": page, "sharing": reporting.shares(user)})
    if not (form := ChangeForm(request.POST)).is_valid():
        raise Refusal("This is not a form that the page sent.")
    if (case_id := form.cleaned_data["withdraw"]) is not None:
        reporting.withdraw(get_object_or_404(Case, pk=case_id, user=user).pk)
        messages.success(
            request, "Withdrawn. Reviewers and campaigns no longer have it, and it will not be trained on."
        )
    else:
        reporting.set_sharing(user, form.cleaned_data["sharing"])
    return redirect(request.get_full_path())
