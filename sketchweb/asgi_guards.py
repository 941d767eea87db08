"""What a connection must pass before Django or a consumer sees it."""

from collections.abc import Awaitable, Callable
from typing import Any

from channels.routing import URLRouter
from django.urls import path, re_path

from recognition.ink.validate import MAX_UPLOAD_BYTES
from sketchweb.accounts.sockets import origin_is_trusted
from sketchweb.drawings.consumer import DrawingConsumer
from sketchweb.parsing import to_json

Application = Callable[[Any, Any, Any], Awaitable[None]]

MAX_BODY_BYTES = MAX_UPLOAD_BYTES + 2**16
"""A file at the limit, and the form round it."""


async def _deny(scope: Any, receive: Any, send: Any) -> None:
    await receive()
    await send({"type": "websocket.close"})


socket_routes: list[Any] = [path("ws/drawings/<uuid:drawing_id>/", DrawingConsumer.as_asgi())]
_router = URLRouter([*socket_routes, re_path("", _deny)])  # type: ignore[arg-type]


async def sockets(scope: Any, receive: Any, send: Any) -> None:
    await (_router if origin_is_trusted(scope) else _deny)(scope, receive, send)


def bounded_bodies(inner: Application) -> Application:
    """Django stores a whole body before it looks at its size, and never looks at that of an uploaded file."""

    async def application(scope: Any, receive: Any, send: Any) -> None:
        headers = dict(scope["headers"])
        if b"transfer-encoding" in headers:
            await _refuse(send, 411, "The request must say how long its body is, in Content-Length.")
        elif int(headers.get(b"content-length", 0)) > MAX_BODY_BYTES:
            await _refuse(send, 413, f"The upload is larger than the limit of {MAX_UPLOAD_BYTES >> 20} MB.")
        else:
            await inner(scope, receive, send)

    return application


async def _refuse(send: Any, status: int, detail: str) -> None:
    await send({"type": "http.response.start", "status": status, "headers": [(b"content-type", b"application/json")]})
    await send({"type": "http.response.body", "body": to_json({"detail": detail}).encode()})
