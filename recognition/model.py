"""A model: the weights of every stage in one folder, named by their hash."""

import hashlib
import logging
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from recognition.ink.cache import Cache
from recognition.ink.document import InkError

if TYPE_CHECKING:
    from recognition.board.survey import Surveyor
    from recognition.ctpd.detector import Detector
    from recognition.domains.circuit.trace.link_network import Weights
    from recognition.ink.inference import Inference
    from recognition.sketrack.recogniser import Recogniser
    from recognition.text.reader import Reader

SHIPPED = Path(__file__).parent / "weights"
BOARD_FILE = "board.safetensors"
CACHE_ENTRIES = 4_000
"""A stroke takes one and a label three, so this holds the labels of the largest drawing, or of a class's."""
DIAGRAM_STROKES = 20_000
"""What was found in diagrams and notes is kept for this many strokes, which is twice the largest drawing."""

logger = logging.getLogger(__name__)


class DamagedModelError(InkError):
    """A model's files are missing, unreadable, or not the ones that its version names."""


@dataclass(frozen=True)
class Model:
    """Not safe across threads: use one a process."""

    version: str
    device: str
    detector: "Detector"
    recogniser: "Recogniser"
    reader: "Reader"
    surveyor: "Surveyor"
    links: "Weights"
    cache: Cache = field(default_factory=lambda: Cache(CACHE_ENTRIES))
    diagrams: Cache = field(default_factory=lambda: Cache(DIAGRAM_STROKES))

    def forget(self) -> None:
        """Drop all that was kept from earlier calls."""
        self.cache.clear()
        self.diagrams.clear()
        self.surveyor.forget()


def bundle_files(folder: Path | None = None) -> list[Path]:
    return sorted(path for path in (folder or SHIPPED).glob("*") if path.suffix in (".safetensors", ".gz"))


def board_file(folder: Path) -> Path:
    """The splitter's weights. A model that was promoted without any uses the shipped ones."""
    return folder / BOARD_FILE if (folder / BOARD_FILE).exists() else SHIPPED / BOARD_FILE


def bundle_version(folder: Path | None = None) -> str:
    """Twelve hexadecimal digits of a SHA-256 over the files' names and contents."""
    hasher = hashlib.sha256()
    for path in bundle_files(folder):
        hasher.update(path.name.encode() + b"\0" + hashlib.sha256(path.read_bytes()).digest())
    return hasher.hexdigest()[:12]


def choose_device(wanted: str | None) -> str:
    """CUDA where torch finds it, unless the CPU is asked for."""
    import torch

    if wanted == "cpu":
        return wanted
    if torch.cuda.is_available():
        # TF32 would make a GPU's answers differ from a CPU's.
        torch.backends.cudnn.allow_tf32 = False
        return wanted or "cuda"
    if wanted:
        logger.warning("torch finds no CUDA device, so the CPU is used.")
    return "cpu"


def load_model(
    folder: Path | None = None,
    device: str | None = None,
    expect: str | None = None,
    *,
    networks: str = "sequence",
    trainable: bool = False,
) -> Model:
    """The model in `folder`, or the shipped one. With `expect`, the files must have that version.

    `networks` chooses CTPD-DL's "sequence" or "image" networks. Only a `trainable` model, which is slower, heeds
    changes to its weights. This sets torch and BLAS to one thread: the work is small, and two threads are many times
    slower when the other core is busy.
    """
    import torch
    from safetensors import SafetensorError
    from threadpoolctl import threadpool_limits

    from recognition.board.survey import Surveyor
    from recognition.ctpd.detector import Detector
    from recognition.domains.circuit.trace.link_network import LINKS_FILE, load_links
    from recognition.sketrack.recogniser import Recogniser
    from recognition.text.reader import Reader

    folder, version = Path(folder or SHIPPED), bundle_version(folder and Path(folder))
    if expect and version != expect:
        raise DamagedModelError(f"The files of model {expect} are damaged: they hash to {version}.")
    torch.set_num_threads(1)
    threadpool_limits(1)
    device = choose_device(device)
    try:
        detector, recogniser = Detector.load(folder, device, networks), Recogniser.load(folder, device)
        reader, surveyor = Reader.load(folder, device), Surveyor.load(board_file(folder))
        # As with the splitter, a model that was promoted without these uses the shipped ones.
        links = load_links((folder if (folder / LINKS_FILE).exists() else SHIPPED) / LINKS_FILE)
    except (OSError, EOFError, SafetensorError, LookupError, RuntimeError, TypeError, ValueError) as error:
        raise DamagedModelError(f"The model in {folder} cannot be loaded: {error}") from error
    if not trainable:
        others: list[Inference] = [detector.inference, recogniser.inference, reader.inference]
        for inference in surveyor.inferences + (others if device == "cpu" else []):
            inference.compile()
    name = version if networks == "sequence" else f"{version}-{networks}"
    return Model(name, device, detector, recogniser, reader, surveyor, links)


@cache
def shipped_model() -> Model:
    return load_model()
