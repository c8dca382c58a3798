"""`make demo` and `make shell`: the module, the daemon and the command in a throwaway guest."""

import argparse
import subprocess
import sys
from dataclasses import replace

from tools.debian import ArchiveError
from tools.dieharder import COLUMNS, GUEST_TESTS, final_rows, guest_command, passed
from tools.guest.emulator import kvm_usable
from tools.guest.image import Image
from tools.guest.kernel import find_kernel
from tools.guest.machine import Guest, GuestError, Machine
from tools.paths import BUILD

MACHINE = Machine(qemu_arguments=("-device", "vmgenid,guid=auto", "-device", "virtio-rng-pci"))
# Its console is the terminal, which the boot's notices would clutter.
SHELL_MACHINE = replace(MACHINE, kernel_arguments=("loglevel=3",))
PREPARE = """
echo fastrand:x:900:user >>/etc/group; mkdir /run/fastrand
modprobe -qa virtio_pci virtio_rng || true
"""
TOUR = (
    "modprobe fastrand && dmesg | grep fastrand:",
    "ls -l /dev/fastrand*",
    "head -c 48 /dev/fastrand | xxd",
    "fastrandd 2>/tmp/fastrandd.log &",
    "fastrand uuid",
    "fastrand status",
)
WAIT_FOR_FEED = """
for try in $(seq 100); do
    [ "$(cat /sys/class/misc/fastrand/generation)" -gt 2 ] && break
    usleep 100000
done
"""
SHELL = "setsid -c sh -i <>/dev/ttyS0 >&0 2>&0"


def demo_image() -> Image:
    image = Image(find_kernel())
    image.add_modules("virtio_pci", "virtio_rng")
    image.add_program("dieharder")
    image.add_program(BUILD / "fastrandd")
    image.add_program(BUILD / "fastrand")
    # The command opens these when it needs them.
    image.add_library("libgmp.so.10")
    image.add_library("libjansson.so.4")
    return image


def show(guest: Guest, command: str) -> None:
    print(f"\nguest# {command}", flush=True)
    if output := guest.run(command):
        print(output, flush=True)
    if command.startswith("fastrandd"):
        guest.run(WAIT_FOR_FEED)


def run_dieharder(guest: Guest) -> bool:
    verdicts = []
    for test in GUEST_TESTS:
        command = guest_command(test, "/dev/fastrand")
        print(f"\nguest# {command}", flush=True)
        output = guest.run(f"{command} {COLUMNS}", timeout=900)
        print(output, flush=True)
        verdicts.append(passed(final_rows(output)))
    return all(verdicts)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shell", action="store_true", help="stay in the guest's shell")
    interactive = parser.parse_args().shell

    image = demo_image()
    how = "KVM" if kvm_usable() else "software emulation, so speeds here mean nothing"
    print(f"Booting Linux {image.kernel.release} under {how}.", flush=True)
    machine = SHELL_MACHINE if interactive else MACHINE
    with Guest(image, machine, interactive=interactive) as guest:
        guest.run(PREPARE)
        for command in TOUR:
            show(guest, command)
        if interactive:
            print("\nThis is the guest's shell. `exit` ends the guest.", flush=True)
            guest.attempt(SHELL, timeout=None)
            return 0
        if not run_dieharder(guest):
            print("\ndieharder did not pass.")
            return 1
    print("\nAll passed. `make shell` leaves you in this guest.")
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (ArchiveError, GuestError, FileNotFoundError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
