import pytest

from tests.lib.binding import Library
from tests.lib.mocked import mocked_library


@pytest.fixture(scope="session")
def library():
    return Library()


@pytest.fixture
def mocked(tmp_path):
    return mocked_library(tmp_path)
