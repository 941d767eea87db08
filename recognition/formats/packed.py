"""Unpacking gzip, zip and zlib data without ever holding more than the limit."""

import gzip
import io
import zipfile
import zlib

from recognition.ink.document import InkError

GZIP = b"\x1f\x8b"
ZIP = b"PK\x03\x04"
UNPACKED = " when unpacked"
_XOURNAL_MEMBER = "content.xml"


def check_length(length: int, limit: int | None, when: str = "") -> None:
    if limit is not None and length > limit:
        raise InkError(f"The file is larger than the limit of {limit / 2**20:.3g} MB{when}.")


def check_size(data: bytes, limit: int | None, when: str = "") -> bytes:
    check_length(len(data), limit, when)
    return data


def inflate(data: bytes, limit: int | None, raw: bool = False) -> bytes:
    """A zlib stream or, if `raw`, one with no header."""
    try:
        stream = zlib.decompressobj(-zlib.MAX_WBITS if raw else zlib.MAX_WBITS)
        return check_size(stream.decompress(data, 0 if limit is None else limit + 1), limit, UNPACKED)
    except zlib.error as error:
        raise InkError(f"The file cannot be unpacked: {error}.") from None


def unpack(data: bytes, limit: int | None) -> bytes:
    """What a gzip file or a Xournal++ package holds. Any other file comes back as it is."""
    most = -1 if limit is None else limit + 1
    try:
        if data.startswith(GZIP):
            with gzip.GzipFile(fileobj=io.BytesIO(data)) as stream:
                data = stream.read(most)
        elif data.startswith(ZIP):
            with zipfile.ZipFile(io.BytesIO(data)) as package:
                if _XOURNAL_MEMBER in package.namelist():
                    entry = package.getinfo(_XOURNAL_MEMBER)
                    # zipfile bounds its output for these two methods only.
                    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                        raise NotImplementedError("its compression method is not accepted")
                    with package.open(entry) as member:
                        data = member.read(most)
    except (OSError, EOFError, ValueError, RuntimeError, zlib.error, zipfile.BadZipFile) as error:
        raise InkError(f"The file cannot be unpacked: {error}.") from None
    return check_size(data, limit, UNPACKED)
