"""Making a candidate from a model and some cases. Only the stages that get a case wrong are changed."""

import shutil
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file

from recognition.ctpd.detector import weights_file
from recognition.domains import DOMAINS
from recognition.domains.circuit.trace.link_network import LINKS_FILE
from recognition.ink.document import Document, InkError, Symbol
from recognition.ink.networks import save_network
from recognition.model import BOARD_FILE, Model, bundle_files, load_model
from recognition.sketrack.recogniser import ENCODER_FILE, msvm_file
from recognition.text.taught import TAUGHT_FILE
from recognition.training.adapt.compare import errors_in
from recognition.training.adapt.detector import adapt_detector, wrong_strokes
from recognition.training.adapt.encoder import Lesson, adapt_encoder
from recognition.training.adapt.links import adapt_links, examples_of, settled
from recognition.training.adapt.msvm import extend
from recognition.training.adapt.reader import misread_lines, taught_by
from recognition.training.adapt.tuning import Recipe, Report
from recognition.training.attribution import (
    CLASSIFICATION,
    CORNERS,
    JUNCTIONS,
    LABELS,
    PAGES,
    READING,
    STROKES,
    SYMBOLS,
    TRACING,
    Difference,
    measure_of,
    measures_checked,
)
from recognition.training.board.tuning import SPLITTER, adapt_splitter
from recognition.training.compose import synthetic
from recognition.training.metrics import STAGES as SYMBOL_STAGES
from recognition.training.sketrack.augment import restyle
from recognition.training.sketrack.fit_msvm import collect

ENCODER = Recipe(steps=480, rate=2e-4, hold=5.0)
"""For a set-aside writer, a hold of 5 mended as many errors as one of 1, and moved others' ink a third less."""
DETECTOR = Recipe(steps=400, rate=3e-4, hold=1.0)
LINKS = Recipe(steps=300, rate=1e-3, hold=3.0)
MSVM_CASES, MSVM_GENERATED = 60, 24
"""The most drawings of a domain that its MSVM is extended on."""
FRUITLESS = "Learning these symbols mended no held-out case. Accept more cases of the same mistake, and train again."


@dataclass(frozen=True)
class Step:
    """How far one part of the work has come. Training a network has losses, and other parts have none."""

    part: str
    share: float
    loss: float | None = None
    drift: float | None = None


Progress = Callable[[Step], None]
"""It may raise to cancel."""


class NothingToLearn(InkError):
    pass


def adapt(
    cases: Sequence[Document],
    start: Path | None,
    out: Path,
    *,
    effort: float = 1.0,
    judged_on: Sequence[Document] = (),
    seed: int = 0,
    device: str = "cpu",
    progress: Progress = lambda step: None,
) -> list[str]:
    """Write to the folder `out` the model in `start`, or the shipped one, after it has learnt the labelled `cases`.

    `effort` scales the numbers of steps. The answer names the parts that were trained.
    If the candidate will be `judged_on` held-out documents, a part that they cannot judge is left as it is,
    and so is an encoder that does no better on them.
    On a CPU one seed gives one model.
    """
    model = load_model(start, device, trainable=True)
    judged = {measure for truth in judged_on or cases for measure, count in measures_checked(truth).items() if count}
    lessons = []
    for truth in cases:
        result, errors = errors_in(truth, model)
        lessons.append(Lesson(_spelt_as_read(truth, result, errors), errors))
        progress(Step("Finding the errors", len(lessons) / len(cases)))
    out.mkdir(parents=True, exist_ok=True)
    for path in bundle_files(start):
        shutil.copyfile(path, out / path.name)
    trained = []

    def plan(part: str, recipe: Recipe) -> tuple[Recipe, Report]:
        trained.append(part)
        # A shorter run takes longer steps, to get as far.
        recipe = replace(recipe, steps=max(round(recipe.steps * effort), 1), rate=recipe.rate / effort**0.25, seed=seed)
        return recipe, lambda *figures: progress(Step(part, *figures))

    if STROKES in judged and wrong_strokes(corners := _about(lessons, CORNERS)):
        networks = model.detector.networks
        adapt_detector(networks, corners, *plan("Corners", DETECTOR))
        save_network(networks, weights_file(out, "sequence"), **networks.options)
    diagrams = [
        _in_its_terms(each, model)
        for each in _about(lessons, *SYMBOL_STAGES)
        if SYMBOLS in judged and _is_diagram(each.truth, model)
    ]
    fruitless = False
    if any(lesson.errors for lesson in diagrams):
        encoder, errors_before = model.recogniser.encoder, _symbol_errors(judged_on, model)
        weights = deepcopy(encoder.state_dict())
        adapt_encoder(encoder, diagrams, *plan("Symbols", ENCODER))
        # New weights tip near ties in everybody's ink. That is worth it only for a lesson that carries over.
        if fruitless := bool(judged_on) and _symbol_errors(judged_on, model) >= errors_before:
            encoder.load_state_dict(weights)
            trained.pop()
        else:
            encoder.save(out / ENCODER_FILE)
    if trained:
        _extend_msvms(model, diagrams, out, seed, progress)
    if LABELS in judged and misread_lines(labels := _about(lessons, READING)):
        trained.append("Handwriting")
        taught_by(model.reader.network, labels, lambda share: progress(Step("Handwriting", share))).save(
            out / TAUGHT_FILE
        )
    pages = [each for each in lessons if "diagrams" in each.truth]
    if PAGES in judged and (wrong := [each.truth for each in pages if each.errors]):
        # At least half of what it sees are pages that it split wrongly.
        truths = [each.truth for each in pages] + wrong * (len(pages) // len(wrong) - 1)
        adapt_splitter(model.surveyor.network, truths, *plan("Diagrams and notes", SPLITTER))
        model.surveyor.network.save(out / BOARD_FILE)
    if JUNCTIONS in judged and any(each.errors for each in _about(lessons, TRACING)):
        choices = examples_of([truth for truth in cases if measures_checked(truth).get(JUNCTIONS)])
        if settled(choices).any():
            save_file(adapt_links(model.links, choices, *plan("Junctions", LINKS)), out / LINKS_FILE)
    if not trained:
        if fruitless:
            raise NothingToLearn(FRUITLESS)
        if unjudged := {measure_of(error) for lesson in lessons for error in lesson.errors} - judged:
            raise NothingToLearn(
                f"The errors are in {' and '.join(sorted(unjudged))}, and no held-out case has any to check."
            )
        raise NothingToLearn("The model already gets right all that it could learn from these cases.")
    return trained


def _symbol_errors(truths: Sequence[Document], model: Model) -> int:
    model.forget()
    checked = (truth for truth in truths if measures_checked(truth).get(SYMBOLS))
    return sum(measure_of(error) == SYMBOLS for truth in checked for error in errors_in(truth, model)[1])


def _spelt_as_read(truth: Document, result: Document, errors: list[Difference]) -> Document:
    """A label that counts as right may differ in case, if nobody typed it. Then the reader's case is the likelier."""
    wrong = {error.strokes for error in errors}
    read = {tuple(each["strokes"]): each["text"] for each in result["symbols"] if "text" in each}
    symbols: list[Symbol] = [
        {**each, "text": read[strokes]}
        if each.get("text") and (strokes := tuple(each["strokes"])) and strokes in read and strokes not in wrong
        else each
        for each in truth.get("symbols", [])
    ]
    return {**truth, "symbols": symbols}


def _about(lessons: Sequence[Lesson], *stages: str) -> list[Lesson]:
    return [Lesson(each.truth, [error for error in each.errors if error.stage in stages]) for each in lessons]


def _is_diagram(truth: Document, model: Model) -> bool:
    return (
        truth["domain"] in model.recogniser.encoder.domains and bool(truth.get("symbols")) and "diagrams" not in truth
    )


def _in_its_terms(lesson: Lesson, model: Model) -> Lesson:
    """The encoder may have no output for a kind, and it sees no placed symbol that an arrow could end on."""
    domain = lesson.truth["domain"]
    notation, known = DOMAINS[domain], model.recogniser.encoder.domains[domain]
    drawn = {symbol["id"] for symbol in lesson.truth["symbols"]} | {None}

    def seen(symbol: Symbol) -> Symbol:
        symbol = {**symbol, "kind": notation.seen_as(symbol["kind"], known)}
        if not drawn.issuperset([symbol.get("source"), symbol.get("target")]):
            symbol.pop("source", None)
            symbol.pop("target", None)
        return symbol

    def can_tell(error: Difference) -> bool:
        alike = error.found_kind in notation.kinds and notation.seen_as(error.found_kind, known) == notation.seen_as(
            error.kind, known
        )
        return not (error.stage == CLASSIFICATION and alike)

    truth: Document = {**lesson.truth, "symbols": [seen(symbol) for symbol in lesson.truth["symbols"]]}
    return Lesson(truth, list(filter(can_tell, lesson.errors)))


def _extend_msvms(model: Model, lessons: list[Lesson], out: Path, seed: int, progress: Progress) -> None:
    """A domain with no case keeps its MSVM: what that reads was held still, and the comparison checks it."""
    rng = np.random.default_rng(seed)
    names = sorted({lesson.truth["domain"] for lesson in lessons})
    for number, name in enumerate(names):
        progress(Step("Symbol classifier", number / len(names)))
        own = sorted((each for each in lessons if each.truth["domain"] == name), key=lambda each: not each.errors)
        truths = [lesson.truth for lesson in own[:MSVM_CASES]]
        # The KNN boundary looks at three neighbours, so even a single case comes three times.
        truths += [restyle(truth, rng) for truth in truths for _ in range(2)]
        generated = [synthetic.drawing(name, rng) for _ in range(MSVM_GENERATED)]
        notation = DOMAINS[name].only(model.recogniser.encoder.domains[name])
        taught, held = (
            collect(documents, notation, model.recogniser.encoder, model.detector) for documents in (truths, generated)
        )
        if len(taught.classes):
            extend(model.recogniser.msvms[name], taught, held).save(out / msvm_file(name))
