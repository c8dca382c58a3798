"""The device against /dev/urandom and /dev/zero: counted in a guest, and timed where it is loaded.

Time under emulation says nothing, so the guest's clock is made to tick once an instruction.
"""

import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path

from bench.report import KIB, MIB, Row, cpu_name, print_table, progress, size_name, write_csv
from tools.guest.image import Image
from tools.guest.kernel import find_kernel
from tools.guest.machine import Guest, Machine
from tools.paths import BUILD

PROGRAM = BUILD / "bench/read_cost"
TABLE_SIZES = (16, 256, 4 * KIB, MIB)
# Each side of every size at which a read takes another path.
SIZES = [1, 4, 15, 16, 63, 64, 255, 256, 1024, 2048, 4095, 4096, 4097, 8191, 8192, 16383, 16384]
SIZES += [16385, 20479, 20480, 64 * KIB, MIB]
# Up to 1,280 bytes a lone read takes the kernel's bytes, and above that it reseeds.
LONE_SIZES = (16, 256, 1280, 1281, 4 * KIB)
CHUNK_SIZES = (4 * KIB, 8 * KIB, 16 * KIB)
BUFFER_SIZES = (0, 512, 1024, 2048, 4096, 8192)

# Without fast strings, a copy's count follows its length.
COUNTING = Machine(
    cpus=1,
    cpu_features=("-erms", "-fsrm"),
    qemu_arguments=("-icount", "shift=0,sleep=off"),
    emulate=True,
)

Costs = dict[int, float]
Shell = Callable[[str], str]

# What is compared, at which size, and how many times fewer instructions than /dev/urandom.
TARGETS = (
    ("aes256, kernel", 16, 2.3),
    ("aes256, kernel", 4 * KIB, 11),
    ("aes256, kernel", MIB, 14),
    ("chacha20, kernel", MIB, 6),
    ("aes256, builtin", MIB, 15),
    ("blake3, builtin", MIB, 8),
)


def measure(shell: Shell, arguments: str, sizes: Sequence[int]) -> Costs:
    lines = shell(f"{PROGRAM} {arguments} {' '.join(map(str, sizes))}").splitlines()
    return {int(size): float(cost) for size, cost in map(str.split, lines)}


def measure_nodes(shell: Shell, batch: int, nodes: Sequence[str]) -> dict[str, Costs]:
    results = {}
    for node in nodes:
        generator, backend = shell(f"cd /sys/class/misc/{node}; cat generator backend").split()
        progress(f"{generator} on the {backend} back end")
        results[f"{generator}, {backend}"] = measure(shell, f"{batch} /dev/{node}", SIZES)
    return results


def measure_peers(shell: Shell, batch: int) -> dict[str, Costs]:
    return {
        peer: measure(shell, f"{batch} {peer}", SIZES) for peer in ("/dev/zero", "/dev/urandom")
    }


def measure_lone(shell: Shell) -> dict[str, Costs]:
    progress("lone reads")
    return {
        node: measure(shell, f"--lone 0 {node}", LONE_SIZES)
        for node in ("/dev/urandom", "/dev/fastrand")
    }


def count_in_guest() -> tuple[str, dict[str, Costs], dict[str, Costs], dict[str, Costs]]:
    image = Image(find_kernel("6.12"))
    image.add_program(PROGRAM, str(PROGRAM))
    # Small reads then span several ticks, each with its reseed.
    batch = 512 * KIB
    progress("booting a guest that counts instructions")
    with Guest(image, COUNTING) as guest:
        # Boot-time kernel threads would be counted. Sleeping costs no real time here.
        guest.run("sleep 20")
        results = measure_peers(guest.run, 128 * KIB)
        guest.run("modprobe fastrand backend=builtin; sleep 2")
        results |= measure_nodes(
            guest.run, batch, ("fastrand-aes", "fastrand-chacha20", "fastrand-blake3")
        )
        guest.run("rmmod fastrand; modprobe fastrand; sleep 2")
        results |= measure_nodes(guest.run, batch, ("fastrand-aes", "fastrand-chacha20"))
        results["aes256, kernel, prediction resistance"] = measure(
            guest.run, f"--prediction-resistance {16 * KIB} /dev/fastrand", TABLE_SIZES
        )
        lone = measure_lone(guest.run)
        progress("buffer sizes")
        buffers = {}
        for size in BUFFER_SIZES:
            guest.run(f"rmmod fastrand; modprobe fastrand buffer_size={size}; sleep 2")
            buffers[f"buffer_size={size}"] = measure(
                guest.run, f"{batch} /dev/fastrand", TABLE_SIZES[:3]
            )
    return image.kernel.release, results, lone, buffers


def report(name: str, title: str, unit: str, results: dict[str, Costs]) -> None:
    write_csv(
        name,
        [
            {"source": source, "bytes": size, unit: cost}
            for source, costs in results.items()
            for size, cost in costs.items()
        ],
    )
    rows: list[Row] = [
        {"Source": source} | {size_name(s): f"{costs[s]:,.0f}" for s in TABLE_SIZES if s in costs}
        for source, costs in results.items()
    ]
    print_table(title, rows)


def chunk_rows(results: dict[str, Costs]) -> list[Row]:
    """A read of up to a chunk is one request, so it shows what chunks of its size would cost."""
    system_call = results["/dev/zero"][1]
    return [
        {"Source": source}
        | {size_name(s): f"{(costs[s] - system_call) * KIB / s:,.0f}" for s in CHUNK_SIZES}
        for source, costs in results.items()
        if source.count(",") == 1
    ]


def largest_drop(costs: Costs) -> float:
    """How much cheaper any read is than a shorter one, as a fraction of the shorter."""
    return max(1 - costs[long] / costs[short] for long in costs for short in costs if short <= long)


def target_rows(results: dict[str, Costs], lone: dict[str, Costs]) -> list[Row]:
    checks = []
    for source, size, factor in TARGETS:
        ratio = results["/dev/urandom"][size] / results[source][size]
        work = f"{source}, {size_name(size)}: times fewer than /dev/urandom"
        checks.append((work, f"at least {factor}", f"{ratio:.2f}", ratio >= factor))
    for source in ("aes256, kernel", "aes256, builtin"):
        ratio = results[source][16] / results["/dev/zero"][16]
        checks.append(
            (f"{source}, 16 B: times /dev/zero", "at most 1.25", f"{ratio:.2f}", ratio <= 1.25)
        )
    ratio = max(lone["/dev/fastrand"][size] / lone["/dev/urandom"][size] for size in LONE_SIZES)
    checks.append(("A lone read: times /dev/urandom", "at most 1.5", f"{ratio:.2f}", ratio <= 1.5))
    drop = max(largest_drop(costs) for source, costs in results.items() if "/dev" not in source)
    checks.append(
        ("A longer read cheaper than a shorter", "at most 10%", f"{drop:.1%}", drop <= 0.1)
    )
    return [
        {"Work": work, "Target": target, "Counted": value, "Met": "yes" if met else "no"}
        for work, target, value, met in checks
    ]


def host_shell(script: str) -> str:
    return subprocess.check_output(["sh", "-ec", script], text=True)


def main() -> None:
    release, results, lone, buffers = count_in_guest()
    report(
        "device",
        f"Instructions a read, Linux {release} (counts, not times)",
        "instructions",
        results,
    )
    report("device-lone", "Instructions a read, 12 ms after the last", "instructions", lone)
    report("device-buffers", "Instructions a read, by buffer size", "instructions", buffers)
    print_table("Instructions a KiB, by size of request", chunk_rows(results))
    print_table("Targets", target_rows(results, lone))

    nodes = sorted(path.name for path in Path("/dev").glob("fastrand-*") if "ctl" not in path.name)
    if not nodes:
        print("\nThe module is not loaded on this machine, so the device was not timed.")
        return
    timed = measure_peers(host_shell, 16 * MIB) | measure_nodes(host_shell, 16 * MIB, nodes)
    report("device-timed", f"Nanoseconds a read on {cpu_name()}", "nanoseconds", timed)
    lone = measure_lone(host_shell)
    report("device-lone-timed", "Nanoseconds a read, 12 ms after the last", "nanoseconds", lone)


if __name__ == "__main__":
    main()
