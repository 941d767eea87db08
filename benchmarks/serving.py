"""Flowcharts replayed over real websockets, against real servers on this machine."""

import asyncio
import itertools
import math
import tempfile
import time
from collections.abc import Awaitable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from recognition.ink.document import Stroke
from recognition.training import corpus
from recognition.training.compose import synthetic
from tests.clients import Visitor, add, new_id
from tests.drawers import Drawer
from tests.processes import Postgres, Redis, Server, until

Ink = list[Stroke]
Parts = dict[str, list[psutil.Process]]

PING_SECONDS = 3
RELAY_SECONDS, RELAYS = 0.04, 8
"""As the editor does, a stroke is relayed in parts while it is drawn, if anyone else has the drawing open."""


def run(
    mode: str = "both", parts: str = "one,class", connected: int = 300, drawing: int = 30, seconds: int = 60
) -> None:
    """`mode` is embedded, celery or both. `parts` are one (user), class (for `seconds`) and large (drawings)."""
    inks, source = _inks()
    print(f"{source}; {psutil.cpu_count()} cores, shared by the servers and the clients")
    for name in ("embedded", "celery") if mode == "both" else (mode,):
        with _serving(name) as (server, processes):
            print(f"\n## {name}", flush=True)
            if "one" in parts:
                asyncio.run(_one_user(server, inks))
            if "class" in parts:
                asyncio.run(_class(server, processes, inks, connected, drawing, seconds))
            if "large" in parts:
                asyncio.run(_large(server, inks))


def _inks() -> tuple[list[Ink], str]:
    if corpus.corpus_folder().is_dir():
        return [document["strokes"] for document in corpus.load("flowcharts/fca-test")], "Real ink: flowcharts/fca-test"
    rng = np.random.default_rng(0)
    return [synthetic.drawing("flowchart", rng)["strokes"] for _ in range(60)], "Synthetic ink: there is no corpus"


@contextmanager
def _serving(mode: str) -> Iterator[tuple[Server, Parts]]:
    with ExitStack() as stack:
        data = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        if mode == "embedded":
            server = stack.enter_context(Server(data))
            until(lambda: server.log.count("Loaded a model") == 2, "both children")
            web = psutil.Process(server.pid)
            yield server, {"web": [web], "workers": web.children()}
        elif mode == "celery":
            postgres, redis = stack.enter_context(Postgres()), stack.enter_context(Redis())
            server = Server(data, DATABASE_URL=postgres.new_database(), REDIS_URL=redis.url)
            stack.push(server.start()).wait(server.health)
            worker = stack.enter_context(server.worker("--processes", "2"))
            until(lambda: worker.log.count("Loaded a model") == 2, "both workers")
            server.wait()
            named = {"web": server, "workers": worker, "PostgreSQL": postgres, "Redis": redis}
            yield server, {name: [psutil.Process(part.pid)] for name, part in named.items()}
        else:
            raise SystemExit("The modes are embedded, celery and both.")


def _edit(*strokes: Stroke, shift: tuple[float, float] = (0, 0)) -> dict[str, Any]:
    return add(
        *({"id": new_id(), "x": [x + shift[0] for x in s["x"]], "y": [y + shift[1] for y in s["y"]]} for s in strokes)
    )


async def _wait(drawers: Sequence[Drawer]) -> None:
    async with asyncio.timeout(600):
        while not all(drawer.status and drawer.settled for drawer in drawers):
            await asyncio.sleep(0.005 * len(drawers) ** 0.5)


async def _while_connected(drawer: Drawer, work: Awaitable[None]) -> None:
    async def ping() -> None:
        while True:
            await asyncio.sleep(PING_SECONDS)
            await drawer.say(type="ping")

    tasks = [asyncio.create_task(drawer.run()), asyncio.create_task(ping())]
    try:
        await _wait([drawer])
        await work
        await _wait([drawer])
    finally:
        for task in tasks:
            task.cancel()


def _latencies(drawers: Sequence[Drawer]) -> str:
    """From pen-up."""
    cells = []
    for name in ("ack", "primitives", "diagram"):
        taken = [
            1000 * (drawer.times[name].get(key, math.inf) - made)
            for drawer in drawers
            for key, made in drawer.times["made"].items()
        ]
        median, tail = np.percentile(taken, [50, 95], method="higher")
        cells.append(f"{name} {median:.0f} / {tail:.0f}")
    return f"{len(taken):,} strokes; median / p95 ms: {', '.join(cells)}"


async def _pen(drawer: Drawer, stroke: Stroke) -> None:
    change = _edit(stroke)
    [drawn], cuts = change["strokes"], np.linspace(0, len(stroke["x"]), RELAYS + 1).astype(int).tolist()
    for start, end in itertools.pairwise(cuts):
        if drawer.has_company:
            part = {"x": drawn["x"][start:end], "y": drawn["y"][start:end], "from": start}
            await drawer.say(type="live", id=drawn["id"], **part)
        await asyncio.sleep(RELAY_SECONDS)
    await drawer.draw(change)


async def _replay(drawer: Drawer, ink: Ink) -> None:
    for stroke in ink:
        await _pen(drawer, stroke)


async def _one_user(server: Server, inks: list[Ink]) -> None:
    middle = len(inks) // 2
    drawers = []
    for ink in sorted(inks, key=len)[middle : middle + 2]:
        drawers.append(drawer := Drawer(Visitor(server)))
        await _while_connected(drawer, _replay(drawer, ink))
    print(f"One user, two flowcharts of median size: {_latencies(drawers)}", flush=True)


async def _large(server: Server, inks: list[Ink], sizes: Sequence[int] = (80, 800, 8000)) -> None:
    pitch = 1.2 * max(np.ptp([x for stroke in ink for x in stroke[axis]]) for ink in inks for axis in ("x", "y"))
    for size in sizes:
        drawer = Drawer(Visitor(server))
        tiles = (
            (stroke, (pitch * (n % 10), pitch * (n // 10)))
            for n, ink in enumerate(itertools.cycle(inks))
            for stroke in ink
        )
        edits = [_edit(stroke, shift=shift) for stroke, shift in itertools.islice(tiles, size + 8)]
        for start in range(0, size, 1000):
            drawer.visitor.api("POST", "/edits", {"edits": edits[start : min(start + 1000, size)]})

        async def go_on(drawer: Drawer = drawer, edits: list[dict[str, Any]] = edits[size:]) -> None:
            for change in edits:
                await drawer.draw(change)
                await _wait([drawer])

        await _while_connected(drawer, go_on())
        print(f"One more stroke on {size:,}: {_latencies([drawer])}", flush=True)


class Seat:
    """Someone who draws a stroke a second, and takes a new sheet for each flowchart."""

    def __init__(self, server: Server, inks: Iterator[Ink], seconds: int, head_start: float) -> None:
        # A class is not all at the first stroke, where recognition is cheapest.
        first = next(inks)
        done = int(head_start * len(first))
        self.drawn_before = first[:done]
        self.sheets: list[tuple[Drawer, Ink]] = []
        for ink in itertools.chain([first[done:]], inks):
            self.sheets.append((Drawer(Visitor(server)), ink[:seconds]))
            if (seconds := seconds - len(ink)) <= 0:
                break

    async def draw(self, start: float) -> None:
        ticks = itertools.count(start)

        async def strokes(drawer: Drawer, ink: Ink) -> None:
            for stroke in ink:
                await asyncio.sleep(next(ticks) - time.perf_counter())
                await _pen(drawer, stroke)

        for drawer, ink in self.sheets:
            await _while_connected(drawer, strokes(drawer, ink))


def _family(processes: list[psutil.Process]) -> list[psutil.Process]:
    return [member for process in processes for member in (process, *process.children(recursive=True))]


def _cpu_seconds(parts: Parts) -> dict[str, float]:
    def spent(processes: list[psutil.Process]) -> float:
        return sum(sum(member.cpu_times()[:4]) for member in processes)

    alone = "web"  # Its children are the embedded workers.
    found = {name: spent(processes if name == alone else _family(processes)) for name, processes in parts.items()}
    return found | {"clients": time.process_time()}


async def _class(server: Server, parts: Parts, inks: list[Ink], connected: int, drawing: int, seconds: int) -> None:
    supply = itertools.cycle(inks)
    seats = [Seat(server, supply, seconds, number / drawing) for number in range(drawing)]
    watchers = [Drawer(Visitor(server)) for _ in range(connected - drawing)]
    for seat in seats:
        first = seat.sheets[0][0]
        await _while_connected(first, first.draw(_edit(*seat.drawn_before)))
        first.times["made"].clear()

    over = asyncio.Event()
    watching = asyncio.gather(*(_while_connected(watcher, over.wait()) for watcher in watchers))  # type: ignore[arg-type]
    await _wait(watchers)
    start, before = time.perf_counter() + 1, _cpu_seconds(parts)
    drawing_on = asyncio.gather(*(seat.draw(start + number / drawing) for number, seat in enumerate(seats)))
    memory = []
    for _ in range(5):
        await asyncio.sleep(seconds / 5)
        largest = max(member.memory_info().rss for member in _family(parts["workers"]))
        memory.append(f"{parts['web'][0].memory_info().rss >> 20} + {largest >> 20}")
    await drawing_on
    after = _cpu_seconds(parts)
    over.set()
    await watching

    drawers = [drawer for seat in seats for drawer, _ in seat.sheets]
    faults = sorted({fault for drawer in drawers for fault in drawer.faults()})
    dropped = sum(watcher.connections - 1 for watcher in watchers)
    cost = ", ".join(f"{name} {1000 * (after[name] - before[name]) / (drawing * seconds):.1f}" for name in after)
    print(f"{connected} connected, {drawing} drawing for {seconds} s: {_latencies(drawers)}")
    print(f"  Lost, doubled or out of order: {'; '.join(faults) or 'nothing'}. Idle sockets dropped: {dropped}")
    print(f"  CPU ms a stroke, idle sockets included: {cost}")
    print(f"  MB of the web process + the largest worker, after each fifth: {', '.join(memory)}", flush=True)
