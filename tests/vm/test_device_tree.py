"""Witnesses that a device tree lists. QEMU has neither device for arm64, so the test plays both."""

import socket
import struct
import subprocess

import pytest

from tests.vm.helpers import (
    SYSFS,
    cases,
    image_with,
    load,
    number,
    read_hex,
    run_case,
    shown,
)

VMGENID, VMCLOCK = 0x5F000000, 0x5F010000
VMCLOCK_SIZE, VMCLOCK_GENERATION = 4096, VMCLOCK + 104
# The magic number, the size, the version, and the flag that says that it has a generation.
VMCLOCK_HEADER = struct.pack("<4sIH14xQ", b"VCLK", VMCLOCK_SIZE, 1, 1 << 8)
# With no interrupt the kernel's vmgenid driver does not bind, so the module is on its own.
NODES = f"""/ {{
    reserved-memory {{
        #address-cells = <2>; #size-cells = <2>; ranges;
        witnesses {{ reg = <0 {VMGENID} 0 0x20000>; no-map; }};
    }};
    vmgenid {{ compatible = "microsoft,vmgenid"; reg = <0 {VMGENID} 0 16>; }};
    vmclock {{ compatible = "amazon,vmclock"; reg = <0 {VMCLOCK} 0 {VMCLOCK_SIZE}>; }};
}};"""


def write_device_tree(path, cpus):
    board = ["-machine", f"virt,dumpdtb={path}", "-cpu", "cortex-a72", "-smp", str(cpus)]
    subprocess.run(["qemu-system-aarch64", "-nodefaults", "-display", "none", *board], check=True)
    source = subprocess.check_output(["dtc", "-q", "-I", "dtb", path], text=True) + NODES
    subprocess.run(["dtc", "-q", "-O", "dtb", "-o", path], input=source, text=True, check=True)


@pytest.fixture(scope="module")
def machine(target, tmp_path_factory):
    """The guest, and a function that writes to its memory from outside."""
    if not target.kernel.is_arm64:
        pytest.skip("x86 guests have no device tree")
    folder = tmp_path_factory.mktemp("tree")
    write_device_tree(folder / "dtb", target.machine.cpus)
    arguments = ["-dtb", str(folder / "dtb"), "-accel", "tcg", "-qtest-log", "none"]
    arguments += ["-qtest", f"unix:{folder}/memory,server=on,wait=off"]
    with (
        target.boot(
            image_with(target, "mappings", "page_flags"), qemu_arguments=arguments
        ) as guest,
        socket.socket(socket.AF_UNIX) as hypervisor,
    ):
        hypervisor.connect(f"{folder}/memory")

        def write_memory(address, data):
            hypervisor.sendall(f"write {address} {len(data)} 0x{data.hex()}\n".encode())
            assert hypervisor.recv(100) == b"OK\n"

        write_memory(VMCLOCK, VMCLOCK_HEADER)
        yield guest, write_memory


@pytest.fixture
def guest(machine):
    load(machine[0])
    return machine[0]


@pytest.fixture
def write_memory(machine):
    return machine[1]


def test_both_are_found_and_vmclock_is_shown_only_if_it_fills_a_page(target, guest):
    assert shown(guest, "clone_detection_source") == "vmgenid vmclock"
    assert shown(guest, "clone_detection_level") == "immediate"
    offered = bool(int(guest.run("page_flags")) & 1 << 2)
    assert offered == target.kernel.has_option("ARM64_4K_PAGES")


@pytest.mark.parametrize("address", [VMGENID, VMGENID + 15, VMCLOCK_GENERATION], ids=hex)
def test_one_changed_byte_brings_one_reseed(guest, write_memory, address):
    read_hex(guest)
    write_memory(address, b"\x01")
    guest.run(f"until [ $(cat {SYSFS}/generation) = 2 ]; do usleep 20000; done", timeout=60)
    read_hex(guest)
    assert (number(guest, "generation"), number(guest, "counters/reseeds_clone")) == (2, 1)


def test_a_vmclock_of_unknown_layout_is_not_watched(guest, write_memory):
    write_memory(VMCLOCK, b"????")
    log = load(guest)
    write_memory(VMCLOCK, VMCLOCK_HEADER)
    assert "unknown layout" in log
    assert shown(guest, "clone_detection_source") == "vmgenid"


@pytest.mark.parametrize("case", cases("mappings"))
def test_mapping(guest, case):
    run_case(guest, case)
