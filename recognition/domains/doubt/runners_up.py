"""Each way in which a symbol might have been read, as a question that may yet prove not worth asking."""

from collections.abc import Iterator

from recognition.domains.base import Aspect, Notation
from recognition.domains.doubt.wording import answer, names_of, question
from recognition.domains.graph import labels_by_owner, text_of
from recognition.ink.corrections import correction
from recognition.ink.document import OTHER, TEXT, Answer, Correction, Document, Question, Symbol

Doubt = tuple[Aspect, Question]

NEGLIGIBLE = 0.005
"""A runner-up less likely than this is never looked at."""
SHOWN_LETTERS = 24


class RunnersUp:
    def __init__(self, notation: Notation, sketch: Document) -> None:
        self.notation, self.sketch = notation, sketch
        self.symbols = {symbol["id"]: symbol for symbol in sketch["symbols"]}
        self.labels = labels_by_owner(sketch)

    def __iter__(self) -> Iterator[Doubt]:
        for symbol in self.symbols.values():
            if symbol["strokes"] and symbol.get("confidence", 1) < 1:
                yield from self._kinds(symbol)
            if symbol["strokes"]:
                yield from self._ends(symbol)
                yield from self._styles(symbol)
                yield from self._readings(symbol)
            yield from self._owners(symbol)

    def _ask(self, aspect: Aspect, message: str, symbol: Symbol, answers: list[Answer]) -> Doubt:
        return aspect, question(self.sketch, message, [symbol], answers)

    def _names(self, name: str | None) -> list[str]:
        return names_of(self.sketch, self.symbols[name]) if name in self.symbols else []

    def _called(self, name: str | None) -> str:
        """As a person would point at it."""
        if name not in self.symbols:
            return "nothing"
        symbol = self.symbols[name]
        if symbol["kind"] in self.notation.arrows:
            return f"the arrow from {self._called(symbol.get('source'))} to {self._called(symbol.get('target'))}"
        text = " ".join(" ".join(map(text_of, self.labels.get(name, []))).split())
        return _short(text) or f"the {self.notation.title_of(symbol['kind']).lower()}"

    def _kinds(self, symbol: Symbol) -> Iterator[Doubt]:
        def as_kind(kind: str, chance: float) -> Answer:
            said = correction("symbol", names_of(self.sketch, symbol), kind=kind)
            return answer(self.notation.title_of(kind), chance, said)

        listed = symbol.get("alternatives", [])
        if others := [as_kind(o["kind"], o["confidence"]) for o in listed if o["confidence"] >= NEGLIGIBLE]:
            present = as_kind(symbol["kind"], 1 - sum(other["confidence"] for other in others))
            titles = (f"“{title}”" if " or " in title else title for title in (present["title"], others[0]["title"]))
            yield self._ask("kind", " or ".join(titles) + "?", symbol, [present, *others])
        # What is left of its doubt is that these strokes are no one symbol at all, which no runner-up can spell out.
        rest = [*listed, *symbol.get("other_ends", []), *symbol.get("other_owners", [])]
        left = 1 - symbol["confidence"] - sum(other["confidence"] for other in rest)
        if left >= NEGLIGIBLE and symbol["kind"] != OTHER:
            present = as_kind(symbol["kind"], 1 - left)
            what = "label" if symbol["kind"] == TEXT else present["title"]
            answers: list[Answer] = [{**present, "title": "Yes"}, {**as_kind(OTHER, left), "title": "No, a note"}]
            yield self._ask("grouping", f"Is this one whole {what}?", symbol, answers)

    def _ends(self, arrow: Symbol) -> Iterator[Doubt]:
        def as_ends(source: str | None, target: str | None, chance: float) -> Answer:
            ends = {key: names for key, end in (("source", source), ("target", target)) if (names := self._names(end))}
            said = correction("ends", names_of(self.sketch, arrow), **ends)
            return answer(f"From {self._called(source)} to {self._called(target)}", chance, said)

        if listed := arrow.get("other_ends"):
            others = [as_ends(o.get("source"), o.get("target"), o["confidence"]) for o in listed]
            present = as_ends(arrow.get("source"), arrow.get("target"), 1 - sum(o["confidence"] for o in listed))
            yield self._ask("ends", "Where does this arrow run?", arrow, [present, *others])

    def _styles(self, arrow: Symbol) -> Iterator[Doubt]:
        def as_style(heads: int, dashed: bool, chance: float) -> Answer:
            title = ("Dashed, " if dashed else "Solid, ") + ("no head", "one head", "two heads")[heads]
            names, details = names_of(self.sketch, arrow), {"heads": heads, "dashed": dashed}
            return answer(title, chance, *(correction("detail", names, name=k, value=v) for k, v in details.items()))

        if listed := arrow.get("other_styles"):
            others = [as_style(o["heads"], o["dashed"], o["confidence"]) for o in listed]
            chance = 1 - sum(other["confidence"] for other in listed)
            present = as_style(arrow.get("heads", 1), arrow.get("dashed", False), chance)
            yield self._ask("style", "What kind of line is this?", arrow, [present, *others])

    def _readings(self, label: Symbol) -> Iterator[Doubt]:
        readings = label.get("readings", [])
        if label["kind"] != TEXT or not readings or readings[0]["confidence"] == 1:
            return
        names = names_of(self.sketch, label)
        answers = [answer(r["text"], r["confidence"], correction("text", names, text=r["text"])) for r in readings]
        quoted = [f"“{_short(reading['text'])}”" for reading in readings[:2]]
        yield self._ask("reading", " or ".join(quoted) + "?", label, answers)

    def _owners(self, label: Symbol) -> Iterator[Doubt]:
        def as_owner(owner: str | None, chance: float) -> Answer:
            title = self._called(owner)
            return answer(title[0].upper() + title[1:], chance, self._owned_by(label, self._names(owner)))

        if listed := label.get("other_owners"):
            others = [as_owner(other.get("owner"), other["confidence"]) for other in listed]
            present = as_owner(label.get("owner"), 1 - sum(other["confidence"] for other in listed))
            yield self._ask("owner", f"Whose label is “{_short(text_of(label))}”?", label, [present, *others])

    def _owned_by(self, label: Symbol, owner: list[str]) -> Correction:
        if label["strokes"]:
            return correction("owner", names_of(self.sketch, label), owner=owner)
        # The same id, so that this takes the place of the correction that typed it.
        typed = next(said for said in self.sketch["corrections"] if f"t{said['id']}" == label["id"])
        return {**typed, "owner": owner}


def _short(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= SHOWN_LETTERS else text[: SHOWN_LETTERS - 1] + "…"
