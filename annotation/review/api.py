"""The API of reporters, and the two requests of the case page."""

from typing import Any, cast
from uuid import UUID

from django.shortcuts import get_object_or_404
from django.template.loader import render_to_string
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.review import deciding, reporting
from annotation.review.access import IsReviewer, campaigns_taking_cases
from annotation.review.models import Case, Evidence
from annotation.review.pages.case import comparison
from recognition.ink.document import Correction
from recognition.ink.validate import MAX_CORRECTIONS, clean_correction
from recognition.pipeline import DOMAIN_NAMES
from sketchweb.accounts import rates
from sketchweb.accounts.models import User
from sketchweb.drawings import access
from sketchweb.drawings.api.drawings import valid
from sketchweb.drawings.models import EDIT, Drawing
from sketchweb.refusals import Refusal


class CaseSerializer(serializers.ModelSerializer):
    class Meta:
        model = Case
        fields = ["id", "origin", "status", "note", "domain", "model", "created"]


class NoteSerializer(serializers.Serializer):
    note = serializers.CharField(max_length=reporting.MAX_NOTE, allow_blank=True, default="")


class SharingSerializer(serializers.Serializer):
    sharing = serializers.BooleanField()


class DraftSerializer(serializers.Serializer):
    domain = serializers.ChoiceField(DOMAIN_NAMES)
    corrections = serializers.ListField(child=serializers.JSONField(), max_length=MAX_CORRECTIONS)

    def validate_corrections(self, values: list[Any]) -> list[Correction]:
        return [clean_correction(value) for value in values]


class DecisionSerializer(serializers.Serializer):
    action = serializers.ChoiceField(deciding.ACTIONS)
    revision = serializers.IntegerField(help_text="The one that the reviewer saw.")
    draft = DraftSerializer(required=False, help_text="Left out, the corrections stay as they are.")
    model = serializers.CharField(required=False, help_text="The version that the draft was tried with.")
    comment = serializers.CharField(max_length=reporting.MAX_NOTE, allow_blank=True, default="")
    campaign = serializers.UUIDField(required=False)
    overrule = serializers.ListField(
        child=serializers.CharField(),
        default=list,
        help_text="The `key` of each answer of the crowd to accept against.",
    )


def _user(request: Request) -> User:
    return cast(User, request.user)


def _to_hand_over(request: Request, drawing_id: UUID) -> Drawing:
    drawing, _ = access.get_drawing(request.user.pk, drawing_id, EDIT)
    reporting.BY_USER.spend(request.user.pk)
    reporting.BY_ADDRESS.spend(rates.address(request))
    return drawing


def _evidence(case_id: int) -> Evidence:
    reporting.drop_erased([case_id])
    get_object_or_404(Case.objects.only("pk"), pk=case_id)
    if (evidence := Evidence.objects.filter(case=case_id).first()) is None:
        raise Refusal(f"Case {case_id} was withdrawn.")
    return evidence


class Report(APIView):
    @extend_schema(request=NoteSerializer, responses={201: CaseSerializer})
    def post(self, request: Request, drawing_id: UUID) -> Response:
        """Report a mistake: hand reviewers a frozen copy of your own strokes and corrections."""
        note = valid(NoteSerializer(data=request.data))["note"]
        case = reporting.report(_to_hand_over(request, drawing_id), _user(request), note)
        return Response(CaseSerializer(case).data, 201)


class ShareCorrections(APIView):
    @extend_schema(request=None, responses={201: CaseSerializer, 204: None})
    def post(self, request: Request, drawing_id: UUID) -> Response:
        """Share this drawing's corrections, once you have opted in. 204 if they change nothing."""
        case = reporting.share(_to_hand_over(request, drawing_id), _user(request))
        return Response(CaseSerializer(case).data, 201) if case else Response(status=204)


class Sharing(APIView):
    serializer_class = SharingSerializer

    def get(self, request: Request) -> Response:
        """Whether you share your corrections."""
        return Response({"sharing": reporting.shares(_user(request))})

    def put(self, request: Request) -> Response:
        """Opt in to sharing your corrections, or out."""
        reporting.set_sharing(_user(request), valid(SharingSerializer(data=request.data))["sharing"])
        return self.get(request)


class Cases(ListAPIView):
    """Your reports and shared corrections, newest first."""

    serializer_class = CaseSerializer

    def get_queryset(self) -> Any:
        return Case.objects.filter(user=_user(self.request)).defer("thumbnail").order_by("-pk")


class OneCase(APIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, case_id: int) -> Response:
        """Withdraw your case from review, campaigns and later datasets."""
        reporting.withdraw(get_object_or_404(Case, pk=case_id, user=request.user).pk)
        return Response(status=204)


class TryOut(APIView):
    permission_classes = [IsReviewer]

    @extend_schema(
        request=DraftSerializer,
        responses=inline_serializer(
            "Trial",
            {
                "result": serializers.JSONField(),
                "marked": serializers.JSONField(),
                "crowd": serializers.JSONField(help_text="`{key, strokes, correction, disputed}` for each task."),
                "html": serializers.CharField(),
            },
        ),
    )
    def post(self, request: Request, case_id: int) -> Response:
        """For reviewers: the case's result under other corrections, and how it differs. Nothing is stored."""
        evidence = _evidence(case_id)
        result = deciding.try_out(evidence, **valid(DraftSerializer(data=request.data)))
        context = comparison(evidence, result)
        html = render_to_string("review/differences.html", context)
        return Response({"result": result, "marked": context["marked"], "crowd": context["crowd"], "html": html})


class Decide(APIView):
    permission_classes = [IsReviewer]

    @extend_schema(
        request=DecisionSerializer, responses=inline_serializer("Decided", {"revision": serializers.IntegerField()})
    )
    def post(self, request: Request, case_id: int) -> Response:
        """For reviewers: save, accept, reject, send or reopen a case. 409 if it has changed, or the crowd differs."""
        said, evidence = valid(DecisionSerializer(data=request.data)), _evidence(case_id)
        corrected = deciding.try_out(evidence, **said["draft"]) if "draft" in said else None
        if corrected and said.get("model", corrected["model"]) != corrected["model"]:
            raise deciding.Conflict("Another model became active meanwhile, so the result may not be what you saw.")
        campaign = campaigns_taking_cases(request.user).filter(pk=said.get("campaign")).first()
        decision = deciding.Decision(said["action"], corrected, said["comment"], campaign, said["overrule"])
        return Response({"revision": deciding.decide(case_id, said["revision"], _user(request), decision).revision})
