"""A class hands in at the last minute while a worker is killed, and a lecturer opens a large table of results."""

import json
import random
import statistics
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from functools import partial
from typing import Any

import psutil
import requests

from benchmarks._class import Parts, percentile, serving
from recognition.training import corpus
from tests.processes import PATIENCE, Server, until

SENT_TWICE = 5
"""One student in this many sends the hand-in again at once, as after a lost answer."""
MARKING_SECONDS = 120
"""What is still pending this long after the close is not waited for."""
LAST_MOMENT = 1
"""The last hand-in is sent this many seconds before the close."""


def run(mode: str = "embedded", students: int = 300, seconds: int = 60, rows: int = 500, columns: int = 10) -> None:
    """`students` hand in within the last `seconds`. The table has `rows` students and `columns` exercises."""
    with serving(mode) as (server, parts):
        print(f"{mode}; {psutil.cpu_count()} cores, shared by the server and the clients", flush=True)
        if corpus.corpus_folder().is_dir():
            _last_minute(server, parts, students, seconds)
        else:
            print("The last minute needs the corpus.")
        _table(server, rows, columns)


def _ask(server: Server, method: str, path: str, token: str = "", **options: Any) -> requests.Response:
    with requests.Session() as http:
        http.trust_env = False
        headers = {"Authorization": f"Token {token}"} if token else {}
        return http.request(method, server.url + path, headers=headers, timeout=PATIENCE, **options)


def _prepared(server: Server, call: str) -> Any:
    return json.loads(server.shell(f"from benchmarks import _course; _course.{call}").splitlines()[-1])


def _last_minute(server: Server, parts: Parts, students: int, seconds: int) -> None:
    made = _prepared(server, f"seat({students})")
    api, closes = f"/api/assignments/{made['assignment']}", time.time() + seconds
    closing = {"closes": datetime.fromtimestamp(closes, UTC).isoformat()}
    _ask(server, "PATCH", api, made["teacher"], json=closing).raise_for_status()
    ours = [each for part in parts["workers"] for each in (part, *part.children(recursive=True))]
    victim = next(each for each in ours if each.pid in made["workers"])

    def hand_in(token: str, exercise: int, at: float) -> tuple[bool, float]:
        time.sleep(max(0, at - time.time()))
        answer = _ask(server, "POST", f"/api/exercises/{exercise}/hand-ins", token, json={"key": "only"})
        return answer.ok, 1000 * answer.elapsed.total_seconds()

    # They come ever faster as the close nears.
    chance = random.Random(0)
    times = [closes - LAST_MOMENT - (seconds - LAST_MOMENT) * (1 - chance.random() ** 0.5) for _ in made["seats"]]
    sendings = [(token, exercise, at) for (token, exercise), at in zip(made["seats"], times, strict=True)]
    sendings += sendings[::SENT_TWICE]
    with ThreadPoolExecutor(len(sendings)) as pool:
        sent = [pool.submit(hand_in, *each) for each in sendings]
        time.sleep(max(0, closes - seconds / 3 - time.time()))
        victim.kill()
        answers = [each.result() for each in sent]

    def marked() -> list[Any]:
        table = _ask(server, "GET", f"{api}/results", made["teacher"]).json()
        cells = [cell for row in table["rows"] for cell in row["cells"] if cell]
        is_over = time.time() > closes + MARKING_SECONDS or all(cell["state"] != "pending" for cell in cells)
        return cells if is_over else []

    cells = until(marked, "the marks")
    states, waits = Counter(cell["state"] for cell in cells), [wait for _, wait in answers]
    print("Real ink: pages/homework-test, rescaled for each; one in three is marked against a row that is changed")
    print(f"{students} students sent {len(answers)} requests in {seconds} s, and a worker was killed")
    print(f"Refused {sum(not ok for ok, _ in answers)}, lost {students - len(cells)}, ", end="")
    print(f"doubled {sum(cell['attempts'] > 1 for cell in cells)}, late {states['late']}")
    print(f"Acknowledged in {statistics.median(waits):,.0f} ms, p95 {percentile(waits, 95):,.0f} ms")
    print(f"Marks {max(0, time.time() - closes):.0f} s after the close: {dict(states)}", flush=True)


def _table(server: Server, rows: int, columns: int) -> None:
    made = _prepared(server, f"fill_table({rows}, {columns})")
    load = partial(_ask, server, "GET", cookies=made["cookies"], allow_redirects=False)
    for name, path in {"page": "/assignments/{}/results/", "API": "/api/assignments/{}/results"}.items():
        answers = [load(path.format(made["assignment"])) for _ in range(5)]
        assert all(answer.status_code == 200 for answer in answers)
        took = statistics.median(answer.elapsed.total_seconds() for answer in answers)
        print(f"Results of {rows} by {columns}, {name}: {took:.2f} s, {len(answers[0].content) >> 10} KiB")
