"""What the module's guest tests share."""

import subprocess

import pytest

from tools.paths import BUILD

SYSFS = "/sys/class/misc/fastrand"
TEST_MODULE = "/test/fastrand.ko"
BACKENDS = ["kernel", "builtin"]
NODES = ["fastrand-aes", "fastrand-chacha20", "fastrand-blake3"]
# cmocka is silent about an assertion that fails outside a case, unless it is to abort.
LOUD = "CMOCKA_TEST_ABORT=1"
RESTORE_PARAMETERS = """
cd /sys/module/fastrand/parameters
echo 3600 >reseed_interval; echo 1073741824 >reseed_bytes; echo 1048576 >reseed_requests
echo 0 >prediction_resistance
"""


def cases(*programs):
    """A command for each case of these cmocka programs. Listing them touches no device."""
    return [
        f"{program} {case}"
        for program in programs
        for case in subprocess.check_output(
            [BUILD / "guest" / program, "--list"], text=True
        ).split()
    ]


def run_case(guest, case, environment="", timeout=180):
    result = guest.attempt(f"{environment} {case}", timeout=timeout)
    if result.status == 0 and "[  SKIPPED ]" in result.output:
        pytest.skip(result.output.partition("skipped: ")[2].splitlines()[0])
    assert result.status == 0 and "[  PASSED  ] 1 test" in result.output, result.output


def image_with(target, *programs, test_build=False):
    image = target.image()
    for program in programs:
        image.add_program(target.programs / program)
    if test_build:
        module = target.kernel.module(test_build=True)
        image.add_file(TEST_MODULE, module)
        for name in ("fake_cipher.ko", "late_vmgenid.ko", "planted_bug.ko"):
            image.add_file(f"/test/{name}", module.with_name(name))
    return image


def unload(guest):
    guest.run("[ ! -d /sys/module/fastrand ] || rmmod fastrand; dmesg -c >/dev/null")


def load_command(guest, test_build):
    """Only modprobe takes a module's parameters from the kernel's command line by itself."""
    arguments = guest.machine.kernel_arguments
    parameters = [each.removeprefix("fastrand.") for each in arguments if "fastrand." in each]
    return " ".join(["insmod", TEST_MODULE, *parameters]) if test_build else "modprobe fastrand"


def load(guest, parameters="", *, test_build=False):
    """Loads the module afresh, and returns what it logged."""
    unload(guest)
    return guest.run(f"{load_command(guest, test_build)} {parameters}; dmesg")


def assert_no_trace(guest):
    assert guest.run("ls /dev /sys/module /sys/class/misc | grep fastrand || true") == ""


def refused_load(guest, parameters="", *, test_build=False):
    """Returns what the failed load logged."""
    unload(guest)
    assert guest.attempt(f"{load_command(guest, test_build)} {parameters}").status != 0
    assert_no_trace(guest)
    return guest.run("dmesg")


def need_node(target, node):
    if target.fips and node in NODES[1:]:
        pytest.skip("with fips=1 only AES is offered")


def need_option(kernel, option):
    if not kernel.has_option(option):
        pytest.skip(f"this kernel lacks CONFIG_{option}")


def shown(guest, name):
    return guest.run(f"cat {SYSFS}/{name}")


def number(guest, name):
    return int(shown(guest, name))


def read_hex(guest, node="fastrand", cpu=0):
    """One read of 16 bytes."""
    return guest.run(f"taskset {1 << cpu:x} dd if=/dev/{node} bs=16 count=1 2>/dev/null | xxd -p")


def need_x86(target):
    if target.kernel.is_arm64:
        pytest.skip("QEMU offers this only on x86")
