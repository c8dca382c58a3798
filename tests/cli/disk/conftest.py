import pytest

from tests.cli.command import SEED, output
from tests.cli.disk.support import SIZE


@pytest.fixture(scope="module")
def stream():
    return output("bytes", str(SIZE), *SEED)


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def target(tmp_path):
    return tmp_path / "target"


@pytest.fixture
def filled(target, stream):
    target.write_bytes(stream)
    return target
