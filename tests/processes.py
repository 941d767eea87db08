"""Real servers on free loopback ports, for tests and benchmarks. tests/servers.py has the fixtures."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import urllib.error
import urllib.request
import uuid
from contextlib import suppress
from pathlib import Path

import psutil
import psycopg

ROOT = Path(__file__).resolve().parent.parent
MANAGE = [sys.executable, str(ROOT / "manage.py")]
REDIS = shutil.which("redis-server")
POSTGRES = max(Path("/usr/lib/postgresql").glob("*/bin/postgres"), default=None) or shutil.which("postgres")
PATIENCE = 180
"""Seconds. Only a broken test waits this long, but a busy machine may need much of it."""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def until(look, what, seconds=PATIENCE):
    """The first true value of `look()`."""
    started = time.monotonic()
    while not (found := look()):
        if (waited := time.monotonic() - started) > seconds:
            raise TimeoutError(f"Waited {seconds} s for {what}")
        time.sleep(min(0.05 + waited / 20, 1))
    return found


def environment(data, **settings):
    """The present environment, with none of the developer's own settings."""
    ours = ("SKETCHWEB_", "DATABASE_URL", "REDIS_URL", "DJANGO_", "PORT")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    return kept | {"SKETCHWEB_DATA": str(data)} | {name: str(value) for name, value in settings.items()}


class Process:
    """A command that can be started, killed and started again. As a context manager it is up and ready."""

    stop_signal = signal.SIGTERM

    def __init__(self, command, **options):
        self.command, self.options = [str(word) for word in command], options
        self.popen = None
        self._output = tempfile.TemporaryFile("a+")  # noqa: SIM115 (it lasts as long as this object)

    def __enter__(self):
        try:
            return self.start().wait()
        except BaseException:
            self.__exit__()
            raise

    def __exit__(self, *_):
        self.stop()
        self._output.close()

    @property
    def pid(self):
        return self.popen.pid

    @property
    def log(self):
        return os.pread(self._output.fileno(), 2**24, 0).decode(errors="replace")

    def start(self):
        self.popen = subprocess.Popen(
            self.command, stdin=subprocess.DEVNULL, stdout=self._output, stderr=subprocess.STDOUT, **self.options
        )
        return self

    def is_ready(self):
        return True

    def wait(self, ready=None):
        def look():
            if self.popen.poll() is not None:
                raise RuntimeError(f"{self.command} exited with {self.popen.returncode}")
            return (ready or self.is_ready)()

        try:
            until(look, self.command)
        except Exception as error:
            error.add_note(self.log[-5000:])
            raise
        return self

    def children(self):
        return [child.pid for child in psutil.Process(self.pid).children()]

    def kill(self):
        """As a power cut would: the children too."""
        for pid in [self.pid, *self.children()]:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        self.popen.wait()

    def stop(self):
        if self.popen and self.popen.poll() is None:
            self.popen.send_signal(self.stop_signal)
            try:
                self.popen.wait(15)
            except subprocess.TimeoutExpired:
                self.kill()


class Redis(Process):
    def __init__(self):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        super().__init__([REDIS, "--bind", "127.0.0.1", "--port", self.port, "--save", ""], cwd=tempfile.gettempdir())

    def is_ready(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return True
        return False


class Postgres(Process):
    stop_signal = signal.SIGINT

    def __init__(self):
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="sketchweb-postgres-"))
        # PostgreSQL will not run as root.
        user = "postgres" if os.geteuid() == 0 else None
        if user:
            shutil.chown(self.folder, user)
        initdb = [Path(POSTGRES).with_name("initdb"), self.folder, "-U", "sketchweb", "-A", "trust", "-E", "UTF8", "-N"]
        subprocess.run([*initdb, "--locale=C"], user=user, cwd="/", check=True, capture_output=True)
        super().__init__(
            [POSTGRES, "-D", self.folder, "-h", "127.0.0.1", "-p", self.port, "-k", ""], user=user, cwd="/"
        )

    def __exit__(self, *_):
        super().__exit__()
        shutil.rmtree(self.folder)

    def url(self, database="postgres"):
        return f"postgresql://sketchweb@127.0.0.1:{self.port}/{database}"

    def is_ready(self):
        with suppress(psycopg.OperationalError), psycopg.connect(self.url()):
            return True
        return False

    def new_database(self):
        """The DATABASE_URL of an empty database."""
        name = f"test_{uuid.uuid4().hex}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)


class Server(Process):
    """`manage.py serve`. Keywords are environment variables. It is ready once /healthz says so."""

    def __init__(self, data, *arguments, program=MANAGE, cwd=ROOT, **settings):
        self.port, self.data, self.program = free_port(), Path(data), program
        self.url = f"http://127.0.0.1:{self.port}"
        self.env = environment(data, **settings)
        super().__init__([*program, "serve", "--port", self.port, *arguments], env=self.env, cwd=cwd)

    def health(self):
        """The status of /healthz, or None if nothing answers."""
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            with direct.open(f"{self.url}/healthz", timeout=10) as response:
                return response.status
        except urllib.error.HTTPError as error:
            with error:
                return error.code
        except OSError:
            return None

    def is_ready(self):
        return self.health() == 200

    def manage(self, *arguments):
        """Run a command with this server's settings, and give what it printed."""
        done = subprocess.run([*self.program, *map(str, arguments)], **self.options, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def shell(self, code):
        """Run Python on this server's database. Every model is imported."""
        return self.manage("shell", "--verbosity", "0", "--command", code)

    def add_admin(self, username="admin", password="a long test password"):
        self.shell(f"User.objects.create_superuser({username!r}, password={password!r})")
        return username, password

    def worker(self, *arguments, data=None):
        """A Celery worker for this server, not yet started. With `data` it has no folder in common with it."""
        env = self.env | ({"SKETCHWEB_DATA": str(data)} if data else {})
        return Worker([*self.program, "worker", *arguments], **self.options | {"env": env})


class Worker(Process):
    def start(self):
        self._seen = len(self.log)
        return super().start()

    def is_ready(self):
        return "Loaded a model" in self.log[self._seen :]

    def stop(self):
        if self.popen and self.popen.poll() is None:
            self.kill()
