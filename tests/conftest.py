import os

import pytest
from hypothesis import settings

from recognition.training.corpus import corpus_folder

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


def require(present, what):
    """Skip without something that only CI is sure to have."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


@pytest.fixture(scope="session")
def corpus():
    require(corpus_folder().is_dir(), "the corpus (set SKETCHWEB_CORPUS)")
    return corpus_folder()
