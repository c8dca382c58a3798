"""fill and verify on files. tests/vm/test_disks.py has the block devices."""

import fcntl
import json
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

MIB = 1 << 20
SIZE = 4 * MIB + 777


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


def overwrite(file, offset, data):
    with file.open("r+b") as opened:
        opened.seek(offset)
        opened.write(data)


def report(target, *options):
    result = run("verify", target, "--json", *(options or SEED))
    found = json.loads(result.stdout)
    assert result.returncode == (found["verdict"] != "intact"), result.stderr
    return found


def spans(entries):
    return [(entry["offset"], entry["length"]) for entry in entries]


def run_printed_command(text, **options):
    command = text.decode().splitlines()[-1]
    return subprocess.run(["bash", "-c", command], capture_output=True, timeout=TIMEOUT, **options)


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
        (1, "fill . --size 1", "is a folder"),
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


def test_damage_is_told_apart_and_merged(filled, stream):
    overwrite(filled, 1024, bytes(2048))
    overwrite(filled, 3072 + 511, bytes([stream[3072 + 511] ^ 1]))
    overwrite(filled, MIB - 512, bytes(MIB))
    overwrite(filled, SIZE - 1, bytes([stream[-1] ^ 0x80]))
    found = report(filled)
    assert found["verdict"] == "damaged"
    assert spans(found["zeroed"]) == [(1024, 2048), (MIB - 512, MIB)]
    assert spans(found["corrupted"]) == [(3072, 512), (4 * MIB + 512, 512)]
    assert spans(found["damaged"]) == [(1024, 2560), (MIB - 512, MIB), (4 * MIB + 512, 512)]
    assert sum(found["bytes"].values()) == found["checked"] == SIZE

    text = run("verify", filled, *SEED).stdout.decode()
    assert re.search(r"^ +1024 +2560  zeroed, corrupted$", text, re.M), text
    assert "in 3 ranges" in text


def test_the_summary_stays_short_and_json_has_everything(filled):
    starts = range(0, 4 * MIB, 4096)
    for start in starts:
        overwrite(filled, start, bytes(512))
    assert len(run("verify", filled, *SEED).stdout.splitlines()) <= 25
    assert spans(report(filled)["damaged"]) == [(start, 512) for start in starts]


def test_a_terminal_gets_a_map(filled):
    overwrite(filled, 2 * MIB + 49152, bytes(512))
    with Terminal() as terminal:
        run("verify", filled, *SEED, stdout=terminal.device)
        rows = re.findall(rb"B  ([.0]{64})\r", terminal.contents())
    assert rows == [b"." * 64, b".0" + b"." * 62]
    assert b"...." not in run("verify", filled, *SEED).stdout


def test_a_wrong_seed_is_not_called_damage(filled):
    for options in (["--seed", "other"], [*SEED, "--algorithm", "chacha20"]):
        assert report(filled, *options)["verdict"] == "wrong-seed"
    assert b"WRONG SEED" in run("verify", filled, "--seed", "other").stdout


def test_a_target_that_is_blank_short_or_smaller_than_it_says(filled, stream):
    os.truncate(filled, 3 * MIB)
    assert spans(report(filled, *SEED, "--size", "4M")["missing"]) == [(3 * MIB, MIB)]
    filled.write_bytes(stream[:MIB] + bytes(3 * MIB))
    assert report(filled)["verdict"] == "ends-early"
    filled.write_bytes(bytes(MIB))
    assert report(filled)["verdict"] == "blank"
    filled.write_bytes(stream[3 * MIB : 4 * MIB] * 4)
    found = report(filled)
    assert (found["verdict"], found["misplaced"]) == ("wraps", {"offset": 0, "written_to": 3 * MIB})


def test_any_name_stays_text_in_json_and_in_a_printed_command(tmp_path):
    name = 'it\'s "a"\n$(touch oops) é'
    result = run("fill", name, "--size", "1K", "--personalization", "a 'b'")
    assert run_printed_command(result.stdout, cwd=tmp_path).returncode == 0
    assert report(name, "--personalization", "a 'b'")["target"] == name
    assert sorted(os.listdir()) == [name, f"{name}.seed"]


def test_a_fill_that_runs_out_of_room_prints_how_to_resume(target, stream):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2 * MIB, 2 * MIB))

    stopped = run("fill", target, "--size", str(SIZE), "--verify", *SEED, preexec_fn=limit)
    assert stopped.returncode == 1 and f"--offset {2 * MIB}".encode() in stopped.stderr

    kept = target.read_bytes()
    target.write_bytes(b"x" * len(kept))
    assert b"another disk or file" in run_printed_command(stopped.stderr).stderr
    assert target.read_bytes() == b"x" * len(kept)

    target.write_bytes(kept)
    resumed = run_printed_command(stopped.stderr)
    assert resumed.returncode == 0 and b"Read 4.0 MiB" in resumed.stdout
    assert target.read_bytes() == stream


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
