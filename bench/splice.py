"""splice and sendfile against read, in instructions, on each kernel. See bench/device.py."""

from bench.device import COUNTING, PROGRAM, measure
from bench.report import KIB, MIB, Row, print_table, progress, size_name, write_csv
from tools.guest.image import Image
from tools.guest.kernel import find_kernel
from tools.guest.machine import Guest

KERNELS = ("6.1", "6.12", "newest")
SIZES = (4 * KIB, 64 * KIB, MIB)
TARGET = 1.5


def count_on(kernel_name: str) -> list[Row]:
    image = Image(find_kernel(kernel_name))
    image.add_program(PROGRAM, str(PROGRAM))
    progress(f"counting on Linux {image.kernel.release}")
    rows: list[Row] = []
    with Guest(image, COUNTING) as guest:
        guest.run("sleep 20; modprobe fastrand; sleep 2")
        for option in ("", "--prediction-resistance"):
            arguments = f"{64 * KIB} /dev/fastrand"
            read = measure(guest.run, f"{option} {arguments}", SIZES)
            for call in ("splice", "sendfile"):
                costs = measure(guest.run, f"{option} --{call} {arguments}", SIZES)
                ratios = {size_name(size): costs[size] / read[size] for size in SIZES}
                rows.append(
                    {
                        "Linux": image.kernel.release,
                        "Call": call,
                        "Prediction resistance": "on" if option else "off",
                        **{size: f"{ratio:.2f}" for size, ratio in ratios.items()},
                        "Met": "yes" if max(ratios.values()) <= TARGET else "no",
                    }
                )
    return rows


def main() -> None:
    rows = [row for kernel_name in KERNELS for row in count_on(kernel_name)]
    write_csv("splice", rows)
    print_table(f"Instructions, as a multiple of read's (target: at most {TARGET})", rows)


if __name__ == "__main__":
    main()
