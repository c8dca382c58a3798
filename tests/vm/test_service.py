"""The shipped unit, udev rule, sysusers and modules-load files, under real systemd and udev."""

import json
import os
import re
import shlex

import pytest

from tests.dropin.support import add_dropin
from tests.vm.daemon_support import (
    add_daemon,
    eventually,
    serial_port,
    source,
    status,
    wait_for_source,
)
from tests.vm.systemd_root import INIT, add_systemd
from tests.vm.targets import TARGETS
from tools.debian import on_debian
from tools.paths import ROOT

pytestmark = pytest.mark.skipif(not on_debian(), reason="systemd is fetched only on Debian")

SHIPPED = {
    "fastrandd.service": "/lib/systemd/system/fastrandd.service",
    "60-fastrand.rules": "/lib/udev/rules.d/60-fastrand.rules",
    "fastrand.modules-load": "/lib/modules-load.d/fastrand.conf",
    "fastrand.sysusers": "/lib/sysusers.d/fastrand.conf",
}
COUNTERS = "/sys/class/misc/fastrand/counters"
STATS_GROUP = "$(grep ^fastrand-stats: /etc/group | cut -d: -f3)"
CONFIG = "/etc/fastrand/fastrandd.conf"
DROP_IN = "/etc/systemd/system/fastrandd.service.d/override.conf"
VIRTIO_RNG = ["-object", "rng-builtin,id=rng", "-device", "virtio-rng-pci,rng=rng"]


@pytest.fixture(scope="module")
def serial(tmp_path_factory):
    with serial_port(tmp_path_factory.mktemp("serial")) as port:
        yield port


@pytest.fixture(scope="module")
def guest(serial):
    """Restarts are slow under emulation, so the tests that change the unit come last."""
    target = TARGETS["6.12"]
    image = target.image()
    add_systemd(image)
    add_daemon(image)
    image.add_program("setpriv")
    add_dropin(image)
    image.add_file("/etc/modules-load.d/virtio-rng.conf", b"virtio_rng\n")
    for name, path in SHIPPED.items():
        image.add_file(path, ROOT / "systemd" / name)
    with target.boot(image, init=INIT, cpus=1, qemu_arguments=VIRTIO_RNG + serial[0]) as guest:
        eventually(lambda: guest.attempt("systemctl is-system-running").output == "running")
        guest.run("udevadm settle")
        # Before the service, which would load the module itself.
        guest.at_boot = guest.run("stat -c '%n %a %G' /dev/fastrand /dev/fastrand-ctl /dev/hwrng")
        systemctl(guest, "enable --now")
        yield guest


def systemctl(guest, verb):
    guest.run(f"systemctl {verb} fastrandd || {{ journalctl -n 30; false; }}")


def write(guest, path, text):
    guest.run(f"mkdir -p {os.path.dirname(path)}; printf %s {shlex.quote(text)} >{path}")


def restart_with(guest, drop_in):
    write(guest, DROP_IN, drop_in)
    guest.run("systemctl daemon-reload; systemctl reset-failed")
    systemctl(guest, "restart")


def from_manual(containing, page="operation.md"):
    blocks = re.findall(r"(?s)```ini\n(.*?)```", (ROOT / "docs" / page).read_text())
    [block] = [block for block in blocks if containing in block]
    return block.replace("ttyACM0", "ttyS2")


def show(guest, name):
    return guest.run(f"systemctl show --value -p {name} fastrandd")


def logged(guest, text):
    return eventually(lambda: text in guest.run("journalctl -o cat -u fastrandd"))


def test_boot_loads_the_module_and_sets_permissions(guest):
    assert guest.at_boot.splitlines() == [
        "/dev/fastrand 666 root",
        "/dev/fastrand-ctl 660 fastrand",
        "/dev/hwrng 640 fastrand",
    ]


def test_it_feeds_and_reads_the_counters(guest):
    wait_for_source(guest, "hwrng", state="ok", failures=0)
    before = status(guest)
    guest.run("dd if=/dev/fastrand of=/dev/null bs=1000 count=1")
    after = status(guest)
    assert (after["healthy"], after["io"], after["interval"]) == (True, "io_uring", 30)
    assert after["module"]["bytes"] == before["module"]["bytes"] + 1000
    assert after["module"]["generation"] > before["feeds"] >= 2
    assert None not in after["module"]["reseeds"].values()
    assert 'fastrand_reseeds_total{cause="feed"}' in guest.run("http_get /metrics")


def test_it_is_confined(guest):
    process = guest.run(f"cat /proc/{show(guest, 'MainPID')}/status")
    assert f"Uid:\t{guest.run('id -u fastrand')}\t" in process
    assert "CapBnd:\t0000000000000000" in process
    report = guest.run("systemd-analyze security --no-pager fastrandd")
    score = re.search(r"exposure level for fastrandd.service: ([\d.]+)", report)[1]
    print(f"exposure {score}")
    assert float(score) <= 2.0


def test_only_the_two_groups_reach_the_socket(guest):
    assert "Permission denied" in guest.attempt("http_get /healthz 1000 1000").output
    assert "200 OK" in guest.run("http_get /healthz 1000 $(id -g fastrand)")
    assert "200 OK" in guest.run(f"http_get /healthz 1000 {STATS_GROUP}")


def test_statistics_need_no_right_to_reseed(guest):
    def as_member(group, command):
        return guest.attempt(f"setpriv --reuid=1000 --regid=1000 --groups={group} {command}")

    result = as_member(STATS_GROUP, "fastrand status --check --json")
    assert result.status == 0, result
    report = json.loads(result.output)
    assert report["problems"] == []
    assert set(report["module"]["counters"]) == set(guest.run(f"ls {COUNTERS}").split())
    for command in ("fastrand reseed", "head -c 1 /dev/hwrng", f"cat {COUNTERS}/bytes"):
        assert as_member(STATS_GROUP, f"{command} >/dev/null").status == 1
        assert as_member("$(id -g fastrand)", f"{command} >/dev/null").status == 0


def run_service(guest, command, drop_in):
    """Returns what the command printed."""
    unit = f"[Service]\nType=oneshot\nStandardOutput=truncate:/tmp/output\nExecStart={command}\n"
    write(guest, "/etc/systemd/system/app.service", unit + drop_in)
    guest.run("systemctl daemon-reload; systemctl start app || { journalctl -n 30; false; }")
    return guest.run("cat /tmp/output")


def test_the_manuals_drop_ins_serve_another_service(guest):
    through_run = from_manual("fastrand run", "programs.md")
    by_variables = from_manual("LD_PRELOAD", "programs.md")
    count = "busybox grep -c fastrand/.*preload /proc/self/maps"
    command = f"/bin/sh -c 'rand_steps bytes server | busybox tail -1; {count}'"
    for drop_in in (re.sub("-- .*", f"-- {command}", through_run), by_variables):
        server, mappings = run_service(guest, command, drop_in).split()
        assert server == "fastrand" and int(mappings) > 0


def test_the_device_can_stand_in_for_urandom_in_one_service(guest):
    def bytes_given():
        return int(guest.run(f"cat {COUNTERS}/bytes"))

    command = "/bin/sh -c 'busybox head -c 9000000 /dev/urandom | busybox wc -c'"
    before = bytes_given()
    drop_in = from_manual("BindReadOnlyPaths", "programs.md") + "PrivateDevices=yes\n"
    assert run_service(guest, command, drop_in) == "9000000"
    during = bytes_given()
    guest.run("head -c 9000000 /dev/urandom >/dev/null")
    assert during - before >= 9000000 > bytes_given() - during


def test_reload_applies_a_good_file_and_refuses_a_bad_one(guest):
    pid = show(guest, "MainPID")
    guest.run("mkdir -p /srv; head -c 3000 /dev/urandom >/srv/seed; mkfifo -m 644 /srv/pipe")
    sources = "[source seed]\npath = /srv/seed\n[source pipe]\npath = /srv/pipe\n"
    write(guest, CONFIG, f"interval = 200ms\n{sources}")
    systemctl(guest, "reload")
    wait_for_source(guest, "seed", state="exhausted", bytes=3000)

    write(guest, CONFIG, "\ninterval = often\n")
    assert guest.attempt("systemctl reload fastrandd").status != 0
    logged(guest, f"{CONFIG}:2: interval = often")
    assert status(guest)["interval"] == 0.2

    guest.run(f"rm {CONFIG}; kill -HUP {pid}")
    eventually(lambda: not source(guest, "pipe"))
    assert show(guest, "MainPID") == pid


def test_it_is_restarted_after_being_killed(guest):
    pid = show(guest, "MainPID")
    guest.run(f"kill -9 {pid}")
    eventually(lambda: show(guest, "MainPID") not in ("0", pid))
    wait_for_source(guest, "hwrng", state="ok")


def test_stop_is_clean_and_leaves_the_device_working(guest):
    guest.run("systemctl stop fastrandd; test ! -e /run/fastrand")
    assert (show(guest, "Result"), show(guest, "ExecMainStatus")) == ("success", "0")
    assert guest.run("head -c 100 /dev/fastrand | wc -c") == "100"
    check = guest.attempt("fastrand status --check")
    assert check.status == 1 and "The daemon is not running" in check.output


def test_start_loads_the_module_or_says_how_to(guest):
    guest.run("systemctl stop fastrandd; rmmod fastrand")
    write(guest, "/etc/modprobe.d/absent.conf", "blacklist fastrand\n")
    assert guest.attempt("systemctl start fastrandd").status != 0
    logged(guest, "sudo modprobe fastrand")
    assert show(guest, "ActiveState") == "failed"

    guest.run("rm /etc/modprobe.d/absent.conf; systemctl reset-failed; systemctl start fastrandd")
    assert status(guest)["module"]["bytes"] is not None


@pytest.mark.slow
def test_watchdog_is_fed_and_ends_a_hang(guest):
    assert show(guest, "WatchdogUSec") == "1min"
    restart_with(guest, "[Service]\nWatchdogSec=4\n")
    pid = show(guest, "MainPID")
    guest.run("sleep 5")
    assert show(guest, "MainPID") == pid
    guest.run(f"kill -STOP {pid}")
    logged(guest, "Watchdog timeout")
    eventually(lambda: show(guest, "MainPID") not in ("0", pid))


def test_another_device_needs_the_manuals_drop_in(guest, serial):
    write(guest, CONFIG, "interval = 200ms\n" + from_manual("[source usb]"))
    restart_with(guest, re.sub("DeviceAllow.*", "", from_manual("DeviceAllow")))
    wait_for_source(guest, "usb", state="failed", detail="Operation not permitted")
    restart_with(guest, from_manual("DeviceAllow"))
    wait_for_source(guest, "usb", state="waiting")
    serial[1].write(os.urandom(1024))
    wait_for_source(guest, "usb", bytes=1024, failures=0)


def test_manuals_drop_in_serves_tcp_and_the_filter_suits_threads(guest):
    guest.run("echo 2 >/proc/sys/kernel/io_uring_disabled")
    restart_with(guest, from_manual("--listen"))
    guest.run("echo 0 >/proc/sys/kernel/io_uring_disabled")
    assert 'io="threads"' in guest.run("wget -q -O - http://127.0.0.1:9746/metrics")

    # Cancelling a blocked read takes further system calls.
    pid = show(guest, "MainPID")
    guest.run("mkfifo -m 644 /run/silent; sleep 600 <>/run/silent &")
    write(guest, CONFIG, "interval = 200ms\n[source silent]\npath = /run/silent\n")
    guest.run(f"kill -HUP {pid}")
    wait_for_source(guest, "silent", detail="no data yet")
    wait_for_source(guest, "hwrng", state="ok")
    assert show(guest, "MainPID") == pid
