"""Reading settings from the environment. docs/settings.md lists them."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

PACKAGE = Path(__file__).resolve().parent
IN_CHECKOUT = (PACKAGE.parent / "manage.py").exists()

names_read: set[str] = set()
"""So that a check can name a variable that is set and never read, which is most likely a slip."""


class BadSetting(Exception):
    """A setting that cannot be used, with a hint.

    Not Django's ImproperlyConfigured, which its command line hides behind "unknown command".
    """

    def __init__(self, name: str, problem: str, hint: str) -> None:
        super().__init__(f"{name} {problem}.\nHint: {hint}.")


def use_one_thread() -> None:
    """Call before importing numpy or torch. Their thread pools collapse when another process takes a core."""
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ.setdefault(name, "1")


def text(name: str) -> str:
    names_read.add(name)
    return os.environ.get(name, "").strip()


def words(name: str) -> list[str]:
    return text(name).replace(",", " ").split()


def choice(name: str, *options: str) -> str:
    """One of `options`, the first by default."""
    value = text(name).lower() or options[0]
    if value not in options:
        raise BadSetting(name, f"is {text(name)!r}", f"use one of {', '.join(options)}")
    return value


def count(name: str, default: int) -> int:
    value = text(name) or str(default)
    if not value.isdecimal() or int(value) < 1:
        raise BadSetting(name, f"is {value!r}", f"use a whole number of 1 or more, such as {default}")
    return int(value)


def url(name: str, schemes: tuple[str, ...], example: str) -> str:
    value = text(name)
    with suppress(ValueError):
        parts = urlsplit(value)
        if not value or (parts.scheme in schemes and parts.port != 0):
            return value
    # The value is not repeated, since it may hold a password.
    raise BadSetting(name, f"is not a {schemes[0]} address", f"write it like {example}")


def public_url() -> str:
    example = "https://sketch.example.org"
    value = url("SKETCHWEB_URL", ("https", "http"), example).rstrip("/").lower()
    parts = urlsplit(value)
    if value and (not parts.hostname or value != f"{parts.scheme}://{parts.netloc}"):
        raise BadSetting("SKETCHWEB_URL", "must name a host and no path", f"write it like {example}")
    return value


def data_folder() -> Path:
    if text("SKETCHWEB_DATA"):
        return Path(text("SKETCHWEB_DATA")).expanduser().resolve()
    if IN_CHECKOUT:
        return PACKAGE.parent / "data"
    return Path(text("XDG_DATA_HOME") or Path.home() / ".local" / "share") / "sketchweb"


def make_data_folder() -> None:
    """Make the folder and its secret key if they are not there."""
    key = data_folder() / "secret-key"
    try:
        key.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not key.exists():
            # A link is atomic and never overwrites, so processes that start together agree on one whole key.
            with tempfile.NamedTemporaryFile("w", dir=key.parent) as draft, suppress(FileExistsError):
                draft.write(secrets.token_urlsafe(48))
                draft.flush()
                os.link(draft.name, key)
    except OSError as error:
        problem = f"({key.parent}) cannot be written: {error.strerror}"
        raise BadSetting("SKETCHWEB_DATA", problem, "name a folder that this user may write in") from error


def secret_key() -> str:
    if given := text("SKETCHWEB_SECRET_KEY"):
        if len(given) < 50:
            hint = "use 50 or more random characters, such as the output of `openssl rand -hex 32`"
            raise BadSetting("SKETCHWEB_SECRET_KEY", "is too short", hint)
        return given
    stored = data_folder() / "secret-key"
    # Commands that sign nothing make no data folder.
    return stored.read_text().strip() if stored.exists() else secrets.token_urlsafe(48)
