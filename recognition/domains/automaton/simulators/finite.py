"""A finite automaton, run on the set of its live states."""

from collections.abc import Iterable

from recognition.domains.automaton.alphabet import EMPTY
from recognition.domains.automaton.budget import Budget
from recognition.domains.automaton.simulators.base import Outcome, Simulator
from recognition.domains.automaton.words import Word
from recognition.domains.base import Json

States = frozenset[str]
_Origins = dict[str, tuple[str, str, bool] | None]
"""For each live state, one way there: the state before, the arrow, and whether that read a symbol."""


class Finite(Simulator):
    def closed(self, states: Iterable[str], budget: Budget) -> States:
        """With all that ε leads to."""
        return frozenset(self._close(dict.fromkeys(states), budget))

    def after(self, live: States, symbol: str, budget: Budget) -> States:
        return frozenset(self._read(live, symbol, budget))

    def accepts(self, live: Iterable[str]) -> bool:
        return not self.finals.isdisjoint(live)

    def _close(self, origins: _Origins, budget: Budget) -> _Origins:
        waiting = list(origins)
        for state in waiting:
            ways = self.moves.get((state, EMPTY), ())
            budget.spend(1 + len(ways))
            for way, _ in ways:
                if way["target"] not in origins:
                    origins[way["target"]] = state, way["id"], False
                    waiting.append(way["target"])
        return origins

    def _read(self, live: Iterable[str], symbol: str, budget: Budget) -> _Origins:
        origins: _Origins = {}
        work = 2
        for state in live:
            ways = self.moves.get((state, symbol), ())
            work += 1 + len(ways)
            for way, _ in ways:
                origins.setdefault(way["target"], (state, way["id"], True))
        budget.spend(work)
        return self._close(origins, budget)

    def _live(self, word: Word, budget: Budget) -> list[_Origins]:
        live = [self._close(dict.fromkeys(self.initial), budget)]
        for symbol in word:
            live.append(self._read(live[-1], symbol, budget))
        return live

    def outcome(self, word: Word, budget: Budget) -> Outcome:
        live = self._live(word, budget)
        if self.accepts(live[-1]):
            return Outcome(True, "Accepted.")
        if stuck := next((place for place, states in enumerate(live) if not states), 0):
            cause = self.foreign([word[stuck - 1]]) or f"No live state can read “{word[stuck - 1]}”."
            return Outcome(False, f"Rejected at symbol {stuck}. {cause}")
        return Outcome(False, "Rejected. It ends in no final state." if self.finals else "Rejected. No state is final.")

    def trace(self, word: Word, first: int, budget: Budget) -> Json:
        live = self._live(word, budget)
        steps: list[Json] = []
        for read, before, now in zip([None, *word], [{}, *live], live, strict=False):
            moves = [(state, read or EMPTY) for state in before] + [(state, EMPTY) for state in now]
            used = {way["id"] for move in moves for way, _ in self.moves.get(move, ())}
            budget.spend(5 * (len(used) + len(now)))
            steps.append({"read": read, "position": len(steps), "states": sorted(now), "arrows": sorted(used)})
        if state := next((state for state in live[-1] if state in self.finals), None):
            for step, origins in zip(steps[::-1], live[::-1], strict=True):
                step["path"] = {"state": state, "arrows": []}
                while origin := origins[state]:
                    state, arrow, has_read = origin
                    step["path"]["arrows"].insert(0, arrow)
                    if has_read:
                        break
        return {"steps": steps}
