import numpy as np
import pytest

from recognition.ink.cache import Cache
from recognition.ink.plane import to_points
from recognition.text.reader import Reader
from recognition.text.words import SHIPPED_WORDS
from recognition.training.compose.hand import Hand


def write(text, seed=0, tool="pen", height=20):
    """Generated strokes, in a hand that the network was not trained on."""
    return [to_points(line) for line in Hand(np.random.default_rng(seed), tool, mess=0.5).write(text, height)]


@pytest.fixture(scope="session")
def reader():
    return Reader.load(SHIPPED_WORDS.parent)


@pytest.fixture
def read(reader):
    return lambda strokes, role="free": reader.read([strokes], [role], Cache(100))[0][0]["text"]
