from django.urls import reverse
from rest_framework import serializers

from recognition.pipeline import AUTO, DOMAIN_NAMES
from sketchweb.addresses import public_address
from sketchweb.drawings import access
from sketchweb.drawings.edits import OPERATIONS
from sketchweb.drawings.library import EDITS_A_REQUEST
from sketchweb.drawings.models import Drawing, Link


class DrawingSerializer(serializers.ModelSerializer[Drawing]):
    url = serializers.CharField(source="get_absolute_url", read_only=True)
    thumbnail = serializers.SerializerMethodField()
    role = serializers.SerializerMethodField()
    strokes = serializers.IntegerField(source="stroke_count", read_only=True)

    class Meta:
        model = Drawing
        read_only_fields = ["id", "domain", "recognised_as", "revision", "created", "modified"]
        fields = [*read_only_fields, "title", "url", "thumbnail", "role", "strokes", "binned"]

    def get_thumbnail(self, drawing: Drawing) -> str:
        return reverse("api-thumbnail", args=[drawing.pk], query={"rev": drawing.revision})

    def get_role(self, drawing: Drawing) -> str:
        return access.role_of(self.context["request"].user.pk, drawing) or ""


class NewDrawingSerializer(serializers.Serializer):
    title = serializers.CharField(max_length=200, default="", allow_blank=True)
    domain = serializers.ChoiceField(DOMAIN_NAMES, default=AUTO)


class SearchSerializer(serializers.Serializer):
    q = serializers.CharField(default="", allow_blank=True, help_text="Words in the title or the labels.")
    binned = serializers.BooleanField(default=False)
    shared = serializers.BooleanField(default=False, help_text="Other people's drawings that you opened by a link.")


class DiagramSerializer(serializers.Serializer):
    diagram = serializers.CharField(required=False, max_length=200, help_text="An id from the result's `diagrams`.")


class LinkSerializer(serializers.ModelSerializer[Link]):
    url = serializers.SerializerMethodField()

    class Meta:
        model = Link
        fields = ["id", "role", "url", "created"]

    def get_url(self, link: Link) -> str:
        return public_address(self.context["request"], link.get_absolute_url())


class SinceSerializer(serializers.Serializer):
    since = serializers.IntegerField(min_value=0, max_value=2**31 - 1, default=0)


class FormatSerializer(serializers.Serializer):
    name = serializers.CharField()
    title = serializers.CharField()
    suffix = serializers.CharField()
    media_type = serializers.CharField()
    domains = serializers.ListField(child=serializers.CharField(), help_text="Empty if it holds every domain.")


# The rest only describe, for the OpenAPI document, what other code checks or writes.


class EditSerializer(serializers.Serializer):
    id = serializers.RegexField(r"^[A-Za-z0-9_.:-]{1,64}$")
    op = serializers.ChoiceField(OPERATIONS)
    strokes = serializers.ListField(required=False, help_text="Strokes to add, or the ids of strokes.")
    placed = serializers.ListField(child=serializers.DictField(), required=False, help_text="Symbols to add.")
    box = serializers.ListField(child=serializers.FloatField(), required=False)
    dx = serializers.JSONField(required=False, help_text="A number for a move, and a list of them for a bend.")
    dy = serializers.JSONField(required=False)
    correction = serializers.JSONField(required=False)
    domain = serializers.ChoiceField(DOMAIN_NAMES, required=False)

    def get_fields(self) -> dict[str, serializers.Field]:
        # A serializer has an attribute of this name already.
        return super().get_fields() | {"fields": serializers.DictField(required=False, help_text="Of an amend.")}


class LoggedEditSerializer(EditSerializer):
    rev = serializers.IntegerField()
    author = serializers.IntegerField(allow_null=True)
    withheld = serializers.ListField(child=serializers.CharField(), required=False)
    revealed = serializers.DictField(required=False)
    reload = serializers.BooleanField(required=False)


class EditsSerializer(serializers.Serializer):
    edits = serializers.ListField(child=EditSerializer(), max_length=EDITS_A_REQUEST)


class LogSerializer(serializers.Serializer):
    edits = LoggedEditSerializer(many=True)
    more = serializers.BooleanField()


class AckSerializer(serializers.Serializer):
    id = serializers.CharField()
    rev = serializers.IntegerField()


class AcksSerializer(serializers.Serializer):
    acks = AckSerializer(many=True)


class UploadSerializer(serializers.Serializer):
    file = serializers.FileField()


class DocumentsSerializer(serializers.Serializer):
    documents = serializers.ListField(child=serializers.DictField())


class ImportedSerializer(serializers.Serializer):
    drawings = DrawingSerializer(many=True)
    left_out = serializers.ListField(child=serializers.CharField())


class RunSerializer(serializers.Serializer):
    word = serializers.CharField(required=False, allow_blank=True, help_text="Step an automaton through this.")
    words = serializers.ListField(child=serializers.CharField(allow_blank=True), required=False)
    regex = serializers.CharField(required=False, help_text="Compare an automaton with this.")
    inputs = serializers.DictField(child=serializers.IntegerField(), required=False, help_text="A circuit's inputs.")
    state = serializers.JSONField(required=False, help_text="The last answer's state, for a circuit that remembers.")
    formula = serializers.CharField(required=False, help_text="Compare a circuit's output with this.")
    output = serializers.CharField(required=False)
