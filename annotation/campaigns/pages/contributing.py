"""The contributor's page, and the organiser's preview of it."""

from typing import Any

from django.conf import settings
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from annotation.campaigns import joining, report
from annotation.campaigns.errors import Refusal
from annotation.campaigns.models import Campaign, new_key
from annotation.campaigns.pages.organising import for_organisers
from sketchweb import refusals
from sketchweb.accounts import rates

COOKIE = "sketchweb_contributor"
COOKIE_SECONDS = 180 * 24 * 3600
_SALT = "campaigns.join"


@never_cache
def contribute(request: HttpRequest, key: str) -> HttpResponse:
    """One address is the welcome page and then the work, so the link in a mail is also the way back.

    Only a POST spends an invitation, since mail scanners open links.
    """
    try:
        return _welcome_or_work(request, key)
    except refusals.Refusal as refusal:
        # A contributor has done nothing wrong, and has no drawings to go back to.
        return render(request, "campaigns/turned_away.html", {"reason": refusal}, status=refusal.status_code)


def _welcome_or_work(request: HttpRequest, key: str) -> HttpResponse:
    link = joining.find_link(key)
    participant = joining.clean_participant(link, joining.participant_in(request.GET))
    if person := joining.returning(link, participant, request.COOKIES.get(COOKIE, "")):
        if request.method == "POST":
            return redirect(request.get_full_path())
        return _work(request, link.campaign, {"token": person.token})
    if request.method != "POST":
        joining.check_admits(link)
        known = link.invitation and link.invitation.contributor_id
        context = {"campaign": link.campaign, "known": known, "token": signing.Signer(salt=_SALT).sign(new_key())}
        return render(request, "campaigns/welcome.html", context)

    try:
        token = signing.Signer(salt=_SALT).unsign(request.POST.get("token", ""))
    except signing.BadSignature:
        raise Refusal("This form has expired. Open your link again.", 400) from None
    joining.JOINS.spend(rates.address(request))
    person = joining.join(key, participant=participant, consents="consents" in request.POST, token=token)
    response = redirect(request.get_full_path())
    if not link.by_platform:
        # Scoped to this link, so that two people can take turns at one computer, each by their own.
        secure = settings.SESSION_COOKIE_SECURE
        response.set_cookie(
            COOKIE, person.token, COOKIE_SECONDS, path=request.path, secure=secure, httponly=True, samesite="Lax"
        )
    return response


@for_organisers
def preview(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    if request.method != "POST":
        return render(request, "campaigns/welcome.html", {"campaign": campaign, "preview": True})
    rehearsal = {
        "tasks": report.preview(campaign),
        "completion_code": campaign.completion_code,
        "return_url": campaign.return_url,
    }
    return _work(request, campaign, {"preview": rehearsal})


def _work(request: HttpRequest, campaign: Campaign, config: dict[str, Any]) -> HttpResponse:
    config["domain"] = campaign.ink.values_list("domain", flat=True).first() or ""
    return render(
        request, "campaigns/work.html", {"campaign": campaign, "config": config, "preview": "preview" in config}
    )
