"""Whether training is quicker in bfloat16."""

import torch


def has_bfloat16(device: torch.device) -> bool:
    """A CPU that must emulate it is many times slower with it than without."""
    return device.type == "cuda" or bool(torch.cpu.get_capabilities().get("avx512_bf16"))
