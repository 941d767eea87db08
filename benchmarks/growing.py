"""The CPU that a stroke costs as a flowchart is drawn, here and in another checkout, such as an earlier release."""

import json
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from recognition.training import corpus
from recognition.training.compose import synthetic
from recognition.training.tables import table

HERE = Path(__file__).parent.parent


def _drawings(count: int) -> tuple[str, list[list[dict[str, list[float]]]]]:
    if corpus.corpus_folder().is_dir():
        every = corpus.load("flowcharts/fca-test")
        ink, chosen = "real", every[:: max(1, len(every) // count)][:count]
    else:
        ink, chosen = "synthetic", [synthetic.drawing("flowchart", np.random.default_rng(n)) for n in range(count)]
    return ink, [[{"x": stroke["x"], "y": stroke["y"]} for stroke in drawing["strokes"]] for drawing in chosen]


def run(against: str | None = None, drawings: int = 12, domain: str = "auto", check_every: int = 10) -> str:
    """Each drawing is recognised after every stroke, as a worker does it.

    The checkout at the path `against` takes turns with this one, drawing by drawing, so that both meet the same
    machine. The result after every `check_every`th stroke, and the last, is compared with one from scratch.
    """
    checkouts = {"this checkout": HERE} | ({against: Path(against)} if against else {})
    if against and not (Path(against) / "recognition").is_dir():
        return f"{against} is no checkout of Sketchweb."
    ink, chosen = _drawings(drawings)
    times: dict[str, list[float]] = {name: [] for name in checkouts}
    equal: dict[str, list[bool]] = {name: [] for name in checkouts}
    with ExitStack() as stack:
        command, pipe = [sys.executable, "-P", str(HERE / "benchmarks/_grower.py")], subprocess.PIPE
        growers = {
            name: stack.enter_context(subprocess.Popen([*command, str(path)], stdin=pipe, stdout=pipe, text=True))
            for name, path in checkouts.items()
        }
        for strokes in chosen:
            for name, grower in growers.items():
                assert grower.stdin and grower.stdout
                print(json.dumps([domain, strokes, check_every]), file=grower.stdin, flush=True)
                taken, same = json.loads(grower.stdout.readline())
                times[name] += taken
                equal[name] += same
    base = np.mean(times[against or "this checkout"])
    rows: list[tuple[str | float, ...]] = [
        (
            name,
            len(ms),
            float(np.mean(ms)),
            *np.quantile(ms, [0.5, 0.95]),
            f"{np.mean(ms) / base:.2f}",
            _share(equal[name]),
        )
        for name, ms in times.items()
    ]
    return table((f"{ink} ink", "strokes", "mean ms", "median", "p95", "ratio of means", "equal to scratch"), rows)


def _share(held: list[bool]) -> str:
    return f"{sum(held)} of {len(held)}"
