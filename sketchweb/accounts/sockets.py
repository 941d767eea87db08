"""Who is at the other end of a websocket."""

from typing import Any

from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.sessions.backends.db import SessionStore
from django.http import HttpRequest, parse_cookie
from django.http.request import split_domain_port, validate_host

from sketchweb.accounts.tokens import token_holder


def _header(scope: dict[str, Any], name: bytes) -> str:
    return dict(scope["headers"]).get(name, b"").decode("latin-1")


def _token(scope: dict[str, Any]) -> str:
    scheme, _, key = _header(scope, b"authorization").partition(" ")
    return key.strip() if scheme.lower() == "token" else ""


def socket_user(scope: dict[str, Any]) -> int | None:
    """The user's id, read afresh, so that it is None once the session or the token has ended."""
    if key := _token(scope):
        holder = token_holder(key)
        return holder.pk if holder else None
    request = HttpRequest()
    request.session = SessionStore(parse_cookie(_header(scope, b"cookie")).get(settings.SESSION_COOKIE_NAME))
    return get_user(request).pk


def origin_is_trusted(scope: dict[str, Any]) -> bool:
    """A browser sends our cookie whichever site opens the socket, so the page must be ours, port and all."""
    origin, host = _header(scope, b"origin").lower(), _header(scope, b"host").lower()
    if not origin:
        return bool(_token(scope))
    if origin == settings.PUBLIC_URL:
        return True
    scheme = "https" if scope.get("scheme") == "wss" else "http"
    return origin == f"{scheme}://{host}" and validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)
