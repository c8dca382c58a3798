"""The statistics, their socket, and clients that misbehave."""

import grp
import os
import shutil
import signal
import socket
import stat
import subprocess
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest

from tests.daemon.sandbox import wait_for
from tools.paths import ROOT

TCP = "--listen=127.0.0.1:0"


def test_status_and_metrics_report_the_module_and_sources(daemon):
    daemon.configure("", built_in=["getrandom", "hwrng"], interval="1h")
    daemon.start()
    daemon.wait_for_source("hwrng", state="missing", last_success=None)
    status = daemon.status()
    assert status["version"] == (ROOT / "VERSION").read_text().strip()
    assert status["module"] == {
        "loaded": True,
        "version": "9.8.7",
        "generator": "aes256",
        "driver": "ctr-aes-aesni",
        "backend": "kernel",
        "builtin_driver": "aes-vaes256",
        "clones": 2,
        "kernel_protection": "module",
        "clone_detection": True,
        "clone_detection_level": "immediate",
        "clone_detection_source": "vmgenid kernel",
        "selftest": "passed",
        "last_selftest": 1700000001,
        "generation": 7,
        "bytes": 2**60 + 1,
        "reads": 42,
        "last_reseed": 1700000000,
        "reseeds": {"feed": 5, "time": 0},
    }
    assert set(daemon.request("/metrics")[1].splitlines()) >= {
        "# TYPE fastrand_bytes_total counter",
        f"fastrand_bytes_total {2**60 + 1}",
        "fastrand_reads_total 42",
        'fastrand_reseeds_total{cause="feed"} 5',
        "fastrand_clones_total 2",
        'fastrand_kernel_protection_info{by="module"} 1',
        "fastrand_clone_detection 1",
        "fastrand_clone_detection_level 2",
        'fastrand_clone_detection_info{level="immediate",source="vmgenid kernel"} 1',
        "fastrand_last_selftest_timestamp_seconds 1700000001",
        'fastrand_module_info{version="9.8.7",generator="aes256",driver="ctr-aes-aesni",'
        'backend="kernel"} 1',
        'fastrand_source_state{source="hwrng",state="missing"} 1',
        'fastrand_source_state{source="hwrng",state="ok"} 0',
        'fastrand_source_bytes_total{source="getrandom"} 1024',
        'fastrand_source_failures_total{source="getrandom"} 0',
        'fastrand_source_last_success_timestamp_seconds{source="getrandom"} '
        f"{status['sources'][0]['last_success']}",
    }


@pytest.mark.parametrize(
    ("detects", "level", "source"), [(0, "none", "none"), (1, "reported", "kernel")]
)
def test_a_module_from_before_levels_and_repeated_selftests(daemon, detects, level, source):
    node = daemon.sysfs / "class/misc/fastrand"
    for file in [*node.glob("clone_detection_*"), *node.glob("*selftest"), node / "builtin_driver"]:
        file.unlink()
    (node / "clone_detection").write_text(f"{detects}\n")
    daemon.start()
    module = daemon.status()["module"]
    assert (module["clone_detection_level"], module["clone_detection_source"]) == (level, source)
    assert module["selftest"] is module["last_selftest"] is module["builtin_driver"] is None
    metrics = daemon.request("/metrics")[1]
    assert f"\nfastrand_clone_detection_level {detects}\n" in metrics
    assert "\nfastrand_selftest_failed" not in metrics


def test_what_cannot_be_read_is_not_reported_as_zero(daemon):
    daemon.start()
    (daemon.sysfs / "class/misc/fastrand/counters/bytes").write_text("12 apples\n")
    assert daemon.status()["module"]["bytes"] is None
    shutil.rmtree(daemon.sysfs)
    assert daemon.status()["module"]["loaded"] is False
    metrics = daemon.request("/metrics")[1]
    assert "\nfastrand_module_loaded 0\n" in metrics
    assert "\nfastrand_bytes_total" not in metrics
    assert "\nfastrand_clone_detection" not in metrics


def test_healthz_follows_the_feeds(daemon, writer):
    daemon.configure(daemon.fifo("only"))
    daemon.start()
    assert daemon.request("/healthz") == (503, "no source has delivered yet\n")
    writer("only").write(os.urandom(1024))
    wait_for(lambda: daemon.request("/healthz") == (200, "ok\n"))
    overdue = (503, "no source has delivered for three intervals\n")
    wait_for(lambda: daemon.request("/healthz") == overdue)
    assert daemon.status()["healthy"] is False


def test_refused_feeds_are_reported_and_not_counted(daemon):
    daemon.control.unlink()
    os.mkfifo(daemon.control)
    reader = os.open(daemon.control, os.O_RDWR)
    daemon.start()
    os.close(reader)
    wait_for(lambda: daemon.status()["feed_errors"] > 2)
    status = daemon.status()
    assert status["sources"][0]["bytes"] == 1024 * status["feeds"]
    assert daemon.request("/healthz") == (503, "the control node refused the last feed\n")
    assert daemon.wait_for_log("cannot feed").count("cannot feed the module") == 1


def test_other_requests(daemon):
    daemon.start()
    assert daemon.request("/healthz?probe=1") == (200, "ok\n")
    assert daemon.request("/metrics", "HEAD") == (200, "")
    assert daemon.request("/../control")[0] == 404
    assert daemon.request("/status", "POST")[0] == 405


def test_tcp_only_when_asked(daemon):
    def tcp_sockets():
        process = Path(f"/proc/{daemon.process.pid}")
        links = daemon.open_files()
        rows = [r for t in process.glob("net/tcp*") for r in t.read_text().splitlines()[1:]]
        return [row for row in rows if f"socket:[{row.split()[9]}]" in links]

    daemon.start()
    assert tcp_sockets() == []
    daemon.stop()
    daemon.start(TCP)
    assert len(tcp_sockets()) == 1
    assert daemon.request("/healthz", tcp=True) == (200, "ok\n")


def test_socket_is_closed_to_others(daemon):
    daemon.start()
    assert stat.S_IMODE(daemon.socket.stat().st_mode) == 0o660


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_roots_socket_takes_the_control_nodes_group(daemon):
    os.chown(daemon.control, -1, 4321)
    daemon.start()
    assert daemon.socket.stat().st_gid == 4321


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as other users")
def test_both_groups_may_use_the_socket_and_nobody_else(daemon):
    def may_connect(group):
        test = ["test", "-w", daemon.socket]
        return not subprocess.run(test, user=4000, group=group, extra_groups=[]).returncode

    stats = next(group for group in grp.getgrall() if group.gr_gid)
    os.chown(daemon.control, -1, 4321)
    daemon.start(f"--stats-group={stats.gr_name}")
    for folder in (daemon.folder, daemon.socket.parent):
        folder.chmod(0o755)
    assert [may_connect(group) for group in (4321, stats.gr_gid, 4322)] == [True, True, False]
    assert stat.S_IMODE(daemon.socket.stat().st_mode) == 0o660


def test_stale_socket_is_replaced_but_a_live_one_is_not(daemon):
    daemon.start()
    daemon.stop(signal.SIGKILL)
    daemon.start()
    second = subprocess.run(daemon.arguments(), capture_output=True, text=True, timeout=30)
    assert second.returncode == 1
    assert "another daemon is listening" in second.stderr
    assert daemon.status()["healthy"]


@pytest.mark.parametrize("tcp", [False, True], ids=["unix", "tcp"])
def test_hundreds_of_idle_clients_shut_out_nobody(daemon, tcp):
    daemon.start(TCP)
    descriptors = len(daemon.open_files())
    with ExitStack() as clients:
        for _ in range(500):
            clients.enter_context(daemon.connect(tcp=tcp))
        assert daemon.request("/healthz", tcp=tcp)[0] == 200
        daemon.wait_for_feeds(5)
        assert len(daemon.open_files()) <= descriptors + 64
        assert daemon.stop() == 0


def test_trickling_client_is_cut_off(daemon):
    daemon.start()
    with daemon.connect() as client:
        client.sendall(b"GET /status HTTP/1.1\r\nX-Slow: ")
        with pytest.raises(ConnectionError):
            for _ in range(1000):
                client.sendall(b"x")
                daemon.wait_for_feeds(2)


OVERSIZED = {
    "url": b"GET /status?" + b"x" * 20000 + b" HTTP/1.1\r\n\r\n",
    "header": b"GET /status HTTP/1.1\r\nX: " + b"x" * 20000 + b"\r\n\r\n",
    "body": b"POST /status HTTP/1.1\r\nContent-Length: 99999999999\r\n\r\n" + bytes(1 << 20),
    "binary": bytes(range(256)) * 4096,
}


@pytest.mark.parametrize("name", OVERSIZED)
def test_oversized_requests_are_refused(daemon, name):
    daemon.start()
    with daemon.connect() as client:
        with suppress(ConnectionError):
            client.sendall(OVERSIZED[name])
        reply = b""
        with suppress(ConnectionError):
            reply = client.recv(100)
    assert reply == b"" or reply.startswith((b"HTTP/1.0 4", b"HTTP/1.1 4"))
    daemon.wait_for_feeds(2)


def test_systemd_hears_of_each_stage(daemon):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(str(daemon.folder / "notify"))
        systemd.settimeout(30)
        daemon.configure("", built_in=["getrandom"], interval="1h")
        daemon.start(
            environment={"NOTIFY_SOCKET": systemd.getsockname(), "WATCHDOG_USEC": "600000"}
        )
        assert [systemd.recv(99) for _ in range(3)] == [b"READY=1", b"WATCHDOG=1", b"WATCHDOG=1"]
        stages = (m for m in iter(lambda: systemd.recv(99), None) if m != b"WATCHDOG=1")
        daemon.process.send_signal(signal.SIGHUP)
        assert [next(stages), next(stages)] == [b"RELOADING=1", b"READY=1"]
        daemon.process.terminate()
        assert next(stages) == b"STOPPING=1"
    assert daemon.stop(signal.SIGCONT) == 0
