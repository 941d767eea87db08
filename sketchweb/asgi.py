"""The server's entry point: pages, sockets, and the work that lasts as long as the process."""

import asyncio
import gc
import os
import warnings
from typing import Any

from django.core.asgi import get_asgi_application

from sketchweb import environment

environment.use_one_thread()
environment.make_data_folder()
os.environ.setdefault("DJANGO_SETTINGS_MODULE", "sketchweb.settings")
_django = get_asgi_application()
# Files are served from synchronous iterators, which is fine at their size.
warnings.filterwarnings("ignore", "StreamingHttpResponse must consume synchronous iterators")

from channels.routing import ProtocolTypeRouter  # noqa: E402
from django.conf import settings  # noqa: E402
from django.urls import get_resolver  # noqa: E402

from sketchweb import housekeeping, push  # noqa: E402
from sketchweb.asgi_guards import bounded_bodies, sockets  # noqa: E402
from sketchweb.jobs import dispatch  # noqa: E402
from sketchweb.jobs.embedded import EmbeddedBackend  # noqa: E402


async def _lifespan(scope: Any, receive: Any, send: Any) -> None:
    await receive()
    board = push.switchboard()
    if not settings.REDIS_URL:
        dispatch.use(EmbeddedBackend(settings.JOB_PROCESSES, board.publish))
    try:
        # Import every view now, so that no user waits for it.
        get_resolver().reverse_dict  # noqa: B018
        # What is loaded by now lives as long as the process, so collections need not walk it.
        gc.freeze()
        tasks = [asyncio.create_task(each) for each in (board.run(), housekeeping.keep_up(), housekeeping.keep_clean())]
        await send({"type": "lifespan.startup.complete"})
        await receive()
        for task in tasks:
            task.cancel()
    finally:
        dispatch.backend().stop()
    await send({"type": "lifespan.shutdown.complete"})


application = ProtocolTypeRouter({"http": bounded_bodies(_django), "websocket": sockets, "lifespan": _lifespan})
