import pytest

from tests.assignments.cast import Teacher


@pytest.fixture
def teacher(inline_jobs):
    return Teacher()


@pytest.fixture
def student(teacher):
    return teacher.student("ana", identifier="ana@example.org")
