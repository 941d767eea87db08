import json
import subprocess
import sys

import pytest
from django.core.management import CommandError, call_command

from recognition.model import shipped_model
from tests.clients import box
from tests.processes import MANAGE, environment


@pytest.fixture
def recognize(tmp_path, capsysbinary, monkeypatch):
    monkeypatch.setattr("recognition.load_model", lambda *_, **__: shipped_model())

    def run(text, *options):
        (tmp_path / "ink").write_text(text)
        call_command("recognize", tmp_path / "ink", *options)
        return capsysbinary.readouterr().out

    return run


def test_recognize_prints_a_line_a_document_and_needs_no_settings(tmp_path):
    lines = "\n".join(json.dumps({"domain": "circuit", "strokes": [box()] * count}) for count in (1, 0))
    env = environment(tmp_path / "data", DATABASE_URL="nonsense")
    command = [*MANAGE, "recognize", "--domain", "shapes", "-"]
    done = subprocess.run(command, input=lines, env=env, capture_output=True, text=True, check=True)
    results = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(result["domain"], len(result["strokes"])) for result in results] == [("shapes", 1), ("shapes", 0)]
    assert not list(tmp_path.iterdir())


def test_recognize_prints_an_export(recognize):
    ink = json.dumps({"strokes": [box()]})
    assert recognize(ink, "--to", "png").startswith(b"\x89PNG")
    with pytest.raises(CommandError, match="writes one drawing"):
        recognize(f"{ink}\n{ink}", "--to", "png")


def test_recognize_falls_back_to_the_cpu(recognize, monkeypatch, caplog):
    def load(folder, device, *_, **__):
        if device == "cuda":
            raise RuntimeError("CUDA error: out of memory")
        return shipped_model()

    monkeypatch.setattr("recognition.load_model", load)
    monkeypatch.setattr("sketchweb.devices.choose_device", lambda _: "cuda")
    assert json.loads(recognize(json.dumps({"strokes": [box()]})))["symbols"]
    assert "falls back to the CPU" in caplog.text


def test_recognize_ignores_a_files_labels_unless_asked(recognize):
    ink = json.dumps(
        {"domain": "flowchart", "strokes": [box()], "symbols": [{"id": "a", "kind": "decision", "strokes": [0]}]}
    )
    assert not json.loads(recognize(ink))["symbols"][0].get("corrected")
    assert json.loads(recognize(ink, "--keep-labels"))["symbols"][0]["kind"] == "decision"


def test_recognize_names_the_file_and_the_cause(recognize):
    with pytest.raises(CommandError, match=r"ink: line 2: .*unequal"):
        recognize('{"strokes": []}\n{"strokes": [{"x": [1, 2], "y": [1]}]}')
    with pytest.raises(CommandError, match="missing: No such file"):
        call_command("recognize", "missing")


def test_a_web_process_does_not_load_torch(tmp_path):
    code = "import sys, sketchweb.asgi, sketchweb.urls; print('torch' in sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], env=environment(tmp_path), capture_output=True, text=True)
    assert done.stdout == "False\n", done.stderr


def test_training_may_not_share_a_worker_with_drawing(settings):
    settings.REDIS_URL = "redis://127.0.0.1:1/0"
    with pytest.raises(CommandError, match="--queues training"):
        call_command("worker", "--queues", "strokes,training")
