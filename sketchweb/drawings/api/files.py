"""Ink that arrives as a file."""

from pathlib import PurePath
from typing import Any

from django.http import HttpResponse, QueryDict
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import BaseParser, MultiPartParser
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from recognition import formats
from recognition.ink.document import Document
from recognition.ink.validate import check_count
from recognition.pipeline import DOMAIN_NAMES
from sketchweb.accounts import rates
from sketchweb.accounts.guests import visitor
from sketchweb.accounts.tokens import HashedTokenAuthentication
from sketchweb.drawings import errands, library
from sketchweb.drawings.api import serializers as shapes
from sketchweb.drawings.api.drawings import ANY_FILE, media_type, valid
from sketchweb.jobs import bundles
from sketchweb.refusals import Refusal

DRAWINGS_AN_IMPORT = 200
DRAWINGS_A_FILE = 5000
A_FILE = {"multipart/form-data": shapes.UploadSerializer, "application/octet-stream": OpenApiTypes.BINARY}


class RecognizeOptionsSerializer(serializers.Serializer):
    domain = serializers.ChoiceField(DOMAIN_NAMES, required=False, help_text="Use this and not the file's.")
    to = serializers.ChoiceField(list(formats.EXPORTS), default="json")


class UnreadBody(BaseParser):
    """The CSRF check looks for a form in any body, and would refuse a type that has no parser."""

    media_type = "*/*"

    def parse(self, *_: Any, **__: Any) -> QueryDict:
        return QueryDict()


class FileView(APIView):
    parser_classes = [MultiPartParser, UnreadBody]

    def read(self, request: Request, most: int = DRAWINGS_A_FILE) -> tuple[str, list[Document]]:
        """The name and the documents of the file in the request."""
        rates.FILES.spend(rates.address(request))
        if not request.content_type.lower().startswith("multipart/form-data"):
            name, data = "", request.body
        elif upload := request.FILES.get("file"):
            name, data = upload.name or "", upload.read()
        else:
            raise Refusal('The form has no field "file".')
        documents = formats.read(data, name)
        check_count(len(documents), most, "drawings", "The file")
        return name, documents


class OpenFileView(FileView):
    """These neither use nor change what a user has, so a cookie means nothing to them and needs no CSRF token."""

    authentication_classes = [HashedTokenAuthentication]
    permission_classes = [AllowAny]


class Recognize(OpenFileView):
    @extend_schema(parameters=[RecognizeOptionsSerializer], request=A_FILE, responses=ANY_FILE)
    def post(self, request: Request) -> HttpResponse:
        """Recognise an ink file and store nothing. Several documents give one result a line."""
        options = valid(RecognizeOptionsSerializer(data=request.query_params))
        _, documents = self.read(request)
        if len(documents) > 1 and options["to"] != "json":
            raise Refusal(f"The file has {len(documents)} drawings, and only json can hold more than one.")
        if "domain" in options:
            documents = [{**document, "domain": options["domain"]} for document in documents]
        kind = "application/x-ndjson" if len(documents) > 1 else media_type(options["to"])
        return HttpResponse(errands.recognise_all(documents, options["to"]), kind)


class Read(OpenFileView):
    @extend_schema(request=A_FILE, responses=shapes.DocumentsSerializer)
    def post(self, request: Request) -> Response:
        """An ink file as documents, not recognised and not stored. Its labels become corrections."""
        version = bundles.active_version()
        return Response({"documents": [formats.keep_labels(document, version) for document in self.read(request)[1]]})


class Import(FileView):
    @extend_schema(request=A_FILE, responses={201: shapes.ImportedSerializer})
    def post(self, request: Request) -> Response:
        """Make a drawing of each document in an ink file."""
        name, documents = self.read(request, DRAWINGS_AN_IMPORT)
        version = bundles.active_version()
        titled = [
            (_title(document, name, number, len(documents)), formats.keep_labels(document, version))
            for number, document in enumerate(documents, 1)
        ]
        drawings = library.create_all(visitor(request), titled)
        left_out = list(dict.fromkeys(note for document in documents for note in document.get("left_out", [])))
        described = shapes.DrawingSerializer(drawings, many=True, context={"request": request}).data
        return Response({"drawings": described, "left_out": left_out}, 201)


def _title(document: Any, name: str, number: int, count: int) -> str:
    if isinstance(document.get("title"), str):
        return document["title"]
    stem = PurePath(name).stem[:190] or "Imported"
    return f"{stem} {number}" if count > 1 else stem


class Formats(APIView):
    authentication_classes = []
    permission_classes = [AllowAny]

    @extend_schema(responses=shapes.FormatSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The formats that a drawing can be exported in."""
        return Response(shapes.FormatSerializer(list(formats.EXPORTS.values()), many=True).data)
