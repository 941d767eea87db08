"""Marking a page against a specification, so that nobody loses marks for a misreading.

A meaning's `check` judges one reading. Here a page is wrong only if no plausible reading of it is right.
"""

import re
from dataclasses import dataclass
from itertools import islice

from recognition.domains import DOMAINS
from recognition.domains.base import Json, Verdict
from recognition.domains.diagrams import pick
from recognition.domains.doubt.readings import readings
from recognition.domains.doubt.trials import WARY
from recognition.domains.doubt.wording import caution
from recognition.ink.corrections import correction, newest
from recognition.ink.document import Correction, Diagram, Document, InkError, Question, stroke_ids
from recognition.model import Model
from recognition.pipeline import recognize
from recognition.specifications import notations_for, share_met

NEAR_TIE = 0.35
"""A right reading is not enough if a wrong one is this likely."""
LEAST_PLAUSIBLE = 0.004
"""The probability below which a reading is not tried."""
MOST_READINGS = 24
"""With more plausible readings than these, a person must look."""
MOST_DIAGRAMS = 12


def mark(
    result: Document, specification: Json, diagram: str | None = None, model: Model | None = None, partial: bool = False
) -> Verdict:
    """The verdict on a result, or on the one of its diagrams that has this id. docs/marking.md has the rules.

    With `partial`, a wrong diagram gets the `share` that it has earned.
    `model` must be the one that made the result. Raises `InkError` if the specification is malformed.
    """
    names = notations_for(specification)
    if "diagrams" not in result:
        raise InkError("This drawing has not been recognised as a diagram.")
    fitting = [d for d in ([pick(result, diagram)] if diagram else result["diagrams"]) if d["domain"] in names]
    if not fitting:
        asked = " or ".join(DOMAINS[name].title.lower() for name in names)
        drawn = any(stroke.get("pen", {}).get("kind", "pen") == "pen" for stroke in result["strokes"])
        return {"verdict": "unsure" if drawn else "wrong", "message": f"No {asked} was found."}
    if len(fitting) > MOST_DIAGRAMS:
        return {"verdict": "unsure", "message": f"There are {len(fitting)} diagrams. Say which one is the answer."}
    verdicts: list[Verdict] = [
        {**_Answer(result, each, specification, model, partial).verdict(), "diagram": each["id"]} for each in fitting
    ]
    said = {verdict["verdict"]: verdict for verdict in reversed(verdicts)}
    if "right" in said and "wrong" in said:
        message = f"There are {len(fitting)} diagrams, and only some are right. Say which one is the answer."
        return {"verdict": "unsure", "message": message}
    return said.get("right") or said.get("unsure") or max(verdicts, key=lambda verdict: verdict.get("share", 0))


@dataclass
class _Answer:
    result: Document
    diagram: Diagram
    specification: Json
    model: Model | None
    partial: bool

    def __post_init__(self) -> None:
        self.ink = self._ink_of(self.result, self.diagram)

    @staticmethod
    def _ink_of(result: Document, diagram: Diagram) -> set[str]:
        names, own = stroke_ids(result), set(diagram["symbols"])
        symbols = [symbol for symbol in result["symbols"] if symbol["id"] in own]
        return {names[row] for s in symbols for row in s["strokes"]} | {s["placed"] for s in symbols if "placed" in s}

    def _checked(self, result: Document, diagram: Diagram) -> Verdict:
        def check(specification: Json) -> Verdict:
            meaning = DOMAINS[diagram["domain"]].meanings[diagram["type"]]
            return meaning.check(diagram, specification, result["diagrams"])

        verdict = check(self.specification)
        share = share_met(self.specification, check) if self.partial and verdict["verdict"] == "wrong" else None
        return verdict if share is None else {**verdict, "share": share}

    def _read(self, more: list[Correction]) -> tuple[Verdict, list[Question]]:
        """The questions of its whole notation count, since it may call on the other diagrams."""
        result, diagram = self.result, self.diagram
        if more:
            page: Document = {
                "strokes": result["strokes"],
                "placed": result.get("placed", []),
                "corrections": newest([*result.get("corrections", []), *more]),
            }
            if len({each["domain"] for each in result["diagrams"]}) == 1:
                page["domain"] = diagram["domain"]
            result = recognize(page, self.model, reuse=True)
            if not result["diagrams"]:
                return {"verdict": "wrong", "message": "No diagram was found."}, []
            diagram = max(result["diagrams"], key=lambda each: len(self.ink & self._ink_of(result, each)))
        called = [each for each in result["diagrams"] if "name" in each and each["domain"] == diagram["domain"]]
        asked = {item["id"]: item for each in (diagram, *called) for item in each["questions"]}
        return self._checked(result, diagram), list(asked.values())

    def verdict(self) -> Verdict:
        present, questions = self._read([])
        if present["verdict"] == "right":
            rivals = islice(readings(lambda more, _: self._read(more), NEAR_TIE), 1, MOST_READINGS)
            if any(rival.found["verdict"] == "wrong" for rival in rivals):
                return {"verdict": "unsure", "message": f"It is right as it is read. {caution([self.diagram])}"}
        elif present["verdict"] == "wrong" and (doubt := self._doubt(present, questions)):
            return {**present, "verdict": "unsure", "message": f"{present['message']} {doubt}"}
        return present

    def _doubt(self, present: Verdict, questions: list[Question]) -> str:
        """Why a diagram that is wrong as it is read may not be, or nothing."""
        if self.partial and "share" not in present:
            return "A part of it cannot be judged."
        if self.diagram["problems"]:
            return f"It may have been misread. {self.diagram['problems'][0]['message']}"
        drawn = any(name in self.ink for name in stroke_ids(self.result))
        # Ink that raises one doubt often holds an error that no answer spells out.
        if drawn and questions:
            return caution([self.diagram]) or "A diagram that it may call on has an open question."
        if not self.result["strokes"] and not questions:
            return ""
        words = _vocabulary(self.specification)

        def warily(more: list[Correction], least: float) -> tuple[Verdict, list[Question]]:
            settings = {WARY: least, "vocabulary": words}.items()
            return self._read([correction("setting", sorted(self.ink), name=n, value=v) for n, v in settings] + more)

        for reading in readings(warily, LEAST_PLAUSIBLE):
            if reading.found["verdict"] == "right" or reading.found.get("share", 0) > present.get("share", 0):
                return "It may have been misread."
            if reading.known > MOST_READINGS:
                return "It can be read in too many ways to try them all."
        return ""


def _vocabulary(specification: Json) -> list[str]:
    """The symbols and names that it uses, in no order that could tell what it asks for."""

    def texts(value: object) -> list[str]:
        return [item for item in value if isinstance(item, str)] if isinstance(value, list | dict) else []

    drawn = specification.get("diagram") or {}
    logic = specification.get("logic") or drawn.get("logic") or {}
    words = [
        str(specification.get("regex", "")),
        *texts(specification.get("accept")),
        *texts(specification.get("reject")),
    ]
    found = {
        *filter(str.isalnum, "".join(words)),
        *texts(specification.get("alphabet") or drawn.get("automaton", {}).get("alphabet")),
        *texts(logic.get("inputs")),
        *texts(logic.get("outputs")),
        *re.findall(r"[^\W\d]\w*", str(specification.get("formula", ""))),
    }
    return sorted(word for word in found if len(word) <= 20)[:100]
