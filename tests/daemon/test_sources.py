"""What reaches the control node, from sources that behave in every way."""

import os
import re
import signal
import time
from pathlib import Path
from random import Random

import pytest

from tests.daemon.sandbox import BATCH, RELEASE, SANITIZED, WITHOUT_IO_URING, wait_for

both = pytest.mark.usefixtures("either_io")
STUCK = b"\xff" * BATCH


def noise(size, seed=0):
    return Random(seed).randbytes(size)


def test_built_in_sources_feed_at_start(daemon):
    daemon.configure("", built_in=["getrandom", "cpu", "hwrng"], interval="1h")
    daemon.file("hwrng", noise(2 * BATCH))
    daemon.start()
    assert daemon.source("getrandom")["bytes"] == BATCH
    source = daemon.wait_for_source("hwrng", state="ok", bytes=BATCH, failures=0)
    assert abs(source["last_success"] - time.time()) < 600
    assert noise(BATCH) in daemon.fed()


def test_cpu_source_gives_distinct_words(daemon):
    daemon.configure("", built_in=["cpu"])
    daemon.start()
    if daemon.source("cpu")["state"] == "missing":
        assert not re.search(r"\b(rdseed|rng)\b", Path("/proc/cpuinfo").read_text())
        pytest.skip("this processor has no seed instruction")
    daemon.wait_for_feeds(4)
    words = re.findall(b".{8}", daemon.fed(), re.DOTALL)
    assert len(set(words)) == len(words) >= 512


@both
def test_missing_source_is_normal_and_is_picked_up_later(daemon):
    daemon.configure(daemon.file("late"), built_in=["getrandom"])
    daemon.start()
    daemon.wait_for_source("late", state="missing")
    daemon.wait_for_feeds(5)
    assert daemon.status()["healthy"]
    assert daemon.log().count("late: missing") == 1
    daemon.file("late", noise(BATCH))
    daemon.wait_for_source("late", bytes=BATCH, failures=0)


@both
def test_blocked_sources_delay_nothing(daemon, writer):
    sections = [daemon.fifo(f"blocked{i}") for i in range(28)]
    daemon.configure("".join(sections) + daemon.file("good", noise(5 * BATCH)))
    for i in range(20):
        writer(f"blocked{i}")
    daemon.start()
    daemon.wait_for_source("good", state="exhausted")
    assert daemon.fed() == noise(5 * BATCH)
    for i in range(28):
        daemon.wait_for_source(f"blocked{i}", state="waiting", failures=0)


@both
def test_slow_source_is_fed_only_after_a_whole_startup_test(daemon, writer):
    daemon.configure(daemon.fifo("slow"), built_in=["getrandom"])
    data, pipe = noise(BATCH), writer("slow")
    daemon.start()
    for at in range(0, BATCH - 1, 93):
        pipe.write(data[at : at + 93])
        daemon.wait_for_feeds(2)
    assert data[:16] not in daemon.fed()
    pipe.write(data[-1:])
    daemon.wait_for_source("slow", bytes=BATCH)
    assert data in daemon.fed()


@both
def test_fifo_survives_its_writers_and_being_made_anew(daemon):
    daemon.configure(daemon.fifo("pipe"))
    daemon.start()
    data = noise(2 * BATCH)
    for piece in (data[:500], data[500:BATCH]):
        (daemon.folder / "pipe").write_bytes(piece)
    daemon.wait_for_source("pipe", bytes=BATCH, state="waiting")
    os.mkfifo(daemon.folder / "new")
    os.rename(daemon.folder / "new", daemon.folder / "pipe")

    def open_once_read():
        try:
            return os.open(daemon.folder / "pipe", os.O_WRONLY | os.O_NONBLOCK)
        except OSError:
            return None

    with os.fdopen(wait_for(open_once_read), "wb") as pipe:
        pipe.write(data[BATCH:])
    daemon.wait_for_source("pipe", bytes=2 * BATCH)
    assert daemon.fed() == data


@both
def test_ready_ended_and_blocked_sources_do_not_spin(daemon, writer):
    sections = daemon.fifo("ready") + daemon.fifo("blocked") + daemon.fifo("lonely")
    daemon.configure(sections + daemon.file("ended", b""), interval="1h")
    writer("ready").write(noise(4 * BATCH))
    writer("blocked")
    daemon.start()
    daemon.wait_for_source("ready", state="ok")
    daemon.wait_for_source("ended", state="exhausted")
    assert daemon.cpu_share(0.3) < 0.1
    assert daemon.fed() == noise(BATCH)


@both
def test_source_stuck_mid_run_is_set_aside_and_recovers(daemon, writer):
    daemon.configure(daemon.fifo("usb"))
    pipe = writer("usb")
    daemon.start()
    pipe.write(noise(2 * BATCH))
    daemon.wait_for_source("usb", bytes=2 * BATCH, failures=0)

    pipe.write(noise(900, seed=1) + STUCK[900:])
    source = daemon.wait_for_source("usb", failures=1, health_failures=1, state="failed")
    assert source["detail"] == "repetition count test"
    daemon.wait_for_log("source usb: failed: repetition count test")

    pipe.write(noise(BATCH, seed=2))
    daemon.wait_for_source("usb", bytes=3 * BATCH)
    assert daemon.fed() == noise(2 * BATCH) + noise(BATCH, seed=2)


def test_bad_samples_queued_in_a_fifo_do_not_outlast_the_fault(daemon, writer):
    daemon.configure(daemon.fifo("usb"))
    pipe = writer("usb")
    pipe.write(STUCK * 4)
    daemon.start()
    daemon.wait_for_source("usb", state="failed")
    pipe.write(noise(BATCH))
    daemon.wait_for_source("usb", bytes=BATCH, failures=1)


def end_the_file(daemon):
    pass


def remove_the_file(daemon):
    (daemon.folder / "seed").unlink()


def replace_the_file_by_a_short_one(daemon):
    daemon.file("new", noise(BATCH - 1))
    os.rename(daemon.folder / "new", daemon.folder / "seed")


def reload_with_another_claim(daemon):
    daemon.configure(daemon.file("seed") + "min_entropy = 0.5", built_in=["getrandom"])
    daemon.reload()


@pytest.mark.parametrize(
    "event",
    [end_the_file, remove_the_file, replace_the_file_by_a_short_one, reload_with_another_claim],
)
def test_failed_source_stays_failed_until_a_startup_test_passes(daemon, event):
    daemon.configure(daemon.file("seed", bytes(1500)), built_in=["getrandom"])
    daemon.start()
    daemon.wait_for_source("seed", failures=1)
    event(daemon)
    daemon.wait_for_feeds(15)
    expected = {"state": "failed", "detail": "repetition count test", "failures": 1, "bytes": 0}
    assert daemon.source("seed").items() >= expected.items()
    assert 'fastrand_source_state{source="seed",state="failed"} 1' in daemon.request("/metrics")[1]

    daemon.file("new", noise(BATCH))
    os.rename(daemon.folder / "new", daemon.folder / "seed")
    daemon.wait_for_source("seed", state="exhausted", bytes=BATCH)


def test_biased_source_fails_the_proportion_test(daemon):
    biased = bytes(byte if i % 3 else 7 for i, byte in enumerate(noise(BATCH)))
    daemon.configure(daemon.file("biased", biased) + "min_entropy = 4")
    daemon.start()
    daemon.wait_for_source("biased", state="failed", detail="adaptive proportion test")
    assert daemon.fed() == b""


def test_run_is_counted_across_batches(daemon):
    data = noise(BATCH - 30) + STUCK[:60] + noise(BATCH - 30, seed=1)
    daemon.configure(daemon.file("seed", data))
    daemon.start()
    daemon.wait_for_source("seed", failures=1)
    assert daemon.fed() == data[:BATCH]


def test_backoff_doubles_to_its_limit_and_ends_with_a_good_batch(daemon):
    data = STUCK * 7 + noise(BATCH) + STUCK
    daemon.configure("max_backoff = 200ms\n" + daemon.file("stuck", data))
    started = time.monotonic()
    daemon.start()
    daemon.wait_for_source("stuck", failures=8)
    assert daemon.stop() == 0
    delays = [int(ms) for ms in re.findall(r"next try in (\d+)ms", daemon.log())]
    assert delays == [10, 20, 40, 80, 160, 200, 200, 10]
    assert time.monotonic() - started > 0.7


@both
def test_unreadable_source_is_reported(daemon):
    (daemon.folder / "folder").mkdir()
    daemon.configure(daemon.file("folder"))
    daemon.start()
    daemon.wait_for_source("folder", state="failed", detail="Is a directory", health_failures=0)


@both
def test_regular_file_is_used_once_whatever_the_reloads(daemon):
    data = noise(2 * BATCH + 100)
    section = daemon.file("seed", data)
    daemon.configure(section)
    daemon.start()
    daemon.wait_for_source("seed", state="exhausted", bytes=len(data))

    os.link(daemon.folder / "seed", daemon.folder / "alias")
    for name, text in [
        ("seed", section),
        ("seed", section + "min_entropy = 2"),
        ("other", daemon.file("other", b"")),
        ("alias", daemon.file("alias")),
    ]:
        daemon.configure(text)
        daemon.reload()
        daemon.wait_for_source(name, state="exhausted")
    assert daemon.fed() == data


@both
def test_two_sources_never_share_bytes_of_one_file(daemon):
    data = noise(8 * BATCH)
    daemon.configure(daemon.file("one", data) + daemon.file("two"))
    (daemon.folder / "two").symlink_to("one")
    daemon.start()
    for name in ("one", "two"):
        daemon.wait_for_source(name, state="exhausted")
    fed = daemon.fed()
    assert len(fed) == len(data)
    assert all(data[at : at + BATCH] in fed for at in range(0, len(data), BATCH))


def test_appended_and_replaced_files_are_read_on(daemon):
    daemon.configure(daemon.file("seed", noise(BATCH)))
    daemon.start()
    daemon.wait_for_source("seed", state="exhausted")
    with (daemon.folder / "seed").open("ab") as file:
        file.write(noise(300, seed=1))
    daemon.wait_for_source("seed", bytes=BATCH + 300)

    # A new file needs a start-up test of its own, which the first is too short for.
    daemon.file("new", noise(200, seed=2))
    os.rename(daemon.folder / "new", daemon.folder / "seed")
    detail = "end of file after 200 of the 1024 bytes that the start-up test needs"
    daemon.wait_for_source("seed", detail=detail)
    daemon.file("new", noise(BATCH, seed=3))
    os.rename(daemon.folder / "new", daemon.folder / "seed")
    daemon.wait_for_source("seed", bytes=2 * BATCH + 300)
    assert daemon.fed() == noise(BATCH) + noise(300, seed=1) + noise(BATCH, seed=3)


@both
def test_reloads_release_blocked_sources(daemon, writer):
    daemon.configure("", built_in=["getrandom"], interval="1h")
    daemon.start()
    descriptors = len(daemon.open_files())
    for i in range(5):
        daemon.configure(daemon.fifo(f"pipe{i}"))
        writer(f"pipe{i}")
        daemon.reload()
        daemon.wait_for_source(f"pipe{i}", state="waiting")
    daemon.configure("", built_in=["getrandom"], interval="1h")
    daemon.reload()
    wait_for(lambda: len(daemon.open_files()) <= descriptors)


@both
@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT], ids=lambda how: how.name)
def test_signal_ends_it_despite_a_blocked_source(daemon, writer, how):
    daemon.configure(daemon.fifo("blocked"), interval="1h")
    writer("blocked")
    daemon.start()
    wait_for(lambda: any(name.endswith("/blocked") for name in daemon.open_files()))
    assert daemon.stop(how) == 0
    assert not daemon.socket.exists()


def test_forbidden_io_uring_is_mentioned_once(daemon):
    daemon.command = WITHOUT_IO_URING + SANITIZED
    daemon.configure(daemon.file("seed", noise(3 * BATCH)))
    daemon.start()
    daemon.reload()
    daemon.wait_for_source("seed", bytes=3 * BATCH)
    assert daemon.status()["io"] == "threads"
    assert daemon.log().count("io_uring") == 1


def mappings_holding(daemon, secret):
    """The flags of each writable mapping that holds a piece of the secret."""
    pieces = [secret[at : at + 16] for at in range(0, len(secret) - 16, 16)]
    smaps = Path(f"/proc/{daemon.process.pid}/smaps").read_text()
    found = []
    with open(f"/proc/{daemon.process.pid}/mem", "rb", buffering=0) as memory:
        for start, end, flags in re.findall(r"(?ms)^(\w+)-(\w+) rw-p.*?^VmFlags:(.*?)$", smaps):
            content = os.pread(memory.fileno(), int(end, 16) - int(start, 16), int(start, 16))
            if any(piece in content for piece in pieces):
                found.append(flags.split())
    return found


@pytest.mark.parametrize("ending", [noise(24, seed=1), STUCK[:24]], ids=["fed", "failed"])
def test_samples_are_kept_out_of_dumps_and_then_wiped(daemon, writer, ending):
    daemon.command = RELEASE
    daemon.configure(daemon.fifo("pipe") + "min_entropy = 4", interval="1h")
    secret, pipe = noise(BATCH - len(ending)), writer("pipe")
    pipe.write(secret)
    daemon.start()
    [flags] = wait_for(lambda: mappings_holding(daemon, secret))
    assert "dd" in flags
    pipe.write(ending)
    daemon.wait_for_source("pipe", state="failed" if ending in STUCK else "ok")
    assert mappings_holding(daemon, secret) == []
