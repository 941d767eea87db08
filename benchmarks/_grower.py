"""The child of `growing`, for the checkout that its argument names. It uses only what every release has.

Each line of input is a drawing. Each line of output has its strokes' milliseconds, and how the checks came out.
"""

import gc
import json
import sys
import time
from typing import Any


def _grow(domain: str, strokes: list[Any], check_every: int, model: Any) -> tuple[list[float], list[bool]]:
    from recognition import recognize

    model.forget()
    kept: list[Any] = []
    times, checked = [], {}
    for count, stroke in enumerate(strokes, 1):
        started = time.process_time()
        result = recognize({"domain": domain, "strokes": [*kept, stroke]}, model, reuse=True)
        times.append(1000 * (time.process_time() - started))
        kept = result["strokes"]
        if count % check_every == 0 or count == len(strokes):
            checked[count] = result
    equal = []
    for count, result in checked.items():
        model.forget()
        equal.append(
            _comparable(result) == _comparable(recognize({"domain": domain, "strokes": strokes[:count]}, model))
        )
    return times, equal


def _comparable(result: Any) -> Any:
    """A batch of another size sums in another order, which may move a probability's last digit."""
    found = {key: value for key, value in result.items() if key != "strokes"}
    return json.loads(json.dumps(found), parse_float=_Near)


class _Near(float):
    __hash__ = float.__hash__

    def __eq__(self, other: object) -> bool:
        return isinstance(other, int | float) and abs(self - other) < 0.0015


def main(checkout: str) -> None:
    sys.path.insert(0, checkout)
    from recognition import load_model

    model = load_model(device="cpu")
    for number, line in enumerate(sys.stdin):
        domain, strokes, check_every = json.loads(line)
        if not number:
            _grow(domain, strokes[:12], 12, model)
            gc.freeze()  # as a worker does
        print(json.dumps(_grow(domain, strokes, check_every, model)), flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
