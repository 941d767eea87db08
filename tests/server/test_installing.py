"""Choosing the build of torch, against a stand-in for its index on loopback."""

import io
import os
import runpy
import socket
import threading
import zipfile
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib.metadata import version

import pytest

from tests.processes import ROOT

VERSION = version("torch").partition("+")[0]
WHEEL = f"torch-{VERSION}+cpu-py3-none-any.whl"


def empty_wheel():
    data, about = io.BytesIO(), f"torch-{VERSION}+cpu.dist-info"
    with zipfile.ZipFile(data, "w") as wheel:
        wheel.writestr(f"{about}/METADATA", f"Metadata-Version: 2.1\nName: torch\nVersion: {VERSION}+cpu\n")
        wheel.writestr(f"{about}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr(f"{about}/RECORD", "")
    return data.getvalue()


@contextmanager
def index_of(folder, files):
    (folder / "torch").mkdir(parents=True)
    for name, content in files.items():
        (folder / "torch" / name).write_bytes(content)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def install(tmp_path, monkeypatch, capfd):
    """Runs the script on a Linux laptop that has no torch. Gives what it said and what it installed."""
    for name in [name for name in os.environ if name.startswith(("PIP_", "TORCH_")) or name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    target = tmp_path / "site"
    for name, value in {"CONFIG_FILE": os.devnull, "TARGET": target, "DISABLE_PIP_VERSION_CHECK": 1}.items():
        monkeypatch.setenv(f"PIP_{name}", str(value))

    def run(index, system="Linux", machine="x86_64", gpu=False, has=None, **more):
        main = runpy.run_path(ROOT / "deploy" / "install_torch.py")["main"]
        main.__globals__.update(CPU_INDEX=index, has_nvidia_gpu=lambda: gpu, installed_version=lambda: has, **more)
        monkeypatch.setattr("platform.system", lambda: system)
        monkeypatch.setattr("platform.machine", lambda: machine)
        main()
        return capfd.readouterr().out, [path.name for path in target.glob("*")]

    return run


@pytest.fixture
def index(tmp_path):
    with index_of(tmp_path / "index", {WHEEL: empty_wheel()}) as url:
        yield url


def test_with_no_gpu_the_cpu_build_is_installed_and_the_size_is_said(install, index):
    said, installed = install(index)
    assert installed == [f"torch-{VERSION}+cpu.dist-info"]
    assert "MB will be downloaded" in said and "GB" not in said


def test_a_gpu_a_mac_or_an_installed_torch_leaves_the_choice_to_pip(install, index):
    said, installed = install(index, gpu=True)
    assert "3 GB" in said and not installed
    assert install(index, "Darwin", "arm64") == install(index, has=VERSION) == ("", [])
    with pytest.raises(SystemExit, match="no build for Intel Macs"):
        install(index, "Darwin")


def test_pips_own_sources_are_kept_to_unless_an_index_is_named(install, index, monkeypatch):
    monkeypatch.setenv("PIP_INDEX_URL", f"{index}/mirror")
    said, installed = install(index)
    assert "sources of its own" in said and not installed
    monkeypatch.setenv("TORCH_CPU_INDEX", f"{index}/")
    assert install(f"{index}/missing")[1]


@pytest.mark.parametrize("files", [{}, {WHEEL: b"cut short"}], ids=["another version", "damaged"])
def test_an_index_that_cannot_give_it_stops_nothing(install, tmp_path, files):
    with index_of(tmp_path / "index", files) as url:
        said, installed = install(url)
    assert "3 GB" in said and not installed


def test_an_index_that_never_answers_is_not_waited_for(install):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        said, installed = install(f"http://127.0.0.1:{silent.getsockname()[1]}", ANSWER_SECONDS=0.2)
    assert "does not offer it" in said and not installed
