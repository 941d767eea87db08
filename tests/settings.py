"""The product's settings, kept away from the developer's own data and services."""

import atexit
import os
import shutil
import tempfile

for name in ("DATABASE_URL", "REDIS_URL", "SKETCHWEB_URL"):
    os.environ.pop(name, None)
os.environ["SKETCHWEB_DATA"] = tempfile.mkdtemp(prefix="sketchweb-test-")
# Playwright leaves an event loop running in the thread that the tests share.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"
atexit.register(shutil.rmtree, os.environ["SKETCHWEB_DATA"], ignore_errors=True)

from sketchweb.settings import *  # noqa: E402, F403
from sketchweb.settings import DATA_FOLDER, DATABASES  # noqa: E402

# A file, since threads that share an in-memory database do not wait for each other's locks.
DATABASES["default"]["TEST"] = {"NAME": DATA_FOLDER / "test.sqlite3"}
DATABASES["default"]["OPTIONS"]["init_command"] = "PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Otherwise every test client lists the static files afresh.
WHITENOISE_AUTOREFRESH = True
