import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from recognition import Model, formats, mark, recognize
from recognition.domains.base import Json, Verdict
from recognition.formats import native
from recognition.ink.document import Document, InkError
from recognition.ink.validate import located
from recognition.marking import notations_for
from sketchweb.devices import load_working_model


class Command(BaseCommand):
    help = "Mark files against a specification, and print one verdict a line. Needs no database."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("specification", type=Path, metavar="SPECIFICATION.json")
        parser.add_argument("files", nargs="+", metavar="FILE")
        parser.add_argument("--model", type=Path, metavar="FOLDER", help="use this model and not the shipped one")
        parser.add_argument("--device", choices=("cpu", "cuda"), help="the default is CUDA where torch finds it")

    def handle(self, *args: Any, specification: Path, files: list[str], **options: Any) -> None:
        try:
            with located(str(specification)):
                _, asked = next(native.values(specification.read_bytes()), (0, {}))
                notations_for(asked)
            model = load_working_model(options["model"], options["device"])
            for name in files:
                with located(str(specification)):
                    verdict = _verdict(name, asked, model)
                self.stdout.write(json.dumps({"file": name, **verdict}, ensure_ascii=False))
        except OSError as error:
            raise CommandError(f"{error.filename}: {error.strerror}") from None
        except InkError as error:
            raise CommandError(error) from None


def _verdict(name: str, specification: Json, model: Model) -> Verdict:
    """One file that cannot be read must not stop the rest, and is for a person to look at."""
    try:
        # These files are other people's, so the limits of an upload hold.
        documents = formats.read(Path(name).read_bytes())
        if len(documents) > 1:
            raise InkError(f"The file has {len(documents)} drawings, and an answer is one.")
        result: Document = recognize(documents[0], model)
    except (OSError, InkError) as error:
        return {"verdict": "unsure", "message": getattr(error, "strerror", None) or str(error)}
    return mark(result, specification, model=model)
