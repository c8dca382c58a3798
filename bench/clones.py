"""For how long two clones of one snapshot repeat: each source, on each kind of machine."""

from bench.report import Row, print_table, progress, write_csv
from tools.guest.clonecheck import add_clonecheck, check_clones
from tools.guest.clones import VMCLOCK, VMGENID
from tools.guest.image import Image
from tools.guest.kernel import find_kernel
from tools.guest.machine import Guest, Machine

MACHINES = (
    ("6.1", "VMGENID", VMGENID),
    ("6.12", "VMGENID", VMGENID),
    ("newest", "VMGENID", VMGENID),
    ("6.12", "vmclock", VMCLOCK),
    ("newest", "vmclock", VMCLOCK),
)
# What the udev rule in libfastrand(3) does, on kernels that have the driver.
OPEN_VMCLOCK = (
    "if modprobe -q ptp_vmclock && [ -e /dev/vmclock0 ]; then chmod a+r /dev/vmclock0; fi"
)


def measure(kernel_name: str, device_name: str, device: list[str]) -> Row:
    image = Image(find_kernel(kernel_name))
    add_clonecheck(image)
    image.add_modules("ptp_vmclock")
    progress(f"Linux {image.kernel.release} with {device_name}")
    machine = Machine(cpus=1, memory_mib=256, qemu_arguments=tuple(device), qemu_10=True)
    with Guest(image, machine) as guest:
        guest.run(OPEN_VMCLOCK)
        alone = check_clones(guest)
        guest.run("modprobe fastrand")
        loaded = check_clones(guest)
    return {
        "Linux": image.kernel.release,
        "Hypervisor offers": device_name,
        **{f"{source}, no module": alone[source] for source in ("getrandom", "libfastrand")},
        **{source: loaded[source] for source in ("getrandom", "libfastrand", "/dev/fastrand")},
    }


def main() -> None:
    rows = [measure(*machine) for machine in MACHINES]
    write_csv("clones", rows)
    print_table("How long two clones repeat after the restore", rows)


if __name__ == "__main__":
    main()
