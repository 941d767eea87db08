"""Real servers on this machine, and people who draw flowcharts on them over real websockets."""

import asyncio
import itertools
import math
import sys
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
from tests.processes import ROOT, Postgres, Redis, Server, until

Ink = list[Stroke]
Parts = dict[str, list[psutil.Process]]

PING_SECONDS = 3
SEATED_AT_ONCE = 4
RELAY_SECONDS, RELAYS = 0.04, 8
"""As the editor does, a stroke is relayed in parts while it is drawn, if anyone else has the drawing open."""


def flowcharts() -> tuple[list[Ink], str]:
    if corpus.corpus_folder().is_dir():
        return [document["strokes"] for document in corpus.load("flowcharts/fca-test")], "Real ink: flowcharts/fca-test"
    rng = np.random.default_rng(0)
    return [synthetic.drawing("flowchart", rng)["strokes"] for _ in range(60)], "Synthetic ink: there is no corpus"


def never_twice(inks: list[Ink]) -> Iterator[Ink]:
    """The drawings over and over, each time a little larger or smaller, so that no cache has seen one before."""
    rng = np.random.default_rng(0)
    for ink in itertools.cycle(inks):
        scale = rng.uniform(0.95, 1.05)
        yield [{"x": _scaled(stroke["x"], scale), "y": _scaled(stroke["y"], scale)} for stroke in ink]


def _scaled(values: list[float], scale: float) -> list[float]:
    return [round(value * scale, 2) for value in values]


def modes(mode: str) -> tuple[str, ...]:
    return ("embedded", "celery") if mode == "both" else (mode,)


@contextmanager
def serving(mode: str, checkout: Path = ROOT) -> Iterator[tuple[Server, Parts]]:
    source: dict[str, Any] = {"program": [sys.executable, checkout / "manage.py"], "cwd": checkout}
    with ExitStack() as stack:
        data = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        if mode == "embedded":
            server = stack.enter_context(Server(data, **source))
            until(lambda: server.log.count("Loaded a model") == 2, "both children")
            web = psutil.Process(server.pid)
            yield server, {"web": [web], "workers": web.children()}
        elif mode == "celery":
            postgres, redis = stack.enter_context(Postgres()), stack.enter_context(Redis())
            server = Server(data, DATABASE_URL=postgres.new_database(), REDIS_URL=redis.url, **source)
            stack.push(server.start()).wait(server.health)
            worker = stack.enter_context(server.worker("--processes", "2"))
            until(lambda: worker.log.count("Loaded a model") == 2, "both workers")
            server.wait()
            named = {"web": server, "workers": worker, "PostgreSQL": postgres, "Redis": redis}
            yield server, {name: [psutil.Process(part.pid)] for name, part in named.items()}
        else:
            raise SystemExit("The modes are embedded, celery and both.")


def adding(*strokes: Stroke, shift: tuple[float, float] = (0, 0)) -> dict[str, Any]:
    return add(
        *({"id": new_id(), "x": [x + shift[0] for x in s["x"]], "y": [y + shift[1] for y in s["y"]]} for s in strokes)
    )


async def settled(drawers: Sequence[Drawer]) -> None:
    async with asyncio.timeout(600):
        while not all(drawer.status and drawer.settled for drawer in drawers):
            await asyncio.sleep(0.005 * len(drawers) ** 0.5)


async def while_connected(drawer: Drawer, work: Awaitable[None]) -> None:
    async def ping() -> None:
        while True:
            await asyncio.sleep(PING_SECONDS)
            await drawer.say(type="ping")

    tasks = [asyncio.create_task(drawer.run()), asyncio.create_task(ping())]
    try:
        await settled([drawer])
        await work
        await settled([drawer])
    finally:
        for task in tasks:
            task.cancel()


def milliseconds(drawers: Sequence[Drawer], until: str, span: tuple[float, float] = (0, math.inf)) -> list[float]:
    """From each pen-up within `span` to its ack, its primitives or its diagram."""
    return [
        1000 * (drawer.times[until].get(key, math.inf) - made)
        for drawer in drawers
        for key, made in drawer.times["made"].items()
        if span[0] <= made < span[1]
    ]


def percentile(values: Sequence[float], share: int) -> float:
    return float(np.percentile(values, share, method="higher"))


def latencies(drawers: Sequence[Drawer]) -> str:
    taken = {name: milliseconds(drawers, name) for name in ("ack", "primitives", "diagram")}
    cells = (f"{name} {percentile(each, 50):.0f} / {percentile(each, 95):.0f}" for name, each in taken.items())
    return f"{len(taken['ack']):,} strokes; median / p95 ms: {', '.join(cells)}"


async def write(drawer: Drawer, stroke: Stroke) -> None:
    change = adding(stroke)
    [drawn], cuts = change["strokes"], np.linspace(0, len(stroke["x"]), RELAYS + 1).astype(int).tolist()
    for start, end in itertools.pairwise(cuts):
        if drawer.has_company:
            part = {"x": drawn["x"][start:end], "y": drawn["y"][start:end], "from": start}
            await drawer.say(type="live", id=drawn["id"], **part)
        await asyncio.sleep(RELAY_SECONDS)
    await drawer.draw(change)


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
                await write(drawer, stroke)

        for drawer, ink in self.sheets:
            await while_connected(drawer, strokes(drawer, ink))


def family(processes: list[psutil.Process]) -> list[psutil.Process]:
    return [member for process in processes for member in (process, *process.children(recursive=True))]


async def take_seats(server: Server, supply: Iterator[Ink], people: int, seconds: int) -> list[Seat]:
    """A class that is ready to draw, each at another point of a flowchart."""
    seats = [Seat(server, supply, seconds, number / people) for number in range(people)]
    firsts = [(seat.sheets[0][0], adding(*seat.drawn_before)) for seat in seats]
    for start in range(0, people, SEATED_AT_ONCE):
        await asyncio.gather(*(while_connected(who, who.draw(ink)) for who, ink in firsts[start:][:SEATED_AT_ONCE]))
    for first, _ in firsts:
        first.times["made"].clear()
    return seats


async def draw_together(seats: Sequence[Seat]) -> list[Drawer]:
    start = time.perf_counter() + 1
    await asyncio.gather(*(seat.draw(start + number / len(seats)) for number, seat in enumerate(seats)))
    return [drawer for seat in seats for drawer, _ in seat.sheets]
