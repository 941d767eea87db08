"""A member's own work. The teacher and the assistants get just what a student would."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from assignments import access, feedback, handing_in, setting
from assignments.api import serializers as shapes
from assignments.models import ASSISTANT, Exercise, HandIn, Member
from sketchweb.accounts.guests import visitor
from sketchweb.drawings.api.drawings import valid
from sketchweb.middleware import ARRIVED


def _described(exercise: Exercise, member: Member) -> Response:
    terms = feedback.Terms.of(exercise.assignment, member)
    shown = feedback.on_exercise(exercise, member.works.filter(exercise=exercise).first(), terms)
    return Response(shapes.WorkSerializer(shown, context={"zone": member.course.zone}).data)


class AllWork(APIView):
    @extend_schema(responses=shapes.WorkSerializer(many=True))
    def get(self, request: Request, assignment_id: int) -> Response:
        """The assignment's exercises, with what you have done about each."""
        assignment, member = access.assignment(request.user, assignment_id)
        shown = feedback.on_assignment(assignment, member)
        return Response(shapes.WorkSerializer(shown, many=True, context={"zone": member.course.zone}).data)


class OwnWork(APIView):
    serializer_class = shapes.WorkSerializer

    def get(self, request: Request, exercise_id: int) -> Response:
        return _described(*access.exercise(request.user, exercise_id))

    @extend_schema(request=None)
    def post(self, request: Request, exercise_id: int) -> Response:
        """Open the exercise. You get a `drawing` if you have none, and edit it like any other of yours."""
        exercise, member = access.exercise(request.user, exercise_id)
        handing_in.open_work(exercise, member, visitor(request))
        return _described(exercise, member)

    def delete(self, request: Request, exercise_id: int) -> Response:
        """For the teacher or an assistant: forget your own trial, so that you can start again."""
        exercise, member = access.exercise(request.user, exercise_id, ASSISTANT)
        if work := member.works.filter(exercise=exercise).first():
            setting.delete(work, HandIn.objects.filter(work=work))
        return Response(status=204)


class Check(APIView):
    @extend_schema(request=shapes.AnswerChoiceSerializer, responses=shapes.VerdictSerializer)
    def post(self, request: Request, exercise_id: int) -> Response:
        """Judge your drawing as it is now. It is no hand-in, and uses no attempt."""
        exercise, member = access.exercise(request.user, exercise_id)
        return Response(handing_in.check(exercise, member, **valid(shapes.AnswerChoiceSerializer(data=request.data))))


class HandIns(APIView):
    @extend_schema(request=shapes.HandingInSerializer, responses=dict.fromkeys((200, 201), shapes.HandInSerializer))
    def post(self, request: Request, exercise_id: int) -> Response:
        """Hand your drawing in. The answer comes once it is stored, and is 200 if it was stored before."""
        exercise, member = access.exercise(request.user, exercise_id)
        given = valid(shapes.HandingInSerializer(data=request.data))
        hand_in, is_new = handing_in.hand_in(exercise, member, request.META[ARRIVED], **given)
        shown = feedback.on_hand_in(hand_in, exercise, feedback.Terms.of(exercise.assignment, member))
        return Response(
            shapes.HandInSerializer(shown, context={"zone": member.course.zone}).data, 201 if is_new else 200
        )
