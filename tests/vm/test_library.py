"""libfastrand with the real module: its seeds, its generation page, and its unloading."""

import errno
import json
import shlex
import signal

import pytest

from tests.lib.binding import PROGRAMS, REPORTED, Flag
from tests.lib.running import system_calls_in_manual
from tests.vm.helpers import SYSFS, need_option
from tests.vm.targets import TARGETS

WITH_MODULE = Flag.DEVICE | Flag.GENERATION_PAGE | Flag.CLONES_DETECTED
GENERATION = f"{SYSFS}/generation"
FEED = "shell=echo >/dev/fastrand-ctl"


@pytest.fixture(scope="module")
def guest():
    target = TARGETS["6.12"]
    image = target.image()
    for program in ("steps", "process", "threads", "jumps", "sandbox", "slots"):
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
    *_, before, _, after = steps(guest, *preparation, "busy", "status", FEED, "draw", "status")
    assert after["seeds"] > before["seeds"]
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
        "slots the_tick_is_found_in_and_out_of_a_time_namespace",
        "jumps alone",
        "jumps beside_a_thread",
        f"ALLOWED='{system_calls_in_manual()}' sandbox default_generator",
    ],
    ids=lambda scenario: "-".join(scenario.split()[-2:]),
)
def test_scenario_with_the_device(guest, scenario):
    guest.run(scenario)


def test_the_filter_needs_the_clock_where_the_vdso_cannot_read_it(guest):
    allowed = system_calls_in_manual().replace("clock_gettime", "")
    status = guest.attempt(f"ALLOWED='{allowed}' sandbox default_generator").status
    assert status == 128 + signal.SIGSYS


@pytest.mark.parametrize("preparation", [(), ("instance",)], ids=["thread", "instance"])
def test_the_module_unloads_under_a_program_and_is_found_again(guest, preparation):
    before, _, gone, back = steps(
        guest,
        *(*preparation, "status", "shell=rmmod fastrand", "draw", "status"),
        *("shell=modprobe fastrand; sleep 0.1", "reseed", "status"),
    )
    assert [status["source"] for status in (before, gone, back)] == ["module", "vdso", "module"]
    assert gone["seeds"] > before["seeds"] and not gone["flags"] & WITH_MODULE
    assert gone["level"] == REPORTED and WITH_MODULE in Flag(back["flags"])


@pytest.mark.parametrize(
    ("environment", "first", "opened"),
    [
        ("", "instance", True),
        ("FASTRAND_DEVICE=off", "instance", False),
        ("", "instance-without-device", False),
    ],
)
def test_devices_can_be_turned_off(guest, environment, first, opened):
    maps = "shell=grep -c /dev/ /proc/$PPID/maps || true"
    count = f"shell=cat {SYSFS}/counters/reads"
    command = shlex.join(["steps", count, first, "draw", count, maps])
    before, _, after, mappings = parsed(guest.run(f"{environment} {command}"))
    assert (after > before, mappings > 0) == (opened, opened)


def test_a_time_namespace_costs_only_the_kernels_word(guest):
    command = "FASTRAND_DEVICE=off steps status time-namespace draw draw status"
    outside, first, second, inside = parsed(guest.run(command))
    assert (outside["level"], outside["source"]) == (REPORTED, "vdso") and first != second
    assert (inside["level"], inside["source"]) == (REPORTED, "getrandom")


def test_clones_differ_though_the_buffer_was_full(guest, tmp_path):
    """Last, since the guest runs no further. The third process has only the tick."""
    guest.run(
        """
        steps draw await=/empty/go draw >/tmp/thread &
        steps instance draw await=/empty/go draw >/tmp/instance &
        FASTRAND_DEVICE=off steps time-namespace draw await=/empty/go draw >/tmp/ticked &
        until [ -s /tmp/thread -a -s /tmp/instance -a -s /tmp/ticked ]; do sleep 0.05; done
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
                until dmesg | grep -q 'reseeded due to virtual machine fork'; do sleep 0.05; done
                cd /tmp; : >/empty/go
                until [ $(cat thread instance ticked | wc -l) = 6 ]; do sleep 0.05; done
                cat thread instance ticked
                """
            )
            outputs.append(parsed(output))
    same = [first == second for first, second in zip(*outputs, strict=True)]
    assert same == [True, False] * 3
