"""Flowcharts replayed over real websockets, against real servers on this machine."""

import asyncio
import itertools
import time
from collections.abc import Sequence
from typing import Any

import numpy as np
import psutil

from benchmarks._class import (
    Ink,
    Parts,
    adding,
    draw_together,
    family,
    flowcharts,
    latencies,
    modes,
    never_twice,
    serving,
    settled,
    take_seats,
    while_connected,
    write,
)
from tests.clients import Visitor
from tests.drawers import Drawer
from tests.processes import Server

MEMORY_READINGS = 10


def run(
    mode: str = "both", parts: str = "one,class", connected: int = 300, drawing: int = 30, seconds: int = 60
) -> None:
    """`mode` is embedded, celery or both. `parts` are one (user), class (for `seconds`) and large (drawings).

    The class reports memory as it goes, so `--parts class --seconds 1800` shows whether that stays flat.
    """
    inks, source = flowcharts()
    print(f"{source}; {psutil.cpu_count()} cores, shared by the servers and the clients")
    for name in modes(mode):
        with serving(name) as (server, processes):
            print(f"\n## {name}", flush=True)
            if "one" in parts:
                asyncio.run(_one_user(server, inks))
            if "class" in parts:
                asyncio.run(_class(server, processes, inks, connected, drawing, seconds))
            if "large" in parts:
                asyncio.run(_large(server, inks))


async def _replay(drawer: Drawer, ink: Ink) -> None:
    for stroke in ink:
        await write(drawer, stroke)


async def _one_user(server: Server, inks: list[Ink]) -> None:
    middle = len(inks) // 2
    drawers = []
    for ink in sorted(inks, key=len)[middle : middle + 2]:
        drawers.append(drawer := Drawer(Visitor(server)))
        await while_connected(drawer, _replay(drawer, ink))
    print(f"One user, two flowcharts of median size: {latencies(drawers)}", flush=True)


async def _large(server: Server, inks: list[Ink], sizes: Sequence[int] = (80, 800, 8000)) -> None:
    pitch = 1.2 * max(np.ptp([x for stroke in ink for x in stroke[axis]]) for ink in inks for axis in ("x", "y"))
    for size in sizes:
        drawer = Drawer(Visitor(server))
        tiles = (
            (stroke, (pitch * (n % 10), pitch * (n // 10)))
            for n, ink in enumerate(itertools.cycle(inks))
            for stroke in ink
        )
        edits = [adding(stroke, shift=shift) for stroke, shift in itertools.islice(tiles, size + 8)]
        for start in range(0, size, 1000):
            drawer.visitor.api("POST", "/edits", {"edits": edits[start : min(start + 1000, size)]})

        async def go_on(drawer: Drawer = drawer, edits: list[dict[str, Any]] = edits[size:]) -> None:
            for change in edits:
                await drawer.draw(change)
                await settled([drawer])

        await while_connected(drawer, go_on())
        print(f"One more stroke on {size:,}: {latencies([drawer])}", flush=True)


def _cpu_seconds(parts: Parts) -> dict[str, float]:
    def spent(processes: list[psutil.Process]) -> float:
        return sum(sum(member.cpu_times()[:4]) for member in processes)

    alone = "web"  # Its children are the embedded workers.
    found = {name: spent(processes if name == alone else family(processes)) for name, processes in parts.items()}
    return found | {"clients": time.process_time()}


async def _class(server: Server, parts: Parts, inks: list[Ink], connected: int, drawing: int, seconds: int) -> None:
    seats = await take_seats(server, never_twice(inks), drawing, seconds)
    watchers = [Drawer(Visitor(server)) for _ in range(connected - drawing)]
    over = asyncio.Event()
    watching = asyncio.gather(*(while_connected(watcher, over.wait()) for watcher in watchers))  # type: ignore[arg-type]
    await settled(watchers)
    before, drawing_on = _cpu_seconds(parts), asyncio.create_task(draw_together(seats))
    memory = []
    for _ in range(MEMORY_READINGS):
        await asyncio.sleep(seconds / MEMORY_READINGS)
        largest = max(member.memory_info().rss for member in family(parts["workers"]))
        memory.append(f"{parts['web'][0].memory_info().rss >> 20} + {largest >> 20}")
    drawers = await drawing_on
    after = _cpu_seconds(parts)
    over.set()
    await watching

    faults = sorted({fault for drawer in drawers for fault in drawer.faults()})
    dropped = sum(watcher.connections - 1 for watcher in watchers)
    cost = ", ".join(f"{name} {1000 * (after[name] - before[name]) / (drawing * seconds):.1f}" for name in after)
    print(f"{connected} connected, {drawing} drawing for {seconds} s: {latencies(drawers)}")
    print(f"  Lost, doubled or out of order: {'; '.join(faults) or 'nothing'}. Idle sockets dropped: {dropped}")
    print(f"  CPU ms a stroke, idle sockets included: {cost}")
    print(f"  MB of the web process + the largest worker, after each tenth: {', '.join(memory)}", flush=True)
