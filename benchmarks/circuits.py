"""How fast a clocked circuit runs, on one core."""

import time

import numpy as np

import recognition
from tests.circuits.parts import counter, netlist, random_circuit

TICKS = 1000


def run() -> None:
    """The time is that of a whole request, with reading its ticks and compiling the circuit."""
    rng = np.random.default_rng(0)
    circuits = {f"{size} random components": random_circuit(rng, size) for size in (50, 200, 800)}
    circuits["ripple counter of 200 flip-flops"] = counter(200)
    print(f"{f'CPU time for {TICKS:,} ticks':<40}{'gates':>8}{'bits':>8}{'ms':>8}")
    for name, parts in circuits.items():
        result = netlist(*parts)
        circuit = result["circuit"]
        inputs = [port["name"] for port in circuit["inputs"] if port["name"] != circuit["clock"]]
        ticks = [{name: int(rng.random() < (0.02 if name == "rst" else 0.5)) for name in inputs} for _ in range(TICKS)]
        start = time.process_time()
        recognition.run(result, {"ticks": ticks})
        spent = 1000 * (time.process_time() - start)
        print(f"{name:<40}{len(circuit['gates']):>8}{len(circuit['memory']):>8}{spent:8.0f}")
