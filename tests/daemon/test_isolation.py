"""Nothing outside the daemon stops its feeding or its shutdown, or makes it spin."""

import os
import re
import resource
import select
import signal
import socket
import threading
from contextlib import ExitStack, suppress

import pytest

from tests.daemon.sandbox import BATCH, RELEASE, WITHOUT_IO_URING, wait_for

TCP = "--listen=127.0.0.1:0"
IDLE_SHARE = 0.08
FAILS_EVERY_TIME = "max_backoff = 1ms\n[source folder]\npath = /\n"


@pytest.fixture
def full_pipe():
    """Its two ends. It holds only newlines."""
    reader, writer = os.pipe2(os.O_NONBLOCK)
    with suppress(BlockingIOError):
        while True:
            os.write(writer, b"\n" * 4096)
    yield reader, writer
    os.close(reader)
    os.close(writer)


def wait_for_more_batches(daemon):
    """Without asking over HTTP."""
    target = len(daemon.fed()) + 5 * BATCH
    wait_for(lambda: len(daemon.fed()) >= target)


def begin_a_reload_that_hangs(daemon):
    daemon.start_on_mock_system()
    (daemon.folder / "hang-read").touch()
    daemon.configure("# hang", built_in=["getrandom"])
    daemon.process.send_signal(signal.SIGHUP)
    wait_for((daemon.folder / "hanging").exists)


def limit_descriptors(daemon, count):
    _, hard = resource.prlimit(daemon.process.pid, resource.RLIMIT_NOFILE)
    return resource.prlimit(daemon.process.pid, resource.RLIMIT_NOFILE, (count, hard))[0]


def test_stalled_log_reader_stops_neither_feeding_nor_shutdown(daemon, full_pipe):
    os.set_blocking(full_pipe[1], True)
    # It then has something to say before its first feed, too.
    daemon.command = WITHOUT_IO_URING + daemon.command
    daemon.configure(FAILS_EVERY_TIME, built_in=["getrandom"])
    daemon.start(stderr=full_pipe[1])
    wait_for_more_batches(daemon)
    assert daemon.stop() == 0
    assert not daemon.socket.exists()


@pytest.mark.parametrize("blocking", [True, False])
def test_log_accounts_for_every_line_once_it_is_read_again(daemon, full_pipe, blocking):
    reader, writer = full_pipe
    os.set_blocking(writer, blocking)
    daemon.configure(FAILS_EVERY_TIME, interval="1ms")
    daemon.start(stderr=writer)
    wait_for(lambda: daemon.source("folder")["failures"] > 300)
    daemon.configure(FAILS_EVERY_TIME.replace("1ms", "1h"), interval="1h")
    daemon.process.send_signal(signal.SIGHUP)
    wait_for(lambda: daemon.status()["interval"] == 3600)
    assert daemon.cpu_share(0.2) < IDLE_SHARE
    log = ""

    def lines_accounted_for():
        nonlocal log
        with suppress(BlockingIOError):
            log += os.read(reader, 1 << 20).decode()
        dropped = sum(map(int, re.findall(r"(\d+) lines were dropped", log)))
        return dropped and dropped + log.count("folder: failed")

    wait_for(lambda: lines_accounted_for() == daemon.source("folder")["failures"])
    assert "configuration reloaded" in log


def test_log_reader_that_has_gone_is_no_harm(daemon):
    reader, writer = os.pipe()
    os.close(reader)
    daemon.configure(FAILS_EVERY_TIME, built_in=["getrandom"])
    daemon.start(stderr=writer)
    os.close(writer)
    wait_for_more_batches(daemon)
    assert daemon.stop() == 0


def test_stalled_service_manager_stops_neither_feeding_nor_shutdown(daemon):
    address = str(daemon.folder / "notify")
    with ExitStack() as stack:
        manager = stack.enter_context(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM))
        manager.bind(address)
        # A sender's own buffer may fill before the manager's queue does.
        for _ in range(20):
            sender = stack.enter_context(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM))
            with suppress(BlockingIOError):
                while True:
                    sender.sendto(b"x", socket.MSG_DONTWAIT, address)
        daemon.start(environment={"NOTIFY_SOCKET": address, "WATCHDOG_USEC": "30000"})
        wait_for_more_batches(daemon)
        assert daemon.stop() == 0


def test_reload_that_hangs_stops_neither_feeding_nor_shutdown(daemon):
    begin_a_reload_that_hangs(daemon)
    wait_for_more_batches(daemon)
    assert daemon.stop() == 0


def test_signal_during_a_reload_is_served_after_it(daemon):
    begin_a_reload_that_hangs(daemon)
    daemon.configure("", built_in=["getrandom"], interval="1h")
    daemon.process.send_signal(signal.SIGHUP)
    wait_for_more_batches(daemon)
    (daemon.folder / "hang-read").unlink()
    wait_for(lambda: daemon.status()["interval"] == 3600)


def test_request_that_hangs_stops_neither_feeding_nor_shutdown(daemon):
    daemon.start_on_mock_system()
    (daemon.folder / "hang-read").touch()
    (daemon.sysfs / "class/misc/fastrand/driver").write_text("hang")
    with daemon.connect() as client:
        client.sendall(b"GET /status HTTP/1.0\r\n\r\n")
        wait_for((daemon.folder / "hanging").exists)
        wait_for_more_batches(daemon)
        assert daemon.stop() == 0


def test_inherited_signal_mask_does_not_stop_shutdown(daemon):
    previous = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])
    try:
        daemon.start()
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous)
    assert daemon.stop() == 0


@pytest.mark.parametrize("crowded", ["tcp", "unix", "both"])
def test_clients_leave_descriptors_for_sources_and_other_listeners(daemon, crowded):
    daemon.command = ["sh", "-c", 'ulimit -n 32 && exec "$@"', "sh", *RELEASE]
    files = [daemon.file(f"seed{i}") for i in range(3)]
    daemon.configure("".join(files), built_in=["getrandom"], interval="1h")
    daemon.start(TCP)
    kinds = {"tcp": [True], "unix": [False], "both": [True, False]}[crowded]
    with ExitStack() as stack:
        crowd = [stack.enter_context(daemon.connect(tcp=tcp)) for tcp in kinds for _ in range(60)]

        def most_have_made_way():
            assert len(daemon.open_files()) <= 32 - len(files), "none left to open the files"
            return len(select.select(crowd, [], [], 0)[0]) >= len(crowd) - 32

        wait_for(most_have_made_way)
        for tcp in (True, False):
            assert daemon.request("/healthz", tcp=tcp) == (200, "ok\n")
        assert daemon.cpu_share(0.3) < IDLE_SHARE
        assert daemon.status()["module"]["reseeds"] == {"feed": 5, "time": 0}

        for i in range(3):
            daemon.file(f"seed{i}", os.urandom(BATCH))
        daemon.reload()
        for i in range(3):
            daemon.wait_for_source(f"seed{i}", bytes=BATCH, failures=0)
        assert daemon.stop() == 0


@pytest.mark.parametrize("limit", [0, 5])
def test_no_descriptor_at_all_makes_clients_wait_and_nothing_spin(daemon, limit):
    daemon.command = RELEASE
    daemon.configure("", built_in=["getrandom"], interval="50ms")
    daemon.start()
    previous = limit_descriptors(daemon, limit)
    with daemon.connect() as client:
        client.sendall(b"GET /healthz HTTP/1.0\r\n\r\n")
        assert daemon.cpu_share() < IDLE_SHARE
        wait_for_more_batches(daemon)
        limit_descriptors(daemon, previous)
        assert b" 200 " in client.recv(100)


def test_clients_that_never_pause_get_a_fifth_of_a_processor(daemon):
    daemon.configure("".join(daemon.file(f"s{i}") for i in range(28)), interval="1h")
    daemon.start()
    done = threading.Event()

    def ask_again_and_again():
        while not done.is_set():
            assert daemon.request("/metrics")[0] == 200

    askers = [threading.Thread(target=ask_again_and_again) for _ in range(4)]
    for asker in askers:
        asker.start()
    try:
        share = daemon.cpu_share(1)
    finally:
        done.set()
        for asker in askers:
            asker.join()
    assert 0 < share < 0.3
