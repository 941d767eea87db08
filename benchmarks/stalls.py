"""Each heavy request beside a bystander, who draws a stroke a second and should notice nothing."""

import asyncio
import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import psutil

from benchmarks._class import (
    Ink,
    flowcharts,
    milliseconds,
    modes,
    never_twice,
    percentile,
    serving,
    while_connected,
    write,
)
from benchmarks._heavy import LOADS, SET_UP_CAMPAIGN, Burden, bodies
from tests.clients import Visitor
from tests.drawers import Drawer
from tests.processes import Server

LOOK_SECONDS = 0.1
"""How often the web process's memory is read."""


@dataclass
class Spell:
    title: str
    span: tuple[float, float]
    megabytes: int
    answers: str = ""


def run(mode: str = "both", loads: str = ",".join(LOADS), least: int = 5, most: int = 14) -> None:
    """`mode` is embedded, celery or both. A load lasts from `least` to `most` seconds, and its guests then leave."""
    if unknown := set(loads.split(",")) - LOADS.keys():
        raise SystemExit(f"There is no load {unknown.pop()!r}. They are {', '.join(LOADS)}.")
    inks, source = flowcharts()
    print(f"{source}; {psutil.cpu_count()} cores, shared by the servers and the clients", flush=True)
    bodies()
    for name in modes(mode):
        with serving(name) as (server, _):
            print(f"\n## {name}", flush=True)
            asyncio.run(_beside_a_bystander(server, never_twice(inks), loads.split(","), least, most))


async def _beside_a_bystander(server: Server, inks: Iterator[Ink], loads: list[str], least: int, most: int) -> None:
    campaign = server.shell(SET_UP_CAMPAIGN).split() if "campaign" in loads else []
    drawers: list[Drawer] = []
    over = asyncio.Event()
    drawing = asyncio.create_task(_draw(server, inks, drawers, over))
    spells = [await _bear(Burden(server, campaign), name, least, most) for name in loads]
    over.set()
    await drawing

    whole = Spell("**All**", (spells[0].span[0], spells[-1].span[1]), max(spell.megabytes for spell in spells))
    print("| Load | Its answers | Strokes | Ack p95, ms | Diagram p95, ms | Web process, MB |\n" + "|---" * 6 + "|")
    for spell in [*spells, whole]:
        print(f"| {spell.title} | {spell.answers} | {_cells(drawers, spell.span)} | {spell.megabytes} |")
    faults = sorted({fault for drawer in drawers for fault in drawer.faults()})
    print(f"Lost, doubled or out of order: {'; '.join(faults) or 'nothing'}", flush=True)


def _cells(drawers: Sequence[Drawer], span: tuple[float, float]) -> str:
    acks, diagrams = (milliseconds(drawers, name, span) for name in ("ack", "diagram"))
    return f"{len(acks)} | {percentile(acks, 95):,.0f} | {percentile(diagrams, 95):,.0f}" if acks else "0 | stalled | "


async def _draw(server: Server, inks: Iterator[Ink], drawers: list[Drawer], over: asyncio.Event) -> None:
    async def strokes(drawer: Drawer, ink: Ink) -> None:
        for stroke in ink:
            if not over.is_set():
                await asyncio.gather(write(drawer, stroke), asyncio.sleep(1))

    while not over.is_set():
        drawers.append(drawer := Drawer(await asyncio.to_thread(Visitor, server)))
        await while_connected(drawer, strokes(drawer, next(inks)))


async def _bear(burden: Burden, name: str, least: int, most: int) -> Spell:
    (title, load), web = LOADS[name], psutil.Process(burden.server.pid)
    started, peak = time.perf_counter(), 0
    asking = threading.Thread(target=burden.bear, args=[load], daemon=True)
    asking.start()
    while time.perf_counter() - started < (most if asking.is_alive() else least):
        peak = max(peak, web.memory_info().rss)
        await asyncio.sleep(LOOK_SECONDS)
    answers = [f"{count} × {status}" for status, count in sorted(burden.statuses.items())]
    answers += ["more at work"] if asking.is_alive() else []
    # Deleting all that is a load too, so it counts as part of the spell.
    await asyncio.to_thread(burden.lift)
    return Spell(title, (started, time.perf_counter()), max(peak, web.memory_info().rss) >> 20, ", ".join(answers))
