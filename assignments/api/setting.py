"""Assignments and exercises, for those who set them. Only `Assignments` and `OneAssignment` answer a student."""

import json
from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from drf_spectacular.utils import extend_schema
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from assignments import access, setting
from assignments.api import serializers as shapes
from assignments.models import ASSISTANT, STUDENT, TEACHER, Assignment, HandIn
from recognition.domains.base import Json
from sketchweb.drawings.api.drawings import valid
from sketchweb.drawings.api.responses import JSON
from sketchweb.jobs import tasks
from sketchweb.parsing import parse_json, to_json
from sketchweb.refusals import Refusal, sentences


def download(content: bytes, media_type: str, assignment: Assignment, suffix: str) -> HttpResponse:
    name = (slugify(assignment.title, allow_unicode=True)[:60] or "assignment") + suffix
    headers = {"Content-Disposition": str(content_disposition_header(True, name)), "Cache-Control": "no-store"}
    return HttpResponse(content, media_type, headers=headers)


def _described(assignment: Assignment, status: int = 200) -> Response:
    return Response(shapes.AssignmentSerializer(assignment, context={"zone": assignment.course.zone}).data, status)


class Assignments(APIView):
    serializer_class = shapes.AssignmentSerializer

    @extend_schema(responses=shapes.AssignmentSerializer(many=True))
    def get(self, request: Request, course_id: int) -> Response:
        """A student gets only those that are published."""
        member = access.in_course(request.user, course_id)
        listed = member.course.assignments.filter(**{} if member.is_staff else {"published": True})
        return Response(shapes.AssignmentSerializer(listed, many=True, context={"zone": member.course.zone}).data)

    @extend_schema(responses={201: shapes.AssignmentSerializer})
    def post(self, request: Request, course_id: int) -> Response:
        course = access.in_course(request.user, course_id, TEACHER).course
        fields = valid(shapes.AssignmentSerializer(data=request.data, context={"zone": course.zone}))
        return _described(course.assignments.create(**fields), 201)


class OneAssignment(APIView):
    serializer_class = shapes.AssignmentSerializer

    def get(self, request: Request, assignment_id: int) -> Response:
        return _described(access.assignment(request.user, assignment_id)[0])

    def patch(self, request: Request, assignment_id: int) -> Response:
        """Change its times, publish it, or release its marks."""
        assignment, _ = access.assignment(request.user, assignment_id, TEACHER)
        context = {"zone": assignment.course.zone}
        fields = valid(shapes.AssignmentSerializer(assignment, request.data, partial=True, context=context))
        Assignment.objects.filter(pk=assignment.pk).update(**fields)
        return self.get(request, assignment_id)

    def delete(self, request: Request, assignment_id: int) -> Response:
        """Delete it with its hand-ins and marks."""
        assignment, _ = access.assignment(request.user, assignment_id, TEACHER)
        setting.delete(assignment, HandIn.objects.filter(work__exercise__assignment=assignment))
        return Response(status=204)


class Copy(APIView):
    @extend_schema(request=shapes.CopySerializer, responses={201: shapes.AssignmentSerializer})
    def post(self, request: Request, assignment_id: int) -> Response:
        """Make a draft with the same exercises, and no times or hand-ins."""
        assignment, _ = access.assignment(request.user, assignment_id, TEACHER)
        course_id = valid(shapes.CopySerializer(data=request.data)).get("course", assignment.course_id)
        return _described(setting.copy(assignment, access.in_course(request.user, course_id, TEACHER).course), 201)


class Export(APIView):
    @extend_schema(responses=shapes.AssignmentFileSerializer)
    def get(self, request: Request, assignment_id: int) -> HttpResponse:
        """A file of its exercises, with their specifications."""
        assignment, _ = access.assignment(request.user, assignment_id, ASSISTANT)
        return download(to_json(setting.exported(assignment)).encode(), JSON, assignment, ".json")


class Import(APIView):
    parser_classes = [MultiPartParser]

    @extend_schema(request=shapes.AssignmentUploadSerializer, responses={201: shapes.AssignmentSerializer})
    def post(self, request: Request, course_id: int) -> Response:
        """Make a draft of an exported file."""
        course = access.in_course(request.user, course_id, TEACHER).course
        upload = valid(shapes.AssignmentUploadSerializer(data=request.data))["file"]
        with tasks.call(read_file, upload=upload, owner=request.user.pk, needs_model=True) as answer:
            title, exercises = json.loads(answer.readline()), json.load(answer)
        return _described(setting.make_assignment(course, title, exercises), 201)


def read_file(data: bytes) -> bytes:
    """A task. It answers with a line for the title, and then the exercises' fields."""
    content = parse_json(data)
    if not isinstance(content, dict) or content.get("format") != setting.FORMAT:
        raise Refusal(f'This is not an exported assignment, whose "format" is "{setting.FORMAT}".')
    file = shapes.AssignmentFileSerializer(data=content)
    if not file.is_valid():
        raise Refusal(" ".join(sentences(file.errors)))
    title, exercises = (to_json(file.validated_data[key]).encode() for key in ("title", "exercises"))
    return title + b"\n" + setting.vet_exercises(exercises)


class Extensions(APIView):
    serializer_class = shapes.ExtensionSerializer

    @extend_schema(responses=shapes.ExtensionSerializer(many=True))
    def get(self, request: Request, assignment_id: int) -> Response:
        assignment, _ = access.assignment(request.user, assignment_id, ASSISTANT)
        context = {"zone": assignment.course.zone}
        return Response(shapes.ExtensionSerializer(assignment.extensions.all(), many=True, context=context).data)

    def post(self, request: Request, assignment_id: int) -> Response:
        """Give one student a later closing time. What they handed in before it is no longer late."""
        assignment, _ = access.assignment(request.user, assignment_id, TEACHER)
        context = {"zone": assignment.course.zone}
        given = valid(shapes.ExtensionSerializer(data=request.data, context=context))
        student = get_object_or_404(assignment.course.members, pk=given["member_id"], role=STUDENT)
        if assignment.closes is None or given["closes"] <= assignment.closes:
            raise Refusal("An extension must end after the assignment's own closing time.")
        extension, _ = assignment.extensions.update_or_create(member=student, defaults={"closes": given["closes"]})
        return Response(shapes.ExtensionSerializer(extension, context=context).data)


class OneExtension(APIView):
    serializer_class = shapes.ExtensionSerializer

    def delete(self, request: Request, assignment_id: int, member_id: int) -> Response:
        assignment, _ = access.assignment(request.user, assignment_id, TEACHER)
        get_object_or_404(assignment.extensions, member=access.member(request.user, member_id)).delete()
        return Response(status=204)


def _fields(request: Request, partial: bool) -> Json:
    given = dict(valid(shapes.ExerciseSerializer(data=request.data, partial=partial)))
    user_id: Any = request.user.pk
    name = given.pop("solution_diagram", "")
    if drawing_id := given.pop("solution_drawing", None):
        given["specification"] = given.get("specification", {}) | setting.solution_in(user_id, drawing_id, name)
    if drawing_id := given.pop("start_drawing", None):
        given["start"] = setting.ink_in(user_id, drawing_id)
    if not partial and "specification" not in given:
        raise Refusal("An exercise needs a specification, or a drawing of yours as its solution.")
    return setting.as_fields([given], user_id)[0] if given.keys() & {"specification", "start"} else given


class Exercises(APIView):
    serializer_class = shapes.ExerciseSerializer

    @extend_schema(responses=shapes.ExerciseSerializer(many=True))
    def get(self, request: Request, assignment_id: int) -> Response:
        assignment, _ = access.assignment(request.user, assignment_id, ASSISTANT)
        return Response(shapes.ExerciseSerializer(assignment.exercises.all(), many=True).data)

    @extend_schema(responses={201: shapes.ExerciseSerializer})
    def post(self, request: Request, assignment_id: int) -> Response:
        """A faulty specification is refused here, and not at the first hand-in."""
        assignment, _ = access.assignment(request.user, assignment_id, TEACHER)
        [exercise] = setting.add_exercises(assignment, [_fields(request, partial=False)])
        return Response(shapes.ExerciseSerializer(exercise).data, 201)


class OneExercise(APIView):
    serializer_class = shapes.ExerciseSerializer

    def get(self, request: Request, exercise_id: int) -> Response:
        return Response(shapes.ExerciseSerializer(access.exercise(request.user, exercise_id, ASSISTANT)[0]).data)

    def patch(self, request: Request, exercise_id: int) -> Response:
        """A new specification marks every hand-in again, and keeps overrides."""
        exercise, _ = access.exercise(request.user, exercise_id, TEACHER)
        setting.change_exercise(exercise, _fields(request, partial=True))
        return Response(shapes.ExerciseSerializer(exercise).data)

    def delete(self, request: Request, exercise_id: int) -> Response:
        """Delete it with its hand-ins and marks."""
        exercise, _ = access.exercise(request.user, exercise_id, TEACHER)
        setting.delete(exercise, HandIn.objects.filter(work__exercise=exercise))
        return Response(status=204)


class MarkAgain(APIView):
    @extend_schema(request=None, responses={202: None})
    def post(self, request: Request, exercise_id: int) -> Response:
        """Mark every hand-in again, by its frozen reading. Overrides stay."""
        setting.mark_again(access.exercise(request.user, exercise_id, TEACHER)[0])
        return Response(status=202)


class ReadyExercises(APIView):
    @extend_schema(responses=shapes.PortableExerciseSerializer(many=True))
    def get(self, request: Request) -> Response:
        """Each can be posted to an assignment as it is."""
        access.require_teacher(request.user)
        return Response(setting.ready_exercises())
