"""How steady a result is while its drawing grows."""

from collections.abc import Sequence

from tqdm import tqdm

from recognition.domains import DOMAINS
from recognition.ink.document import Document
from recognition.model import Model
from recognition.sketrack.constraints import Constraints
from recognition.training.metrics import WIRE
from recognition.training.sketrack.evaluate import study_one


def upsets(model: Model, truth: Document) -> int:
    """Replay a drawing, and count the strokes that change the kind or strokes of a finished symbol elsewhere.

    A symbol is finished once all its true strokes are drawn, and elsewhere if it does not take the new stroke.
    """
    drawn = [symbol["strokes"] for symbol in truth["symbols"] if symbol["strokes"] and symbol["kind"] != WIRE]
    before: dict[int, tuple[str, list[int]]] = {}
    count = 0
    for newest in range(len(truth["strokes"])):
        drawing = study_one(model, {**truth, "strokes": truth["strokes"][: newest + 1]})
        symbols = model.recogniser.find_symbols(drawing, DOMAINS[truth["domain"]], Constraints())
        now = {stroke: (symbol["kind"], symbol["strokes"]) for symbol in symbols for stroke in symbol["strokes"]}
        finished = (stroke for strokes in drawn if max(strokes) < newest for stroke in strokes)
        count += any(before[stroke] != now[stroke] and newest not in now[stroke][1] for stroke in finished)
        before = now
    return count


def report(model: Model, documents: Sequence[Document]) -> str:
    count = sum(upsets(model, document) for document in tqdm(documents, "replaying", leave=False, disable=None))
    strokes = sum(len(document["strokes"]) for document in documents)
    return f"{count} of {strokes} strokes ({100 * count / strokes:.2f} in 100) changed a finished symbol elsewhere."
