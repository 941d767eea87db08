"""Courses and their people."""

import io

import segno
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from assignments import access, enrolling, setting
from assignments.api import serializers as shapes
from assignments.models import ASSISTANT, TEACHER, Course, HandIn
from sketchweb.accounts.guests import visitor
from sketchweb.addresses import public_address
from sketchweb.drawings.api.drawings import valid
from sketchweb.drawings.models import new_token
from sketchweb.refusals import Refusal

SVG = {(200, "image/svg+xml"): OpenApiTypes.BINARY}


def _described(request: Request, course: Course, status: int = 200) -> Response:
    return Response(shapes.CourseSerializer(course, context={"request": request}).data, status)


class Courses(APIView):
    serializer_class = shapes.CourseSerializer

    @extend_schema(responses=shapes.CourseSerializer(many=True))
    def get(self, request: Request) -> Response:
        """Those that you teach, assist in or have joined."""
        courses = Course.objects.filter(members__user=request.user.pk)
        return Response(shapes.CourseSerializer(courses, many=True, context={"request": request}).data)

    @extend_schema(responses={201: shapes.CourseSerializer})
    def post(self, request: Request) -> Response:
        """Make a course. You must be in the group Teachers."""
        access.require_teacher(request.user)
        settings = valid(shapes.CourseSerializer(data=request.data))
        return _described(request, enrolling.make_course(visitor(request), **settings), 201)


class OneCourse(APIView):
    serializer_class = shapes.CourseSerializer

    def get(self, request: Request, course_id: int) -> Response:
        return _described(request, access.in_course(request.user, course_id).course)

    def patch(self, request: Request, course_id: int) -> Response:
        """A new time zone changes how times are shown and typed, and moves no deadline."""
        access.in_course(request.user, course_id, TEACHER)
        Course.objects.filter(pk=course_id).update(**valid(shapes.CourseSerializer(data=request.data, partial=True)))
        return self.get(request, course_id)

    def delete(self, request: Request, course_id: int) -> Response:
        """Delete it with its assignments, hand-ins and marks. Students keep their drawings."""
        course = access.in_course(request.user, course_id, TEACHER).course
        setting.delete(course, HandIn.objects.filter(work__member__course=course))
        return Response(status=204)


class JoinLink(APIView):
    @extend_schema(responses=SVG)
    def get(self, request: Request, course_id: int) -> HttpResponse:
        """The join link as a QR code."""
        course, file = access.in_course(request.user, course_id, ASSISTANT).course, io.BytesIO()
        segno.make(public_address(request, course.join_path), micro=False).save(file, "svg", scale=8, light="white")
        return HttpResponse(file.getvalue(), "image/svg+xml", headers={"Cache-Control": "no-store"})

    @extend_schema(request=None, responses=shapes.CourseSerializer)
    def post(self, request: Request, course_id: int) -> Response:
        """Replace the join link. Those who have joined stay."""
        course = access.in_course(request.user, course_id, TEACHER).course
        course.join_key = new_token()
        course.save(update_fields=["join_key"])
        return _described(request, course)


class Join(APIView):
    serializer_class = shapes.MemberSerializer

    def post(self, request: Request, join_key: str) -> Response:
        """Become a student of the course whose join link ends in this key."""
        course = get_object_or_404(Course, join_key=join_key)
        member = enrolling.join(course, visitor(request), **valid(shapes.MemberSerializer(data=request.data)))
        return Response(shapes.MemberSerializer(member).data)


class Members(APIView):
    @extend_schema(responses=shapes.MemberSerializer(many=True))
    def get(self, request: Request, course_id: int) -> Response:
        members = access.in_course(request.user, course_id, ASSISTANT).course.members.all()
        return Response(shapes.MemberSerializer(members, many=True).data)

    @extend_schema(request=shapes.AssistantSerializer, responses={201: shapes.MemberSerializer})
    def post(self, request: Request, course_id: int) -> Response:
        """Add an assistant, who may see everything and mark, but not set work."""
        course = access.in_course(request.user, course_id, TEACHER).course
        member = enrolling.add_assistant(course, **valid(shapes.AssistantSerializer(data=request.data)))
        return Response(shapes.MemberSerializer(member).data, 201)


class OneMember(APIView):
    serializer_class = shapes.MemberSerializer

    def patch(self, request: Request, member_id: int) -> Response:
        member = access.member(request.user, member_id)
        enrolling.rename(member, **valid(shapes.MemberSerializer(data=request.data, partial=True)))
        return Response(shapes.MemberSerializer(member).data)

    def delete(self, request: Request, member_id: int) -> Response:
        """Remove them, with their hand-ins and marks."""
        member = access.member(request.user, member_id)
        if member.role == TEACHER:
            raise Refusal("A course cannot be without its teacher.")
        setting.delete(member, HandIn.objects.filter(work__member=member))
        return Response(status=204)


class ReturnLink(APIView):
    @extend_schema(request=None, responses={201: shapes.ReturnLinkSerializer})
    def post(self, request: Request, member_id: int) -> Response:
        """A link that gives the place of a student with no account to whoever opens it first."""
        key = enrolling.issue_return_key(access.member(request.user, member_id))
        return Response({"url": public_address(request, reverse("assignments:return", args=[key]))}, 201)
