"""A store for the results of pure stages, keyed by a hash of all that they depend on."""

import hashlib
from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Any, TypeVar

import numpy as np
from cachetools import LRUCache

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
        self._weighed: LRUCache[bytes, tuple[Any, int]] = LRUCache(capacity, getsizeof=itemgetter(1))

    def many(self, keys: Sequence[bytes], compute: Callable[[list[int]], Sequence[T]], weight: int = 1) -> list[T]:
        """The value of each key. `compute` gets the positions of the missing ones in a single batch."""
        # Taken first, since `compute` may use the cache too, and so push them out.
        found = {key: entry[0] for key in keys if (entry := self._weighed.get(key))}
        if missing := {key: place for place, key in enumerate(keys) if key not in found}:
            new = dict(zip(missing, compute(list(missing.values())), strict=True))
            if weight <= self.capacity:
                self._weighed.update((key, (value, weight)) for key, value in new.items())
            found |= new
        return [found[key] for key in keys]

    def one(self, key: bytes, compute: Callable[[], T], weight: int = 1) -> T:
        return self.many([key], lambda _: [compute()], weight)[0]

    def clear(self) -> None:
        self._weighed.clear()
