from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from sketchweb.backups import KEY, restore
from sketchweb.refusals import STORAGE_FAULTS


class Command(BaseCommand):
    help = "Load a backup. Stop the server and its workers first."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--replace", action="store_true", help="delete what the database holds now")

    def handle(self, *args: Any, file: Path, replace: bool, **options: Any) -> None:
        try:
            same_key = restore(file, replace)
        except (OSError, *STORAGE_FAULTS) as error:
            raise CommandError(f"The backup was not restored: {error}") from None
        self.stdout.write(f"Restored {file}.")
        if not same_key:
            self.stderr.write(
                f"SKETCHWEB_SECRET_KEY is not the backup's. Set it to the file {KEY} in the zip, "
                "or everyone is signed out and guests lose their drawings."
            )
