"""fill on files. tests/vm/test_disks.py has the block devices."""

import fcntl
import os
import re
import resource
import shlex
import signal
import subprocess

import pytest

from tests.cli.command import (
    ALGORITHMS,
    RELEASE,
    SANITIZED,
    SEED,
    TIMEOUT,
    Terminal,
    error,
    output,
    peak_mib,
    run,
    wait_until,
)
from tests.cli.disk.support import MIB, SIZE, injected, report, run_printed_command


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_fill_writes_the_seeded_stream(target, algorithm):
    options = [*SEED, "--algorithm", algorithm, "--personalization", "disk 1"]
    assert b"OK" in output("fill", target, "--size", str(SIZE), "--verify", *options)
    assert target.read_bytes() == output("bytes", str(SIZE), *options)
    assert target.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(("offset", "size"), [(0, 1), (5, 10), (4095, 2), (MIB - 3, 2 * MIB + 9)])
def test_a_range_keeps_its_place_in_the_stream_and_leaves_the_rest(target, stream, offset, size):
    target.write_bytes(b"x" * SIZE)
    options = [*SEED, "--offset", str(offset), "--size", str(size)]
    output("fill", target, "--yes", *options)
    end = offset + size
    assert target.read_bytes() == b"x" * offset + stream[offset:end] + b"x" * (SIZE - end)
    assert report(target, *options)["verdict"] == "intact"


def test_a_new_seed_is_saved_and_never_replaced(target, tmp_path):
    first = run("fill", target.name, "--size", "1M")
    seed = tmp_path / "target.seed"
    assert first.returncode == 0 and b"target.seed" in first.stderr
    assert seed.stat().st_mode & 0o777 == 0o600
    saved, written = seed.read_text(), target.read_bytes()
    assert written == output("bytes", "1M", "--seed", saved)
    assert b"OK" in output("verify", target)
    assert b"OK" in run_printed_command(first.stdout, cwd="/").stdout

    assert "never replaced" in error(1, "fill", target, "--yes")
    assert (seed.read_text(), target.read_bytes()) == (saved, written)
    assert run("fill", target, "--yes", "--save-seed", "second").returncode == 0
    assert (tmp_path / "second").read_text() != saved


def test_nothing_is_written_unless_the_seed_is_saved(filled, stream, tmp_path):
    lost = ["--yes", "--save-seed", "missing/seed"]
    assert "cannot save the seed" in error(1, "fill", filled, *lost)
    assert "cannot save the seed" in error(1, "fill", "new", "--size", "1M", *lost)
    assert filled.read_bytes() == stream
    assert list(tmp_path.iterdir()) == [filled]


def test_overwriting_needs_consent(target, tmp_path):
    target.write_bytes(b"precious")
    assert "--yes" in error(2, "fill", target, input=b"yes\n")
    for answer, status in [(b"y\n", 1), (b"\n", 1), (b"yes\n", 0)]:
        assert target.read_bytes() == b"precious" and list(tmp_path.iterdir()) == [target]
        with Terminal() as terminal:
            os.write(terminal.keyboard, answer)
            result = run("fill", target, stdin=terminal.device)
        assert result.returncode == status and b"a file of 8" in result.stderr
    assert target.read_bytes() != b"precious"


@pytest.mark.parametrize("lock", [fcntl.flock, fcntl.lockf])
def test_a_locked_file_is_refused(filled, stream, lock):
    with filled.open("r+b") as holder:
        lock(holder, fcntl.LOCK_EX)
        assert "in use" in error(1, "fill", filled, "--yes", "--seed", "other")
    assert filled.read_bytes() == stream


@pytest.mark.parametrize(
    ("status", "command", "cause"),
    [
        (2, "fill new", "give --size"),
        (2, "fill - --size 1", "must name"),
        (2, "fill . --offset 1", "passes the end"),
        (2, "verify . --seed a", "no files of a fill"),
        (1, "fill fifo --size 1", "neither a block device nor a regular file"),
        (2, "fill seed --seed-file seed --yes", "also the seed file"),
        (2, "fill seed --offset 4 --yes", "passes the end"),
        (2, "fill new --size 1 --json", "needs --verify"),
        (2, "fill new --size 1 --algorithm fastest", "fastest"),
        (2, "fill new --size 1 --seed a --save-seed b", "is for a new seed"),
        (1, "verify new --seed a", "No such file"),
        (2, "verify seed", "no 'seed.seed' here"),
    ],
)
def test_refusals_change_nothing(status, command, cause, tmp_path):
    os.mkfifo("fifo")
    (tmp_path / "seed").write_text("seed")
    assert cause in error(status, *command.split())
    assert sorted(os.listdir()) == ["fifo", "seed"] and (tmp_path / "seed").read_text() == "seed"


def test_any_name_stays_text_in_json_and_in_a_printed_command(tmp_path):
    name = 'it\'s "a"\n$(touch oops) é'
    result = run("fill", name, "--size", "1K", "--personalization", "a 'b'")
    assert run_printed_command(result.stdout, cwd=tmp_path).returncode == 0
    assert report(name, "--quiet")["target"] == name
    assert sorted(os.listdir()) == [name, f"{name}.fill.json", f"{name}.seed"]


@pytest.mark.parametrize("exists", [False, True])
def test_a_file_past_the_size_limit_is_refused_at_once(target, exists):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2 * MIB, 2 * MIB))

    if exists:
        target.write_bytes(b"precious")
    for options in (["--size", "3M"], ["--offset", "1P", "--size", "1"]):
        assert "ulimit -f" in error(1, "fill", target, "--yes", *options, preexec_fn=limit)
    assert [file.read_bytes() for file in target.parent.iterdir()] == [b"precious"] * exists
    assert run("fill", target, "--yes", "--size", "2M", preexec_fn=limit).returncode == 0


def test_a_fill_that_runs_out_of_room_prints_how_to_resume(target, stream):
    full = injected("pwrite64:error=ENOSPC:when=2+")
    stopped = run("fill", target, "--size", str(SIZE), "--verify", *SEED, **full)
    kept = target.read_bytes()
    assert stopped.returncode == 1 and b"once there is room" in stopped.stderr
    assert f"--offset {len(kept)}".encode() in stopped.stderr

    target.write_bytes(b"x" * len(kept))
    assert b"another disk or file" in run_printed_command(stopped.stderr).stderr
    assert target.read_bytes() == b"x" * len(kept)

    target.write_bytes(kept)
    resumed = run_printed_command(stopped.stderr)
    assert resumed.returncode == 0 and b"Read 4.0 MiB" in resumed.stdout
    assert target.read_bytes() == stream
    assert report(target)["written"] == SIZE


@pytest.mark.parametrize("cause", ["EFBIG", "ENOSPC"])
def test_a_fill_that_can_never_fit_prints_how_to_verify(target, cause):
    size = os.statvfs(".").f_blocks * os.statvfs(".").f_frsize + MIB
    full = injected(f"pwrite64:error={cause}:when=2+")
    stopped = run("fill", target, "--size", str(size), **full)
    assert stopped.returncode == 1 and b"resume" not in stopped.stderr
    assert b"OK" in run_printed_command(stopped.stderr).stdout


@pytest.mark.parametrize(
    ("command", "call", "stage"),
    [(["fill", "--yes"], "pwrite64", "Writing"), (["verify"], "pread64", "Verifying")],
)
def test_sigusr1_prints_the_progress_and_the_run_goes_on(filled, stream, command, call, stage):
    signalled = injected(f"{call}:signal=USR1:when=1", "-P", filled)
    result = run(*command, filled, "--quiet", *SEED, **signalled)
    assert result.returncode == 0 and filled.read_bytes() == stream
    assert re.match(rf"{stage}: \d\.0 MiB of 4\.0 MiB \(\d+%\), .* left\n", result.stderr.decode())


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_an_interrupted_fill_prints_how_to_resume(target, number):
    def heed_the_signal():
        signal.signal(number, signal.SIG_DFL)

    command = [SANITIZED, "fill", target, "--size", "1T"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, preexec_fn=heed_the_signal) as process:
        wait_until(lambda: target.exists() and target.stat().st_size > 2 * MIB)
        process.send_signal(number)
        words = shlex.split(process.communicate(timeout=TIMEOUT)[1].decode().splitlines()[-1])
    assert process.returncode == -number
    offset, size = (int(words[words.index(flag) + 1]) for flag in ("--offset", "--size"))
    assert offset == target.stat().st_size and offset + size == 1 << 40
    words[words.index("--size") + 1] = "1M"
    assert b"OK" in output(*words[1:], "--verify")


def test_memory_does_not_grow_with_the_size_or_the_damage(target):
    assert peak_mib(RELEASE, "fill", target, "--size", "128M", *SEED) < 16
    os.truncate(target, 512 * MIB)
    assert peak_mib(RELEASE, "verify", target, "--json", *SEED) < 16
