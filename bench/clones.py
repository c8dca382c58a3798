"""How many draws two clones of one snapshot share: each source, on each kind of machine."""

from bench.report import Row, print_table, progress, write_csv
from tools.guest.clones import DRAW_PORTS, DRAWER, VMCLOCK, VMGENID, Drawer, find_shared_draws
from tools.guest.image import Image
from tools.guest.kernel import find_kernel
from tools.guest.machine import Guest, Machine

DRAWS = 10_000
USER = 1000
MACHINES = (
    ("6.1", "VMGENID", VMGENID),
    ("6.12", "VMGENID", VMGENID),
    ("newest", "VMGENID", VMGENID),
    ("6.12", "vmclock", VMCLOCK),
    ("newest", "vmclock", VMCLOCK),
)
WITHOUT_MODULE = {"getrandom": "getrandom", "RAND_bytes": "openssl", "library alone": "library"}
WITH_MODULE = {"device": "device", "library with the module": "library"}
# What the udev rule in libfastrand(3) does, on kernels that have the driver.
OPEN_VMCLOCK = (
    "if modprobe -q ptp_vmclock && [ -e /dev/vmclock0 ]; then chmod a+r /dev/vmclock0; fi"
)


def count_each(guest: Guest, sources: dict[str, str]) -> dict[str, str]:
    """One at a time, so that each is running when the snapshot is taken."""
    counts = {}
    for name, source in sources.items():
        (shared,) = find_shared_draws(guest, [Drawer(source, uid=USER)], DRAWS)
        counts[name] = "all" if len(shared.draws) == DRAWS else f"{len(shared.draws):,}"
    return counts


def count_on(kernel_name: str, device_name: str, device: list[str]) -> Row:
    image = Image(find_kernel(kernel_name))
    image.add_program(DRAWER)
    image.add_modules("ptp_vmclock")
    progress(f"Linux {image.kernel.release} with {device_name}")
    machine = Machine(cpus=1, memory_mib=256, qemu_arguments=(*device, *DRAW_PORTS), qemu_10=True)
    with Guest(image, machine) as guest:
        guest.run(OPEN_VMCLOCK)
        counts = count_each(guest, WITHOUT_MODULE)
        guest.run("modprobe fastrand")
        counts |= count_each(guest, WITH_MODULE)
    return {"Linux": image.kernel.release, "Hypervisor offers": device_name, **counts}


def main() -> None:
    rows = [count_on(*machine) for machine in MACHINES]
    write_csv("clones", rows)
    print_table(f"Draws of 16 bytes that two clones share, of the first {DRAWS:,}", rows)


if __name__ == "__main__":
    main()
