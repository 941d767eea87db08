"""Results, hand-ins and the live wall."""

import json
from collections.abc import Callable
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.http import Http404, HttpResponse, HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from assignments import access, feedback, gradebooks, grading, results
from assignments.api import serializers as shapes
from assignments.api.courses import SVG
from assignments.api.setting import download
from assignments.models import ASSISTANT, STUDENT, UNSURE, Exercise, HandIn, Member, Paper
from recognition.domains.base import Json
from sketchweb.drawings import exporting, recognising
from sketchweb.drawings.api.drawings import valid
from sketchweb.drawings.api.responses import JSON, respond
from sketchweb.drawings.api.serializers import DiagramSerializer, RunSerializer
from sketchweb.drawings.models import Drawing
from sketchweb.jobs import tasks
from sketchweb.parsing import to_json
from sketchweb.refusals import Refusal

_RUNS = extend_schema(parameters=[DiagramSerializer], request={JSON: RunSerializer}, responses=OpenApiTypes.OBJECT)


def _answer(request: Request, media_type: str, function: Callable[..., bytes], *arguments: Any) -> HttpResponseBase:
    response = respond(tasks.call(function, *arguments, owner=request.user.pk), media_type)
    response["Cache-Control"] = "no-store"
    return response


def _run_request(request: Request) -> tuple[Json, str | None]:
    if type(request.data) is not dict:
        raise Refusal("The body must be a JSON object.")
    return request.data, valid(DiagramSerializer(data=request.query_params)).get("diagram")


class Results(APIView):
    @extend_schema(responses=shapes.ResultsSerializer)
    def get(self, request: Request, assignment_id: int) -> Response:
        """Students by exercises, the wrong answers by counterexample, and the queue of unsure ones."""
        table = results.Table(access.assignment(request.user, assignment_id, ASSISTANT)[0])
        groups = [
            {"exercise": exercise.pk, "message": message, "hand_ins": [each.cell.hand_in for each in members]}
            for exercise, message, members in table.groups()
        ]
        unsure = [each.cell.hand_in for each in table.having(UNSURE)]
        shown = {"exercises": [each.pk for each in table.exercises], "rows": table.rows}
        return Response(shapes.ResultsSerializer(shown | {"groups": groups, "unsure": unsure}).data)


class Marks(APIView):
    @extend_schema(
        parameters=[OpenApiParameter("gradebook", location="path", enum=list(gradebooks.GRADEBOOKS))],
        responses={(200, "text/csv"): OpenApiTypes.STR},
    )
    def get(self, request: Request, assignment_id: int, gradebook: str) -> HttpResponse:
        """The marks as CSV. A student with a mark that is still open has no total."""
        assignment, _ = access.assignment(request.user, assignment_id, ASSISTANT)
        if gradebook not in gradebooks.GRADEBOOKS:
            raise Http404
        content = gradebooks.write(results.Table(assignment), gradebook)
        return download(content, "text/csv; charset=utf-8", assignment, f"-{gradebook}.csv")


def described(hand_in: HandIn, asker: Member) -> Json:
    exercise, member = hand_in.work.exercise, hand_in.work.member
    terms = feedback.Terms.of(exercise.assignment, member)
    model, ink = Paper.objects.values_list("model", "ink_json").get(pk=hand_in.pk)
    if not asker.is_staff:
        return feedback.on_hand_in(hand_in, exercise, terms) | ({"ink": json.loads(ink)} if terms.released else {})
    return {
        **feedback.receipt(hand_in, terms.closes),
        **feedback.found_in(hand_in),
        **{key: getattr(hand_in, key) for key in ("override", "comment", "failure")},
        "points": results.points_of(hand_in, exercise.points, terms.closes),
        "ink": json.loads(ink),
        "member": member.pk,
        "model": model,
    }


def _override(hand_ins: QuerySet[HandIn], exercise: Exercise, marker: Member, said: Json) -> None:
    if (said.get("override") or 0) > exercise.points:
        raise Refusal(f"This exercise is worth at most {results.number(exercise.points)}.")
    hand_ins.update(marked_by=marker, **said)


class OneHandIn(APIView):
    serializer_class = shapes.HandInSerializer

    def get(self, request: Request, hand_in_id: int) -> Response:
        hand_in, asker = access.hand_in(request.user, hand_in_id)
        return Response(shapes.HandInSerializer(described(hand_in, asker), context={"zone": asker.course.zone}).data)

    @extend_schema(request=shapes.RemarksSerializer)
    def patch(self, request: Request, hand_in_id: int) -> Response:
        """Override its mark, comment, or write on it. Its student sees none of that until marks are released."""
        hand_in, marker = access.hand_in(request.user, hand_in_id, ASSISTANT)
        said = dict(valid(shapes.RemarksSerializer(data=request.data)))
        with transaction.atomic():
            if "ink" in said:
                Paper.objects.filter(pk=hand_in.pk).update(ink_json=to_json(said.pop("ink")))
            _override(HandIn.objects.filter(pk=hand_in.pk), hand_in.work.exercise, marker, said)
        return self.get(request, hand_in_id)


class Overrides(APIView):
    @extend_schema(request=shapes.OverridesSerializer, responses={204: None})
    def post(self, request: Request, exercise_id: int) -> Response:
        """Give several hand-ins, such as a group of equal wrong answers, the same points or comment."""
        exercise, marker = access.exercise(request.user, exercise_id, ASSISTANT)
        said = dict(valid(shapes.OverridesSerializer(data=request.data)))
        keys = set(said.pop("hand_ins"))
        hand_ins = HandIn.objects.filter(work__exercise=exercise, pk__in=keys)
        if hand_ins.count() < len(keys):
            raise Refusal("Not all of these are hand-ins of this exercise.")
        _override(hand_ins, exercise, marker, said)
        return Response(status=204)


class HandInDocument(APIView):
    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, hand_in_id: int) -> HttpResponse:
        """The frozen ink, with its reading and `model` once it has been read."""
        hand_in, _ = access.hand_in(request.user, hand_in_id)
        return HttpResponse(hand_in.paper.document, JSON, headers={"Cache-Control": "no-store"})


class HandInReading(APIView):
    @extend_schema(responses=SVG)
    def get(self, request: Request, hand_in_id: int) -> HttpResponseBase:
        """The frozen reading as a tidy drawing."""
        return _answer(request, "image/svg+xml", grading.picture, access.hand_in(request.user, hand_in_id)[0].pk)


class HandInRun(APIView):
    @_RUNS
    def post(self, request: Request, hand_in_id: int) -> HttpResponseBase:
        """Run the frozen reading, as a drawing is run."""
        hand_in, _ = access.hand_in(request.user, hand_in_id)
        return _answer(request, JSON, grading.run, hand_in.pk, *_run_request(request))


class Wall(APIView):
    @extend_schema(responses=shapes.TileSerializer(many=True))
    def get(self, request: Request, exercise_id: int) -> Response:
        """The students' drawings, in the order in which they were opened."""
        exercise, _ = access.exercise(request.user, exercise_id, ASSISTANT)
        works = exercise.works.filter(member__role=STUDENT, drawing__hidden="", drawing__binned=False)
        rows = works.values_list(
            "pk", "member__name", "drawing__revision", Exists(HandIn.objects.filter(work=OuterRef("pk")))
        )
        return Response([dict(zip(("work", "name", "revision", "handed_in"), row, strict=True)) for row in rows])


def _drawing(request: Request, work_id: int) -> Drawing:
    drawing = access.work(request.user, work_id).drawing
    assert drawing is not None
    return drawing


class WorkPicture(APIView):
    @extend_schema(responses=SVG)
    def get(self, request: Request, work_id: int) -> HttpResponseBase:
        """A small picture of a student's drawing as it is now."""
        drawing = _drawing(request, work_id)
        return _answer(request, "image/svg+xml", exporting.thumbnail, str(drawing.pk), drawing.revision)


class WorkDocument(APIView):
    @extend_schema(responses={200: OpenApiTypes.OBJECT, 304: None})
    def get(self, request: Request, work_id: int) -> HttpResponseBase:
        """A student's drawing as it is now, with no name and nothing that they erased. It heeds If-None-Match."""
        drawing = _drawing(request, work_id)
        tag = f'"{drawing.pk.hex[:8]}-{drawing.revision}-{drawing.result_serial}"'
        if request.headers.get("If-None-Match") == tag:
            return HttpResponse(status=304)
        response = _answer(request, JSON, exporting.export, str(drawing.pk), drawing.revision, "json", None)
        response["ETag"] = tag
        return response


class WorkRun(APIView):
    @_RUNS
    def post(self, request: Request, work_id: int) -> HttpResponseBase:
        drawing = _drawing(request, work_id)
        question, diagram = _run_request(request)
        recognising.wait_for_result(drawing, request.user.pk)
        return _answer(request, JSON, exporting.run, str(drawing.pk), drawing.revision, question, diagram)
