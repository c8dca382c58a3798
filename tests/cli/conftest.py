import pytest

from tests.cli.command import LINES, SEED, output


@pytest.fixture
def file(tmp_path):
    (tmp_path / "lines").write_bytes(LINES)
    return tmp_path / "lines"


@pytest.fixture(scope="module")
def shuffled():
    return output("shuffle", *SEED, input=LINES)
