"""The shapes of what organisers send and get."""

import copy
from typing import Any

from rest_framework import serializers

from annotation.campaigns import organising, report
from annotation.campaigns.models import MAX_EXTRA_VOTERS, Campaign, Contributor, Event, Invitation, Task
from sketchweb.addresses import public_address

SETTINGS = [
    *("title", "kind", "domain", "instructions", "consent", "access", "voters", "threshold", "pass_mark", "quota"),
    *("rounds", "shapes", "labelling", "completion_code", "return_url"),
]
ANSWER = (
    'For a stroke `{"corners": [0.31], "tangents": [], "stretches": ["line", "curve"]}`, for a symbol '
    '`{"kind": "process"}`, for a label `{"text": "n = 1"}`, and for any task `{"unusable": true}`.'
)


class CampaignSerializer(serializers.ModelSerializer):
    shapes = serializers.ListField(child=serializers.CharField(), required=False, max_length=100)
    link = serializers.SerializerMethodField(help_text="The shared link, unless access is by invitation.")

    class Meta:
        model = Campaign
        fields = ["id", "created", "status", *SETTINGS, "link"]

    def get_link(self, campaign: Campaign) -> str | None:
        return public_address(self.context["request"], campaign.join_path) if campaign.join_path else None

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if self.instance is None and attrs.get("status", Campaign.Status.DRAFT) != Campaign.Status.DRAFT:
            raise serializers.ValidationError("A campaign starts as a draft. Open it once it has something to do.")
        trial = copy.copy(self.instance) or Campaign()
        for name, value in attrs.items():
            setattr(trial, name, value)
        trial.clean()
        return {name: getattr(trial, name) for name in attrs}

    def update(self, instance: Campaign, validated_data: dict[str, Any]) -> Campaign:
        return organising.change(instance, self.context["request"].user, validated_data)


class InkFilesSerializer(serializers.Serializer):
    file = serializers.ListField(child=serializers.FileField(allow_empty_file=True), allow_empty=False)


class AddedSerializer(serializers.Serializer):
    tasks = serializers.IntegerField()
    notes = serializers.ListField(child=serializers.CharField(), help_text="What was left out, and why.")


class ReportSerializer(serializers.Serializer):
    tasks = serializers.IntegerField()
    open = serializers.IntegerField()
    accepted = serializers.IntegerField()
    undecided = serializers.IntegerField()
    unusable = serializers.IntegerField()
    gold = serializers.IntegerField()
    shelved = serializers.IntegerField(help_text="About cases that a reviewer rejected. Their votes are kept.")
    overruled = serializers.IntegerField(help_text="Among the accepted and the unusable.")
    votes_counted = serializers.IntegerField()
    votes_wanted = serializers.IntegerField()
    needed = serializers.IntegerField(help_text="Voters who must agree.")
    contributors = serializers.IntegerField()
    alpha = serializers.DictField(child=serializers.FloatField(allow_null=True), help_text="Krippendorff's alpha.")


class MoreVotesSerializer(serializers.Serializer):
    count = serializers.IntegerField(min_value=1, max_value=MAX_EXTRA_VOTERS, write_only=True)
    reopened = serializers.IntegerField(read_only=True)


class TaskSerializer(serializers.ModelSerializer):
    name = serializers.CharField(source="ink.name")
    overruled = serializers.SerializerMethodField()

    class Meta:
        model = Task
        fields = ["id", "name", "state", "result", "counted", "extra_voters", "overruled"]

    def get_overruled(self, task: Task) -> bool:
        return task.decided_by == "organiser"


class TaskDetailSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    question = serializers.DictField(help_text="The task as contributors get it.")
    state = serializers.ChoiceField(Task.State.choices)
    result = serializers.DictField(allow_null=True)
    decided_by = serializers.CharField(allow_null=True, help_text="`consensus`, `organiser` or `gold`.")
    gold = serializers.DictField(allow_null=True)
    ruling = serializers.DictField(allow_null=True)
    voters = serializers.IntegerField()
    needed = serializers.IntegerField()
    voters_say = serializers.CharField(help_text="The state that the votes alone give.")
    points = serializers.ListField(child=serializers.DictField(), help_text="`{name, at, for, against, verdict}`")
    stretches = serializers.ListField(child=serializers.DictField(), help_text="`{start, end, line, curve, verdict}`")
    choices = serializers.ListField(child=serializers.ListField(), help_text="`[answer, votes]`, commonest first.")
    votes = serializers.ListField(
        child=serializers.DictField(), help_text="`{person, answer, seconds, status, agrees}`"
    )


class AnswerSerializer(serializers.Serializer):
    answer = serializers.DictField(help_text=ANSWER)


class RulingSerializer(AnswerSerializer):
    reason = serializers.CharField(max_length=500, allow_blank=True, default="")


class ContributorSerializer(serializers.ModelSerializer):
    status = serializers.CharField(read_only=True, help_text="`counted`, `excluded` or `failed gold`.")
    minutes = serializers.FloatField(read_only=True)
    pace = serializers.FloatField(read_only=True, allow_null=True, help_text="Seconds a task.")
    gold_accuracy = serializers.FloatField(read_only=True, allow_null=True)
    agreement = serializers.SerializerMethodField(help_text="The share of their votes that match the task's result.")

    class Meta:
        model = Contributor
        read_only_fields = ["number", "participant", "name", "joined", "answered", "skipped", "drawn", "gold_answered"]
        fields = [*read_only_fields, "standing", "status", "minutes", "pace", "gold_accuracy", "agreement"]

    def get_agreement(self, person: Contributor) -> float | None:
        return report.agreement(person)

    def update(self, instance: Contributor, validated_data: dict[str, Any]) -> Contributor:
        organising.set_standing(
            instance, self.context["request"].user, validated_data.get("standing", instance.standing)
        )
        return report.contributors(instance.campaign).get(pk=instance.pk)


class InvitationSerializer(serializers.ModelSerializer):
    link = serializers.SerializerMethodField()
    person = serializers.IntegerField(source="contributor.number", allow_null=True)

    class Meta:
        model = Invitation
        fields = ["id", "name", "link", "used", "person"]

    def get_link(self, invitation: Invitation) -> str:
        return public_address(self.context["request"], invitation.get_absolute_url())


class InviteSerializer(serializers.Serializer):
    count = serializers.IntegerField(min_value=1, max_value=organising.MAX_INVITATIONS, required=False)
    names = serializers.ListField(
        child=serializers.CharField(max_length=100),
        max_length=organising.MAX_INVITATIONS,
        required=False,
        help_text="One link for each, in place of `count`. Only the organiser sees the names.",
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        names = attrs.get("names") or [""] * attrs.get("count", 0)
        if not names:
            raise serializers.ValidationError("Say how many links to make, or give names for them.")
        return {"names": names}


class EventSerializer(serializers.ModelSerializer):
    user = serializers.CharField(allow_null=True)

    class Meta:
        model = Event
        fields = ["created", "user", "text", "task"]
