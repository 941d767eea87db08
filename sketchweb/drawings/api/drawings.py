"""Stored drawings."""

from collections.abc import Callable
from typing import IO, Any
from uuid import UUID

from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer
from rest_framework.views import APIView

from recognition.formats import EXPORTS
from recognition.ink.validate import check_count
from sketchweb import push
from sketchweb.accounts.guests import visitor
from sketchweb.drawings import access, creating, deleting, exporting, library, log, recognising
from sketchweb.drawings.api import serializers as shapes
from sketchweb.drawings.api.responses import JSON, media_type, respond
from sketchweb.drawings.models import EDIT, OWNER, VIEW, Drawing
from sketchweb.drawings.visibility import Reader
from sketchweb.jobs import tasks
from sketchweb.parsing import UnreadBody
from sketchweb.refusals import Refusal, Unavailable

INK_FORMATS = ("json", "inkml")
MAX_LINKS = 100
HEAVY_BYTES = 8 * 2**20
"""Merely reading a larger drawing is heavy."""
ANY_FILE = {(200, "*/*"): OpenApiTypes.BINARY}


def valid(serializer: Serializer) -> Any:
    serializer.is_valid(raise_exception=True)
    return serializer.validated_data


def _drawing(request: Request, drawing_id: UUID, least: str = VIEW) -> Drawing:
    return access.get_drawing(request.user.pk, drawing_id, least)[0]


def _described(request: Request, drawing: Drawing, status: int = 200) -> Response:
    return Response(shapes.DrawingSerializer(drawing, context={"request": request}).data, status)


def _task(request: Request, function: Callable[..., tasks.Answer], drawing: Drawing, *arguments: Any) -> IO[bytes]:
    return tasks.call(
        function,
        str(drawing.pk),
        drawing.revision,
        *arguments,
        owner=request.user.pk,
        subject=drawing,
        seconds=recognising.seconds_for(drawing.stroke_count),
        heavy=drawing.stored_bytes > HEAVY_BYTES,
    )


class Drawings(GenericAPIView):
    serializer_class = shapes.DrawingSerializer

    @extend_schema(
        operation_id="drawings_list", parameters=[shapes.SearchSerializer], responses=serializer_class(many=True)
    )
    def get(self, request: Request) -> Response:
        """Your drawings, or those shared with you, newest first."""
        wanted = valid(shapes.SearchSerializer(data=request.query_params.dict()))
        page = self.paginate_queryset(library.search(request.user.pk, wanted["q"], wanted["binned"], wanted["shared"]))
        return self.get_paginated_response(self.get_serializer(page, many=True).data)

    @extend_schema(request=shapes.NewDrawingSerializer, responses={201: shapes.DrawingSerializer})
    def post(self, request: Request) -> Response:
        """Make an empty drawing."""
        wanted = valid(shapes.NewDrawingSerializer(data=request.data))
        drawing = library.create(visitor(request), wanted["title"], {"domain": wanted["domain"], "strokes": []})
        return _described(request, drawing, 201)


class OneDrawing(APIView):
    serializer_class = shapes.DrawingSerializer

    def get(self, request: Request, drawing_id: UUID) -> Response:
        return _described(request, _drawing(request, drawing_id))

    def patch(self, request: Request, drawing_id: UUID) -> Response:
        """Rename it, put it in the bin, or take it out."""
        drawing = _drawing(request, drawing_id, OWNER)
        changes = valid(shapes.DrawingSerializer(data=request.data, partial=True))
        if "title" in changes:
            changes["folded_title"] = changes["title"].casefold()
        # Saving the whole row would write back a revision that edits have since moved on.
        Drawing.objects.filter(pk=drawing.pk).update(**changes)
        if changes.get("binned"):
            tasks.cancel(drawing)
        push.publish(push.drawing_room(drawing.pk), push.CHECK)
        return self.get(request, drawing_id)

    def delete(self, request: Request, drawing_id: UUID) -> Response:
        """Delete it for good."""
        deleting.delete(Drawing.objects.filter(pk=_drawing(request, drawing_id, OWNER).pk))
        return Response(status=204)


class Duplicate(APIView):
    @extend_schema(request=None, responses={201: shapes.DrawingSerializer})
    def post(self, request: Request, drawing_id: UUID) -> Response:
        """Make your own copy, with no history and no links."""
        drawing, owner = _drawing(request, drawing_id), visitor(request)
        with creating.drafts(owner) as (key, made):
            _task(request, creating.copy, drawing, drawing.title, owner.pk, key).close()
        return _described(request, made[0], 201)


class Edits(APIView):
    parser_classes = [UnreadBody]

    @extend_schema(parameters=[shapes.SinceSerializer], responses=shapes.LogSerializer)
    def get(self, request: Request, drawing_id: UUID) -> HttpResponse:
        """The next part of the drawing's log. What others drew and is now erased is withheld from all but the owner."""
        drawing, role = access.get_drawing(request.user.pk, drawing_id)
        since = valid(shapes.SinceSerializer(data=request.query_params))["since"]
        reader = Reader(drawing.pk, request.user.pk, role == OWNER, whole_until=0 if since else drawing.revision)
        return HttpResponse(reader.read(since).text, JSON)

    @extend_schema(request={JSON: shapes.EditsSerializer}, responses=shapes.AcksSerializer)
    def post(self, request: Request, drawing_id: UUID) -> HttpResponseBase:
        """Append edits, all or none. One whose id is in the log already is acknowledged and not applied again."""
        drawing, author = _drawing(request, drawing_id, EDIT), visitor(request).pk
        if int(request.META.get("CONTENT_LENGTH") or 0) <= log.BATCH_BYTES:
            return HttpResponse(library.commit_request(request.body, str(drawing.pk), author), JSON)
        options = {"upload": request.stream, "owner": author, "subject": drawing}
        return respond(tasks.call(library.commit_request, str(drawing.pk), author, **options), JSON)


class Export(APIView):
    @extend_schema(
        parameters=[OpenApiParameter("name", location="path", enum=list(EXPORTS)), shapes.DiagramSerializer],
        responses=ANY_FILE,
    )
    def get(self, request: Request, drawing_id: UUID, name: str) -> HttpResponseBase:
        """The drawing as a file. `json` and `inkml` give the bare ink if it cannot be recognised now."""
        drawing = _drawing(request, drawing_id)
        diagram = valid(shapes.DiagramSerializer(data=request.query_params)).get("diagram")
        try:
            recognising.wait_for_result(drawing, request.user.pk)
        except (Refusal, Unavailable):
            if name not in INK_FORMATS or diagram:
                raise
        file = _task(request, exporting.export, drawing, name, diagram)
        return respond(file, media_type(name), library.file_name(drawing) + EXPORTS[name].suffix)


class Thumbnail(APIView):
    @extend_schema(responses={(200, "image/svg+xml"): OpenApiTypes.BINARY})
    def get(self, request: Request, drawing_id: UUID) -> HttpResponseBase:
        """A small picture of the ink, the placed symbols and the typed labels."""
        drawing = _drawing(request, drawing_id)
        response = respond(_task(request, exporting.thumbnail, drawing), "image/svg+xml")
        lasting = request.query_params.get("rev") == str(drawing.revision)
        response["Cache-Control"] = "private, max-age=604800" if lasting else "private, no-cache"
        return response


class Run(APIView):
    @extend_schema(
        parameters=[shapes.DiagramSerializer], request={JSON: shapes.RunSerializer}, responses=OpenApiTypes.OBJECT
    )
    def post(self, request: Request, drawing_id: UUID) -> HttpResponseBase:
        """Run a diagram. The body goes to its meaning as it is, so these keys are only the common ones."""
        drawing = _drawing(request, drawing_id)
        if type(request.data) is not dict:
            raise Refusal("The body must be a JSON object.")
        question = dict(request.data)
        named = {"diagram": question.pop("diagram")} if question.get("diagram") else request.query_params
        question.pop("diagram", None)
        diagram = valid(shapes.DiagramSerializer(data=named)).get("diagram")
        recognising.wait_for_result(drawing, request.user.pk)
        arguments = (str(drawing.pk), drawing.revision, question, diagram)
        return respond(tasks.call(exporting.run, *arguments, owner=request.user.pk, subject=drawing), JSON)


class Links(APIView):
    serializer_class = shapes.LinkSerializer

    @extend_schema(responses=shapes.LinkSerializer(many=True))
    def get(self, request: Request, drawing_id: UUID) -> Response:
        links = _drawing(request, drawing_id, OWNER).links.all()
        return Response(shapes.LinkSerializer(links, many=True, context={"request": request}).data)

    @extend_schema(responses={201: shapes.LinkSerializer})
    def post(self, request: Request, drawing_id: UUID) -> Response:
        """Make a link that lets anyone who has it view, or edit."""
        drawing = _drawing(request, drawing_id, OWNER)
        check_count(drawing.links.count() + 1, MAX_LINKS, "links", "With this one the drawing")
        link = drawing.links.create(**valid(shapes.LinkSerializer(data=request.data)))
        return Response(shapes.LinkSerializer(link, context={"request": request}).data, 201)


class OneLink(APIView):
    serializer_class = shapes.LinkSerializer

    def delete(self, request: Request, drawing_id: UUID, link_id: int) -> Response:
        """Revoke a link, and close the sockets of those who came by it."""
        get_object_or_404(_drawing(request, drawing_id, OWNER).links, pk=link_id).delete()
        return Response(status=204)


class Archive(APIView):
    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    def get(self, request: Request) -> HttpResponseBase:
        """All your drawings as JSON, the bin included."""
        owner = visitor(request).pk
        return respond(tasks.call(exporting.archive, owner, owner=owner), "application/zip", "sketchweb.zip")
