"""The lion optimiser (Yazdani and Jolai, 2016), with the direction flip Q of SKETRACK's eq. 12.

It tunes the MSVM (§4.4.1) and can solve the max-sum (§4.5). Eq. 12 is garbled as printed, so the moves
follow the original's behaviours: hunting, moving to safe places, roaming, mating and nomads' takeovers.
"""

from collections.abc import Callable

import numpy as np

from recognition.ink.geometry import Floats

PRIDES = 2
NOMADS = 0.2
MUTATION = 0.2


def maximise(
    fitness: Callable[[Floats], float],
    dimensions: int,
    *,
    lions: int = 50,
    rounds: int = 100,
    patience: int = 20,
    start: Floats | None = None,
    seed: int = 0,
) -> tuple[Floats, float]:
    """The best place found in the unit cube, and its fitness. Stops after `patience` rounds with no gain (§5.1).

    Calls `fitness` once a lion a round. The result is never worse than `start`.
    """
    rng = np.random.default_rng(seed)
    places = rng.random((lions, dimensions))
    if start is not None:
        places[0] = start
    best_places, best = places.copy(), np.array([fitness(place) for place in places])
    residents = lions - max(1, round(NOMADS * lions))
    prides = np.array_split(np.arange(residents), PRIDES)
    idle = 0
    for _ in range(rounds):
        record = best.max()
        for pride in prides:
            places[pride] = _move_pride(places[pride], best_places[pride], best[pride], rng)
        wander = rng.random((lions - residents, dimensions)) < rng.uniform(0.1, 0.6)
        places[residents:] = np.where(wander, rng.random(wander.shape), best_places[residents:])
        np.clip(places, 0, 1, out=places)
        scores = np.array([fitness(place) for place in places])
        better = scores > best
        best_places[better], best[better] = places[better], scores[better]
        # The strongest nomad drives out the weakest resident, if it can.
        swap = [residents + int(best[residents:].argmax()), int(best[:residents].argmin())]
        if best[swap[0]] > best[swap[1]]:
            for values in (places, best_places, best):
                values[swap] = values[swap[::-1]]
        idle = 0 if best.max() > record else idle + 1
        if idle >= patience:
            break
    return best_places[best.argmax()], float(best.max())


def _move_pride(places: Floats, territory: Floats, best: Floats, rng: np.random.Generator) -> Floats:
    """Each lion hunts, moves to a safe place, roams, or gives way to a cub."""
    count = len(places)
    leader = territory[best.argmax()]
    prey = (places.mean(axis=0) + leader) / 2
    # Q: odd hunters come round from the far side of the prey, even ones keep to their own.
    flip = np.where(np.arange(count) % 2, -1, 1)[:, None]
    hunting = prey + flip * rng.random(places.shape) * (places - prey)

    rivals = rng.integers(count, size=(2, count))
    safe = territory[np.where(best[rivals[0]] > best[rivals[1]], *rivals)]
    distance = np.linalg.norm(safe - places, axis=1, keepdims=True) / np.sqrt(places.shape[1])
    moving = places + 2 * rng.random((count, 1)) * (safe - places) + 0.3 * distance * rng.normal(size=places.shape)

    roaming = leader + 0.1 * rng.uniform(-1, 1, places.shape)

    share = rng.normal(0.5, 0.1, (count, 1))
    cubs = np.where(
        rng.random(places.shape) < MUTATION, rng.random(places.shape), share * safe + (1 - share) * territory
    )
    return np.choose(rng.integers(4, size=(count, 1)), [hunting, moving, roaming, cubs])
