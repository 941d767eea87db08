from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from sketchweb.backups import back_up
from sketchweb.refusals import STORAGE_FAULTS


class Command(BaseCommand):
    help = "Write the database and the secret key to a new zip file. The server may keep running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        if file.exists():
            raise CommandError(f"{file} exists already. Choose another name.")
        try:
            back_up(file)
        except (OSError, *STORAGE_FAULTS) as error:
            raise CommandError(f"No backup was made: {error}") from None
        self.stdout.write(f"Wrote {file}. It holds every drawing and the secret key, so keep it private.")
