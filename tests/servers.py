"""Fixtures that start real servers. Each is shared by the whole run, so a test leaves it running as it found it."""

from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

import pytest
from django.utils.module_loading import import_string

from tests.processes import POSTGRES, REDIS, Postgres, Redis, Server, Worker


def _require(present, what):
    # This module is a plugin, loaded before pytest has found the conftest.
    from tests.conftest import require

    require(present, what)


@dataclass
class Cluster:
    postgres: Postgres
    redis: Redis
    webs: list[Server]
    workers: list[Worker]


@contextmanager
def started(*processes):
    """Start them side by side, and wait for them all."""
    with ExitStack() as stack:
        for process in processes:
            stack.push(process.start())
        for process in processes:
            process.wait()
        yield


@pytest.fixture(scope="session")
def server_settings(tmp_path_factory):
    return {
        # For a browser that maps this name to loopback.
        "SKETCHWEB_HOSTS": "class.test",
        # Test machines are busy.
        "SKETCHWEB_JOB_SECONDS": 60,
        "SKETCHWEB_METRICS_TOKEN": "for-tests",
        "DJANGO_SETTINGS_MODULE": "tests.saboteur",
        "SABOTEUR_FOLDER": tmp_path_factory.mktemp("saboteur"),
    }


@pytest.fixture(scope="session")
def server(server_settings, tmp_path_factory):
    """As `make run` gives it: SQLite, and jobs in two child processes."""
    with Server(tmp_path_factory.mktemp("server"), **server_settings) as running:
        yield running


@pytest.fixture(scope="session")
def postgres():
    _require(POSTGRES, "PostgreSQL")
    with Postgres() as running:
        yield running


@pytest.fixture(scope="session")
def cluster(postgres, server_settings, tmp_path_factory):
    """As deploy/compose.yaml has it: two web processes and two workers, which share only PostgreSQL and Redis."""
    _require(REDIS, "redis-server")
    with Redis() as redis:
        shared = {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.url, "SKETCHWEB_SECRET_KEY": "k" * 50}
        webs = [Server(tmp_path_factory.mktemp("web"), **server_settings, **shared) for _ in range(2)]
        workers = [webs[0].worker("--processes", 1, data=tmp_path_factory.mktemp("worker")) for _ in range(2)]
        with started(*workers, *webs):
            yield Cluster(postgres, redis, webs, workers)


@pytest.fixture(scope="session")
def celery_server(cluster):
    return cluster.webs[0]


@pytest.fixture
def inline_jobs(transactional_db):
    """For Django's test client: each job runs in this process, as soon as it is submitted."""
    from sketchweb.jobs import dispatch, runtime

    class Inline(dispatch.Backend):
        queue = []

        def submit(self, job):
            """One that is submitted by a job follows that job, as on a worker."""
            self.queue.append(job)
            if len(self.queue) == 1:
                try:
                    for each in self.queue:
                        import_string(each.function)(each.argument)
                finally:
                    self.queue.clear()

        def ready(self):
            return True

    # The last test's activations are gone, but a model that is still the active one need not be loaded again.
    runtime.state.generation = -1
    dispatch.use(Inline())
    yield
    dispatch.use(None)


@pytest.fixture(params=["server", "celery_server"])
def either_server(request):
    """Runs a test with each job back end."""
    return request.getfixturevalue(request.param)
