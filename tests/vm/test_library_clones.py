"""One snapshot, restored twice, in the middle of a loop of the library's 16-byte draws."""

import json

import pytest

from tests.lib.binding import IMMEDIATE, PROGRAMS, REPORTED, UNDETECTED
from tests.vm.cloning import NO_RANDOM_INSTRUCTION, boot_for_cloning
from tests.vm.helpers import load, need_option, need_x86
from tests.vm.targets import CHOSEN, TARGETS
from tools.guest.clones import VMCLOCK, VMGENID, Drawer, find_shared_draws

CPUS = pytest.mark.parametrize("cpus", [pytest.param(1, marks=pytest.mark.slow), 2])


@pytest.fixture(params=[name for name in CHOSEN if name != "6.1" or len(CHOSEN) == 1])
def target(request):
    """6.1 offers the library nothing that 6.12 does not, so it runs only when it is asked alone."""
    return TARGETS[request.param]


def booted(target, devices, cpus, cpu_features=()):
    need_x86(target)
    image = target.image()
    image.add_program(PROGRAMS / "steps")
    image.add_modules("ptp_vmclock")
    return boot_for_cloning(target, image, devices, cpus, cpu_features)


def promise(guest):
    status = json.loads(guest.run("steps user=1000 status"))
    return status["level"], status["source"]


def draws_of_a_user(guest, **options):
    sources = ["library", "reserve"][: guest.machine.cpus]
    drawers = [Drawer(source, cpu, uid=1000) for cpu, source in enumerate(sources)]
    return find_shared_draws(guest, drawers, **options)


def assert_only_the_draw_in_flight_is_shared(guest):
    assert all(len(shared.draws) <= 1 for shared in draws_of_a_user(guest))


@CPUS
def test_vmclock_from_the_module(target, cpus):
    with booted(target, VMCLOCK, cpus) as guest:
        load(guest)
        assert promise(guest) == (IMMEDIATE, "vmclock module")
        assert_only_the_draw_in_flight_is_shared(guest)


@pytest.mark.slow
def test_with_no_random_instruction_the_device_tells_clones_apart(target):
    with booted(target, [*VMCLOCK, *VMGENID], 1, NO_RANDOM_INSTRUCTION) as guest:
        load(guest)
        assert promise(guest) == (IMMEDIATE, "vmclock module")
        assert_only_the_draw_in_flight_is_shared(guest)


@CPUS
def test_vmclock_from_the_kernels_driver(target, cpus):
    need_option(target.kernel, "PTP_1588_CLOCK_VMCLOCK")
    with booted(target, VMCLOCK, cpus) as guest:
        guest.run("modprobe ptp_vmclock")
        assert promise(guest) == (UNDETECTED, "vdso")
        guest.run("chmod 444 /dev/vmclock0")
        assert promise(guest) == (IMMEDIATE, "vmclock vdso")
        assert_only_the_draw_in_flight_is_shared(guest)


@CPUS
def test_vmgenid_by_way_of_the_vdso(target, cpus):
    need_option(target.kernel, "VDSO_GETRANDOM")
    with booted(target, VMGENID, cpus, NO_RANDOM_INSTRUCTION) as guest:
        guest.run("modprobe vmgenid")
        assert promise(guest) == (REPORTED, "vdso")
        for shared in draws_of_a_user(guest, await_report=True):
            assert shared.reported >= 3000 and shared.shared_though_reported == 0


@pytest.mark.slow
def test_with_no_witness_nothing_is_promised_and_clones_repeat(target):
    with booted(target, [], 1, NO_RANDOM_INSTRUCTION) as guest:
        assert promise(guest)[0] == UNDETECTED
        (shared,) = draws_of_a_user(guest)
        assert len(shared.draws) > 100
