"""Reading an organiser's files, and zips of files, into a campaign."""

import io
import re
import tempfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from itertools import chain, starmap
from pathlib import PurePosixPath
from typing import IO

from django.core.files.uploadedfile import UploadedFile
from django.shortcuts import get_object_or_404

from annotation.campaigns import answers, intake
from annotation.campaigns.errors import Refusal
from annotation.campaigns.models import Campaign
from recognition.formats import read
from recognition.ink.document import Document, InkError
from recognition.ink.validate import MAX_UPLOAD_BYTES
from sketchweb.jobs import tasks
from sketchweb.parsing import to_json

MAX_FILES = 20_000
"""In a zip."""
MAX_UNPACKED_BYTES = 4 * MAX_UPLOAD_BYTES
"""Of all the files in a zip together."""
MAX_POINTS = 10_000_000
"""In an upload."""
MAX_NOTES = 20
UPLOAD_SECONDS = 600

_PAPER_NAME = re.compile(r"(\d+)-\d+-\d+")
"""person-round-shape, as the paper names its files."""
_NOTHING = {answers.STROKE: "no stroke longer than a dot", answers.SYMBOL: "no symbols", answers.TEXT: "no labels"}


def hand_over(campaign: Campaign, files: Sequence[UploadedFile], owner: object) -> IO[bytes]:
    """For a view: have a worker do `add_files`, and give its answer as JSON."""
    with tempfile.TemporaryFile() as joined:
        for file in files:
            joined.writelines(file.chunks())
        joined.seek(0)
        arguments = (str(campaign.pk), [(file.name, file.size) for file in files], campaign.tasks.count())
        return tasks.call(add_joined, *arguments, upload=joined, owner=owner, seconds=UPLOAD_SECONDS)


def add_joined(data: bytes, campaign_id: str, sizes: list[tuple[str, int]], tasks_before: int) -> bytes:
    """The task."""
    campaign, joined = get_object_or_404(Campaign, pk=campaign_id), io.BytesIO(data)
    files = ((name, joined.read(size)) for name, size in sizes)
    return to_json(asdict(add_files(campaign, files, max(campaign.tasks.count() - tasks_before, 0)))).encode()


def add_files(campaign: Campaign, files: Iterable[tuple[str, bytes]], done: int = 0) -> intake.Added:
    """Make tasks of all the ink in the files. One that cannot be read is named in the notes.

    Raises InkError if that leaves nothing.
    """
    found: list[intake.Item] = []
    notes: list[str] = []
    points = 0
    for name, data in chain.from_iterable(starmap(_unpack, files)):
        try:
            own = _items(campaign, name, read(data, name), notes)
        except InkError as error:
            notes.append(str(error))
            continue
        found += own
        # Files in a zip may be packed in their turn, so its size does not bound what is held here.
        points += sum(len(stroke["x"]) for item in own for stroke in item.ink.strokes)
        if points > MAX_POINTS:
            raise Refusal(f"An upload has at most {MAX_POINTS:,} points. Send it in parts.", 413)
    if len(notes) > MAX_NOTES:
        notes[MAX_NOTES:] = [f"There are {len(notes) - MAX_NOTES:,} more notes like these."]
    if not found:
        raise InkError(" ".join(notes[:3]) or "There are no files in this upload.")
    added = intake.add(campaign, found, done)
    added.notes += notes
    return added


def _items(campaign: Campaign, name: str, documents: list[Document], notes: list[str]) -> list[intake.Item]:
    path = PurePosixPath(name)
    stem = str(path.parent / path.name.removesuffix(".gz").rsplit(".", 1)[0])
    person = _PAPER_NAME.fullmatch(path.name.split(".")[0])
    found: list[intake.Item] = []
    for number, document in enumerate(documents, 1):
        if person:
            document.setdefault("writer", person[1])
        title = str(document.get("id") or (f"{stem}:{number}" if len(documents) > 1 else stem))
        found += intake.items(campaign, document, title)
        notes += [f"{name}: left out {what}" for what in document.get("left_out", ())]
    dots = sum(len(document["strokes"]) for document in documents) - len(found)
    if not found:
        notes.append(f"{name} has {_NOTHING[campaign.kind]}.")
    elif dots and campaign.kind == answers.STROKE:
        notes.append(f"{name}: left out {dots:,} of its strokes, since a dot has nothing to label.")
    return found


def _unpack(name: str, data: bytes) -> Iterator[tuple[str, bytes]]:
    if not data.startswith(b"PK"):
        yield name, data
        return
    try:
        yield from _members(name, data)
    except InkError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OSError, ValueError) as error:
        raise InkError(f"{name} is a damaged zip ({error}).") from None


def _members(name: str, data: bytes) -> Iterator[tuple[str, bytes]]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "content.xml" in archive.namelist():
            # A Xournal++ notebook is a zip too, but one document.
            yield name, data
            return
        members = [member for member in archive.infolist() if not member.is_dir() and not _hidden(member.filename)]
        if len(members) > MAX_FILES:
            raise Refusal(f"{name} has {len(members):,} files; the limit is {MAX_FILES:,}.", 413)
        # For these two methods zipfile unpacks no more than it is asked for, so declared sizes are a bound.
        if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
            raise InkError(f"{name} is packed in an unusual way. Zip the files with the ordinary method, Deflate.")
        if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
            raise Refusal(f"{name} unpacks to more than {MAX_UNPACKED_BYTES // 2**20} MiB. Upload it in parts.", 413)
        if any(member.flag_bits & 1 for member in members):
            raise InkError(f"{name} is protected by a password. Zip the files without one.")
        for member in sorted(members, key=lambda member: member.filename):
            with archive.open(member) as file:
                yield member.filename, file.read(member.file_size)


def _hidden(name: str) -> bool:
    """What file managers slip into a zip."""
    return any(part.startswith(".") or part in ("__MACOSX", "Thumbs.db") for part in PurePosixPath(name).parts)
