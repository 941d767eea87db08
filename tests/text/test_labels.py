from types import SimpleNamespace

from recognition.text.labels import read_labels


def test_a_label_that_carries_meaning_is_doubted_sooner():
    reader = SimpleNamespace(read=lambda inks, roles, cache: [[{"text": "a", "confidence": 0.7}] for _ in inks])
    roles = ["statement", "state", "transition", "port"]
    labels = [{"strokes": [0]} for _ in roles]
    read_labels(labels, roles, [None], reader, None)
    assert [label["doubtful"] for label in labels] == [False, False, True, True]
