"""Wherever getrandom differs between two clones, fastrand does too, two ticks later at most.

The hypervisor changes no witness, and the CPU has no random instruction. OpenSSL's own generator
follows nothing, so its repeats show that the clones are of one snapshot.
"""

import pytest

from tests.vm.cloning import BURST_DRAWS, NO_RANDOM_INSTRUCTION, agents_reseed, shared_in_bursts
from tests.vm.helpers import image_with, load

CONTROLS = {"getrandom": "bursts getrandom", "openssl": "bursts openssl"}


def booted(target):
    image = image_with(target, "bursts", "reseed_kernel")
    return target.boot(image, cpus=1, cpu_features=NO_RANDOM_INSTRUCTION, memory_mib=256)


def assert_only_openssl_repeats(guest, commands, after_restore=agents_reseed):
    shared = shared_in_bursts(guest, commands | CONTROLS, after_restore)
    assert shared == dict.fromkeys(commands, 0) | {"getrandom": 0, "openssl": BURST_DRAWS}


@pytest.fixture(scope="module")
def guest(target):
    with booted(target) as guest:
        yield guest


def test_an_agents_reseed_reaches_the_device(guest):
    load(guest, "reseed_interval=86400")
    assert_only_openssl_repeats(guest, {"device": "bursts device"})
