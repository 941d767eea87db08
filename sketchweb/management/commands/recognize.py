import os
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

import recognition
from recognition import formats
from recognition.ink.document import Document, InkError
from recognition.ink.validate import located
from recognition.pipeline import DOMAIN_NAMES
from sketchweb.devices import load_working_model


class Command(BaseCommand):
    help = "Recognise ink files, and print one result document a line. Needs no database."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", metavar="FILE", help="an ink file, or - for standard input")
        parser.add_argument("--domain", choices=DOMAIN_NAMES, help="use this domain and not the file's")
        parser.add_argument("--to", choices=formats.EXPORTS, default="json", help="print this export instead")
        parser.add_argument("--diagram", metavar="ID", help="print only this one of the result's diagrams")
        parser.add_argument("--keep-labels", action="store_true", help="hold a labelled file's symbols as corrections")
        parser.add_argument("--model", type=Path, metavar="FOLDER", help="use this model and not the shipped one")
        parser.add_argument("--networks", choices=("sequence", "image"), default="sequence", help="for finding corners")
        parser.add_argument("--device", choices=("cpu", "cuda"), help="the default is CUDA where torch finds it")

    def handle(self, *args: Any, files: list[str], domain: str | None, to: str, **options: Any) -> None:
        try:
            # Every file is read before torch is, so that a mistake is named at once and nothing is half printed.
            found = [entry for name in files for entry in _documents(name)]
            binary = formats.EXPORTS[to].binary
            if binary and (len(found) > 1 or sys.stdout.isatty()):
                raise CommandError(f"--to {to} writes one drawing to a file: end the command with > drawing.{to}")
            model = load_working_model(options["model"], options["device"], networks=options["networks"])
            for place, document in found:
                if options["keep_labels"]:
                    document = formats.keep_labels(document)
                for note in document.get("left_out", []):
                    self.stderr.write(f"{place}: left out: {note}")
                with located(place):
                    result = recognition.recognize({**document, "domain": domain} if domain else document, model)
                    data = formats.export(result, to, options["diagram"])
                sys.stdout.buffer.write(data if binary else data.rstrip(b"\n") + b"\n")
            sys.stdout.buffer.flush()
        except InkError as error:
            raise CommandError(error) from None
        except BrokenPipeError:
            # The reader, such as `head`, has seen enough. Python would complain again as it flushed at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _documents(name: str) -> Iterator[tuple[str, Document]]:
    try:
        data = sys.stdin.buffer.read() if name == "-" else Path(name).read_bytes()
    except OSError as error:
        raise CommandError(f"{name}: {error.strerror}") from None
    # The limit on uploads protects a server. This file is the user's own.
    documents = formats.read(data, name, limit=None)
    for number, document in enumerate(documents, 1):
        yield (f"{name}, drawing {number}" if len(documents) > 1 else name), document
