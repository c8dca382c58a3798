"""The device's AES on wide registers, which the emulator of bench/device.py lacks: counted."""

from dataclasses import replace

from bench.device import COUNTING, PROGRAM, TABLE_SIZES, Costs, measure, report
from bench.report import KIB, progress
from tools.guest.bochs import INSTRUCTIONS_A_SECOND, BochsGuest
from tools.guest.image import Image
from tools.guest.kernel import find_kernel
from tools.guest.machine import Guest, Machine

BATCH = str(128 * KIB)
VPCLMULQDQ = 16 * 32 + 10  # as Linux numbers the CPU's features


def image_of(kernel: str) -> Image:
    image = Image(find_kernel(kernel))
    image.add_program(PROGRAM, str(PROGRAM))
    return image


def count(guest: Guest, emulator: str, instructions_a_ns: float, options: str) -> dict[str, Costs]:
    def costs(node: str) -> Costs:
        times = measure(guest.run, f"{BATCH} {node}", TABLE_SIZES)
        return {size: time * instructions_a_ns for size, time in times.items()}

    place = f"{emulator}, Linux {guest.image.kernel.release}"
    progress(place)
    with guest:
        guest.run("sleep 20")
        results = {f"{place}: /dev/urandom": costs("/dev/urandom")}
        for backend in ("kernel", "builtin"):
            guest.run(f"modprobe fastrand backend={backend} {options}; sleep 2")
            driver = guest.run("cat /sys/class/misc/fastrand-aes/driver")
            results[f"{place}: {backend}, {driver}"] = costs("/dev/fastrand-aes")
            guest.run("rmmod fastrand")
    return results


def main() -> None:
    # The kernel offers its VAES drivers only with VPCLMULQDQ, which QEMU lacks and CTR never uses.
    feigned = (f"setcpuid={VPCLMULQDQ}",)
    qemu = Guest(image_of("newest"), replace(COUNTING, vaes=True, kernel_arguments=feigned))
    bochs = BochsGuest(image_of("6.12"), Machine(cpus=1))
    results = count(qemu, "QEMU 10", 1, "")
    results |= count(bochs, "Bochs", INSTRUCTIONS_A_SECOND / 1e9, "prefer_avx512=1")
    report("device-vaes", "Instructions a read (counts, not times)", "instructions", results)


if __name__ == "__main__":
    main()
