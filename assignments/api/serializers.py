from datetime import datetime, tzinfo
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.fields import SkipField

from assignments.handing_in import MAX_ATTEMPTS
from assignments.models import STUDENT, Assignment, Course, Exercise, Extension, Feedback, Member
from assignments.setting import FORMAT, MAX_EXERCISES, PORTABLE
from recognition.ink.validate import check_count, clean_stroke
from sketchweb.addresses import public_address

MOST_POINTS = 1000
MOST_INK_STROKES = 1000
YEARS = range(2000, 2200)


@cache
def time_zones() -> list[str]:
    return sorted(available_timezones() - {"localtime", "Factory"})


class CourseTime(serializers.DateTimeField):
    """One with no offset is in the course's time zone, which the context has as `zone`."""

    def default_timezone(self) -> tzinfo | None:
        return self.context.get("zone") or super().default_timezone()

    def enforce_timezone(self, value: datetime) -> datetime:
        zone = self.default_timezone()
        # Such a time happens twice, or never.
        if not value.tzinfo and len({value.replace(tzinfo=zone, fold=fold).utcoffset() for fold in (0, 1)}) > 1:
            raise serializers.ValidationError(f"Clocks change in {zone} just then. Choose another time.")
        return super().enforce_timezone(value)

    def to_internal_value(self, value: Any) -> datetime:
        if (time := super().to_internal_value(value)).year not in YEARS:
            raise serializers.ValidationError(f"The year must be from {YEARS[0]} to {YEARS[-1]}.")
        return time


class OptionalPoints(serializers.FloatField):
    """It may be null, and it may be left out. DRF would give null for a key that is not there."""

    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, allow_null=True, **options)

    def get_attribute(self, instance: Any) -> Any:
        if self.field_name not in instance:
            raise SkipField
        return instance[self.field_name]


class Points(serializers.FloatField):
    def to_internal_value(self, data: Any) -> float:
        if not 0 <= (points := super().to_internal_value(data)) <= MOST_POINTS:
            raise serializers.ValidationError(f"Points must be from 0 to {MOST_POINTS}.")
        return round(points, 2)


@extend_schema_field(OpenApiTypes.OBJECT)
class JsonObject(serializers.Field):
    def to_internal_value(self, data: Any) -> Any:
        if not isinstance(data, dict):
            raise serializers.ValidationError("It must be a JSON object.")
        return data

    def to_representation(self, value: Any) -> Any:
        return value


class CourseSerializer(serializers.ModelSerializer):
    url = serializers.CharField(source="get_absolute_url", read_only=True)
    join_url = serializers.SerializerMethodField(help_text="Null for a student.")

    class Meta:
        model = Course
        fields = ["id", "url", "title", "time_zone", "known_by", "joinable", "join_url"]

    def get_join_url(self, course: Course) -> str | None:
        request = self.context["request"]
        is_staff = course.members.filter(user=request.user).exclude(role=STUDENT).exists()
        return public_address(request, course.join_path) if is_staff else None

    def validate_time_zone(self, name: str) -> str:
        if name not in time_zones():
            raise serializers.ValidationError("There is no such time zone. One is named like Europe/Madrid.")
        return name


class MemberSerializer(serializers.ModelSerializer):
    class Meta:
        model = Member
        fields = ["id", "course", "role", "name", "identifier", "joined"]
        read_only_fields = ["course", "role"]


class AssistantSerializer(serializers.Serializer):
    username = serializers.CharField(max_length=150)


class ReturnLinkSerializer(serializers.Serializer):
    url = serializers.CharField()


class AssignmentSerializer(serializers.ModelSerializer):
    url = serializers.CharField(source="get_absolute_url", read_only=True)
    opens = CourseTime(required=False, allow_null=True, help_text="With no offset it is in the course's time zone.")
    closes = CourseTime(required=False, allow_null=True)

    class Meta:
        model = Assignment
        fields = ["id", "url", "course", "title", "published", "opens", "closes", "released"]
        read_only_fields = ["course"]

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        opens, closes = (given.get(key, getattr(self.instance, key, None)) for key in ("opens", "closes"))
        if opens and closes and closes <= opens:
            raise serializers.ValidationError("It must close after it opens.")
        return given


class CopySerializer(serializers.Serializer):
    course = serializers.IntegerField(required=False, help_text="Another course of yours. The default is its own.")


class ExtensionSerializer(serializers.ModelSerializer):
    member = serializers.IntegerField(source="member_id")
    closes = CourseTime()

    class Meta:
        model = Extension
        fields = ["member", "closes"]


class PortableExerciseSerializer(serializers.ModelSerializer):
    points = Points(required=False)
    attempts = serializers.IntegerField(required=False, allow_null=True, min_value=1, max_value=MAX_ATTEMPTS)
    checks = serializers.IntegerField(required=False, allow_null=True, min_value=0, max_value=1000)
    specification = JsonObject(help_text="As in docs/marking.md.")
    start = JsonObject(required=False, allow_null=True, help_text="A document that each student's drawing starts as.")

    class Meta:
        model = Exercise
        fields = list(PORTABLE)


class ExerciseSerializer(PortableExerciseSerializer):
    position = serializers.IntegerField(required=False, min_value=0, max_value=1000)
    specification = JsonObject(required=False, help_text="As in docs/marking.md.")
    solution_drawing = serializers.UUIDField(
        required=False, write_only=True, help_text="A drawing of yours, which becomes the specification's `diagram`."
    )
    solution_diagram = serializers.CharField(
        required=False, write_only=True, allow_blank=True, max_length=200, help_text="Its name or id, among several."
    )
    start_drawing = serializers.UUIDField(
        required=False, write_only=True, help_text="A drawing of yours, which becomes `start`."
    )

    class Meta:
        model = Exercise
        fields = ["id", "assignment", "position", "domain", *PORTABLE]
        fields += ["solution_drawing", "solution_diagram", "start_drawing"]
        read_only_fields = ["assignment", "domain"]


class AssignmentFileSerializer(serializers.Serializer):
    format = serializers.ChoiceField([FORMAT])
    title = serializers.CharField(max_length=200)
    exercises = serializers.ListField(child=PortableExerciseSerializer(), max_length=MAX_EXERCISES)


class AssignmentUploadSerializer(serializers.Serializer):
    file = serializers.FileField()


class AnswerChoiceSerializer(serializers.Serializer):
    diagram = serializers.CharField(
        default="", allow_blank=True, max_length=200, help_text="The id of the answer, among several diagrams."
    )


class HandingInSerializer(AnswerChoiceSerializer):
    key = serializers.CharField(required=False, max_length=64, help_text="Sent again, it gets the same hand-in.")
    revision = serializers.IntegerField(required=False, min_value=0, help_text="The default is the drawing's newest.")


class VerdictSerializer(serializers.Serializer):
    """It has only what the exercise's feedback allows."""

    verdict = serializers.CharField(required=False, help_text="pending, right, wrong or unsure.")
    message = serializers.CharField(required=False)
    request = JsonObject(required=False, help_text="A run that shows the counterexample.")
    diagram = serializers.CharField(required=False)


class HandInSerializer(VerdictSerializer):
    """A student gets `points`, `comment` and `ink` once marks are released, and never the keys after those."""

    id = serializers.IntegerField()
    url = serializers.CharField()
    received = CourseTime()
    late = serializers.BooleanField()
    points = OptionalPoints(help_text="Null while it waits for the marker or a person.")
    comment = serializers.CharField(required=False)
    ink = serializers.ListField(child=JsonObject(), required=False)
    member = serializers.IntegerField(required=False)
    override = OptionalPoints()
    failure = serializers.CharField(required=False)
    model = serializers.CharField(required=False)


class OverrideSerializer(serializers.Serializer):
    override = Points(required=False, allow_null=True, help_text="Points in place of the marker's. Null takes it back.")
    comment = serializers.CharField(required=False, allow_blank=True, max_length=5000)


class RemarksSerializer(OverrideSerializer):
    ink = serializers.ListField(child=JsonObject(), required=False, help_text="Strokes that lie over the hand-in.")

    def validate_ink(self, strokes: list[Any]) -> list[Any]:
        check_count(len(strokes), MOST_INK_STROKES, "strokes", "The ink")
        return [clean_stroke({"id": str(number), **stroke}) for number, stroke in enumerate(strokes)]


class OverridesSerializer(OverrideSerializer):
    hand_ins = serializers.ListField(child=serializers.IntegerField(min_value=0, max_value=2**62), max_length=2000)


class WorkSerializer(serializers.Serializer):
    """An exercise as its student sees it."""

    exercise = serializers.IntegerField()
    url = serializers.CharField()
    title = serializers.CharField()
    prompt = serializers.CharField()
    domain = serializers.CharField()
    worth = serializers.FloatField()
    rule = serializers.CharField(help_text="How points are earned.")
    closes = CourseTime(allow_null=True, help_text="For this student.")
    closed = serializers.BooleanField()
    released = serializers.BooleanField()
    drawing = serializers.UUIDField(allow_null=True)
    feedback = serializers.ChoiceField(Feedback.values)
    attempts_left = serializers.IntegerField(allow_null=True)
    checks_left = serializers.IntegerField(allow_null=True)
    hand_ins = HandInSerializer(many=True)
    points = OptionalPoints(help_text="Once marks are released.")


class TileSerializer(serializers.Serializer):
    work = serializers.IntegerField()
    name = serializers.CharField()
    revision = serializers.IntegerField()
    handed_in = serializers.BooleanField()


class CellSerializer(serializers.Serializer):
    hand_in = serializers.IntegerField()
    state = serializers.CharField(help_text="pending, right, wrong, unsure, late or overridden.")
    points = serializers.FloatField(allow_null=True)
    attempts = serializers.IntegerField()
    late_one = serializers.IntegerField(allow_null=True, help_text="A later hand-in, which does not count.")


class RowSerializer(serializers.Serializer):
    student = MemberSerializer()
    cells = serializers.ListField(child=CellSerializer(allow_null=True))
    total = serializers.FloatField(allow_null=True)


class GroupSerializer(serializers.Serializer):
    exercise = serializers.IntegerField()
    message = serializers.CharField()
    hand_ins = serializers.ListField(child=serializers.IntegerField())


class ResultsSerializer(serializers.Serializer):
    exercises = serializers.ListField(child=serializers.IntegerField(), help_text="Those of each row's cells.")
    rows = RowSerializer(many=True)
    groups = GroupSerializer(many=True)
    unsure = serializers.ListField(child=serializers.IntegerField(), help_text="Hand-ins that wait for a person.")
