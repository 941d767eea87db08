"""The contributor's half of the API. Voting is blind: nothing here tells of another vote, a result or gold."""

import uuid
from typing import Any, cast

from django.contrib.auth.models import AnonymousUser
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import permissions, serializers
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.campaigns import answers, joining, tutorial, work
from annotation.campaigns.api.organiser import checked
from annotation.campaigns.api.serializers import AnswerSerializer
from annotation.campaigns.errors import Refusal
from annotation.campaigns.models import Campaign, Contributor
from annotation.campaigns.shapes import SHAPES
from sketchweb.accounts import rates

_OBJECTS = {200: {"type": "array", "items": {"type": "object"}}}
_DOMAIN = OpenApiParameter("domain", str, description="For symbols: whose symbols to practise on.")


class ContributorAuthentication(TokenAuthentication):
    keyword = "Contributor"

    def authenticate_credentials(self, key: str) -> tuple[AnonymousUser, Contributor]:
        person = joining.token_holder(key)
        if person is None:
            raise AuthenticationFailed("This link no longer works. Ask the organiser for a new one.")
        return AnonymousUser(), person


class ContributorScheme(OpenApiAuthenticationExtension):
    target_class = ContributorAuthentication
    name = "contributorAuth"
    priority = 1

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        about = "`Contributor <token>`, with the token that joining gave."
        return {"type": "apiKey", "in": "header", "name": "Authorization", "description": about}


class IsContributor(permissions.BasePermission):
    def has_permission(self, request: Request, view: Any) -> bool:
        return isinstance(request.auth, Contributor)


class WelcomeSerializer(serializers.ModelSerializer):
    class Meta:
        model = Campaign
        fields = ["title", "kind", "instructions", "consent", "quota"]


class JoinSerializer(serializers.Serializer):
    participant = serializers.CharField(allow_blank=True, default="", help_text="For a platform's link.")
    consents = serializers.BooleanField(default=False)


class JoinedSerializer(serializers.Serializer):
    token = serializers.CharField()


class DrawingSerializer(serializers.Serializer):
    round = serializers.IntegerField(min_value=1, max_value=1000)
    shape = serializers.ChoiceField(list(SHAPES))
    stroke = serializers.DictField(help_text="`{x, y, t?}`")


class DeskSerializer(serializers.Serializer):
    state = serializers.CharField(
        help_text="`working`, `paused`, `finished`, or `waiting` for a first task while others hold the last ones."
    )
    tasks = serializers.ListField(
        child=serializers.DictField(),
        help_text="Up to two of `{id, kind, strokes}`. A `stroke` adds `candidates`, a `symbol` `choices`, "
        "their `titles` and `outlines`, and `context`, and a `draw` its `round` and `shape`.",
    )
    tutored = serializers.BooleanField()
    answered = serializers.IntegerField()
    expected = serializers.IntegerField(allow_null=True, help_text="The most that `answered` will reach, if known.")
    drawn = serializers.IntegerField()
    to_draw = serializers.IntegerField()
    may_return = serializers.BooleanField(help_text="Finished because tasks ran out, and more may come.")
    completion_code = serializers.CharField(help_text="Empty until finished, and for somebody who did no work.")
    return_url = serializers.CharField()


class FeedbackSerializer(serializers.Serializer):
    right = serializers.BooleanField()
    feedback = serializers.CharField()
    answer = serializers.DictField()


@extend_schema(tags=["contributing"])
class Public(APIView):
    authentication_classes: Any = []
    permission_classes = [permissions.AllowAny]


class Link(Public):
    @extend_schema(responses=WelcomeSerializer)
    def get(self, request: Request, key: str) -> Response:
        """What a person reads before joining. `key` is the last part of their link, and is not spent by this."""
        link = joining.find_link(key)
        joining.check_admits(link)
        return Response(WelcomeSerializer(link.campaign).data)

    @extend_schema(request=JoinSerializer, responses=JoinedSerializer)
    def post(self, request: Request, key: str) -> Response:
        """Join, or with a participant id that has been here before, resume."""
        given = checked(JoinSerializer, request)
        joining.JOINS.spend(rates.address(request))
        participant = given["participant"] or joining.participant_in(request.query_params)
        return Response({"token": joining.join(key, participant=participant, consents=given["consents"]).token})


class Templates(Public):
    @extend_schema(responses=_OBJECTS)
    def get(self, request: Request) -> Response:
        """The twenty template shapes, as `{name, stroke, corners, tangents, stretches}`."""
        return Response([{"name": name, "stroke": shape.stroke, **shape.answer} for name, shape in SHAPES.items()])


def _lessons(request: Request, kind: str) -> list[tutorial.Lesson]:
    if kind not in (answers.STROKE, answers.SYMBOL, answers.TEXT):
        raise Refusal("The tutorials are stroke, symbol and text.", 404)
    return tutorial.lessons(kind, request.query_params.get("domain", ""))


class Lessons(Public):
    @extend_schema(parameters=[_DOMAIN], responses=_OBJECTS)
    def get(self, request: Request, kind: str) -> Response:
        """The practice tasks for a kind of question, each with its `advice`."""
        return Response([tutorial.as_task(kind, lesson) for lesson in _lessons(request, kind)])


class Practice(Public):
    @extend_schema(parameters=[_DOMAIN], request=AnswerSerializer, responses=FeedbackSerializer)
    def post(self, request: Request, kind: str, step: int) -> Response:
        """Feedback on an answer to a practice task, counted from 0. Nothing is stored."""
        lessons = _lessons(request, kind)
        if step >= len(lessons):
            raise Refusal(f"This tutorial has {len(lessons)} steps, counted from 0.", 404)
        return Response(tutorial.mark(kind, lessons[step], checked(AnswerSerializer, request)["answer"]))


@extend_schema(tags=["contributing"])
class AtWork(APIView):
    authentication_classes = [ContributorAuthentication]
    permission_classes = [IsContributor]

    @property
    def person(self) -> Contributor:
        return cast(Contributor, self.request.auth)


class NextTasks(AtWork):
    @extend_schema(request=None, responses=DeskSerializer)
    def post(self, request: Request) -> Response:
        """Lease tasks. Asking again gives the same ones and renews their leases."""
        return Response(work.next_tasks(self.person))


class Tutored(AtWork):
    @extend_schema(request=None, responses=DeskSerializer)
    def post(self, request: Request) -> Response:
        """Note that the tutorial is done."""
        return Response(work.finish_tutorial(self.person))


class CastVote(AtWork):
    @extend_schema(request=AnswerSerializer, responses=DeskSerializer)
    def post(self, request: Request, task: uuid.UUID) -> Response:
        """Vote. It is safe to send again: the first answer stands."""
        return Response(work.vote(self.person, task, checked(AnswerSerializer, request)["answer"]))


class Skip(AtWork):
    @extend_schema(request=None, responses=DeskSerializer)
    def post(self, request: Request, task: uuid.UUID) -> Response:
        """Leave a task to others."""
        return Response(work.skip(self.person, task))


class Drawings(AtWork):
    @extend_schema(request=DrawingSerializer, responses=DeskSerializer)
    def post(self, request: Request) -> Response:
        """Hand in a drawing of a template. It is safe to send again: the first stands."""
        given = checked(DrawingSerializer, request)
        return Response(work.draw(self.person, given["round"], given["shape"], given["stroke"]))
