"""The minimal sum of products of each output, and its Karnaugh map."""

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp

from recognition.domains.base import Json
from recognition.domains.circuit.logic.comparing import table_of
from recognition.domains.circuit.logic.evaluation import upstream
from recognition.domains.circuit.netlist import Circuit

MOST_INPUTS, MOST_MAPPED_INPUTS = 8, 4
MOST_OUTPUTS = 32
SECONDS = 1.0
"""For one output's search. Past it the sum is the best that was found, and says so."""

Product = tuple[int, int]
"""The bits of a row's number that it looks at, and their values."""


def primes(rows: set[int], count: int) -> list[Product]:
    """The products that hold only within these rows and can lose no literal (Quine and McCluskey)."""
    found: list[Product] = []
    level = {((1 << count) - 1, row) for row in rows}
    while level:
        bits = [1 << shift for shift in range(count)]
        wider = {(m, v): [(m ^ b, v & ~b) for b in bits if m & b and (m, v ^ b) in level] for m, v in level}
        found += [product for product, merged in wider.items() if not merged]
        level = {product for merged in wider.values() for product in merged}
    return sorted(found, key=lambda product: (product[0].bit_count(), -product[0], -product[1]))


def minimal_cover(rows: set[int], count: int) -> tuple[list[Product], bool]:
    """The fewest products, and of those the fewest literals, and whether that is proven."""
    if not (candidates := primes(rows, count)):
        return [], True
    covers = np.array([[row & mask == value for mask, value in candidates] for row in sorted(rows)], float)
    costs = [count * len(rows) + 1 + mask.bit_count() for mask, _ in candidates]
    solved = milp(
        costs,
        constraints=LinearConstraint(covers, lb=1),
        integrality=np.ones(len(costs)),
        bounds=Bounds(0, 1),
        options={"time_limit": SECONDS, "mip_rel_gap": 0},
    )
    taken = np.ones(len(costs)) if solved.x is None else solved.x
    return [product for product, share in zip(candidates, taken, strict=True) if share > 0.5], bool(solved.success)


def _written(product: Product, inputs: list[str]) -> str:
    mask, value = product
    bits = zip(inputs, (1 << shift for shift in reversed(range(len(inputs)))), strict=True)
    return " · ".join(("" if value & bit else "¬") + name for name, bit in bits if mask & bit) or "1"


def minimal_sums(circuit: Circuit) -> Json:
    """By output: the `inputs` behind it, its `column`, its `sum`, and each term's `rows` where a map is of use."""
    found: Json = {}
    for port in [port for port in circuit["outputs"] if not port["held"] and not port["feedback"]][:MOST_OUTPUTS]:
        cone = upstream([port["net"]], circuit["gates"])
        if sum(other["net"] in cone for other in circuit["inputs"]) > MOST_INPUTS:
            found[port["name"]] = {"sum": None, "note": f"A minimal sum is offered up to {MOST_INPUTS} inputs."}
            continue
        table = table_of(circuit, [port["name"]])
        inputs, column = list(table.inputs), table.outputs[port["name"]][0]
        rows = {row for row in range(1 << len(inputs)) if column >> row & 1}
        cover, proven = minimal_cover(rows, len(inputs))
        entry: Json = {"inputs": inputs, "sum": " + ".join(_written(product, inputs) for product in cover) or "0"}
        if not proven:
            entry["note"] = "A shorter sum may exist."
        if 0 < len(inputs) <= MOST_MAPPED_INPUTS:
            entry["column"] = f"{column:0{1 << len(inputs)}b}"[::-1]
            entry["terms"] = [
                {"text": _written((mask, value), inputs), "rows": sorted(row for row in rows if row & mask == value)}
                for mask, value in cover
            ]
        found[port["name"]] = entry
    return {"minimal": found}
