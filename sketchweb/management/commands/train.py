from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from recognition import formats
from recognition.ink.document import InkError
from recognition.model import SHIPPED, bundle_version, choose_device


class Command(BaseCommand):
    help = "Train one stage of the model, and write a whole model to a folder. Needs no database."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("stage", choices=("strokes", "diagrams", "msvm", "text", "pages"))
        parser.add_argument(
            "--out", type=Path, default=Path("runs/model"), metavar="FOLDER", help="default: runs/model"
        )
        parser.add_argument("--data", type=Path, nargs="+", metavar="FILE", help="labelled ink; default: the corpus")
        parser.add_argument("--model", type=Path, default=SHIPPED, metavar="FOLDER", help="default: the shipped model")
        parser.add_argument("--scratch", action="store_true", help="start the stage from random weights")
        length = parser.add_mutually_exclusive_group()
        length.add_argument("--steps", type=int, help="on a CPU, the same seed and steps give the same weights")
        length.add_argument("--minutes", type=float, default=10, help="default: 10")
        parser.add_argument("--seed", type=int, default=0)
        parser.add_argument("--device", choices=("cpu", "cuda"), help="the default is CUDA where torch finds it")
        parser.add_argument("--workers", type=int, default=0, help="processes that prepare examples")
        parser.add_argument("--networks", choices=("sequence", "image"), default="sequence", help="for strokes")
        parser.add_argument("--layers", type=int, default=6, help="of attention, for diagrams from scratch")

    def handle(self, *args: Any, stage: str, data: list[Path] | None, steps: int | None, **options: Any) -> None:
        import torch

        from recognition.training.bundle import Job, train_stage

        if min(options["minutes"], 1 if steps is None else steps) <= 0:
            raise CommandError("--steps and --minutes must be above 0.")
        if stage == "msvm" and data:
            raise CommandError("The MSVM is fitted on the corpus's set-aside writers, so it takes no --data.")
        torch.set_num_threads(1)
        try:
            documents = [d for path in data or [] for d in formats.read(path.read_bytes(), str(path), limit=None)]
            job = Job(
                documents=documents if data else None,
                base=options["model"],
                steps=steps,
                seconds=None if steps else 60 * options["minutes"],
                device=choose_device(options["device"]),
                **{name: options[name] for name in ("out", "scratch", "seed", "workers", "networks", "layers")},
            )
            train_stage(stage, job)
        except (InkError, OSError) as error:
            raise CommandError(error) from None
        self.stdout.write(f"Model {bundle_version(job.out)} is in {job.out}.")
