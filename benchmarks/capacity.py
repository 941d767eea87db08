"""How many people can draw at once, on this checkout and on another."""

import asyncio
import math
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import psutil

from benchmarks._class import Ink, draw_together, flowcharts, milliseconds, never_twice, percentile, serving, take_seats
from tests.processes import ROOT, Server

LIMIT_MILLISECONDS = 1000
"""For the 95th percentile of the time from pen-up to the diagram."""
GROWTH = 1.6
"""Of the class, from one trial to the next, until one trial has passed and one has failed."""


@dataclass
class Search:
    """A bisection for the largest class that one server keeps up with."""

    name: str
    server: Server
    supply: Iterator[Ink]
    people: int
    passed: int = 0
    failed: float = math.inf

    async def try_once(self, seconds: int) -> None:
        drawers = await draw_together(await take_seats(self.server, self.supply, self.people, seconds))
        tail = percentile(milliseconds(drawers, "diagram"), 95)
        print(f"{self.name}, {self.people} people: diagram p95 {tail:,.0f} ms", flush=True)
        if tail <= LIMIT_MILLISECONDS:
            self.passed = self.people
        else:
            self.failed = self.people
        if self.failed == math.inf:
            self.people = math.ceil(self.passed * GROWTH)
        else:
            self.people = int((self.passed + self.failed) / 2 if self.passed else self.failed / GROWTH)


def run(against: str = "", mode: str = "embedded", people: int = 30, seconds: int = 12, trials: int = 5) -> None:
    """The most people, at a stroke a second each, whose diagrams come within 1 s at the 95th percentile.

    `against` is the folder of another checkout. The two take turns, so that a machine's slow spell hits both.
    """
    inks, source = flowcharts()
    print(f"{source}; {mode}; {psutil.cpu_count()} cores, shared by the servers and the clients", flush=True)
    checkouts = {"This checkout": ROOT} | ({against: Path(against).resolve()} if against else {})
    with ExitStack() as stack:
        searches = [
            Search(name, stack.enter_context(serving(mode, folder))[0], never_twice(inks), people)
            for name, folder in checkouts.items()
        ]
        for _ in range(trials):
            for search in searches:
                if search.people > search.passed:
                    asyncio.run(search.try_once(seconds))
    for search in searches:
        beyond = "no trial failed" if search.failed == math.inf else f"{search.failed} cannot"
        print(f"{search.name}: {search.passed} people can draw, and {beyond}")
    if against and searches[1].passed:
        print(f"Ratio: {searches[0].passed / searches[1].passed:.2f}")
