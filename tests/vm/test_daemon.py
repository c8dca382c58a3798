"""The daemon with the real module and real devices, the test deciding what these deliver."""

import base64
import os
from random import Random
from types import SimpleNamespace

import pytest

from tests.vm.daemon_support import (
    add_daemon,
    eventually,
    host_fifo,
    serial_port,
    source,
    status,
    wait_for_source,
)
from tests.vm.helpers import image_with, load, shown, unload
from tests.vm.targets import TARGETS
from tools.paths import BUILD


@pytest.fixture(scope="module")
def machine(tmp_path_factory):
    folder = tmp_path_factory.mktemp("devices")
    target = TARGETS["6.12"]
    image = image_with(target, test_build=True)
    add_daemon(image)
    image.add_program(BUILD / "fastrand")
    with host_fifo(folder / "rng") as hwrng, serial_port(folder) as (arguments, serial):
        arguments += ["-object", f"rng-random,id=rng,filename={folder}/rng"]
        arguments += ["-device", "virtio-rng-pci,rng=rng"]
        with target.boot(image, cpus=1, qemu_arguments=arguments) as guest:
            yield SimpleNamespace(guest=guest, hwrng=hwrng, serial=serial)


@pytest.fixture
def guest(machine):
    machine.guest.run("modprobe fastrand; echo 0 >/proc/sys/kernel/io_uring_disabled")
    yield machine.guest
    if machine.guest.attempt("test -e /tmp/pid").status == 0:
        stop(machine.guest)


@pytest.fixture(params=["io_uring", "threads"])
def io(request, guest):
    if request.param == "threads":
        guest.run("echo 2 >/proc/sys/kernel/io_uring_disabled")
    return request.param


def start(guest, config="", options=""):
    guest.run(f"""
        printf 'interval = 100ms\nmax_backoff = 100ms\n{config}' >/tmp/config
        rm -f /tmp/status
        (set +e; fastrandd -c /tmp/config {options} 2>/tmp/log &
         echo $! >/tmp/pid; wait $!; echo $? >/tmp/status) &""")
    eventually(lambda: status(guest))


def stop(guest):
    timing = guest.run("""
        pid=$(cat /tmp/pid); rm /tmp/pid
        read before _ </proc/uptime; kill $pid
        until [ -s /tmp/status ]; do sleep 0.01; done
        read after _ </proc/uptime; echo $before $after""")
    before, after = map(float, timing.split())
    print(f"stopped in {after - before:.2f} s")
    assert guest.run("cat /tmp/status") == "0"


def test_without_the_module_it_says_how_to_load_it(guest):
    guest.run("rmmod fastrand")
    result = guest.attempt("fastrandd")
    assert result.status == 3
    assert "sudo modprobe fastrand" in result.output

    result = guest.attempt("touch /dev/fastrand-ctl; fastrandd")
    assert guest.run("wc -c </dev/fastrand-ctl; rm /dev/fastrand-ctl") == "0"
    assert "not a device" in result.output


def test_each_feed_raises_the_generation_and_absent_hardware_is_normal(guest, io):
    guest.run("modprobe -r virtio_rng")
    generation = int(guest.run("cat /sys/class/misc/fastrand/generation"))
    start(guest)
    wait_for_source(guest, "hwrng", state="missing", failures=0)
    eventually(lambda: status(guest)["feeds"] >= 3)
    report = status(guest)
    assert report["module"]["generation"] >= generation + report["feeds"]
    assert report["io"] == io
    assert guest.run("cat /tmp/log").count("io_uring") == (io == "threads")


def test_it_reports_what_the_module_says_of_clones_and_ciphers(guest):
    start(guest)
    module = status(guest)["module"]
    for name in ("clone_detection_level", "clone_detection_source", "builtin_driver", "selftest"):
        assert module[name] == shown(guest, name)


def test_a_cipher_that_goes_wrong_later_is_found_and_reported(guest):
    unload(guest)
    guest.run("insmod /test/fake_cipher.ko")
    try:
        load(guest, "algorithm=aes256")
        loaded_at = int(shown(guest, "last_selftest"))
        start(guest, options="--selftest-interval 1s")
        eventually(lambda: status(guest)["module"]["last_selftest"] > loaded_at)
        eventually(lambda: status(guest)["selftest"] == "passed")
        assert "\nfastrand_selftest_failed 0\n" in guest.run("http_get /metrics")
        assert "Problem" not in guest.run("fastrand status --check")

        guest.run("echo 1 >/sys/module/fake_cipher/parameters/wrong")
        eventually(lambda: status(guest)["selftest"] == "failed")
        assert "\nfastrand_selftest_failed 1\n" in guest.run("http_get /metrics")
        check = guest.attempt("fastrand status --check")
        assert check.status == 1 and "gave a wrong answer" in check.output
    finally:
        stop(guest)
        unload(guest)
        guest.run("rmmod fake_cipher")


def test_devices_that_are_endless_empty_or_serial(guest, machine):
    devices = "".join(f"[source {n}]\npath = /dev/{n}\n" for n in ("zero", "null", "ttyS2"))
    others = "".join(f"[source {name}]\nenabled = no\n" for name in ("getrandom", "cpu", "hwrng"))
    guest.run(": >/tmp/fed")
    start(guest, devices + others, "--control /tmp/fed")
    wait_for_source(guest, "zero", state="failed", bytes=0)
    wait_for_source(guest, "null", state="exhausted")
    wait_for_source(guest, "ttyS2", state="waiting")
    every_byte = bytes(Random(0).sample(range(256), 256)) * 4
    machine.serial.write(every_byte)
    wait_for_source(guest, "ttyS2", bytes=1024)
    assert base64.b64decode(guest.run("base64 /tmp/fed")) == every_byte


def test_hwrng_that_sticks_and_then_never_answers(guest, machine, io):
    def deliver_until(data, condition):
        # The kernel's own hwrng thread takes a share, so the amount needed is not known.
        eventually(lambda: condition() or not machine.hwrng.write(data()), pause=0.1)

    def blocked_in_driver():
        return "virtio_read" in guest.run("cat /proc/$(cat /tmp/pid)/task/*/stack || true")

    guest.run("modprobe virtio_rng")
    start(guest)
    deliver_until(lambda: os.urandom(1024), lambda: source(guest, "hwrng")["bytes"])
    deliver_until(lambda: b"\xff" * 1024, lambda: source(guest, "hwrng")["health_failures"])

    # The driver's wait ends for nothing but a fatal signal.
    deliver_until(lambda: b"\xff" * 64, blocked_in_driver)
    guest.run("printf '[source hwrng]\nenabled = no' >>/tmp/config; kill -HUP $(cat /tmp/pid)")
    eventually(lambda: not source(guest, "hwrng"))
    feeds = status(guest)["feeds"]
    eventually(lambda: status(guest)["feeds"] > feeds + 3)
    assert blocked_in_driver()
    stop(guest)
