"""Turning a link into a contributor. Nobody needs an account, and an address never tells people apart."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from django.utils import timezone

from annotation.campaigns.errors import Refusal
from annotation.campaigns.locking import locked
from annotation.campaigns.models import Campaign, Contributor, Invitation, new_key
from sketchweb.accounts.rates import Rate

JOINS = Rate("requests to join a campaign from one address", 2000, 10)
ID_PARAMETERS = ("participant", "PROLIFIC_PID", "workerId")
_KEY = re.compile(r"[\w-]{24}", re.ASCII)
_ID = re.compile(r"[\w.@+-]{1,100}", re.ASCII)


@dataclass(frozen=True)
class Link:
    campaign: Campaign
    invitation: Invitation | None = None

    @property
    def by_platform(self) -> bool:
        return self.invitation is None and self.campaign.access == Campaign.Access.PLATFORM


def find_link(key: str) -> Link:
    """Invitations work whatever the campaign's access, and the shared link only when that is chosen."""
    if _KEY.fullmatch(key):
        if invitation := Invitation.objects.select_related("campaign").filter(key=key, campaign__deleted=None).first():
            return Link(invitation.campaign, invitation)
        if campaign := Campaign.objects.exclude(access=Campaign.Access.INVITATION).filter(key=key).first():
            return Link(campaign)
    raise Refusal("This link does not lead to a campaign. Check that it is whole, or ask for a new one.", 404)


def participant_in(query: Mapping[str, object]) -> str:
    return next((str(query[name]) for name in ID_PARAMETERS if query.get(name)), "")


def clean_participant(link: Link, participant: str) -> str:
    """The platform's id if the link wants one, or else nothing."""
    if not link.by_platform:
        return ""
    participant = participant.strip()
    if not participant:
        raise Refusal("This link has no participant id. Open it from the study's page on your platform.", 400)
    if not _ID.fullmatch(participant):
        # Most often a placeholder such as {{%PROLIFIC_PID%}}, which would make everybody one voter.
        raise Refusal(
            "The participant id in this link was not filled in, or is not valid: an id has up to 100 letters, "
            "digits and the marks . @ + - _",
            400,
        )
    return participant


def token_holder(token: str) -> Contributor | None:
    return Contributor.objects.filter(token=token).first() if _KEY.fullmatch(token) else None


def returning(link: Link, participant: str, token: str) -> Contributor | None:
    """Whoever has been here before: by their id on a platform's link, and otherwise by their token."""
    if link.by_platform:
        return link.campaign.contributors.filter(participant__iexact=participant).first()
    person = token_holder(token)
    if person is None or person.campaign_id != link.campaign.pk:
        return None
    return None if link.invitation and link.invitation.contributor_id != person.pk else person


def check_admits(link: Link) -> None:
    if link.invitation and link.invitation.used:
        raise Refusal(
            "This link has been used. Go on in the browser where you began, or ask the organiser for a new link.", 410
        )
    if link.invitation and link.invitation.contributor_id:
        return
    if link.campaign.status == Campaign.Status.CLOSED:
        raise Refusal("This campaign has closed.", 410)
    if link.campaign.status != Campaign.Status.OPEN:
        raise Refusal("This campaign is not open just now. Your link will work when it is.")


def join(key: str, *, participant: str = "", consents: bool = False, token: str = "") -> Contributor:
    """The contributor behind a link, made if need be.

    A form that is sent twice names the same new `token` both times, so the second finds the first's
    contributor instead of a spent invitation.
    """
    with locked(find_link(key).campaign.pk) as campaign:
        # Read again under the lock: another request may have just spent the invitation.
        link = find_link(key)
        participant = clean_participant(link, participant)
        if person := returning(link, participant, token):
            return person
        check_admits(link)
        invitation = link.invitation
        person = invitation.contributor if invitation else None
        if person is None:
            if campaign.consent and not consents:
                raise Refusal("You can take part only if you agree to the consent text.", 400)
            person = Contributor(
                campaign=campaign,
                number=campaign.contributors.count() + 1,
                participant=participant,
                name=invitation.name if invitation else "",
                consent=campaign.consent,
            )
        fresh = _KEY.fullmatch(token) and not token_holder(token)
        person.token = token if fresh else new_key()
        person.save()
        if invitation:
            invitation.contributor, invitation.used = person, timezone.now()
            invitation.save()
        return person
