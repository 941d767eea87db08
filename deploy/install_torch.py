"""Install torch's CPU build where that saves a large download. Run it before `pip install -r requirements.txt`.

On Linux, pip's own choice of torch brings gigabytes of CUDA libraries. If this script installs nothing, that is
what follows, and it works too. It runs in an empty environment, so it uses the standard library alone.
"""

import http.client
import importlib.metadata
import os
import platform
import re
import shutil
import subprocess
import sys
import threading
import urllib.request
from contextlib import suppress
from pathlib import Path

REQUIREMENTS = Path(__file__).resolve().parent.parent / "requirements.txt"
CPU_INDEX = "https://download.pytorch.org/whl/cpu"
"""TORCH_CPU_INDEX names another."""
ANSWER_SECONDS = 3
"""How long the index has to show that it can be reached. A firewall may drop a request and say nothing."""
PIP = [sys.executable, "-m", "pip"]
WITH_CUDA = "pip chooses the build of torch. With CUDA, its usual choice, about 3 GB will be downloaded."
WITHOUT_CUDA = "There is no NVIDIA GPU, so torch's CPU build is installed. About 360 MB will be downloaded in all."


def main() -> None:
    version = re.findall(r"^torch==(\S+)", REQUIREMENTS.read_text(), re.MULTILINE)[0]
    system = platform.system()
    if installed_version() == version:
        return
    if system == "Darwin" and platform.machine() != "arm64":
        sys.exit(
            f"torch {version} has no build for Intel Macs. Use Docker (docs/deployment.md) or, "
            "if this Mac has Apple silicon, a Python that was built for it."
        )
    if system != "Linux":
        return
    index = os.environ.get("TORCH_CPU_INDEX", "").rstrip("/")
    if has_nvidia_gpu():
        say(f"There is an NVIDIA GPU, so {WITH_CUDA}")
    elif not index and pip_has_its_own_sources():
        say(f"pip has sources of its own, and TORCH_CPU_INDEX is not set, so {WITH_CUDA}")
    elif not offers(index or CPU_INDEX, version):
        say(f"The index of torch's CPU build does not offer it just now, so {WITH_CUDA}")
    elif not install(index or CPU_INDEX, version):
        say(f"torch's CPU build could not be installed, so {WITH_CUDA}")


def say(text: str) -> None:
    print(text, flush=True)


def installed_version() -> str | None:
    try:
        return importlib.metadata.version("torch").partition("+")[0]
    except importlib.metadata.PackageNotFoundError:
        return None


def has_nvidia_gpu() -> bool:
    # WSL has the program and not the folder.
    return Path("/proc/driver/nvidia").exists() or shutil.which("nvidia-smi") is not None


def pip_has_its_own_sources() -> bool:
    """Whoever pointed pip at a mirror or a folder has chosen where packages come from."""
    listed = subprocess.run([*PIP, "config", "list"], capture_output=True, text=True).stdout
    return re.search(r"\.(index-url|find-links|no-index)=", listed) is not None


def offers(index: str, version: str) -> bool:
    pages: list[bytes] = []

    def ask() -> None:
        with (
            suppress(OSError, ValueError, http.client.HTTPException),
            urllib.request.urlopen(f"{index}/torch/") as page,
        ):
            pages.append(page.read())

    # A socket's timeout covers neither looking the name up nor an answer that trickles.
    asking = threading.Thread(target=ask, daemon=True)
    asking.start()
    asking.join(ANSWER_SECONDS)
    return any(f"torch-{version}".encode() in page for page in pages)


def install(index: str, version: str) -> bool:
    """Only torch comes from the index. What it depends on comes with the other requirements."""
    say(WITHOUT_CUDA)
    options = ["--no-deps", "--index-url", index, "--retries", "1", "--timeout", "15"]
    return subprocess.run([*PIP, "install", *options, f"torch=={version}"]).returncode == 0


if __name__ == "__main__":
    main()
