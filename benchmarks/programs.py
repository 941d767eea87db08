"""A flowchart that runs to the limit of steps."""

import time

from recognition import run as run_diagram
from recognition.domains.flowchart.program.machine import MAX_STEPS
from recognition.training.tables import table
from tests.programs.charts import SUM, chart


def run() -> str:
    """Seconds of CPU for a sum from 1 to n, which takes two steps a number."""
    result, count = chart(*SUM), MAX_STEPS // 2 - 10
    rows = []
    for name, more in {"to its end": {}, "traced to its end, as Run does": {"trace": {"step": 0, "until": []}}}.items():
        started = time.process_time()
        answer = run_diagram(result, {"input": [str(count)], **more})
        rows.append((name, 2 * count, time.process_time() - started, answer["output"][-1]))
    return table(("run", "steps", "seconds", "printed"), rows)
