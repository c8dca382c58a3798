"""fastrand-clonecheck on made-up logs. tests/vm/test_restore.py runs it in clones."""

import struct
import subprocess

import pytest

from tools.guest.clonecheck import CLONECHECK


def clonecheck(*words):
    return subprocess.run([CLONECHECK, *words], capture_output=True, text=True)


def log(clone, run=1):
    """Restored at round 10. getrandom repeats for five rounds, one round late in clone 1."""
    rounds = b""
    for at in range(1, 31):
        own = at if at <= 10 else at + 1000 * (clone + 1)
        kernel = at if at <= 10 else at - clone if at <= 15 + clone else own
        rounds += struct.pack("6Q", at * 100_000 + clone * (at > 10), at, kernel, own, 0, own)
    return b"FRCLONE1" + struct.pack("Q", run) + rounds


def compare(folder, first, second):
    (folder / "a").write_bytes(first)
    (folder / "b").write_bytes(second)
    return clonecheck("compare", folder / "a", folder / "b")


def test_the_table(tmp_path):
    rows = compare(tmp_path, log(0), log(1)).stdout.splitlines()
    assert rows[0].startswith("20 draws from each source")
    assert [" ".join(row.split()) for row in rows[3:]] == [
        "private generator 20 throughout",
        "getrandom 5 for 0.5 ms",
        "/dev/urandom 0 never",
        "libfastrand 0 never",
    ]


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        (log(0), "never part"),
        (log(1, run=2), "two runs"),
        (log(1)[:-1], "cut short"),
        (b"", "not a log"),
    ],
    ids=["same", "other-run", "cut", "empty"],
)
def test_logs_that_cannot_be_compared(tmp_path, second, cause):
    result = compare(tmp_path, log(0), second)
    assert (result.returncode, result.stdout) == (1, "") and cause in result.stderr


def test_record_keeps_an_existing_file(tmp_path):
    (tmp_path / "log").write_text("mine")
    assert "exists" in clonecheck("record", tmp_path / "log").stderr
    assert (tmp_path / "log").read_text() == "mine"
