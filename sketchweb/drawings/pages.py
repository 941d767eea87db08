from typing import Any
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from recognition.domains import describe
from recognition.formats import EXPORTS
from recognition.ink.validate import MAX_POINTS, MAX_STROKES, MAX_UPLOAD_BYTES
from sketchweb import push
from sketchweb.accounts.guests import visitor
from sketchweb.drawings import access, library, log
from sketchweb.drawings.api.serializers import DrawingSerializer, FormatSerializer
from sketchweb.drawings.models import Drawing, Link, Membership

DRAWINGS_A_PAGE = 24


@require_safe
@never_cache
def home(request: HttpRequest) -> HttpResponse:
    user = visitor(request)
    # Saving the session renews its cookie, which is all that a guest has.
    request.session.modified = True
    return _open(request, library.search(user.pk).first() or library.create(user))


@require_POST
def new_drawing(request: HttpRequest) -> HttpResponse:
    return _open(request, library.create(visitor(request)))


def _open(request: HttpRequest, drawing: Drawing) -> HttpResponse:
    return redirect(drawing.get_absolute_url() + (f"?{request.GET.urlencode()}" if request.GET else ""))


@require_safe
@never_cache
def editor(request: HttpRequest, drawing_id: UUID) -> HttpResponse:
    if not request.user.is_authenticated:
        messages.info(request, "Sign in to open this drawing. If it is someone else's, ask them for a share link.")
        return redirect_to_login(request.get_full_path())
    drawing, role = access.get_drawing(request.user.pk, drawing_id)
    if drawing.binned:
        messages.info(request, f"“{drawing.title}” is in the bin. Restore it to open it.")
        return redirect(reverse("gallery", query={"binned": 1}))
    config = {
        "id": str(drawing.pk),
        "title": drawing.title,
        "role": role,
        "author": request.user.pk,
        "revision": drawing.revision,
        "socket": f"/ws/drawings/{drawing.pk}/",
        "api": reverse("api-drawing", args=[drawing.pk]),
        "csrf": get_token(request),
        "notations": describe(),
        "exports": FormatSerializer(list(EXPORTS.values()), many=True).data,
        "limits": {
            "strokes": MAX_STROKES,
            "points": MAX_POINTS,
            "message_bytes": log.MAX_MESSAGE_BYTES,
            "upload_bytes": MAX_UPLOAD_BYTES,
        },
    }
    return render(request, "drawings/editor.html", {"drawing": drawing, "role": role, "config": config})


@require_safe
@never_cache
def gallery(request: HttpRequest) -> HttpResponse:
    query, binned = request.GET.get("q", ""), request.GET.get("binned") == "1"
    is_shared = request.GET.get("shared") == "1" and not binned
    paginator = Paginator(library.search(request.user.pk, query, binned, is_shared), DRAWINGS_A_PAGE)
    page: Any = paginator.get_page(request.GET.get("page"))
    page.object_list = [
        DrawingSerializer(drawing, context={"request": request}).data
        | {"created": drawing.created, "modified": drawing.modified}
        for drawing in page.object_list
    ]
    context = {"page": page, "query": query, "binned": binned, "shared": is_shared}
    context["shared_count"] = library.search(request.user.pk, shared=True).count()
    return render(request, "drawings/gallery.html", context)


@require_POST
def leave(request: HttpRequest, drawing_id: UUID) -> HttpResponse:
    """Take someone else's drawing off the visitor's list. Its link still works."""
    drawing, _ = access.get_drawing(request.user.pk, drawing_id)
    Membership.objects.filter(link__drawing=drawing, user=visitor(request)).delete()
    push.publish(push.drawing_room(drawing.pk), push.CHECK)
    messages.success(request, f"“{drawing.title}” is off your list. Its link brings it back.")
    return redirect(reverse("gallery", query={"shared": 1}))


@require_safe
@never_cache
def shared(request: HttpRequest, token: str) -> HttpResponse:
    link = get_object_or_404(Link, token=token, drawing__binned=False)
    Membership.objects.get_or_create(link=link, user=visitor(request))
    return redirect("drawing", link.drawing_id)
