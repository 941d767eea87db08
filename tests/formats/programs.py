"""Running the programs that our exports are for."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

from tests.conftest import require

NODE_MODULES = Path(__file__).parents[2] / "node_modules"


def program(name, *arguments, **options):
    require(shutil.which(name), name)
    ran = subprocess.run([name, *arguments], capture_output=True, timeout=120, **options)
    assert not ran.returncode, (ran.stdout + ran.stderr).decode()[-8000:]
    return ran.stdout.decode()


def in_browser(script, function, argument):
    chromium, helper = shutil.which("chromium"), Path(__file__).with_name("in_browser.py")
    require(script.exists() and chromium, "Chromium and the packages of `npm ci`")
    return json.loads(program(sys.executable, helper, chromium, script, function, input=json.dumps(argument).encode()))
