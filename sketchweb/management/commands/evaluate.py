from argparse import ArgumentParser
from dataclasses import fields
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from recognition.ink.document import InkError


class Command(BaseCommand):
    help = "Measure a model on labelled ink, and print the papers' tables. Needs no database."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        topics = (
            "meaning",
            "pages",
            "diagrams",
            "strokes",
            "stroke-folds",
            "text",
            "kernels",
            "habits",
            "steadiness",
            "calibration",
        )
        parser.add_argument("topic", nargs="?", choices=topics, help="default: meaning, then diagrams")
        parser.add_argument("--data", type=Path, nargs="+", metavar="FILE", help="default: the corpus's test files")
        parser.add_argument("--model", type=Path, metavar="FOLDER", help="default: the shipped model")
        parser.add_argument("--out", type=Path, default=Path("runs"), metavar="FOLDER", help="for pictures of failures")
        parser.add_argument("--most", type=int, metavar="N", help="use at most this many drawings of each file")
        parser.add_argument("--set-aside", action="store_true", help="use only the writers that training sets aside")
        parser.add_argument("--seed", type=int, default=0)
        parser.add_argument("--device", choices=("cpu", "cuda"), help="the default is CUDA where torch finds it")

    def handle(self, *args: Any, topic: str | None, **options: Any) -> None:
        from recognition.training.experiments import Request, run

        request = Request(**{each.name: options[each.name] for each in fields(Request)})
        try:
            for name in [topic] if topic else ["meaning", "diagrams"]:
                for section in run(name, request):
                    self.stdout.write(section + "\n\n")
        except (InkError, OSError) as error:
            raise CommandError(error) from None
