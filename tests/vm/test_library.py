"""libfastrand with the real module: its seeds, its generation page, and clones of the machine."""

import errno
import json
import shlex

import pytest

from tests.lib.binding import PROGRAMS, Flag
from tests.vm.helpers import need_option
from tests.vm.targets import TARGETS

WITH_MODULE = Flag.DEVICE | Flag.GENERATION_PAGE | Flag.CLONES_DETECTED
GENERATION = "/sys/class/misc/fastrand/generation"
FEED = "shell=echo >/dev/fastrand-ctl"


@pytest.fixture(scope="module")
def guest():
    target = TARGETS["6.12"]
    image = target.image()
    for program in ("steps", "process", "threads"):
        image.add_program(PROGRAMS / program)
    with target.boot(image, qemu_arguments=["-device", "vmgenid,guid=auto"]) as running:
        running.run("modprobe vmgenid; modprobe fastrand; mkdir -p /empty /jail/dev")
        yield running


def parsed(output):
    return [json.loads(line) for line in output.splitlines()]


def steps(guest, *names):
    return parsed(guest.run(shlex.join(["steps", *names])))


def test_any_user_gets_the_device_and_its_page(guest):
    before, status, after = steps(guest, "user=1000", "descriptors", "status", "descriptors")
    assert WITH_MODULE in Flag(status["flags"]) and before == after
    assert status["generation"] == int(guest.run(f"cat {GENERATION}"))
    assert "virtual machine" not in status["caveats"]


def test_each_seed_reads_the_device(guest):
    count = "shell=cat /sys/class/misc/fastrand/counters/bytes"
    _, before, after = steps(guest, "draw", count, "reseed", "reseed", count)
    assert after - before == 64


@pytest.mark.parametrize(
    "preparation",
    [(), ("instance",), ("draw", "fork"), ("draw", "close-all=/etc/passwd")],
    ids=["thread", "instance", "child", "no descriptors"],
)
def test_a_feed_reseeds_a_full_buffer(guest, preparation):
    *_, before, _, idle, _, after = steps(
        guest, *preparation, "draw", "status", "draw", "status", FEED, "draw", "status"
    )
    assert idle["seeds"] == before["seeds"] == after["seeds"] - 1
    assert after["generation"] > before["generation"]
    assert WITH_MODULE in Flag(after["flags"])


def test_the_page_outlasts_a_chroot(guest):
    guest.run(f"(until [ -e /tmp/ready ]; do sleep 0.05; done; {FEED[6:]}; : >/jail/fed) &")
    _, before, _, after = steps(
        guest,
        "draw",
        "status",
        "shell=: >/tmp/ready",
        "chroot=/jail",
        "await=/fed",
        "draw",
        "status",
    )
    assert after["generation"] > before["generation"]
    assert after["device_error"] == -errno.ENOENT
    assert Flag(after["flags"]) & WITH_MODULE == Flag.GENERATION_PAGE | Flag.CLONES_DETECTED


@pytest.mark.parametrize("impostor", ["zero", "cpu_dma_latency"])
def test_another_device_in_its_place_is_not_used(guest, impostor):
    """The second is a misc device too, so only its answer to the ioctl gives it away."""
    if impostor == "cpu_dma_latency":
        need_option(guest.image.kernel, "CPU_IDLE")
    guest.run(f"rm -f /jail/dev/fastrand; cp -a /dev/{impostor} /jail/dev/fastrand")
    (status,) = steps(guest, "chroot=/jail", "status")
    guest.run("rm /jail/dev/fastrand")
    assert status["device_error"] == -errno.ENODEV and not status["flags"] & WITH_MODULE


def test_a_module_that_is_loaded_later_is_found(guest):
    guest.run("rmmod fastrand")
    before, after = steps(guest, "status", "shell=modprobe fastrand; sleep 0.1", "reseed", "status")
    assert not before["flags"] & WITH_MODULE and WITH_MODULE in Flag(after["flags"])


@pytest.mark.parametrize(
    "scenario",
    [
        "process raw_clone_repeats_nothing",
        "process no_descriptor_is_free",
        "process errno_is_kept",
        "threads no_call_is_a_cancellation_point",
    ],
)
def test_scenario_with_the_device(guest, scenario):
    assert guest.attempt(scenario).status == 0


def test_clones_differ_though_the_buffer_was_full(guest, tmp_path):
    """Last, since the guest runs no further. The blind process shows what the page prevents."""
    guest.run(
        """
        steps draw await=/empty/go draw >/tmp/thread &
        steps instance draw await=/empty/go draw >/tmp/instance &
        steps chroot=/empty draw await=/go draw >/tmp/blind &
        until [ -s /tmp/thread -a -s /tmp/instance -a -s /tmp/blind ]; do sleep 0.05; done
        """
    )
    generation = guest.run(f"cat {GENERATION}")
    guest.snapshot(tmp_path / "snapshot")
    outputs = []
    for _ in range(2):
        with guest.clone(tmp_path / "snapshot") as clone:
            output = clone.run(
                f"""
                while [ $(cat {GENERATION}) = {generation} ]; do sleep 0.05; done
                cd /tmp; : >/empty/go
                until [ $(cat thread instance blind | wc -l) = 6 ]; do sleep 0.05; done
                cat thread instance blind
                """
            )
            outputs.append(parsed(output))
    same = [first == second for first, second in zip(*outputs, strict=True)]
    assert same == [True, False, True, False, True, True]
