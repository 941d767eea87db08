"""The OpenAPI document, and its page."""

from typing import Any

from drf_spectacular.views import SpectacularJSONAPIView, SpectacularSwaggerSplitView

ERROR = {"type": "object", "required": ["detail"], "properties": {"detail": {"type": "string"}}}

schema = SpectacularJSONAPIView.as_view()
# The split view keeps its script out of the page, and our template does the same for its style.
page = SpectacularSwaggerSplitView.as_view(url_name="api-schema", template_name="api/reference.html")


def describe_errors(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    """Every operation fails in the same shape, so that is said here and not on each view."""
    result["components"]["schemas"]["Error"] = ERROR
    content = {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}}
    for operations in result["paths"].values():
        for operation in operations.values():
            operation["responses"].setdefault("4XX", {"description": "Refused", "content": content})
            operation["responses"].setdefault("503", {"description": "Not available now", "content": content})
    return result
