"""Networks on disk: float16 safetensors, with the constructor's options in the header."""

import json
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from safetensors.torch import save_file


def save_network(network: torch.nn.Module, path: Path, **config: Any) -> None:
    tensors = {
        name: (value.half() if value.is_floating_point() else value).cpu().contiguous().clone()
        for name, value in network.state_dict().items()
    }
    # Written beside its place and renamed, so that a checkpoint is never half a file.
    partial = path.with_suffix(".partial")
    save_file(tensors, partial, metadata={"config": json.dumps(config)})
    partial.chmod(0o644)
    partial.replace(path)


def read_network(path: Path) -> tuple[dict[str, torch.Tensor], dict[str, Any]]:
    with safe_open(path, framework="pt") as file:
        names = file.keys()
        return {name: file.get_tensor(name) for name in names}, json.loads(file.metadata()["config"])
