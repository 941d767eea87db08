from django.urls import path

from sketchweb.drawings import pages
from sketchweb.drawings.api import drawings, files

_ONE = "api/drawings/<uuid:drawing_id>"

urlpatterns = [
    path("", pages.home, name="home"),
    path("drawings/", pages.gallery, name="gallery"),
    path("drawings/new/", pages.new_drawing, name="new-drawing"),
    path("d/<uuid:drawing_id>/", pages.editor, name="drawing"),
    path("d/<uuid:drawing_id>/leave/", pages.leave, name="leave-drawing"),
    path("s/<slug:token>/", pages.shared, name="shared"),
    path("api/recognize", files.Recognize.as_view(), name="api-recognize"),
    path("api/read", files.Read.as_view(), name="api-read"),
    path("api/import", files.Import.as_view(), name="api-import"),
    path("api/formats", files.Formats.as_view(), name="api-formats"),
    path("api/archive", drawings.Archive.as_view(), name="api-archive"),
    path("api/drawings", drawings.Drawings.as_view(), name="api-drawings"),
    path(_ONE, drawings.OneDrawing.as_view(), name="api-drawing"),
    path(f"{_ONE}/duplicate", drawings.Duplicate.as_view(), name="api-duplicate"),
    path(f"{_ONE}/edits", drawings.Edits.as_view(), name="api-edits"),
    path(f"{_ONE}/export/<slug:name>", drawings.Export.as_view(), name="api-export"),
    path(f"{_ONE}/thumbnail", drawings.Thumbnail.as_view(), name="api-thumbnail"),
    path(f"{_ONE}/run", drawings.Run.as_view(), name="api-run"),
    path(f"{_ONE}/links", drawings.Links.as_view(), name="api-links"),
    path(f"{_ONE}/links/<int:link_id>", drawings.OneLink.as_view(), name="api-link"),
]
