"""Storing models and choosing the active one. Nothing here needs torch."""

import tempfile
from functools import cache
from pathlib import Path

from django.conf import settings
from django.db import connection, transaction

from recognition.model import bundle_files, bundle_version
from sketchweb.accounts.models import User
from sketchweb.jobs.models import Activation, Bundle, BundleFile
from sketchweb.refusals import Refusal

RETIRED = "The model is retired, since it cannot see this release's new symbols. Train again on its dataset."


class DamagedBundle(Refusal):
    status_code = 409


@cache
def shipped_version() -> str:
    return bundle_version()


def active() -> Activation | None:
    return Activation.objects.order_by("pk").last()


def generation() -> int:
    """A number that grows with each promotion and rollback. A result of an earlier one is out of date."""
    # Every job asks, and the ORM takes longer to write this query than the database to answer it.
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT MAX(id) FROM {Activation._meta.db_table}")
        return cursor.fetchone()[0] or 0


def active_version() -> str:
    activation = active()
    return (activation and activation.bundle_id) or shipped_version()


@transaction.atomic
def store(folder: Path) -> Bundle:
    """Copy a folder of weights into the database. Storing it again mends a damaged copy."""
    bundle, _ = Bundle.objects.get_or_create(version=bundle_version(folder))
    bundle.files.all().delete()
    for path in bundle_files(folder):
        BundleFile.objects.create(bundle=bundle, name=path.name, content=path.read_bytes())
    return bundle


def fetch(version: str | None) -> Path | None:
    """A folder on this machine with a stored model's files, checked against its hash. None is the shipped model."""
    if version is None or version == shipped_version():
        return None
    folder = settings.DATA_FOLDER / "models" / version
    if bundle_version(folder) != version:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            draft = _unpack(version, Path(scratch) / "draft")
            folder.mkdir(exist_ok=True)
            # File by file, so that workers that fetch together only ever replace a good file with itself.
            for path in bundle_files(draft):
                path.replace(folder / path.name)
    return folder


def promote(version: str, by: User | None = None) -> Activation:
    """Make a stored model the active one. Workers take it up before their next job."""
    _verify(version)
    with transaction.atomic():
        return Activation.objects.create(bundle_id=version, previous=active(), by=by)


def roll_back(by: User | None = None) -> Activation:
    """Undo the last promotion that still stands."""
    with transaction.atomic():
        current = active()
        if current is None or current.bundle_id is None:
            raise Refusal("The shipped model is active, so there is nothing to roll back.")
        earlier = current.previous or Activation()
        if earlier.bundle_id:
            _verify(earlier.bundle_id)
        return Activation.objects.create(bundle=earlier.bundle, previous=earlier.previous, is_rollback=True, by=by)


def _verify(version: str) -> None:
    """Check the database's copy, which is the one that other machines will get."""
    if Bundle.objects.filter(version=version, retired=True).exists():
        raise Refusal(RETIRED)
    with tempfile.TemporaryDirectory() as scratch:
        _unpack(version, Path(scratch) / "draft")


def _unpack(version: str, folder: Path) -> Path:
    folder.mkdir()
    for file in BundleFile.objects.filter(bundle=version):
        (folder / Path(file.name).name).write_bytes(file.content)
    if bundle_version(folder) != version:
        raise DamagedBundle(f"The files of model {version} are damaged or missing: they do not match its hash.")
    return folder
