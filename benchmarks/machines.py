"""Long runs, comparisons and constructions of state machines: CPU time and peak memory, one process each."""

import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import recognition
from recognition.domains.automaton.model import Automaton, State, assembled
from recognition.domains.automaton.placing import placed_machine
from recognition.domains.base import Json
from recognition.ink.document import Document


def _machine(type: str, final: str, *moves: str) -> Automaton:
    """A move is its source, its rule's parts and its target, with spaces between them and - for nothing."""
    rows = [[part.strip("-") for part in move.split()] for move in moves]
    names = dict.fromkeys(name for row in rows for name in (row[0], row[-1]))
    states: list[State] = [{"id": n, "name": n, "initial": n == rows[0][0], "final": n == final} for n in names]
    return assembled(type, states, [(row[0], tuple(row[1:-1]), row[-1]) for row in rows])


_COUNTDOWN = _machine("turing", "h", "r 0 0 R r", "r 1 1 R r", "r _ _ L l", "l 0 1 L l", "l 1 0 R r", "l _ _ S h")
_ENDLESS = _machine("turing", "", "p _ 1 L p")
_GUESSING = _machine("turing", "", "p _ 0 R p", "p _ 1 R p")
_PALINDROMES = _machine("pushdown", "f", "s - - $ p", "p a - a p", "p - - - q", "q a a - q", "q - $ - f")
_NINTH_FROM_END = _machine(
    "finite", "9", "0 a 0", "0 b 0", "0 a 1", *(f"{n} {c} {n + 1}" for n in range(1, 8) for c in "ab"), "8 - 9"
)

CASES: dict[str, tuple[Automaton, Json]] = {
    "Turing machine that counts down from 2^18 - 1": (_COUNTDOWN, {"word": "1" * 18}),
    "The same, shown from step 1,000,000": (_COUNTDOWN, {"word": "1" * 18, "from": 1_000_000}),
    "Turing machine that writes for ever": (_ENDLESS, {"word": ""}),
    "Turing machine that branches for ever": (_GUESSING, {"word": ""}),
    "Pushdown automaton that guesses the middle of 300 symbols": (_PALINDROMES, {"word": "a" * 300}),
    "The same with 1,000, past the limit": (_PALINDROMES, {"word": "a" * 1000}),
    "Pushdown automaton against an expression": (_PALINDROMES, {"regex": "(aa)*b{0}"}),
    "Determinising to 256 states, and laying them out": (_NINTH_FROM_END, {"construct": "determinise"}),
    "An a with 499 stars": (_NINTH_FROM_END, {"regex": "a" + "*" * 499}),
}


def run() -> None:
    print(f"{'':<60}{'CPU s':>7}{'peak MB':>9}  answer")
    for name, (machine, request) in CASES.items():
        result = recognition.recognize({"strokes": [], **placed_machine(machine)})
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            seconds, megabytes, message = pool.submit(_measured, result, request).result()
        print(f"{name:<60}{seconds:7.2f}{megabytes:9.0f}  {message[:60]}")


def _measured(result: Document, request: Json) -> tuple[float, float, str]:
    """The call that a Run's job makes. The peak is the whole process's, libraries and all."""
    start = time.process_time()
    message = recognition.run(result, request)["message"]
    seconds = time.process_time() - start
    # getrusage would report the parent's peak, which a new process inherits on Linux.
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return seconds, int(status["VmHWM"].split()[0]) / 1024, message
