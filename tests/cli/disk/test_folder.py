"""A folder as the target. tests/vm/test_disks.py fills whole volumes."""

import fcntl
import os

import pytest

from tests.cli.command import SEED, Terminal, error, output, run
from tests.cli.disk.support import GIB, MIB, injected, report, run_printed_command, spans

FIRST, SECOND = "fastrand-000000.fill", "fastrand-000001.fill"


@pytest.fixture
def card(tmp_path):
    (tmp_path / "card").mkdir()
    return tmp_path / "card"


@pytest.fixture
def two_files(card):
    """A fill of 4 MiB that straddles the end of the first file, whose start is a hole."""
    (card / FIRST).touch()
    os.truncate(card / FIRST, GIB - 2 * MIB)
    said = output("fill", card, "--offset", str(GIB - 2 * MIB), "--size", "4M", "--verify", *SEED)
    assert b"OK" in said
    return card


def test_a_folder_is_named_as_it_is_whatever_the_path(card, tmp_path):
    (card / "photo").write_text("kept")
    assert run("fill", "card/.", "--size", "1M").returncode == 0
    assert sorted(os.listdir(tmp_path)) == ["card", "card.fill.json", "card.seed"]
    assert sorted(os.listdir(card)) == [FIRST, "photo"] and (card / "photo").read_text() == "kept"
    assert b"OK" in output("verify", "card/")
    assert "--yes" in error(2, "fill", card, "--size", "1M", *SEED)


def test_the_files_hold_one_stream(two_files):
    with (two_files / FIRST).open("rb") as first:
        first.seek(GIB - 2 * MIB)
        held = first.read() + (two_files / SECOND).read_bytes()
    assert held == output("bytes", "4M", "--offset", str(GIB - 2 * MIB), *SEED)
    assert (two_files / FIRST).stat().st_size == GIB


def test_short_and_lost_files_are_missing(two_files):
    os.truncate(two_files / FIRST, GIB - MIB)
    found = report(two_files)
    assert (spans(found["missing"]), found["bytes"]["good"]) == ([(GIB - MIB, MIB)], 3 * MIB)
    os.remove(two_files / SECOND)
    assert spans(report(two_files)["missing"]) == [(GIB - MIB, 3 * MIB)]
    os.remove(two_files / FIRST)
    assert report(two_files)["bytes"]["missing"] == 4 * MIB


def test_a_file_that_is_a_link_or_in_use_is_refused(card, filled, stream):
    (card / SECOND).symlink_to(filled)
    assert "not a regular file" in error(1, "fill", card, "--yes", "--size", "1M")
    filled.replace(card / SECOND)
    with (card / SECOND).open("r+b") as holder:
        fcntl.flock(holder, fcntl.LOCK_EX)
        assert "in use" in error(1, "fill", card, "--yes", "--size", "1M")
    assert os.listdir(card) == [SECOND] and (card / SECOND).read_bytes() == stream


def test_a_terminal_is_asked_before_a_whole_volume_is_filled(card):
    with Terminal() as terminal:
        os.write(terminal.keyboard, b"no\n")
        result = run("fill", card, stdin=terminal.device, **injected("pwrite64:error=EROFS"))
    assert result.returncode == 1 and b"free space" in result.stderr and not os.listdir(card)


def test_a_fill_with_no_size_resumes_and_ends_when_the_volume_is_full(card):
    stopped = run("fill", card, **injected("pwrite64:error=EROFS:when=2+"))
    assert stopped.returncode == 1 and b"--size" not in stopped.stderr
    assert report(card, "--quiet")["verdict"] == "unfinished"
    resumed = run("fill", card, **injected("pwrite64:error=ENOSPC:when=2+"))
    assert b"resuming" in resumed.stderr and b"The volume is full" in resumed.stdout
    assert run_printed_command(resumed.stdout).returncode == resumed.returncode == 0
    found = report(card, "--quiet")
    assert (found["verdict"], found["checked"]) == ("intact", (card / FIRST).stat().st_size)
