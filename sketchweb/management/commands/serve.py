import errno
import os
import resource
import socket
import sys
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

import segno
import uvicorn
from django.conf import settings
from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandError
from django.db import connection

from sketchweb import environment
from sketchweb.accounts.models import User
from sketchweb.jobs import bundles
from sketchweb.refusals import STORAGE_FAULTS

_MIGRATION_LOCK = 0x5E7C4


class Command(BaseCommand):
    help = "Bring the database up to date, and serve Sketchweb."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, help="the default is PORT, or 8000")
        parser.add_argument("--host", help="the address to listen on; the default is 127.0.0.1")
        parser.add_argument(
            "--lan",
            nargs="?",
            const="",
            metavar="ADDRESS",
            help="let this network's devices in, over plain http, at this machine's address or the one given",
        )

    def handle(self, *args: Any, port: int | None, host: str | None, lan: str | None, **options: Any) -> None:
        port = environment.count("PORT", 8000) if port is None else port
        listener = _listen(host or ("127.0.0.1" if lan is None else "0.0.0.0"), port)
        host, port = listener.getsockname()[:2]
        if lan is not None:
            _open_to_network(lan, port)
        _migrate()
        self._greet(f"http://{_url_host(str(host))}:{port}", with_code=lan is not None)
        connection.close()
        config = uvicorn.Config(
            "sketchweb.asgi:application",
            lifespan="on",
            log_config=None,
            # Paths hold the secrets of share links and invitations.
            access_log=False,
            server_header=False,
            forwarded_allow_ips=settings.TRUSTED_PROXIES,
            timeout_graceful_shutdown=3,
        )
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])

    def _greet(self, local: str, with_code: bool) -> None:
        self.stdout.write(f"Sketchweb is at {settings.PUBLIC_URL or local}/")
        if with_code:
            segno.make_qr(f"{settings.PUBLIC_URL}/").terminal(self.stdout._out, compact=True)
            self.stdout.write("Anyone on this network can open it, and nothing is encrypted.")
        self.stdout.write(f"Its data folder is {settings.DATA_FOLDER}")
        if note := getattr(bundles.active(), "note", ""):
            self.stdout.write(note)
        if not User.objects.filter(is_superuser=True).exists():
            program = f"{os.path.relpath(sys.executable)} manage.py" if environment.IN_CHECKOUT else "sketchweb"
            self.stdout.write(f"There is no admin yet. To make the first, run: {program} createsuperuser")
        self.stdout.flush()


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        hint = " Choose another with --port or PORT." if getattr(error, "errno", 0) == errno.EADDRINUSE else ""
        raise CommandError(f"Cannot listen on {host}, port {port}: {error}.{hint}") from None
    # Connections inherit this. Without it an `ack` may wait 40 ms behind the `edits` before it.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    # Each socket is a file, and the usual soft limit is 1,024.
    with suppress(ValueError, OSError):
        most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    return listener


def _url_host(host: str) -> str:
    return {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host, f"[{host}]" if ":" in host else host)


def _open_to_network(address: str, port: int) -> None:
    if settings.PUBLIC_URL:
        raise CommandError("--lan chooses the address itself. Unset SKETCHWEB_URL, or use --host.")
    address = _url_host(address.lower() or _own_address())
    settings.PUBLIC_URL = f"http://{address}" + ("" if port == 80 else f":{port}")
    settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, address]
    settings.SECURE_CROSS_ORIGIN_OPENER_POLICY = None


def _own_address() -> str:
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        try:
            # Connecting a UDP socket sends nothing; it only picks the route. The address is one kept for examples.
            probe.connect(("192.0.2.1", 9))
        except OSError:
            raise CommandError("This machine's address cannot be found. Give it: --lan 192.168.1.20") from None
        return str(probe.getsockname()[0])


def _migrate() -> None:
    try:
        if connection.vendor == "postgresql":
            # Web processes that start together take turns. Closing the connection gives the lock back.
            connection.cursor().execute("SELECT pg_advisory_lock(%s)", [_MIGRATION_LOCK])
        call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
    except STORAGE_FAULTS as error:
        setting = "DATABASE_URL" if settings.DATABASE_URL else "SKETCHWEB_DATA"
        raise CommandError(f"The database cannot be used: {error}\nHint: check {setting}.") from None
