"""Stored drawings."""

import json
from typing import Any
from uuid import UUID

from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer
from rest_framework.views import APIView

from recognition.domains import automaton, circuit
from recognition.formats import EXPORTS, export
from recognition.formats.svg import thumbnail
from recognition.ink.validate import check_count, located
from sketchweb import push
from sketchweb.accounts.guests import visitor
from sketchweb.drawings import access, errands, jobs, library, log, results
from sketchweb.drawings.api import serializers as shapes
from sketchweb.drawings.edits import clean_edit
from sketchweb.drawings.models import EDIT, OWNER, VIEW, Drawing, Result
from sketchweb.jobs import bundles, dispatch
from sketchweb.refusals import Refusal, Unavailable

INK_FORMATS = ("json", "inkml")
MAX_LINKS = 100
RUNNERS = {"automaton": automaton.run, "circuit": circuit.run}
ANY_FILE = {(200, "*/*"): OpenApiTypes.BINARY}


def valid(serializer: Serializer) -> Any:
    serializer.is_valid(raise_exception=True)
    return serializer.validated_data


def _drawing(request: Request, drawing_id: UUID, least: str = VIEW) -> Drawing:
    return access.get_drawing(request.user.pk, drawing_id, least)[0]


def _described(request: Request, drawing: Drawing, status: int = 200) -> Response:
    return Response(shapes.DrawingSerializer(drawing, context={"request": request}).data, status)


def newest_result(drawing: Drawing) -> Result:
    """The result of the revision that `drawing` was read at, waited for if need be."""
    generation = bundles.generation() if dispatch.backend().ready() else 0
    settled = Drawing.objects.filter(pk=drawing.pk, settled_revision__gte=drawing.revision, generation__gte=generation)
    if drawing.is_behind(generation):
        jobs.prompt(drawing.pk)
        with errands.waiting_place():
            drawing.failure = errands.wait_for(settled.first, jobs.seconds_for(drawing.stroke_count)).failure
    if (result := results.current(drawing)) is None:
        raise Refusal(drawing.failure or "The drawing is empty.")
    return result


class Drawings(GenericAPIView):
    serializer_class = shapes.DrawingSerializer

    @extend_schema(
        operation_id="drawings_list", parameters=[shapes.SearchSerializer], responses=serializer_class(many=True)
    )
    def get(self, request: Request) -> Response:
        """Your drawings, newest first."""
        wanted = valid(shapes.SearchSerializer(data=request.query_params.dict()))
        page = self.paginate_queryset(library.search(request.user.pk, wanted["q"], wanted["binned"]))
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
        push.publish(push.drawing_room(drawing.pk), push.CHECK)
        return self.get(request, drawing_id)

    def delete(self, request: Request, drawing_id: UUID) -> Response:
        """Delete it for good."""
        library.delete(Drawing.objects.filter(pk=_drawing(request, drawing_id, OWNER).pk))
        return Response(status=204)


class Duplicate(APIView):
    @extend_schema(request=None, responses={201: shapes.DrawingSerializer})
    def post(self, request: Request, drawing_id: UUID) -> Response:
        """Make your own copy, with no history and no links."""
        return _described(request, library.duplicate(_drawing(request, drawing_id), visitor(request)), 201)


class Edits(APIView):
    @extend_schema(parameters=[shapes.SinceSerializer], responses=shapes.LogSerializer)
    def get(self, request: Request, drawing_id: UUID) -> HttpResponse:
        """The next part of the drawing's log."""
        drawing = _drawing(request, drawing_id)
        since = valid(shapes.SinceSerializer(data=request.query_params))["since"]
        return HttpResponse(log.edits_message(*log.edits_since(drawing.pk, since)), "application/json")

    @extend_schema(request={"application/json": shapes.EditsSerializer}, responses=shapes.AcksSerializer)
    def post(self, request: Request, drawing_id: UUID) -> Response:
        """Append edits, all or none. One whose id is in the log already is acknowledged and not applied again."""
        drawing = _drawing(request, drawing_id, EDIT)
        offered = request.data.get("edits") if isinstance(request.data, dict) else None
        if not isinstance(offered, list):
            raise Refusal('The body must be a JSON object with a list of "edits".')
        check_count(len(offered), shapes.EDITS_A_REQUEST, "edits", "The request")
        changes = []
        for place, edit in enumerate(offered):
            with located(f"Edit {place}"):
                changes.append(clean_edit(edit))
        receipt = library.commit(drawing.pk, visitor(request).pk, changes)
        acks = [{"id": change["id"], "rev": rev} for change, rev in zip(changes, receipt.revisions, strict=True)]
        return Response({"acks": acks})


class Export(APIView):
    @extend_schema(parameters=[OpenApiParameter("name", location="path", enum=list(EXPORTS))], responses=ANY_FILE)
    def get(self, request: Request, drawing_id: UUID, name: str) -> HttpResponse:
        """The drawing as a file. `json` and `inkml` give the bare ink if it cannot be recognised now."""
        drawing = _drawing(request, drawing_id)
        try:
            document = results.unpack(newest_result(drawing))
        except (Refusal, Unavailable):
            if name not in INK_FORMATS:
                raise
            document = log.fold(drawing.pk, drawing.revision).document()
        data = export(document, name)
        disposition = content_disposition_header(True, library.file_name(drawing) + EXPORTS[name].suffix)
        return HttpResponse(data, media_type(name), headers={"Content-Disposition": disposition})


def media_type(name: str) -> str:
    kind = EXPORTS[name].media_type
    return f"{kind}; charset=utf-8" if kind.startswith("text/") else kind


class Thumbnail(APIView):
    @extend_schema(responses={(200, "image/svg+xml"): OpenApiTypes.BINARY})
    def get(self, request: Request, drawing_id: UUID) -> HttpResponse:
        """A small picture of the ink."""
        drawing = _drawing(request, drawing_id)
        picture = thumbnail(log.fold(drawing.pk, drawing.revision).document()["strokes"])
        lasting = request.query_params.get("rev") == str(drawing.revision)
        caching = "private, max-age=604800" if lasting else "private, no-cache"
        return HttpResponse(picture, "image/svg+xml", headers={"Cache-Control": caching})


class Run(APIView):
    @extend_schema(request={"application/json": shapes.RunSerializer}, responses=OpenApiTypes.OBJECT)
    def post(self, request: Request, drawing_id: UUID) -> Response:
        """Run an automaton or a circuit."""
        drawing = _drawing(request, drawing_id)
        if type(request.data) is not dict:
            raise Refusal("The body must be a JSON object.")
        # The meaning is all that running needs, so the ink is not read.
        result = json.loads(newest_result(drawing).body)
        if result["domain"] not in RUNNERS:
            raise Refusal(f"Only an automaton or a circuit can be run, and this drawing is read as {result['domain']}.")
        return Response(RUNNERS[result["domain"]](result, request.data))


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
    def get(self, request: Request) -> FileResponse:
        """All your drawings as JSON, the bin included."""
        return FileResponse(library.archive(visitor(request).pk), as_attachment=True, filename="sketchweb.zip")
