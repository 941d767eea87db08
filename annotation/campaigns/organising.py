"""What an organiser does. Whatever can change a result is recorded as an event, and recomputes it."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import F, QuerySet

from annotation.campaigns import answers, consensus, questions, results, signals
from annotation.campaigns.errors import Refusal
from annotation.campaigns.locking import locked
from annotation.campaigns.models import MAX_EXTRA_VOTERS, Campaign, Contributor, Event, Invitation, Task

MAX_INVITATIONS = 5_000
"""In a campaign."""
_RECORDED = ("status", "access", "voters", "threshold", "pass_mark", "quota")

User = Any


def may_organise(user: User) -> bool:
    """A campaign publishes its organiser's words and links to strangers, so making one takes a permission."""
    return user.has_perm("campaigns.add_campaign")


def organised_by(user: User) -> QuerySet[Campaign]:
    """A campaign is private to its organiser, and to superusers, who answer for the site."""
    if not may_organise(user):
        return Campaign.objects.none()
    return Campaign.objects.all() if user.is_superuser else Campaign.objects.filter(owner=user)


def change(campaign: Campaign, user: User, values: Mapping[str, Any]) -> Campaign:
    """Apply checked settings, the status among them."""
    with locked(campaign.pk) as campaign:
        before = {name: getattr(campaign, name) for name, value in values.items() if getattr(campaign, name) != value}
        for name in before:
            setattr(campaign, name, values[name])
        if "kind" in before and campaign.tasks.exists():
            raise Refusal("The question cannot change once a campaign has tasks.")
        # Settings that were checked apart may not go together, if two people changed them at once.
        try:
            campaign.clean()
        except ValidationError as error:
            raise Refusal(f"The settings were changed meanwhile. {' '.join(error.messages)}") from None
        if "status" in before:
            _check_status(campaign)
            signals.announce(campaign.case_names())
        campaign.save(update_fields=list(before))
        for name in (name for name in _RECORDED if name in before):
            old, new = ("none" if value is None else value for value in (before[name], values[name]))
            _record(campaign, user, f"Changed {name.replace('_', ' ')} from {old} to {new}.")
        if before.keys() & {"voters", "threshold"}:
            campaign.tasks.filter(counted__gt=0).update(stale=True)
        if "pass_mark" in before:
            results.judge(campaign, list(campaign.contributors.all()))
    results.catch_up(campaign.pk)
    return campaign


def _check_status(campaign: Campaign) -> None:
    if campaign.status == Campaign.Status.DRAFT:
        raise Refusal("A campaign cannot become a draft again. Pause it instead.")
    if campaign.status == Campaign.Status.OPEN and not campaign.rounds and not campaign.tasks.exists():
        raise Refusal("There is nothing to do yet. Add ink, or set rounds of drawing, before you open the campaign.")


def set_standing(person: Contributor, user: User, standing: str) -> None:
    with locked(person.campaign_id) as campaign:
        person.refresh_from_db()
        if person.standing != standing:
            person.standing = standing
            person.save(update_fields=["standing"])
            results.judge(campaign, [person])
            _record(campaign, user, f"{person}: {person.get_standing_display().lower()}.")
    results.catch_up(campaign.pk)


def set_gold(task: Task, user: User, answer: object | None) -> None:
    """Make a task gold, or with None an ordinary one again. Votes already cast on it are marked too."""
    with locked(task.campaign_id) as campaign:
        _refresh_to_label(task)
        task.gold = None if answer is None else answers.clean(campaign.kind, answer, questions.choices(task))
        task.save(update_fields=["gold"])
        results.settle(campaign, [task])
        results.recount_gold(campaign)
        _record(campaign, user, "Set a gold answer." if task.gold else "Removed a gold answer.", task)
    results.catch_up(campaign.pk)


def overrule(task: Task, user: User, answer: object | None, reason: str = "") -> None:
    """Put the organiser's answer in place of the voters', or with None give the task back to them."""
    with locked(task.campaign_id) as campaign:
        _refresh_to_label(task)
        if task.gold and answer is not None:
            raise Refusal("This is a gold task. Change its gold answer instead.")
        was = task.state
        task.ruling = None if answer is None else answers.clean(campaign.kind, answer, questions.choices(task))
        task.save(update_fields=["ruling"])
        results.settle(campaign, [task])
        did = "Overruled a result" if task.ruling else "Took back an overruling"
        _record(campaign, user, f"{did}: {was} became {task.state}. {reason}".strip(), task)


def _refresh_to_label(task: Task) -> None:
    task.refresh_from_db()
    if task.shelved:
        raise Refusal("A reviewer rejected this task's case, so it takes no label until that is reopened.")


def ask_for_more(campaign: Campaign, user: User, count: int) -> int:
    """Reopen the undecided tasks alone for `count` more voters each, and say how many there were."""
    results.catch_up(campaign.pk)
    with locked(campaign.pk) as campaign:
        undecided = campaign.tasks.filter(state=Task.State.UNDECIDED)
        asked = undecided.filter(extra_voters__lte=MAX_EXTRA_VOTERS - count)
        reopened = asked.update(extra_voters=F("extra_voters") + count, stale=True)
        if reopened:
            _record(campaign, user, f"Asked for {count} more votes on each undecided task ({reopened:,}).")
        elif undecided.exists():
            raise Refusal(f"A task takes at most {MAX_EXTRA_VOTERS} extra voters.")
    results.catch_up(campaign.pk)
    return reopened


def fewest_more(rule: consensus.Rule) -> int | None:
    """The fewest further votes that could settle a task which fell one short, if any number could."""
    totals = range(rule.voters + 1, rule.voters + MAX_EXTRA_VOTERS + 1)
    dissent = rule.voters - rule.needed + 1
    enough = (total for total in totals if total - dissent >= consensus.Rule(total, rule.threshold).needed)
    return next((total - rule.voters for total in enough), None)


def invite(campaign: Campaign, names: Sequence[str]) -> list[Invitation]:
    """One single-use link for each name, which may be empty."""
    with locked(campaign.pk):
        if campaign.invitations.count() + len(names) > MAX_INVITATIONS:
            raise Refusal(f"A campaign has at most {MAX_INVITATIONS:,} invitations.", 413)
        return Invitation.objects.bulk_create(Invitation(campaign=campaign, name=name) for name in names)


def invite_again(person: Contributor) -> Invitation:
    """A link for somebody who lost their browser. They stay one voter, and using it signs the old one out."""
    unused, _ = Invitation.objects.get_or_create(
        campaign_id=person.campaign_id, contributor=person, used=None, defaults={"name": person.name or str(person)}
    )
    return unused


def _record(campaign: Campaign, user: User, text: str, task: Task | None = None) -> None:
    Event.objects.create(campaign=campaign, user=user, text=text, task=task)
