"""After a restore the module reseeds the kernel, and tells programs of a clone."""

import secrets
from contextlib import contextmanager

import pytest

from tests.vm.cloning import NO_RANDOM_INSTRUCTION, boot_for_cloning, shared_in_bursts
from tests.vm.helpers import SYSFS, image_with, load, need_x86, number, shown
from tests.vm.targets import TARGETS
from tools.guest.clonecheck import add_clonecheck, check_clones
from tools.guest.clones import VMCLOCK, VMGENID, Drawer, find_shared_draws
from tools.paths import BUILD

# The paced drawer makes four draws in each millisecond of guest time.
DRAWS_IN_20_MS = 80
PACED_DRAWS = 200
# QEMU notifies through this ACPI event. Without it the guest is as on Xen.
LOSE_NOTIFICATIONS = "echo disable >/sys/firmware/acpi/interrupts/gpe05"
RESEED_KERNEL = "/sys/module/fastrand/parameters/reseed_kernel"
TIMER_INTERRUPTS = "awk '/LOC:/ { print $2 }' /proc/interrupts"


@contextmanager
def booted(target, devices, cpus=1, cpu_features=()):
    need_x86(target)
    image = image_with(target, "await_clone")
    with boot_for_cloning(target, image, devices, cpus, cpu_features) as guest:
        if cpus == 1:
            # Early in boot the kernel reseeds every few seconds. This takes no real time.
            guest.run("sleep 130")
        load(guest)
        yield guest


def shared_getrandom_draws(guest, cpu=0):
    (shared,) = find_shared_draws(guest, [Drawer("paced-getrandom", cpu, uid=1000)], PACED_DRAWS)
    return len(shared.draws)


def await_clones(guest, count):
    guest.run(f"until [ $(cat {SYSFS}/clones) = {count} ]; do usleep 10000; done", timeout=60)


class TestVmgenidWithNoNotification:
    @pytest.fixture(scope="class")
    def guest(self, target):
        with booted(target, VMGENID, cpu_features=NO_RANDOM_INSTRUCTION) as guest:
            guest.run(LOSE_NOTIFICATIONS)
            yield guest

    def test_getrandom_differs_within_20_ms(self, guest):
        assert shown(guest, "kernel_protection") == "module"
        assert shared_getrandom_draws(guest) <= DRAWS_IN_20_MS

    @pytest.mark.slow
    def test_a_read_looks_for_itself(self, guest):
        (shared,) = find_shared_draws(guest, [Drawer("device", uid=1000)])
        assert len(shared.draws) <= 1

    def test_an_idle_machine_sleeps_on(self, guest):
        def wakeups():
            before, after = guest.run(f"{TIMER_INTERRUPTS}; sleep 60; {TIMER_INTERRUPTS}").split()
            return int(after) - int(before)

        loaded = wakeups()
        guest.run("rmmod fastrand")
        # The kernel's own timers vary by some tens. Ten looks a second would add 600.
        assert loaded < wakeups() + 120
        load(guest)

    @pytest.mark.slow
    def test_turned_off_getrandom_repeats(self, guest):
        guest.run(f"echo 0 >{RESEED_KERNEL}")
        assert shown(guest, "kernel_protection") in ("notice", "none")
        assert shared_getrandom_draws(guest) == PACED_DRAWS


@pytest.mark.slow
class TestVmclock:
    @pytest.fixture(scope="class")
    def guest(self, target):
        with booted(target, VMCLOCK) as guest:
            yield guest

    def test_getrandom_differs_within_20_ms(self, guest):
        assert shown(guest, "kernel_protection") == "module"
        assert shared_getrandom_draws(guest) <= DRAWS_IN_20_MS


@pytest.mark.slow
def test_any_busy_cpu_notices_and_so_does_one_that_was_offline(target):
    with booted(target, VMGENID, cpus=2) as guest:
        guest.run(LOSE_NOTIFICATIONS)
        guest.run("cd /sys/devices/system/cpu/cpu1; echo 0 >online; echo 1 >online")
        (shared,) = find_shared_draws(guest, [Drawer("paced-getrandom", cpu=1)], draws=3000)
        assert len(shared.draws) < 1500


@pytest.mark.slow
def test_with_vmclock_and_no_random_instruction_only_the_clocks_differ():
    with booted(TARGETS["6.12"], VMCLOCK, cpu_features=NO_RANDOM_INSTRUCTION) as guest:
        assert shown(guest, "kernel_protection") == "clocks"


def test_each_clone_is_counted_once_and_wakes_a_poll(target):
    with booted(target, [*VMGENID, *VMCLOCK], cpus=2) as guest:
        guest.run("await_clone >/tmp/woken & until [ -s /tmp/woken ]; do usleep 10000; done")
        guest.snapshot(guest.folder / "snapshot")
        with guest.clone(guest.folder / "snapshot") as clone:
            await_clones(clone, 1)
            clone.run("while pidof await_clone; do usleep 10000; done; sleep 1", timeout=60)
            assert clone.run("cat /tmp/woken").split() == ["0", "1"]
            assert number(clone, "clones") == 1


def test_a_live_migration_reseeds_and_is_no_clone():
    same_id = ["-device", "vmgenid,guid=6b1f3c52-0a54-4f0e-9d1c-2f6f4f1b7a10"]
    with booted(TARGETS["6.12"], [*same_id, *VMCLOCK], cpus=2) as guest:
        before = number(guest, "generation")
        guest.snapshot(guest.folder / "snapshot")
        with guest.clone(guest.folder / "snapshot") as moved:
            moved.run("head -c 1 /dev/fastrand >/dev/null; sleep 1")
            assert (number(moved, "generation"), number(moved, "clones")) == (before + 1, 0)


class TestWithNoWitness:
    SOURCES = ("getrandom", "thread", "instance", "reserve")

    @pytest.fixture(scope="class")
    def guest(self):
        target = TARGETS["6.12"]
        image = image_with(target, "bursts")
        image.add_program(BUILD / "fastrand")
        image.add_program("setpriv")
        with target.boot(
            image, cpus=1, cpu_features=NO_RANDOM_INSTRUCTION, memory_mib=256
        ) as guest:
            yield guest

    @pytest.mark.parametrize(
        ("command", "cause"),
        [
            ("fastrand reseed --clone </dev/null", "the CPU has no random instruction"),
            ("sleep 3 | fastrand reseed --clone", "no bytes were given"),
            ("fastrand reseed --clone --entropy-file /dev/null", "/dev/null is empty"),
            ("fastrand reseed --clone --entropy-file /none", "cannot open /none"),
            ("fastrand reseed --clone --entropy-file /tmp", "cannot read /tmp"),
            (
                "echo bytes | /usr/bin/setpriv --reuid=1000 fastrand reseed --clone",
                "needs CAP_SYS_ADMIN",
            ),
        ],
    )
    def test_the_command_names_what_it_lacks(self, guest, command, cause):
        result = guest.attempt(command)
        assert result.status == 1 and cause in result.output

    @pytest.mark.slow
    def test_the_command_parts_every_source_without_the_module(self, guest):
        def reseed():
            return f"echo {secrets.token_hex()} | fastrand reseed --clone"

        commands = {name: f"bursts {name}" for name in self.SOURCES}
        assert shared_in_bursts(guest, commands, reseed) == dict.fromkeys(commands, 0)

    def test_the_command_parts_every_source_and_counts_a_clone(self, guest):
        def reseed():
            return f"""
                echo {secrets.token_hex()} >/tmp/host
                fastrand reseed --clone --entropy-file /tmp/host
                [ $(cat {SYSFS}/clones) = 1 ]
            """

        load(guest)
        assert shown(guest, "kernel_protection") == "none"
        commands = {name: f"bursts {name}" for name in (*self.SOURCES, "device")}
        assert shared_in_bursts(guest, commands, reseed) == dict.fromkeys(commands, 0)


@pytest.mark.slow
def test_clonecheck_tells_a_protected_machine_from_another():
    target = TARGETS["6.12"]
    image = target.image()
    add_clonecheck(image)
    with target.boot(image, qemu_arguments=VMCLOCK, cpus=1, memory_mib=256) as guest:
        alone = check_clones(guest)
        assert alone["getrandom"] != "never" and "/dev/fastrand" not in alone
        load(guest)
        loaded = check_clones(guest)
        assert loaded["private generator"] == "throughout" != loaded["getrandom"]
        assert loaded["/dev/fastrand"] == loaded["libfastrand"] == "never"
