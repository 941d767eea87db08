"""Firefox and WebKitGTK as Debian ships them, which Playwright cannot drive.

Firefox speaks WebDriver BiDi itself. WebKit has a classic WebDriver server, and needs a screen.
"""

import json
import os
import shutil
import socket
import subprocess
import tempfile
import urllib.error
import urllib.request
from contextlib import contextmanager, suppress
from itertools import count

from websockets.sync.client import connect

from tests.browser.sheet import scoped
from tests.processes import PATIENCE, Process, free_port, until

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
WEBKIT = shutil.which("Xvfb") and shutil.which("WebKitWebDriver")
KEYS = {"\n": "\ue007", "Control": "\ue009"}


class Listening(Process):
    def __init__(self, command, port, **options):
        super().__init__(command, **options)
        self.port = port

    def is_ready(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return True
        return False


class Driver:
    """What a user does, on top of a browser's `goto`, `call` and `act`."""

    def get(self, expression):
        return json.loads(self.call(f"async () => JSON.stringify((await ({scoped(expression)})()) ?? null)"))

    def until(self, expression):
        return until(lambda: self.get(expression), expression, seconds=60)

    def drag(self, *points):
        first, *rest = ({"type": "pointerMove", "x": round(x), "y": round(y), "duration": 0} for x, y in points)
        actions = [first, {"type": "pointerDown", "button": 0}, *rest, {"type": "pointerUp", "button": 0}]
        self.act([{"type": "pointer", "id": "mouse", "parameters": {"pointerType": "mouse"}, "actions": actions}])

    def press(self, name):
        """Click the button with this name."""
        self.drag(
            self.until(
                f"""[...document.querySelectorAll("button")]
                  .filter((button) => button.offsetWidth && [button.ariaLabel, button.textContent].includes({name!r}))
                  .map((button) => (button.scrollIntoView({{ block: "nearest" }}), button.getBoundingClientRect()))
                  .map((box) => [box.x + box.width / 2, box.y + box.height / 2])[0]"""
            )
        )

    def type(self, text, holding=None):
        actions = [{"type": way, "value": KEYS.get(key, key)} for key in text for way in ("keyDown", "keyUp")]
        if holding:
            actions = [{"type": "keyDown", "value": KEYS[holding]}, *actions, {"type": "keyUp", "value": KEYS[holding]}]
        self.act([{"type": "key", "id": "keys", "actions": actions}])


class Firefox(Driver):
    def __init__(self, line):
        self._line, self._ids = line, count()
        self._ask("session.new", capabilities={})
        self._tab = self._ask("browsingContext.create", type="tab")["context"]
        self._ask("browsingContext.setViewport", context=self._tab, viewport={"width": 1280, "height": 800})

    def _ask(self, method, **params):
        self._line.send(json.dumps({"id": next(self._ids), "method": method, "params": params}))
        reply = json.loads(self._line.recv(PATIENCE))
        assert reply["type"] == "success", reply
        return reply["result"]

    def goto(self, url):
        self._ask("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def call(self, function):
        target = {"context": self._tab}
        reply = self._ask("script.callFunction", functionDeclaration=function, awaitPromise=True, target=target)
        assert reply["type"] == "success", reply
        return reply["result"]["value"]

    def act(self, actions):
        self._ask("input.performActions", context=self._tab, actions=actions)


class WebKit(Driver):
    def __init__(self, port):
        self._url = f"http://127.0.0.1:{port}/session"
        self._url += "/" + self._ask("", capabilities={})["sessionId"]
        self._ask("/window/rect", width=1280, height=860)

    def _ask(self, path, method="POST", **body):
        request = urllib.request.Request(self._url + path, json.dumps(body).encode(), method=method)
        try:
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=PATIENCE) as reply:
                return json.load(reply)["value"]
        except urllib.error.HTTPError as error:
            with error:
                raise AssertionError(error.read().decode()) from None

    def goto(self, url):
        self._ask("/url", url=url)

    def call(self, function):
        return self._ask("/execute/sync", script=f"return ({function})()", args=[])

    def act(self, actions):
        self._ask("/actions", actions=actions)

    def close(self):
        self._ask("", "DELETE")


@contextmanager
def _home():
    """A browser's environment: a home of its own, and no proxy between it and loopback."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        yield {name: value for name, value in os.environ.items() if "proxy" not in name.lower()} | {"HOME": home}


@contextmanager
def firefox():
    port = free_port()
    with _home() as env:
        command = [FIREFOX, "--headless", "--profile", env["HOME"], "--remote-debugging-port", port]
        with Listening(command, port, env=env), connect(f"ws://127.0.0.1:{port}/session", proxy=None) as line:
            yield Firefox(line)


@contextmanager
def webkit():
    port = free_port()
    screen = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x900x24"]
    with _home() as env, subprocess.Popen(screen, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as xvfb:
        try:
            env |= {"DISPLAY": f":{xvfb.stdout.readline().strip()}", "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
            with Listening([WEBKIT, f"--port={port}"], port, env=env):
                browser = WebKit(port)
                try:
                    yield browser
                finally:
                    browser.close()
        finally:
            xvfb.terminate()
