"""The organiser's half of the API. Somebody else's campaign is a 404."""

import io
import json
import tempfile
from collections.abc import AsyncIterator, Callable
from functools import cached_property
from typing import IO, Any, TextIO

from django.conf import settings
from django.core.exceptions import TooManyFilesSent
from django.core.handlers.asgi import ASGIRequest
from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import mixins, permissions, viewsets
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer

from annotation.campaigns import deleting, exports, organising, report, results, uploads
from annotation.campaigns.api import serializers as shapes
from annotation.campaigns.errors import Refusal
from annotation.campaigns.locking import locked
from annotation.campaigns.models import Campaign, Contributor, Event, Invitation, Task
from recognition.ink.validate import MAX_UPLOAD_BYTES
from sketchweb.addresses import public_address

UUID = "[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}"
NOT_AN_ORGANISER = "Campaigns are run by organisers. Ask this site's administrator to add you to the group Organisers."
_IN_CAMPAIGN = extend_schema(tags=["campaigns"], parameters=[OpenApiParameter("campaign", OpenApiTypes.UUID, "path")])


class IsOrganiser(permissions.BasePermission):
    message = NOT_AN_ORGANISER

    def has_permission(self, request: Request, view: Any) -> bool:
        return organising.may_organise(request.user)


def checked(shape: type[BaseSerializer], request: Request) -> dict[str, Any]:
    serializer = shape(data=request.data)
    serializer.is_valid(raise_exception=True)
    return serializer.validated_data


def _download(request: Request, name: str, media_type: str, write: Callable[[TextIO], None]) -> StreamingHttpResponse:
    """Spooled to disk, since an export may be larger than is wise to hold in memory."""
    text = io.TextIOWrapper(tempfile.TemporaryFile(), encoding="utf-8", newline="")  # noqa: SIM115
    write(text)
    file: IO[bytes] = text.detach()
    headers = {
        "Content-Length": str(file.tell()),
        "Content-Disposition": str(content_disposition_header(True, name)),
        "Cache-Control": "no-store",
    }
    file.seek(0)

    def chunks() -> Any:
        with file:
            yield from iter(lambda: file.read(2**16), b"")

    async def awaited() -> AsyncIterator[bytes]:
        for chunk in chunks():
            yield chunk

    # Django reads the whole of an iterator of the other kind than its handler.
    content = awaited() if isinstance(request._request, ASGIRequest) else chunks()
    return StreamingHttpResponse(content, content_type=f"{media_type}; charset=utf-8", headers=headers)


@extend_schema(tags=["campaigns"])
@extend_schema_view(
    partial_update=extend_schema(description="Change settings, or set `status` to `open`, `paused` or `closed`."),
    destroy=extend_schema(description="Delete the campaign with its ink, votes and contributors."),
)
class Campaigns(viewsets.ModelViewSet):
    """Your campaigns. A new one is a draft."""

    serializer_class = shapes.CampaignSerializer
    permission_classes = [IsOrganiser]
    http_method_names = ["get", "post", "patch", "delete", "head", "options"]
    lookup_value_regex = UUID

    def get_queryset(self) -> QuerySet[Campaign]:
        return organising.organised_by(self.request.user)

    def perform_create(self, serializer: BaseSerializer) -> None:
        serializer.save(owner=self.request.user)

    def perform_destroy(self, instance: Campaign) -> None:
        deleting.delete(instance.pk)

    @extend_schema(request=shapes.InkFilesSerializer, responses={201: shapes.AddedSerializer})
    @action(["post"], detail=True, parser_classes=[MultiPartParser])
    def ink(self, request: Request, pk: str) -> Response:
        """Make tasks of ink files, or of zips of them. Ink that is already there is not added again."""
        campaign = self.get_object()
        files = checked(shapes.InkFilesSerializer, request)["file"]
        if sum(file.size for file in files) > MAX_UPLOAD_BYTES:
            raise Refusal(f"An upload is at most {MAX_UPLOAD_BYTES // 2**20} MB. Send it in parts.", 413)
        with uploads.hand_over(campaign, files, request.user.pk) as answer:
            return Response(json.load(answer), 201)

    @extend_schema(responses=shapes.ReportSerializer)
    @action(["get"], detail=True)
    def report(self, request: Request, pk: str) -> Response:
        """Progress, results by state, and Krippendorff's alpha."""
        return Response(report.summary(self.get_object()))

    @extend_schema(responses={200: {"type": "array", "items": {"type": "object"}}})
    @action(["get"], detail=True, pagination_class=None)
    def preview(self, request: Request, pk: str) -> Response:
        """A few tasks as contributors get them. Nothing is leased."""
        return Response(report.preview(self.get_object()))

    @extend_schema(request=shapes.MoreVotesSerializer, responses=shapes.MoreVotesSerializer)
    @action(["post"], detail=True, url_path="more-votes")
    def more_votes(self, request: Request, pk: str) -> Response:
        """Reopen the undecided tasks alone, for `count` more voters each."""
        count = checked(shapes.MoreVotesSerializer, request)["count"]
        return Response({"reopened": organising.ask_for_more(self.get_object(), request.user, count)})

    @extend_schema(
        parameters=[OpenApiParameter("name", str, "path", enum=list(exports.EXPORTS))],
        responses={(200, export.media_type): OpenApiTypes.BINARY for export in exports.EXPORTS.values()},
    )
    @action(["get"], detail=True, url_path=r"exports/(?P<name>[\w.]+)")
    def export(self, request: Request, pk: str, name: str) -> StreamingHttpResponse:
        """The labelled set, the raw votes, the table for payment, or all the ink."""
        campaign = self.get_object()
        if name not in exports.EXPORTS:
            raise Refusal(f"The exports are {', '.join(exports.EXPORTS)}.", 404)
        results.catch_up(campaign.pk)
        export = exports.EXPORTS[name]
        title = f"{slugify(campaign.title) or 'campaign'}-{name}"
        return _download(request, title, export.media_type, lambda file: export.write(campaign, file))

    def handle_exception(self, exc: Exception) -> Response:
        if isinstance(exc, TooManyFilesSent):
            exc = Refusal(f"An upload has at most {settings.DATA_UPLOAD_MAX_NUMBER_FILES} files. Zip them.", 413)
        return super().handle_exception(exc)

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        # A client that accepts only text/csv is asking for an export, which needs no renderer.
        return super().perform_content_negotiation(request, force=True)


class InCampaign(mixins.ListModelMixin, viewsets.GenericViewSet):
    permission_classes = [IsOrganiser]
    lookup_value_regex = "[0-9]{1,18}"

    @cached_property
    def campaign(self) -> Campaign:
        if getattr(self, "swagger_fake_view", False):
            return Campaign()
        campaign = get_object_or_404(organising.organised_by(self.request.user), pk=self.kwargs["campaign"])
        results.catch_up(campaign.pk)
        return campaign


@_IN_CAMPAIGN
@extend_schema_view(list=extend_schema(parameters=[OpenApiParameter("state", str, enum=report.FILTERS)]))
class Tasks(InCampaign):
    """A campaign's tasks and their results."""

    serializer_class = shapes.TaskSerializer

    def get_queryset(self) -> QuerySet[Task]:
        return report.tasks(self.campaign, self.request.query_params.get("state", "") if self.request else "")

    @extend_schema(responses=shapes.TaskDetailSerializer)
    def retrieve(self, request: Request, **_: str) -> Response:
        """A task with every vote, and the count for and against each point and stretch."""
        return Response(report.task_detail(self.campaign, self.get_object()))

    @extend_schema(methods=["PUT"], request=shapes.AnswerSerializer)
    @extend_schema(responses=shapes.TaskDetailSerializer)
    @action(["put", "delete"], detail=True)
    def gold(self, request: Request, **_: str) -> Response:
        """Make it a gold task with this answer, or an ordinary one again."""
        answer = checked(shapes.AnswerSerializer, request)["answer"] if request.method == "PUT" else None
        organising.set_gold(self.get_object(), request.user, answer)
        return self.retrieve(request)

    @extend_schema(methods=["PUT"], request=shapes.RulingSerializer)
    @extend_schema(responses=shapes.TaskDetailSerializer)
    @action(["put", "delete"], detail=True)
    def ruling(self, request: Request, **_: str) -> Response:
        """Overrule the voters, or take that back. Both are recorded."""
        ruling = checked(shapes.RulingSerializer, request) if request.method == "PUT" else {"answer": None}
        organising.overrule(self.get_object(), request.user, **ruling)
        return self.retrieve(request)


@_IN_CAMPAIGN
class Contributors(mixins.RetrieveModelMixin, mixins.UpdateModelMixin, InCampaign):
    """Each person's work and quality. Set `standing` to exclude somebody, or to count them in spite of the gold."""

    serializer_class = shapes.ContributorSerializer
    http_method_names = ["get", "post", "patch", "head", "options"]
    lookup_field = "number"

    def get_queryset(self) -> QuerySet[Contributor]:
        return report.contributors(self.campaign)

    @extend_schema(request=None, responses={201: shapes.InvitationSerializer})
    @action(["post"], detail=True)
    def link(self, request: Request, **_: str) -> Response:
        """A single-use link by which this person goes on in another browser."""
        invitation = organising.invite_again(self.get_object())
        return Response(shapes.InvitationSerializer(invitation, context={"request": request}).data, 201)


@_IN_CAMPAIGN
class Invitations(mixins.DestroyModelMixin, InCampaign):
    """Single-use links. Only an unused one can be deleted."""

    serializer_class = shapes.InvitationSerializer
    pagination_class = None

    def get_queryset(self) -> QuerySet[Invitation]:
        return self.campaign.invitations.select_related("contributor")

    @extend_schema(request=shapes.InviteSerializer, responses={201: shapes.InvitationSerializer(many=True)})
    def create(self, request: Request, **_: str) -> Response:
        made = organising.invite(self.campaign, checked(shapes.InviteSerializer, request)["names"])
        return Response(self.get_serializer(made, many=True).data, 201)

    def perform_destroy(self, instance: Invitation) -> None:
        with locked(instance.campaign_id):
            if not self.get_queryset().filter(pk=instance.pk, used=None).delete()[0]:
                raise Refusal("This link has been used. Exclude its contributor instead.")

    @extend_schema(responses={(200, "text/csv"): OpenApiTypes.BINARY})
    @action(["get"], detail=False)
    def csv(self, request: Request, **_: str) -> StreamingHttpResponse:
        """The unused links with their names, for a mail merge."""
        unused = self.get_queryset().filter(used=None)
        rows = ([link.name, public_address(request, link.get_absolute_url())] for link in unused)
        return _download(request, "links.csv", "text/csv", lambda file: exports.write_table(file, "name link", rows))


@_IN_CAMPAIGN
class Events(InCampaign):
    """Who changed the rule, excluded somebody or overruled a result, newest first."""

    serializer_class = shapes.EventSerializer

    def get_queryset(self) -> QuerySet[Event]:
        return self.campaign.events.select_related("user")
