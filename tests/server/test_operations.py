"""Installing, configuring, watching and backing up."""

import json
import logging
import re
import socket
import subprocess
import sys
import zipfile
from contextlib import ExitStack

import pytest
import yaml
from prometheus_client.parser import text_string_to_metric_families

from recognition.model import bundle_files
from sketchweb.jobs import dispatch
from sketchweb.logs import JsonFormatter
from tests.clients import Visitor, add, box
from tests.processes import MANAGE, ROOT, Server, environment, until


def manage(data, *arguments, **settings):
    command = [*MANAGE, *map(str, arguments)]
    return subprocess.run(command, env=environment(data, **settings), capture_output=True, text=True)


@pytest.mark.parametrize(
    ("name", "value", "hint"),
    [
        ("DATABASE_URL", "mysql://me:hunter2@host/db", "write it like postgresql://"),
        ("REDIS_URL", "localhost:6379", "write it like redis://"),
        ("SKETCHWEB_URL", "https://example.org/sketch", "no path"),
        ("SKETCHWEB_JOB_SECONDS", "soon", "whole number"),
        ("SKETCHWEB_SECRET_KEY", "hunter2", "50 or more"),
        ("SKETCHWEB_DATA", "/dev/null/data", "name a folder"),
    ],
)
def test_a_bad_setting_stops_the_server_with_a_hint(tmp_path, name, value, hint):
    done = manage(tmp_path, "serve", **{name: value})
    assert (done.returncode, done.stderr.split()[0], hint in done.stderr) == (1, name, True)
    assert "hunter2" not in done.stderr


def test_settings_that_would_not_do_what_was_meant_fail_a_check(tmp_path):
    done = manage(tmp_path, "check", SKETCHWEB_HOST="x", SKETCHWEB_HOSTS="http://a.test", SKETCHWEB_PROXIES="proxy")
    assert done.returncode == 1
    assert all(
        text in done.stderr for text in ("Did you mean SKETCHWEB_HOSTS?", "no scheme or port", "not their names")
    )


def test_the_compose_files_settings_are_clean_for_deployment_and_the_migrations_are_whole(tmp_path):
    services = yaml.safe_load((ROOT / "deploy" / "compose.yaml").read_text())["services"]
    given = {"SKETCHWEB_URL": "https://sketch.test", "SKETCHWEB_SECRET_KEY": "0123456789abcdef" * 4}
    given["DATABASE_URL"], given["REDIS_URL"] = "postgresql://127.0.0.1/unused", "redis://127.0.0.1/0"
    done = manage(tmp_path, "check", "--deploy", "--fail-level", "WARNING", **services["web"]["environment"] | given)
    assert done.returncode == 0, done.stderr
    commands = [service["command"] for service in services.values() if service.get("command", [""])[0] == "worker"]
    assert {command[-1] for command in commands} == set(dispatch.QUEUES)
    assert manage(tmp_path, "makemigrations", "--check", "--dry-run").returncode == 0


def test_a_container_gets_every_setting_and_keeps_its_backups():
    deploy = ROOT / "deploy"
    services = yaml.safe_load((deploy / "compose.yaml").read_text())["services"]
    image = (deploy / "Dockerfile").read_text().rpartition("\nFROM ")[2]
    [folder] = re.findall(r"^WORKDIR (\S+)", image, re.MULTILINE)
    assert folder in re.search("--owner sketchweb (.*)", image)[1].split()
    for service in (service for service in services.values() if "build" in service):
        assert (service["env_file"], service["volumes"]) == (".env", [f"backups:{folder}"])
        assert all(re.search(f"^ARG .*{name}=", image, re.MULTILINE) for name in service["build"]["args"])
    let_in = (deploy / "Dockerfile.dockerignore").read_text().split()
    assert all(f"!{name}" in let_in and (ROOT / name).exists() for name in re.findall(r"COPY (\w\S+)", image))


def test_a_worker_that_starts_before_the_first_migration_waits_and_then_serves(cluster, tmp_path):
    settings = {"DATABASE_URL": cluster.postgres.new_database(), "REDIS_URL": cluster.redis.url[:-1] + "1"}
    web = Server(tmp_path, **settings)
    worker = web.worker("--processes", 1)
    with ExitStack() as stack:
        stack.push(worker.start()).wait(lambda: "Waiting for `serve`" in worker.log)
        assert stack.enter_context(web).health() == 200
        assert "Traceback" not in worker.log


def test_a_port_in_use_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = manage(tmp_path, "serve", PORT=taken.getsockname()[1])
    assert "Choose another with --port" in done.stderr


def test_the_first_start_is_private_and_says_how_to_make_an_admin(server):
    assert f"Sketchweb is at {server.url}/" in server.log
    assert "createsuperuser" in server.log
    assert (server.data / "secret-key").stat().st_mode & 0o077 == 0
    assert Visitor(server).http.get(server.url, headers={"Host": "elsewhere.test"}).status_code == 400


def test_metrics_need_the_token(either_server):
    visitor = Visitor(either_server)
    url = f"{either_server.url}/metrics"
    assert [visitor.http.get(url, headers={"Authorization": offer}).status_code for offer in ("", "Bearer x")] == [
        404
    ] * 2
    with visitor.socket() as line:
        line.commit(add(box()))
        text = visitor.http.get(url, headers={"Authorization": "Bearer for-tests"}).text
    found = {sample.name: sample.value for family in text_string_to_metric_families(text) for sample in family.samples}
    assert min(found[f"sketchweb_{name}"] for name in ("sockets", "workers", "commit_seconds_count")) >= 1
    assert "sketchweb_queue_length" in found


def test_the_admin_lists_workers_and_a_training_job_waits_for_its_own(cluster, tmp_path):
    web, mark = cluster.webs[0], tmp_path / "pid"
    admin = Visitor(web)
    web.shell(
        f"User.objects.filter(drawings={admin.drawing!r}).update(is_staff=True, is_superuser=True)\n"
        "from sketchweb.jobs.distributed import run_job\n"
        f"run_job.apply_async(('training', 'tests.saboteur.note_process', {str(mark)!r}), queue='training')"
    )
    page = admin.request("GET", "/admin/jobs/worker/")
    assert "".join(page.text.split()).count("training</th><td>1</td><td>0</td>") == 1
    assert all(any(f":{pid}:" in page.text for pid in worker.children()) for worker in cluster.workers)
    assert 'class="field-device"' in page.text
    with web.worker("--queues", "training") as trainer:
        assert int(until(lambda: mark.exists() and mark.read_text(), "the job")) in trainer.children()


def test_a_log_line_is_one_json_object_with_its_fields():
    record = logging.makeLogRecord({"msg": "Two\n%s", "args": ("lines",), "name": "sketchweb", "version": "abc"})
    text = JsonFormatter().format(record)
    assert "\n" not in text
    assert {"message": "Two\nlines", "version": "abc", "logger": "sketchweb"}.items() <= json.loads(text).items()


def test_a_backup_of_a_running_server_comes_back_whole(either_server, tmp_path, request):
    visitor, file, ink = Visitor(either_server), tmp_path / "backup.zip", add(box())
    visitor.api("POST", "/edits", {"edits": [ink]})
    either_server.manage("backup", file)
    assert file.stat().st_mode & 0o077 == 0

    settings = (
        {"DATABASE_URL": request.getfixturevalue("postgres").new_database()}
        if "DATABASE_URL" in either_server.env
        else {}
    )
    assert manage(tmp_path / "new", "restore", file, **settings).returncode == 0
    assert "--replace" in manage(tmp_path / "new", "restore", file, **settings).stderr
    copy = Server(tmp_path / "new", **settings)
    copy.manage("restore", file, "--replace")
    # The guest's old cookie still opens the drawing, and new rows get new keys.
    answer = copy.shell(
        "from django.test import Client\n"
        "client = Client(SERVER_NAME='localhost')\n"
        f"client.cookies.load({visitor.http.cookies.get_dict()!r})\n"
        f"print(client.get('/api/drawings/{visitor.drawing}/edits').text)\n"
        "User.objects.create_user('later')"
    )
    assert json.loads(answer) == visitor.api("GET", "/edits")
    assert json.loads(answer)["edits"][0]["strokes"] == ink["strokes"]


def test_a_damaged_backup_is_refused(tmp_path):
    (tmp_path / "backup.zip").write_bytes(b"PK\x03\x04 and no more")
    assert "is damaged" in manage(tmp_path / "data", "restore", tmp_path / "backup.zip").stderr


def test_the_wheel_serves_a_class_and_recognises_from_an_empty_folder(tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    [wheel], site, empty = tmp_path.glob("*.whl"), tmp_path / "site", tmp_path / "empty"
    assert {f"recognition/weights/{path.name}" for path in bundle_files()} <= set(zipfile.ZipFile(wheel).namelist())
    install = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-index",
        "--no-compile",
        "--target",
        site,
        wheel,
    ]
    subprocess.run(install, check=True, capture_output=True)
    empty.mkdir()
    options = {"program": [site / "bin" / "sketchweb"], "cwd": empty, "PYTHONPATH": site, "SKETCHWEB_JOB_PROCESSES": 1}

    with Server(tmp_path / "data", "--lan", "class.test", "--host", "127.0.0.1", **options) as server:
        public = f"http://class.test:{server.port}"
        assert f"Sketchweb is at {public}/" in server.log
        assert "█" in server.log, "a QR code"
        visitor = Visitor(server)
        assert visitor.api("POST", "/links", {"role": "view"})["url"].startswith(public)
        for path in ("/static/css/base.css", "/static/admin/css/base.css", "/drawings/", "/api/docs"):
            assert visitor.http.get(server.url + path, headers={"Host": public[7:]}).status_code == 200
        with visitor.socket(origin=public) as line:
            line.commit(add(box()))
            served = line.expect("result", rev=1)["result"]

    (tmp_path / "box.json").write_text(json.dumps({"strokes": [box()]}))
    printed = json.loads(server.manage("recognize", tmp_path / "box.json"))
    assert (printed["model"], printed["symbols"][0]["kind"]) == (served["model"], served["symbols"][0]["kind"])
    assert not list(empty.iterdir())
