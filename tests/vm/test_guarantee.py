"""Wherever getrandom differs between two clones, fastrand does too, two ticks later at most.

The hypervisor changes no witness. OpenSSL's own generator follows nothing, so its repeats show that
the clones are of one snapshot.
"""

import pytest

from tests.dropin.support import add_dropin
from tests.vm.cloning import (
    BURST_DRAWS,
    NO_RANDOM_INSTRUCTION,
    SAME_CLOCKS,
    agents_reseed,
    shared_in_bursts,
)
from tests.vm.helpers import image_with, load, need_option, need_x86, unload

CONTROLS = {"getrandom": "bursts getrandom", "openssl": "bursts openssl"}
LIBRARY = {name: f"bursts {name}" for name in ("thread", "instance", "header", "reserve")}
DROP_INS = {f"run-{name}": f"fastrand run bursts {name}" for name in ("libc", "openssl")}


def booted(target, cpu_features=NO_RANDOM_INSTRUCTION, **machine):
    image = image_with(target, "bursts", "reseed_kernel")
    if not target.kernel.is_arm64:
        add_dropin(image)
    return target.boot(image, cpus=1, cpu_features=cpu_features, memory_mib=256, **machine)


def in_userspace(target):
    """With fips=1, `run` serves nothing, and OpenSSL under it repeats as it does alone."""
    return LIBRARY if target.kernel.is_arm64 or target.fips else LIBRARY | DROP_INS


def assert_only_openssl_repeats(guest, commands, after_restore=agents_reseed):
    shared = shared_in_bursts(guest, commands | CONTROLS, after_restore)
    assert shared == dict.fromkeys(commands, 0) | {"getrandom": 0, "openssl": BURST_DRAWS}


class TestAnAgentsReseed:
    @pytest.fixture(scope="class")
    def guest(self, target):
        with booted(target) as guest:
            yield guest

    def test_it_reaches_everything_with_the_module(self, target, guest):
        load(guest, "reseed_interval=86400")
        assert_only_openssl_repeats(guest, in_userspace(target) | {"device": "bursts device"})

    def test_it_reaches_the_library_alone_and_in_a_time_namespace(self, target, guest):
        need_option(guest.image.kernel, "TIME_NS")
        unload(guest)
        inside = {f"{name}-inside": f"{line} time-namespace" for name, line in LIBRARY.items()}
        assert_only_openssl_repeats(guest, in_userspace(target) | inside)


@pytest.mark.slow
def test_with_no_vdso(target):
    need_x86(target)
    with booted(target, kernel_arguments=["vdso=0"]) as guest:
        assert_only_openssl_repeats(guest, in_userspace(target))


@pytest.mark.slow
def test_the_kernels_own_reseed_a_minute_later(target):
    """Time follows the instructions, so the wait takes no real time."""
    need_x86(target)
    with booted(target, [], qemu_arguments=SAME_CLOCKS, emulate=True) as guest:
        assert_only_openssl_repeats(guest, in_userspace(target), lambda: "sleep 70")
