"""Trying each doubt's other answers, to keep the questions on which the meaning turns."""

import math
from collections.abc import Callable, Iterable

from recognition.domains.amending import amended
from recognition.domains.base import Aspect, Interpretation, Meaning, Notation
from recognition.domains.doubt.runners_up import Doubt
from recognition.ink.corrections import newest, setting
from recognition.ink.document import Answer, Correction, Document, Question

PLAUSIBLE: dict[Aspect, float] = {
    "kind": 0.1,
    "grouping": 0.3,
    "ends": 0.1,
    "style": 0.1,
    "owner": 0.15,
    "reading": 0.1,
    "unread": 0.25,
    "type": 0.1,
    "own": 0.1,
}
"""The least probability at which a runner-up is worth a question, unless its notation says otherwise."""
WARY, WARINESS = "wary", 8
"""With this setting, as when marks depend on it, a runner-up may be this many times less likely. Its value is the least
probability that is still of use."""
PROBLEM = 1.5
"""Nats against a reading for each of its problems, since people mean to draw diagrams that work."""
MOST_SWAY = 3.0
"""Nats. How far problems and oddities may move a runner-up's odds, either way."""
MOST_TRIALS = 24
"""For one diagram. A plausible runner-up past these is taken to change the meaning."""
FEW_TRIALS = 4
"""For a diagram with one problem, and one fewer for each further problem. It is not sure in any case, and is most
often unfinished, so its other doubts wait."""
MOST_ASKED = 3
"""At a time. A user answers one by one, so the doubts past these wait too, and cost no trials."""
MOST_ANSWERS = 4
ANY_OTHER_TEXT = "Zj"
"""Tried in place of a label, to see whether what it says matters at all."""

Interpreter = Callable[[Document], tuple[Meaning, Interpretation]]


def with_corrections(notation: Notation, sketch: Document, more: list[Correction]) -> Document:
    """The sketch as it would be, without recognising it again."""
    replaced = {said["id"] for said in more}
    symbols = [symbol for symbol in sketch["symbols"] if symbol["strokes"] or symbol["id"][1:] not in replaced]
    symbols = amended(notation, {**sketch, "symbols": symbols}, more)
    return {**sketch, "corrections": newest([*sketch.get("corrections", []), *more]), "symbols": symbols}


def _cost(interpretation: Interpretation, aspect: Aspect) -> float:
    return PROBLEM * len(interpretation.problems) + interpretation.oddity + interpretation.strain * (aspect != "own")


class Trials:
    def __init__(
        self, notation: Notation, sketch: Document, meaning: Meaning, present: Interpretation, interpret: Interpreter
    ) -> None:
        self.notation, self.sketch, self.interpret = notation, sketch, interpret
        self.meaning, self.present = meaning, present
        wariness, floor = (WARINESS, value) if isinstance(value := setting(sketch, WARY), float) else (1, 0.0)
        usual = {**PLAUSIBLE, **notation.plausible}
        self.plausible = {aspect: max(least / wariness, floor) for aspect, least in usual.items()}
        self.trials_left = wariness * (
            max(FEW_TRIALS + 1 - len(present.problems), 1) if present.problems else MOST_TRIALS
        )
        self.most_asked = MOST_ASKED * wariness

    def questions(self, doubts: Iterable[Doubt]) -> list[Question]:
        """Those with a plausible answer that changes the meaning, the likeliest to change it first."""
        kept: list[Question] = []
        for aspect, asked in sorted(doubts, key=lambda doubt: doubt[1]["answers"][0]["confidence"]):
            if len(kept) == self.most_asked or (self.present.problems and not self.trials_left):
                break
            if answers := self._weigh(aspect, asked):
                kept.append({**asked, "answers": answers})
        return sorted(kept, key=lambda asked: asked["answers"][0]["confidence"])

    def _weigh(self, aspect: Aspect, asked: Question) -> list[Answer]:
        """Its answers with their odds swayed by what each would make of the diagram, or none if it does not matter."""
        options, least = asked["answers"][:MOST_ANSWERS], self.plausible[aspect]
        weights = [option["confidence"] for option in options]
        total = max(sum(weights), 1e-9)
        # The reader leaves room for a text that it did not think of.
        if aspect == "reading" and 1 - total >= self.plausible["unread"] and self._text_matters(options[0]):
            return options
        # At best an answer mends all that is wrong with the present reading.
        hope = math.exp(min(_cost(self.present, aspect), MOST_SWAY))
        untried = [place for place, weight in enumerate(weights) if place and weight * hope >= least / 2 * total]
        changing = 0.0
        while untried:
            left = sum(weights[place] for place in untried)
            # It does not matter, even if all that are left change the meaning.
            if changing + hope * left < least * (sum(weights) - left + hope * left):
                return []
            changes, sway = self._try(options[place := untried.pop(0)], aspect)
            # A note only stands for some other grouping, so the harm that it does tells nothing against that.
            weights[place] *= math.exp(max(sway, 0) if aspect == "grouping" else sway)
            changing += weights[place] * changes
        if changing < least * (swayed := max(sum(weights), 1e-9)):
            return []
        share = min(total, 1) / swayed
        return [{**o, "confidence": round(w * share, 3)} for o, w in zip(options, weights, strict=True)]

    def _text_matters(self, reading: Answer) -> bool:
        [said] = reading["corrections"]
        return self._try({**reading, "corrections": [{**said, "text": ANY_OTHER_TEXT}]}, "reading")[0]

    def _try(self, option: Answer, aspect: Aspect) -> tuple[bool, float]:
        """Whether it changes the meaning, and the nats in its favour."""
        if not self.trials_left:
            return True, 0.0
        self.trials_left -= 1
        meaning, other = self.interpret(with_corrections(self.notation, self.sketch, option["corrections"]))
        same = meaning is self.meaning and len(other.problems) == len(self.present.problems)
        sway = max(-MOST_SWAY, min(_cost(self.present, aspect) - _cost(other, aspect), MOST_SWAY))
        return not (same and meaning.same(self.present.meant, other.meant)), sway
