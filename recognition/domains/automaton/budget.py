"""The limits on a run. They count steps and not seconds, so that an answer is the same on every machine."""

from recognition.ink.document import InkError

MAX_STATES = 500
MAX_WORK = 2_000_000
"""Steps for one word, one comparison or one construction, which is about a second."""
MAX_LIST_WORK = 10_000_000
"""Steps for all the words of a list together."""


class OutOfSteps(InkError):
    """There is no answer yet, which says nothing about what it would be."""


class Budget:
    def __init__(self, task: str, limit: int = MAX_WORK) -> None:
        self.task, self.limit, self.left = task, limit, limit

    @property
    def spent(self) -> int:
        return self.limit - max(self.left, 0)

    def spend(self, work: int) -> None:
        self.left -= work
        if self.left < 0:
            raise OutOfSteps(
                f"{self.task} takes more than the limit of {self.limit:,} steps, so there is no answer yet."
            )
