"""Times the library beside its peers in one run, and holds it to its targets.

native.csv has a row for each measurement. `clock` is `cpu` or `real`. Where `parallel` is set,
to `threads` or `processes`, the time is divided by the calls of all workers.
"""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass

from bench.report import (
    KIB,
    MIB,
    RESULTS,
    Row,
    cpu_name,
    print_table,
    progress,
    size_name,
    write_csv,
)
from tools.paths import ROOT

SIZES = (4, 16, 32, 64, 256, KIB, 4 * KIB, 16 * KIB, 64 * KIB, MIB, 16 * MIB, 100 * MIB)
# With each side of every size at which a call takes another path, now or in the first release.
STEP_SIZES = (32, 33, 48, 64, 65, 128, 256, 257, 512, 1024, 1792, 1793, 2560, 3584, 3585, 4096)
STEP_SIZES_LONG = (4097, 6000, 8192, 16384, 32768, 65536)
SHOWN_SIZES = (4, 16, 32, 256, 4 * KIB, 64 * KIB, MIB, 100 * MIB)
WORKERS = (1, 2, 4, 8, 16, 32, 64, 128)
GENERATORS = ("aes256", "chacha20", "blake3")
SUBJECTS = (
    "fastrand",
    *(f"fastrand/{generator}" for generator in GENERATORS),
    *("getrandom-syscall", "getrandom-vdso", "openssl-rand", "openssl-chacha20"),
    *("sodium-rand", "sodium-internal", "sodium-chacha20"),
    *("crate-rand_chacha", "crate-blake3", "crate-aws-lc-rs", "ThreadRng", "abseil-randen"),
)
GO = "go-chacha8"
# Raw ciphers are no generators, and each is held against the generator on the same cipher.
RAW_CIPHERS = {
    "openssl-chacha20": "fastrand/chacha20",
    "sodium-chacha20": "fastrand/chacha20",
    "crate-blake3": "fastrand/blake3",
}
# Each array call, and the least share of the rate of bytes that it should reach.
ARRAYS = {"fastrand:fill_double": 0.65, "fastrand:fill_below": 0.5, "fastrand:fill_uuid4": 0}
WORD_SOURCES = (
    *("fastrand", "fastrand-reserve", "fastrand-engine", "fastrand-rust"),
    *("ThreadRng", "mt19937_64", "PCG64", "xoshiro256++"),
)
# The work, the bytes that it yields, and who does it.
OTHER_WORK = (
    ("u32", 4, (*(f"{name}:u32" for name in WORD_SOURCES), "abseil-randen", "getrandom-vdso")),
    ("u64", 8, (*(f"{name}:u64" for name in WORD_SOURCES), "abseil-randen", "getrandom-vdso")),
    (
        "below",
        8,
        tuple(f"{name}:below" for name in (*WORD_SOURCES, "getrandom-vdso", "sodium-rand")),
    ),
    ("double", 8, tuple(f"{name}:double" for name in WORD_SOURCES)),
    ("shuffle", 4000, tuple(f"{name}:shuffle" for name in WORD_SOURCES)),
    ("call", 16, ("fastrand", "fastrand:u32", "fastrand:u64")),
    ("UUID v4", 16, ("fastrand:uuid4", "getrandom-vdso:uuid4")),
    ("UUID v7", 16, ("fastrand:uuid7",)),
    ("NanoID", 21, ("fastrand:nanoid", "getrandom-vdso:nanoid")),
)
LONE = ("fastrand", "getrandom-syscall")
RESISTANT = tuple(
    f"{name}/prediction-resistance"
    for name in (*(f"fastrand/{generator}" for generator in GENERATORS), "openssl-rand")
)
SCALED = (
    *((16, name) for name in ("fastrand", "getrandom-vdso", "getrandom-syscall", "openssl-rand")),
    (64 * KIB, "fastrand"),
)
# How many times RAND_bytes' speed the AES instructions of each width should reach.
AES_OVER_OPENSSL = {"aes-vaes512": 3.0, "aes-vaes256": 1.7}


@dataclass(frozen=True)
class Result:
    work: str
    subject: str
    bytes: int
    ns_per_call: float
    parallel: str = ""
    workers: int = 1
    clock: str = "cpu"

    @property
    def gb_per_s(self) -> float:
        return self.bytes / self.ns_per_call


def build_crates() -> None:
    """Builds a copy, so that cargo writes nothing among the sources."""
    if not shutil.which("cargo"):
        progress("no cargo, so the Rust crates are left out")
        return
    progress("building the Rust crates (a minute, the first time)")
    folder = RESULTS / "crates"
    shutil.copytree(ROOT / "bench/native/crates", folder, dirs_exist_ok=True)
    if not (folder / "libfastrand").is_symlink():
        (folder / "libfastrand").symlink_to(ROOT / "bindings/rust")
    command = ["cargo", "build", "--quiet", "--release", "--target-dir", "."]
    if subprocess.run(command, cwd=folder, env={**os.environ, "MAKEFLAGS": ""}).returncode:
        progress("cargo failed, so the Rust crates are left out")
    else:
        os.environ["BENCH_CRATES"] = str(folder / "release/libcrates.so")


def time_go(work: str, size: int) -> Iterator[Result]:
    """In a process of its own, straight after the others of its size."""
    if shutil.which("go"):
        command = ["go", "run", str(ROOT / "bench/native/chacha8.go"), work, str(size)]
        yield Result(work, GO, size, float(subprocess.check_output(command)))


def timer(*arguments: object) -> list[list[str]]:
    output = subprocess.check_output([RESULTS / "native", *map(str, arguments)], text=True)
    return [line.split() for line in output.splitlines()]


def compare(work: str, size: int, subjects: Sequence[str]) -> list[Result]:
    return [Result(work, name, size, float(ns)) for name, ns in timer("compare", size, *subjects)]


def measure() -> Iterator[Result]:
    forced = [f"fastrand/{g}/{name}" for g, name in timer("implementations") if g in GENERATORS]
    for size in SIZES:
        progress(f"requests of {size_name(size)}")
        floor = "bare-aes" if size >= 4 * KIB else "bare-buffer"
        each_implementation = forced * (size in (16, MIB))
        yield from compare("bytes", size, [*SUBJECTS, floor, *each_implementation])
        yield from time_go("bytes", size)
    progress("sizes in between, arrays, integers, identifiers and prediction resistance")
    for step, ns in timer("sizes", "fastrand", *STEP_SIZES, *STEP_SIZES_LONG):
        yield Result("steps", "fastrand", int(step), float(ns))
    # Both sizes take turns, since the machine's speed drifts between one table row and the next.
    for name in (name for name in forced if "portable" not in name):
        for step, ns in timer("sizes", name, 4 * KIB, 64 * KIB):
            yield Result("fixed cost", name, int(step), float(ns))
    yield from compare("arrays", 64 * KIB, ["fastrand", *ARRAYS])
    yield from time_go("u64", 8)
    for work, size, subjects in OTHER_WORK:
        yield from compare(work, size, subjects)
    progress("calls that come 12 ms apart")
    for name, ns in timer("lone", 16, *LONE):
        yield Result("lone draw", name, 16, float(ns), clock="real")
    for size in (16, 4 * KIB):
        yield from compare("prediction resistance", size, RESISTANT)
    for size, subject in SCALED:
        progress(f"{subject}, {size_name(size)}, on 1 to {WORKERS[-1]} threads and processes")
        for workers in WORKERS:
            for kind, real, cpu in timer("scale", size, subject, workers):
                yield Result("scaling", subject, size, float(real), kind, workers, "real")
                yield Result("scaling", subject, size, float(cpu), kind, workers, "cpu")


def verdict(work: str, against: str, target: float, ratio: float | None) -> Row:
    return {
        "Work": work,
        "Against": against,
        "Target": f"{target:g}x",
        "Measured": "-" if ratio is None else f"{ratio:.3f}x",
        "Result": "not measured" if ratio is None else "met" if ratio >= target else "MISSED",
    }


def rival_targets(cost: Mapping[tuple[str, int], float]) -> Iterator[Row]:
    """For each peer, the size from 32 B to 64 KiB at which it does best against us."""
    for peer in (name for name in (*SUBJECTS, GO) if not name.startswith("fastrand")):
        ours = RAW_CIPHERS.get(peer, "fastrand")
        sizes = [size for size in SIZES if 32 <= size <= 64 * KIB and (peer, size) in cost]
        if sizes:
            ratio, size = min((cost[peer, size] / cost[ours, size], size) for size in sizes)
            yield verdict(f"{ours}, 32 B to 64 KiB (worst, at {size_name(size)})", peer, 1, ratio)


def shape_targets(results: Sequence[Result]) -> Iterator[Row]:
    """The library against itself at other sizes, and in other calls."""
    steps = [(r.bytes, r.ns_per_call) for r in results if r.work == "steps"]
    ratio, size = min(
        ((low + (high - low) * (size - start) / (end - start)) / cost, size)
        for (start, low), (size, cost), (end, high) in zip(
            steps, steps[1:], steps[2:], strict=False
        )
    )
    yield verdict(f"any size (worst, at {size} B)", "the line between its neighbours", 0.909, ratio)
    rate = {(r.work, r.subject, r.bytes): r.gb_per_s for r in results}
    for work, name, size in rate:
        if (work, size) == ("fixed cost", 4 * KIB):
            share = rate[work, name, size] / rate[work, name, 64 * KIB]
            yield verdict(f"{name}, 4 KiB", "its rate at 64 KiB", 0.7, share)
    for name, target in ARRAYS.items():
        share = rate["arrays", name, 64 * KIB] / rate["arrays", "fastrand", 64 * KIB]
        yield verdict(f"{name}, 64 KiB", "the rate of bytes", target, share)


def word_targets(results: Sequence[Result]) -> Iterator[Row]:
    cost = {(r.work, r.subject.split(":")[0]): r.ns_per_call for r in results}
    has_vaes512 = any(r.subject.endswith("aes-vaes512") for r in results)
    for work in ("u32", "u64", "below", "double", "shuffle"):
        rivals = {"ThreadRng": 1.2, "mt19937_64": 1.5}
        if work not in ("u32", "u64"):
            rivals = dict.fromkeys(rivals, 1)
        elif work == "u64" and has_vaes512:
            rivals["PCG64"] = 1.2
        for ours in ("fastrand" if work == "shuffle" else "fastrand-reserve", "fastrand-rust"):
            for theirs, target in rivals.items():
                both = (work, ours) in cost and (work, theirs) in cost
                ratio = cost[work, theirs] / cost[work, ours] if both else None
                yield verdict(f"{ours}, {work}", theirs, target, ratio)
    calls = {r.subject: r.ns_per_call for r in results if r.work == "call"}
    for name in ("fastrand:u32", "fastrand:u64"):
        yield verdict(name, "a call for 16 B", 1, calls["fastrand"] / calls[name])


def targets(results: Sequence[Result]) -> Iterator[Row]:
    """Each ratio is our speed over the other's."""
    cost = {(r.subject, r.bytes): r.ns_per_call for r in results if r.work == "bytes"}
    for size, ours, theirs, target in (
        (16, "fastrand", "ThreadRng", 1.2),
        (16, "fastrand", "getrandom-syscall", 45),
        (16, "fastrand", "getrandom-vdso", 8),
        (32, "fastrand", "crate-rand_chacha", 2),
        (MIB, "fastrand/aes256", "bare-aes", 0.95),
        *((MIB, f"fastrand/aes256/{n}", "openssl-rand", t) for n, t in AES_OVER_OPENSSL.items()),
        (MIB, "fastrand/chacha20", "openssl-chacha20", 1),
        (MIB, "fastrand/blake3", "crate-blake3", 1),
    ):
        both = (ours, size) in cost and (theirs, size) in cost
        ratio = cost[theirs, size] / cost[ours, size] if both else None
        yield verdict(f"{ours}, {size_name(size)}", theirs, target, ratio)
    lone = {r.subject: r.ns_per_call for r in results if r.work == "lone draw"}
    for name in LONE[:-1]:
        yield verdict(f"{name}, a lone draw", LONE[-1], 0.667, lone[LONE[-1]] / lone[name])
    yield from rival_targets(cost)
    yield from shape_targets(results)
    yield from word_targets(results)

    scaled = {
        (r.bytes, r.clock, r.workers, r.parallel): r.ns_per_call
        for r in results
        if r.parallel and r.subject == "fastrand"
    }
    for size, clock in sorted({key[:2] for key in scaled}):
        worst, count = min(
            (scaled[size, clock, n, "processes"] / scaled[size, clock, n, "threads"], n)
            for n in WORKERS
        )
        work = f"threads, {size_name(size)}, {clock} time (worst, at {count})"
        yield verdict(work, "processes", 0.9, worst)


def figure(result: Result) -> str:
    if result.bytes >= 4 * KIB:
        return f"{result.gb_per_s:.2f} GB/s"
    return f"{result.ns_per_call:.1f} ns"


def pivot(cells: Sequence[tuple[str, str, Result]]) -> list[Row]:
    """A table from (row, column, result)."""
    blank = dict.fromkeys((column for _, column, _ in cells), "")
    rows: dict[str, dict[str, str]] = {}
    for row, column, result in cells:
        rows.setdefault(row, {"Subject": row, **blank})[column] = figure(result)
    return list(rows.values())


def report(results: Sequence[Result]) -> None:
    print(f"\n{cpu_name()}, {os.cpu_count()} CPUs, Linux {os.uname().release}")
    sized = [(r.subject, size_name(r.bytes), r) for r in results if r.bytes in SHOWN_SIZES]
    plain = [cell for cell in sized if cell[2].work == "bytes"]
    print_table("Bytes", pivot([cell for cell in plain if cell[0].count("/") < 2]))
    print_table("Implementations", pivot([cell for cell in plain if cell[0].count("/") == 2]))
    other = [
        r for r in results if r.work in {"lone draw", *(row[0] for row in OTHER_WORK)} - {"call"}
    ]
    print_table("Values", pivot([(r.subject.split(":")[0], r.work, r) for r in other]))
    resistant = [cell for cell in sized if cell[0] in RESISTANT]
    print_table("Prediction resistance", pivot(resistant))
    scaled = [
        (f"{r.subject}, {size_name(r.bytes)}, {r.parallel}", str(r.workers), r)
        for r in results
        if r.parallel and r.clock == "real"
    ]
    print_table("Workers (real time, all together)", pivot(scaled))
    verdicts = list(targets(results))
    print_table("Targets (our speed over theirs)", verdicts)
    rows = [{**asdict(r), "gb_per_s": round(r.gb_per_s, 4)} for r in results]
    print(f"\nWrote {write_csv('native', rows)} and {write_csv('native-targets', verdicts)}")


def main() -> None:
    build_crates()
    os.environ["BENCH_RANDEN"] = str(RESULTS / "randen.so")
    os.environ["BENCH_ENGINES"] = str(RESULTS / "engines.so")
    try:
        report(list(measure()))
    except subprocess.CalledProcessError as error:
        sys.exit(f"error: the timer ended with status {error.returncode}")


if __name__ == "__main__":
    main()
