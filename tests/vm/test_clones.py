"""One snapshot, restored twice: what the clones share, and what the module says it can promise."""

import mmap
from contextlib import contextmanager

import pytest

from tests.vm.cloning import NO_RANDOM_INSTRUCTION, boot_for_cloning
from tests.vm.helpers import (
    SYSFS,
    cases,
    image_with,
    load,
    need_option,
    need_x86,
    number,
    read_hex,
    run_case,
    shown,
)
from tests.vm.targets import TARGETS
from tools.guest.clones import VMCLOCK, VMGENID, Drawer, find_shared_draws

DETECTED, HAS_VMCLOCK, DIFFER_AT_ONCE = 1 << 0, 1 << 2, 1 << 3
WITHOUT_DRIVER = ["initcall_blacklist=vmgenid_plaform_driver_init"]  # the kernel's spelling


@contextmanager
def booted(target, devices, cpus, cpu_features=(), kernel_arguments=(), test_build=False):
    need_x86(target)
    image = image_with(target, "mappings", "page_flags", test_build=test_build)
    with boot_for_cloning(target, image, devices, cpus, cpu_features, kernel_arguments) as guest:
        # No reseed may come by itself while the clones are compared.
        load(guest, f"reseed_interval=86400 reseed_bytes={1 << 62}")
        yield guest


def promise(guest):
    return (
        shown(guest, "clone_detection"),
        shown(guest, "clone_detection_level"),
        shown(guest, "clone_detection_source"),
        int(guest.run("page_flags")),
    )


def with_kernel(guest, sources):
    return f"{sources} kernel" if guest.image.kernel.has_option("VMGENID") else sources


def assert_only_the_draw_in_flight_is_shared(guest):
    drawers = [Drawer("device", cpu, uid=1000) for cpu in range(guest.machine.cpus)]
    for shared in find_shared_draws(guest, drawers):
        assert len(shared.draws) <= 1


def assert_the_generation_rises_unread(guest):
    """As a program needs that watches the page alone. The sysfs file looks at no witness."""
    before, reads = number(guest, "generation"), number(guest, "counters/reads")
    guest.snapshot(guest.folder / "idle")
    with guest.clone(guest.folder / "idle") as clone:
        clone.run(f"""
            for try in $(seq 100); do
                [ $(cat {SYSFS}/generation) = {before} ] || break; usleep 50000
            done
        """)
        assert number(clone, "generation") > before
        assert number(clone, "counters/reads") == reads
    guest.monitor("cont")
    assert number(guest, "generation") == before


class TestVmgenidOnOneCpuWithNoRandomInstruction:
    """Until the kernel's generator reseeds, if it ever does, only the ID tells the clones apart."""

    @pytest.fixture(scope="class")
    def guest(self, target):
        with booted(target, VMGENID, 1, NO_RANDOM_INSTRUCTION) as guest:
            yield guest

    def test_the_promise(self, guest):
        sources = with_kernel(guest, "vmgenid")
        assert promise(guest) == ("1", "immediate", sources, DETECTED | DIFFER_AT_ONCE)

    def test_vmgenid_clones_share_only_the_draw_in_flight(self, guest):
        assert_only_the_draw_in_flight_is_shared(guest)

    def test_vmgenid_raises_the_generation_unread(self, guest):
        assert_the_generation_rises_unread(guest)


class TestVmclockOnTwoCpus:
    """The kernel never learns of these clones."""

    @pytest.fixture(scope="class")
    def guest(self, target):
        with booted(target, VMCLOCK, 2) as guest:
            yield guest

    def test_the_promise(self, guest):
        flags = DETECTED | HAS_VMCLOCK | DIFFER_AT_ONCE
        assert promise(guest) == ("1", "immediate", "vmclock", flags)

    def test_vmclock_clones_share_only_the_draw_in_flight(self, guest):
        assert_only_the_draw_in_flight_is_shared(guest)

    def test_vmclock_raises_the_generation_unread(self, guest):
        assert_the_generation_rises_unread(guest)

    @pytest.mark.parametrize("case", cases("mappings"))
    def test_mapping(self, guest, case):
        run_case(guest, case)


def test_a_long_read_that_the_snapshot_cuts_goes_on_differently(target):
    """What the read had made is in the snapshot. Beyond that, one chunk may be under way.

    On one CPU time follows the instructions, so the module's timer comes too late to stand in.
    """
    with booted(target, VMCLOCK, 1) as guest:
        (shared,) = find_shared_draws(guest, [Drawer("device", size=16 << 20)], draws=1024)
        with (
            (guest.folder / "snapshot").open("rb") as file,
            mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as snapshot,
        ):
            assert all(snapshot.find(chunk_end) >= 0 for chunk_end in shared.draws[-9:-1])


@pytest.mark.slow
def test_with_a_driver_that_binds_late():
    """Until then the module is on its own, and the kernel will never report those clones."""
    target = TARGETS["6.12"]
    need_option(target.kernel, "VMGENID")
    with booted(
        target, VMGENID, 1, NO_RANDOM_INSTRUCTION, WITHOUT_DRIVER, test_build=True
    ) as guest:
        assert shown(guest, "clone_detection_source") == "vmgenid"
        assert_only_the_draw_in_flight_is_shared(guest)
        assert_the_generation_rises_unread(guest)
        read_hex(guest)
        guest.run("insmod /test/late_vmgenid.ko")
        assert shown(guest, "clone_detection_source") == "vmgenid kernel"
        read_hex(guest)
        assert number(guest, "counters/reseeds_clone") == 1
        guest.run("rmmod late_vmgenid")
        assert shown(guest, "clone_detection_source") == "vmgenid"


@pytest.mark.slow
@pytest.mark.parametrize("device", [VMGENID, VMCLOCK], ids=["notified", "polled"])
def test_an_idle_machine_needs_no_timer(device):
    with booted(TARGETS["6.12"], device, 1, (), WITHOUT_DRIVER, test_build=True) as guest:
        load(guest, "no_timers=1", test_build=True)
        assert "kernel" not in shown(guest, "clone_detection_source")
        assert_the_generation_rises_unread(guest)


@pytest.mark.slow
def test_both_witnesses_on_several_cpus(target):
    with booted(target, [*VMGENID, *VMCLOCK], 4, NO_RANDOM_INSTRUCTION) as guest:
        flags = DETECTED | HAS_VMCLOCK | DIFFER_AT_ONCE
        assert promise(guest) == ("1", "immediate", with_kernel(guest, "vmgenid vmclock"), flags)
        assert_only_the_draw_in_flight_is_shared(guest)


@pytest.mark.slow
def test_vmgenid_on_two_cpus(target):
    with booted(target, VMGENID, 2) as guest:
        assert_only_the_draw_in_flight_is_shared(guest)


@pytest.mark.slow
def test_with_vmclock_the_random_instruction_tells_clones_apart(target):
    with booted(target, VMCLOCK, 1) as guest:
        assert_only_the_draw_in_flight_is_shared(guest)


@pytest.mark.slow
def test_vmclock_with_no_random_instruction_promises_less(target):
    with booted(target, VMCLOCK, 1, NO_RANDOM_INSTRUCTION) as guest:
        assert promise(guest) == ("1", "reported", "vmclock", DETECTED | HAS_VMCLOCK)


@pytest.mark.slow
def test_with_no_witness_nothing_is_promised_and_clones_repeat(target):
    """Until the next tick's reseed, which takes in the CPU's random instruction and the clocks."""
    with booted(target, [], 1) as guest:
        assert promise(guest) == ("0", "none", "none", 0)
        (shared,) = find_shared_draws(guest, [Drawer("device")], draws=3000)
        assert len(shared.draws) > 1


@pytest.mark.slow
def test_the_count_marks_the_kernels_report(target):
    """Tests of the library rely on the mark. OpenSSL takes no notice of it, and getrandom does."""
    need_option(target.kernel, "VMGENID")
    with booted(target, VMGENID, 2) as guest:
        drawers = [Drawer("openssl", cpu=0), Drawer("getrandom", cpu=1)]
        openssl, getrandom = find_shared_draws(guest, drawers, await_report=True)
        assert openssl.shared_though_reported > 100
        assert getrandom.reported >= 3000 and getrandom.shared_though_reported == 0
