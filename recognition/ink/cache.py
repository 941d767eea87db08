"""A store for the results of pure stages, keyed by a hash of all that they depend on."""

import hashlib
from collections import OrderedDict
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")


def digest(*parts: bytes | str | np.ndarray) -> bytes:
    hasher = hashlib.blake2b(digest_size=16)
    for part in parts:
        data = part.encode() if isinstance(part, str) else part if isinstance(part, bytes) else part.tobytes()
        hasher.update(len(data).to_bytes(8, "little"))
        hasher.update(data)
    return hasher.digest()


class Cache:
    """Keeps the most recently used values, up to a weight of `capacity`. They are shared, so nobody may change one.

    A cache belongs to one model, and so its keys need not name the model. Not safe across threads.
    """

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self._values: OrderedDict[bytes, tuple[Any, int]] = OrderedDict()
        self._weight = 0

    def many(self, keys: Sequence[bytes], compute: Callable[[list[int]], Sequence[T]], weight: int = 1) -> list[T]:
        """The value of each key. `compute` gets the positions of the missing ones in a single batch."""
        # Taken first, since `compute` may use the cache too, and so push them out.
        found = {key: self._values[key] for key in keys if key in self._values}
        missing = {key: place for place, key in enumerate(keys) if key not in found}
        if missing:
            values = compute(list(missing.values()))
            found |= {key: (value, weight) for key, value in zip(missing, values, strict=True)}
        for key, entry in found.items():
            self._weight += entry[1] - self._values.pop(key, (None, 0))[1]
            self._values[key] = entry
        while self._weight > self.capacity and self._values:
            self._weight -= self._values.popitem(last=False)[1][1]
        return [found[key][0] for key in keys]

    def one(self, key: bytes, compute: Callable[[], T], weight: int = 1) -> T:
        return self.many([key], lambda _: [compute()], weight)[0]

    def clear(self) -> None:
        self._values.clear()
        self._weight = 0
