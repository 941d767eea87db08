import pytest

from recognition.training.compose.pool import load_pool


@pytest.fixture(scope="package")
def pool(corpus):
    return load_pool(corpus)
