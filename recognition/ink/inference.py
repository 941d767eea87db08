"""Running a trained network for its answers alone.

One more stroke is so little work that torch spends longer on starting each operation than on its arithmetic. So for
small inputs on a CPU a function is traced once, and run by ONNX Runtime. Tracing takes seconds, so the graphs are kept
in the user's cache folder.
"""

import inspect
import io
import math
import os
import tempfile
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Generic, TypeVar

import numpy as np
import torch
from torch import Tensor, nn

from recognition.ink.cache import digest

# By default it reports to its maker, and it reads this only as it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime

Network = TypeVar("Network", bound=nn.Module)
Function = Callable[..., Sequence[Tensor]]

OPSET = 20
KEPT_GRAPHS = 60
"""A model has a dozen, which take 12 MB."""


class Inference(Generic[Network]):
    """`function(network, *tensors)` on arrays like those of `example`, whose first `free_axes` may have any length.

    The function must not branch on its inputs, and must read lengths from `shape`: a trace takes `len` for a constant.
    An input of more than `most_rows` goes to torch, which gives its memory back and can be interrupted.
    """

    def __init__(
        self, network: Network, function: Function, example: Sequence[np.ndarray], most_rows: int, free_axes: int = 1
    ) -> None:
        self.network, self._function, self._example = network, function, example
        self._most_rows, self._free_axes = most_rows, free_axes
        self._names = [f"input{place}" for place in range(len(example))]
        self._session: onnxruntime.InferenceSession | None = None

    def __call__(self, *arrays: np.ndarray) -> list[np.ndarray]:
        if self._session and math.prod(arrays[0].shape[: self._free_axes]) <= self._most_rows:
            return self._session.run(None, dict(zip(self._names, arrays, strict=True)))
        device = next(self.network.parameters()).device
        with torch.inference_mode():
            outputs = self._function(self.network, *(torch.from_numpy(array).to(device) for array in arrays))
        return [output.cpu().numpy() for output in outputs]

    def compile(self) -> None:
        """For a network on the CPU, whose weights may not change from now on."""
        if not self._most_rows:
            return
        folder = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")) / "sketchweb" / "graphs"
        path = folder / f"{self._key().hex()}.onnx"
        try:
            graph = path.read_bytes()
        except OSError:
            graph = _optimised(self._traced())
            with suppress(OSError):
                _keep(graph, path)
        options = _options(onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL)
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])

    def _key(self) -> bytes:
        """All that the graph depends on. A function keeps to the code of its own package, and of this one."""
        package = Path(inspect.getfile(self._function)).parent
        sources = (path.read_bytes() for path in (Path(__file__), *sorted(package.glob("*.py"))))
        weights = (value.numpy() for value in self.network.state_dict().values())
        options = repr([getattr(self.network, name, None) for name in ("config", "options")])
        return digest(torch.__version__, onnxruntime.__version__, self._function.__name__, options, *sources, *weights)

    def _traced(self) -> bytes:
        file = io.BytesIO()
        with warnings.catch_warnings(action="ignore"), torch.no_grad():
            # The newer exporter takes many times as long.
            torch.onnx.export(
                _Bound(self.network, self._function).eval(),
                tuple(map(torch.from_numpy, self._example)),
                file,  # type: ignore[arg-type]
                input_names=self._names,
                dynamic_axes={name: {k: f"{name}_{k}" for k in range(self._free_axes)} for name in self._names},
                opset_version=OPSET,
                dynamo=False,
            )
        return file.getvalue()


class _Bound(nn.Module):
    def __init__(self, network: nn.Module, function: Function) -> None:
        super().__init__()
        self.network, self.function = network, function

    def forward(self, *tensors: Tensor) -> tuple[Tensor, ...]:
        return tuple(self.function(self.network, *tensors))


def _options(level: onnxruntime.GraphOptimizationLevel) -> onnxruntime.SessionOptions:
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = level
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # which keeps a plan for each size of input
    options.enable_cpu_mem_arena = False  # which would stay as large as the largest
    return options


def _optimised(graph: bytes) -> bytes:
    """As far as does not depend on the processor."""
    options = _options(onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED)
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "graph.onnx"
        options.optimized_model_filepath = str(path)
        onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        return path.read_bytes()


def _keep(graph: bytes, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    # Renamed into place, since workers start together.
    partial = path.with_suffix(f".{os.getpid()}")
    partial.write_bytes(graph)
    partial.replace(path)
    for old in sorted(path.parent.iterdir(), key=lambda kept: kept.stat().st_mtime)[:-KEPT_GRAPHS]:
        old.unlink()
