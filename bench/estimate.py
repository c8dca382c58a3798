"""An estimate of the device's bulk rate, from the module's own object code run natively."""

import subprocess

from bench.report import RESULTS, cpu_name, print_table, size_name, write_csv
from tools.guest.kernel import find_kernel
from tools.paths import BUILD, ROOT


def main() -> None:
    core = find_kernel("6.12").module().parent / "core"
    objects = " ".join(map(str, core.rglob("*.o")))
    program = RESULTS / "chunk_loop"
    build = ["make", "-s", f"BUILD={BUILD}", f"KERNEL_OBJECTS={objects}", str(program)]
    subprocess.run(build, cwd=ROOT, check=True)
    (_, _, kernel), *lines = map(
        str.split, subprocess.check_output(program, text=True).splitlines()
    )
    rows: dict[str, dict[str, str]] = {}
    for name, chunk, rate in lines:
        cell = f"{float(rate):.1f} GB/s, {float(rate) / float(kernel):.1f}x"
        rows.setdefault(name, {"Cipher": name})[f"Chunks of {size_name(int(chunk))}"] = cell
    write_csv("estimate", list(rows.values()))
    title = f"Estimates for 1 MiB, where /dev/urandom gives {kernel} GB/s, on {cpu_name()}"
    print_table(title, list(rows.values()))


if __name__ == "__main__":
    main()
