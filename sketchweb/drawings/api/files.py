"""Ink that arrives as a file."""

import json
from collections.abc import Callable
from typing import IO, Any

from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from recognition import formats
from recognition.pipeline import DOMAIN_NAMES
from sketchweb.accounts import rates
from sketchweb.accounts.guests import visitor
from sketchweb.accounts.tokens import HashedTokenAuthentication
from sketchweb.drawings import creating, unstored
from sketchweb.drawings.api import serializers as shapes
from sketchweb.drawings.api.drawings import ANY_FILE, valid
from sketchweb.drawings.api.responses import JSON, media_type, respond
from sketchweb.jobs import tasks
from sketchweb.parsing import UnreadBody
from sketchweb.refusals import Refusal

A_FILE = {"multipart/form-data": shapes.UploadSerializer, "application/octet-stream": OpenApiTypes.BINARY}


class RecognizeOptionsSerializer(shapes.DiagramSerializer):
    domain = serializers.ChoiceField(DOMAIN_NAMES, required=False, help_text="Use this and not the file's.")
    to = serializers.ChoiceField(list(formats.EXPORTS), default="json")


class FileView(APIView):
    parser_classes = [MultiPartParser, UnreadBody]

    def hand_over(
        self, request: Request, function: Callable[..., tasks.Answer], *arguments: Any, **options: Any
    ) -> IO[bytes]:
        """The answer of a task that gets the request's file and its name. No web process parses one."""
        address = rates.address(request)
        rates.FILES.spend(address)
        upload: Any = request._request
        if request.content_type.lower().startswith("multipart/form-data") and not (upload := request.FILES.get("file")):
            raise Refusal('The form has no field "file".')
        name, owner = getattr(upload, "name", ""), request.user.pk or rates.hashed(address)
        return tasks.call(function, name, *arguments, upload=upload, owner=owner, **options)


class OpenFileView(FileView):
    """These neither use nor change what a user has, so a cookie means nothing to them and needs no CSRF token."""

    authentication_classes = [HashedTokenAuthentication]
    permission_classes = [AllowAny]


class Recognize(OpenFileView):
    @extend_schema(parameters=[RecognizeOptionsSerializer], request=A_FILE, responses=ANY_FILE)
    def post(self, request: Request) -> HttpResponseBase:
        """Recognise an ink file and store nothing. Several documents give one result a line."""
        options = valid(RecognizeOptionsSerializer(data=request.query_params))
        arguments = (options.get("domain"), options["to"], options.get("diagram"))
        answer = self.hand_over(request, unstored.recognise_file, *arguments, needs_model=True)
        return respond(answer, "application/x-ndjson" if int(answer.readline()) > 1 else media_type(options["to"]))


class Read(OpenFileView):
    @extend_schema(request=A_FILE, responses=shapes.DocumentsSerializer)
    def post(self, request: Request) -> HttpResponseBase:
        """An ink file as documents, not recognised and not stored. Its labels become corrections."""
        return respond(self.hand_over(request, unstored.read_file), JSON)


class Import(FileView):
    @extend_schema(request=A_FILE, responses={201: shapes.ImportedSerializer})
    def post(self, request: Request) -> Response:
        """Make a drawing of each document in an ink file."""
        owner = visitor(request)
        with (
            creating.drafts(owner) as (key, made),
            self.hand_over(request, creating.import_file, owner.pk, key) as file,
        ):
            left_out = json.load(file)
        described = shapes.DrawingSerializer(made, many=True, context={"request": request}).data
        return Response({"drawings": described, "left_out": left_out}, 201)


class Formats(APIView):
    authentication_classes = []
    permission_classes = [AllowAny]

    @extend_schema(responses=shapes.FormatSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The formats that a drawing can be exported in."""
        return Response(shapes.FormatSerializer(list(formats.EXPORTS.values()), many=True).data)
