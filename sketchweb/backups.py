"""A backup is a zip of the database, in its engine's own format, and the secret key.

The database holds everything else, trained models included. Without the key every session ends, and with it
every guest's access to their drawings.
"""

import os
import shutil
import sqlite3
import subprocess
import tempfile
import zipfile
import zlib
from contextlib import closing
from pathlib import Path

from django.conf import settings
from django.core.management.base import CommandError
from django.db import connection

from sketchweb import environment

KEY = "secret-key"


def back_up(target: Path) -> None:
    """Safe while the server runs: both engines copy one moment."""
    if not connection.introspection.table_names():
        raise CommandError("There is no database to back up. Check SKETCHWEB_DATA and DATABASE_URL.")
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        dump, draft = Path(scratch) / connection.vendor, Path(scratch) / "backup.zip"
        if connection.vendor == "sqlite":
            connection.cursor().execute("VACUUM INTO %s", [str(dump)])
        else:
            _postgres("pg_dump", "--format=custom", "--compress=0", f"--file={dump}")
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as packed:
            packed.write(dump, dump.name)
            packed.writestr(KEY, settings.SECRET_KEY)
        draft.chmod(0o600)
        draft.replace(target)


def restore(source: Path, replace: bool) -> bool:
    """Returns whether the backup's secret key is now in use."""
    if connection.introspection.table_names() and not replace:
        raise CommandError("The database is not empty. Stop the server and its workers, and add --replace.")
    with tempfile.TemporaryDirectory(dir=settings.DATA_FOLDER) as scratch:
        dump = Path(scratch) / connection.vendor
        try:
            # Unpacking checks the checksums, so a damaged backup is refused before anything is touched.
            with zipfile.ZipFile(source) as packed:
                key = packed.read(KEY).decode()
                if dump.name not in packed.namelist():
                    raise CommandError(f"{source} is not a backup of a {connection.display_name} database.")
                packed.extract(dump.name, scratch)
        except (zipfile.BadZipFile, zlib.error, KeyError) as error:
            raise CommandError(f"{source} is damaged, or is not a Sketchweb backup: {error}") from None
        if connection.vendor == "sqlite":
            with closing(sqlite3.connect(dump)) as saved:
                saved.backup(connection.connection)
        else:
            _restore_postgres(dump)
    if not environment.text("SKETCHWEB_SECRET_KEY"):
        (settings.DATA_FOLDER / KEY).write_text(key)
    return environment.secret_key() == key


def _restore_postgres(dump: Path) -> None:
    """In one transaction. Tables that are newer than the backup must go too, which pg_restore's --clean misses."""
    script = dump.with_suffix(".sql")
    _run(["pg_restore", "--no-owner", "--no-privileges", f"--file={script}", str(dump)])
    tables = ", ".join(map(connection.ops.quote_name, connection.introspection.table_names()))
    drop = [f"--command=DROP TABLE {tables} CASCADE"] if tables else []
    _postgres("psql", "--no-psqlrc", "--single-transaction", "--set=ON_ERROR_STOP=1", *drop, f"--file={script}")


def _postgres(program: str, *options: str) -> None:
    # Django keeps the password off the command line, where other users could read it.
    (_, *address), secrets = connection.client.settings_to_cmd_args_env(connection.settings_dict, options)
    _run([program, *address], secrets)


def _run(command: list[str], secrets: dict[str, str] | None = None) -> None:
    if not shutil.which(command[0]):
        raise CommandError(f"{command[0]} is not installed. It comes with PostgreSQL's client programs.")
    done = subprocess.run(command, env=os.environ | (secrets or {}), capture_output=True, text=True)
    if done.returncode:
        raise CommandError(f"{command[0]} failed: {done.stderr.strip()}")
