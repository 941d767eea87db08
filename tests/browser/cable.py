"""A loopback relay between the browser and a test server, which can go dead as a pulled cable does."""

import socket
import threading
from contextlib import suppress


class Cable:
    """While it is cut, bytes vanish and nothing is closed. Mending it drops the connections that lost bytes."""

    def __init__(self, server):
        self._port = server.port
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._ends = []
        self._lost = set()
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        _close(self._listener, *self._ends)

    def cut(self, directions=("up", "down")):
        self._lost = set(directions)

    def mend(self):
        _close(*self._ends)
        self._lost = set()

    def _accept(self):
        with suppress(OSError):
            while True:
                near, _ = self._listener.accept()
                far = socket.create_connection(("127.0.0.1", self._port))
                self._ends += [near, far]
                for arguments in (near, far, "up"), (far, near, "down"):
                    threading.Thread(target=self._carry, args=arguments, daemon=True).start()

    def _carry(self, source, sink, direction):
        with suppress(OSError):
            while data := source.recv(65536):
                if direction not in self._lost:
                    sink.sendall(data)
        if not self._lost:
            _close(source, sink)


def _close(*ends):
    for end in ends:
        with suppress(OSError):
            end.shutdown(socket.SHUT_RDWR)
        end.close()
