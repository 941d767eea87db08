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
    """Keeps the `capacity` most recently used values. Values are shared, so nobody may change one.

    A cache belongs to one model, and so its keys need not name the model. Not safe across threads.
    """

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self._values: OrderedDict[bytes, Any] = OrderedDict()

    def many(self, keys: Sequence[bytes], compute: Callable[[list[int]], Sequence[T]]) -> list[T]:
        """The value of each key. `compute` gets the positions of the missing ones in a single batch."""
        missing = {key: place for place, key in enumerate(keys) if key not in self._values}
        if missing:
            self._values.update(zip(missing, compute(list(missing.values())), strict=True))
        found = [self._values[key] for key in keys]
        for key in keys:
            self._values.move_to_end(key)
        while len(self._values) > self.capacity:
            self._values.popitem(last=False)
        return found

    def one(self, key: bytes, compute: Callable[[], T]) -> T:
        return self.many([key], lambda _: [compute()])[0]

    def clear(self) -> None:
        self._values.clear()
