"""Behaviour that depends on how the machine was booted, so each test boots its own."""

import pytest

from tests.vm.helpers import (
    SYSFS,
    cases,
    image_with,
    load,
    need_option,
    need_x86,
    number,
    read_hex,
    refused_load,
    run_case,
    shown,
)
from tests.vm.targets import TARGETS


def test_without_aes_instructions_the_default_is_chacha20(target):
    need_x86(target)
    if target.fips:
        pytest.skip("with fips=1 only AES is offered")
    with target.boot(cpu_features=["-aes"]) as guest:
        assert "timing" not in load(guest)
        assert shown(guest, "generator") == "chacha20"
        assert len(read_hex(guest, "fastrand-aes")) == 32
        assert "may leak its key through timing" in guest.run("dmesg")
        assert "may leak its key through timing" in load(guest, "algorithm=aes256")

        assert "timing" not in load(guest, "backend=builtin")
        assert shown(guest, "generator") == "chacha20"
        assert guest.run(f"cat {SYSFS}-aes/driver") == "aes-portable"


def test_fips_mode_offers_only_aes(target):
    need_option(target.kernel, "CRYPTO_FIPS")
    with target.boot(kernel_arguments=["fips=1"]) as guest:
        assert "with fips=1 only AES is offered" in refused_load(guest, "algorithm=chacha20")
        load(guest)
        assert shown(guest, "generator") == "aes256"
        assert guest.run("cd /dev; echo fastrand*") == "fastrand fastrand-aes fastrand-ctl"
        assert read_hex(guest) != read_hex(guest)


def test_reads_wait_for_the_kernels_rng(target):
    untrusting = ["random.trust_cpu=off", "random.trust_bootloader=off"]
    with target.boot(image_with(target, "unready"), kernel_arguments=untrusting) as guest:
        guest.run("modprobe fastrand")
        assert shown(guest, "clone_detection") == "0"
        if target.kernel.is_arm64 and "crng init done" in guest.run("dmesg"):
            pytest.skip("this kernel seeds itself while it boots")
        run_case(guest, cases("unready")[0])


def test_a_resume_drops_buffered_bytes(target):
    need_x86(target)
    with target.boot(cpus=1, kernel_arguments=["no_console_suspend"]) as guest:
        load(guest, "reseed_interval=3600")
        read_hex(guest)
        guest.suspend_and_wake()
        # Once from the early hook, which hibernation relies on, and once from the notifier.
        assert (number(guest, "generation"), number(guest, "clones")) == (3, 0)
        read_hex(guest)
        assert number(guest, "counters/reseeds_resume") == 1


@pytest.mark.slow
def test_a_resume_leaves_no_cpu_spinning_in_the_bios():
    """One that did would starve the guest, and the stress test would report a hang."""
    with TARGETS["6.12"].boot(emulate=True) as guest:
        guest.run("echo 0 >/sys/devices/system/cpu/cpu1/online")
        guest.suspend_and_wake()
        registers = guest.monitor("human-monitor-command", **{"command-line": "info registers 1"})
        assert "HLT=1" in registers
