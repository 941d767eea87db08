"""Loading a model on a device that works. Workers and `recognize` share this, and it needs no settings."""

import logging
from pathlib import Path

import recognition
from recognition.model import Model, choose_device

log = logging.getLogger(__name__)


def load_working_model(
    folder: Path | None, device: str | None, version: str | None = None, networks: str = "sequence"
) -> Model:
    if (device := choose_device(device)) != "cpu":
        try:
            return _tried(recognition.load_model(folder, device, version, networks=networks))
        except Exception as error:
            # A card that is full, or too old for this torch, fails only once it is used.
            log.warning("CUDA cannot be used, so this process falls back to the CPU: %s", error)
    return _tried(recognition.load_model(folder, "cpu", version, networks=networks))


def _tried(model: Model) -> Model:
    """Run it once: that proves it, and spares the first user the start-up costs."""
    box, mark = {"x": [0, 90, 90, 0, 0], "y": [0, 0, 50, 50, 0]}, {"x": [40, 45, 50], "y": [30, 20, 30]}
    recognition.recognize({"strokes": [box, mark]}, model)  # type: ignore[list-item]
    return model
