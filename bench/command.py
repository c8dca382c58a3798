"""Times the fastrand command against the tools that it replaces, with hyperfine."""

import ctypes
import json
import mmap
import shlex
import shutil
import statistics
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from time import perf_counter

from bench.report import Row, cpu_name, print_table, progress, write_csv
from tools.paths import BUILD

FASTRAND = shlex.quote(str(BUILD / "fastrand"))
MIB = 1 << 20


def seconds(commands: Sequence[str], *, rounds: int, runs: int = 1) -> list[float]:
    """Each command's median. They take turns, so that a busy spell falls on all of them."""
    times: list[list[float]] = [[] for _ in commands]
    with tempfile.NamedTemporaryFile() as export:
        options = ["--shell=none", "--style=none", f"--runs={runs}", "--export-json", export.name]
        result = subprocess.run(
            ["hyperfine", *options, *list(commands) * rounds], capture_output=True, text=True
        )
        if result.returncode:
            raise SystemExit(result.stderr)
        for index, each in enumerate(json.loads(Path(export.name).read_text())["results"]):
            times[index % len(commands)] += each["times"]
    return [statistics.median(each) for each in times]


def peak_mib(command: str) -> float:
    # Python's own figure for a child includes the memory of Python.
    timed = ["/usr/bin/time", "--format=%M", *shlex.split(command)]
    result = subprocess.run(timed, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
    return int(result.stderr) / 1024


def row(work: str, ours: str, rival: str, theirs: str, ratio: float, least: float | None) -> Row:
    """A ratio above 1 is in fastrand's favour."""
    return {
        "work": work,
        "fastrand": ours,
        "against": rival,
        "its figure": theirs,
        "ratio": f"{ratio:.2f}",
        "target": "" if least is None else f"{least:g}: {'met' if ratio >= least else 'MISSED'}",
    }


def rate_row(work: str, ours: float, rival: str, theirs: float, least: float | None) -> Row:
    figures = [f"{rate / 1e9:.2f} GB/s" for rate in (ours, theirs)]
    return row(work, figures[0], rival, figures[1], ours / theirs, least)


def time_row(work: str, ours: float, rival: str, theirs: float) -> Row:
    figures = [f"{time * 1e3:.{3 if time < 0.01 else 0}f} ms" for time in (ours, theirs)]
    return row(work, figures[0], rival, figures[1], theirs / ours, 1)


def library_seconds(size: int) -> float:
    """How long fastrand_bytes() takes to make that much, 1 MiB a call."""
    fill = ctypes.CDLL(str(BUILD / "libfastrand.so")).fastrand_bytes
    out, length = (ctypes.c_char * MIB).from_buffer(mmap.mmap(-1, MIB)), ctypes.c_size_t(MIB)
    fill(out, length)
    start = perf_counter()
    for _ in range(size // MIB):
        fill(out, length)
    return perf_counter() - start


def null_device() -> Iterator[Row]:
    progress("bytes to the null device")
    size = 64 * MIB * (1 + int(0.3 / library_seconds(64 * MIB)))
    variants = ["", " --seed example", " --threads 2"]
    commands = [f"{FASTRAND} bytes {size}{variant}" for variant in variants]
    rounds = [[library_seconds(size), *seconds(commands, rounds=1)] for _ in range(7)]
    library, *rates = (size / statistics.median(times) for times in zip(*rounds, strict=True))
    for variant, rate in zip(variants, rates, strict=True):
        least = None if variant else 0.9
        yield rate_row(f"bytes{variant} >/dev/null", rate, "the library", library, least)
    for amount in ("16", "1M", "16G"):
        peak = peak_mib(f"{FASTRAND} bytes {amount}")
        yield row(f"bytes {amount}, memory", f"{peak:.1f} MiB", "the limit", "16 MiB", 16 / peak, 1)


def pipe() -> Iterator[Row]:
    progress("bytes through a pipe")
    size = 256 * MIB
    sources = [f"{FASTRAND} bytes", "cat /dev/urandom", f"openssl rand {size}"]
    # head would copy 8 KiB at a time, and so measure itself.
    reader = f"dd of=/dev/null bs=1M count={size // MIB} iflag=fullblock status=none"
    commands = [shlex.join(["sh", "-c", f"{source} | {reader}"]) for source in sources]
    ours, urandom, openssl = (size / time for time in seconds(commands, rounds=5))
    # The first huge pages can be slow to come, which only a longer run amortizes.
    [time] = seconds([commands[0].replace(f"count={size // MIB}", "count=4096")], rounds=3)
    for amount, rate in (("256 MiB", ours), ("4 GiB", 4096 * MIB / time)):
        work = f"bytes into a pipe, {amount}"
        yield rate_row(work, rate, "cat /dev/urandom", urandom, 5)
        yield rate_row(work, rate, "openssl rand", openssl, 1)


def shuffle() -> Iterator[Row]:
    for millions in (1, 10):
        progress(f"shuffle of {millions} million lines")
        with tempfile.NamedTemporaryFile() as file:
            lines = f"{FASTRAND} nanoid --seed=lines --count={millions * 10**6}"
            subprocess.run(shlex.split(lines), stdout=file, check=True)
            commands = [f"{FASTRAND} shuffle {file.name}", f"shuf {file.name}"]
            ours, theirs = seconds(commands, rounds=3)
            our_peak, their_peak = map(peak_mib, commands)
        work = f"shuffle, {millions}M lines of 22 B"
        yield time_row(work, ours, "shuf", theirs)
        peaks = [f"{peak:.0f} MiB" for peak in (our_peak, their_peak)]
        yield row(f"{work}, memory", peaks[0], "shuf", peaks[1], their_peak / our_peak, None)


def many_threads() -> Iterator[Row]:
    progress("more threads than CPUs")
    alone = f"{FASTRAND} bytes 256M --seed x"
    one, many = seconds([alone, f"{alone} --threads 256"], rounds=15)
    figures = [f"{time * 1e3:.0f} ms" for time in (many, one)]
    yield row("bytes 256M --threads 256", figures[0], "one thread", figures[1], one / many, 0.84)


def sample() -> Iterator[Row]:
    for millions in (10, 100):
        progress(f"sample of {millions} million lines")
        with tempfile.NamedTemporaryFile() as file:
            lines = f"{FASTRAND} int 0 1e9 --seed=lines --count={millions}e6"
            subprocess.run(shlex.split(lines), stdout=file, check=True)
            commands = [f"{FASTRAND} sample -n 10 {file.name}", f"shuf -n 10 {file.name}"]
            ours, theirs = seconds(commands, rounds=3)
            peak = peak_mib(commands[0])
        work = f"sample -n 10, {millions}M lines of 10 B"
        yield time_row(work, ours, "shuf -n", theirs)
        yield row(f"{work}, memory", f"{peak:.1f} MiB", "the limit", "16 MiB", 16 / peak, 1)


def one_uuid() -> Iterator[Row]:
    if not shutil.which("uuidgen"):
        progress("one uuid: skipped, since there is no uuidgen (Debian: uuid-runtime)")
        return
    progress("one uuid")
    ours, theirs = seconds([f"{FASTRAND} uuid", "uuidgen"], rounds=20, runs=50)
    yield time_row("uuid", ours, "uuidgen", theirs)


def main() -> None:
    rows = [*null_device(), *many_threads(), *pipe(), *shuffle(), *sample(), *one_uuid()]
    print_table(f"The fastrand command on {cpu_name()}", rows)
    write_csv("command", rows)


if __name__ == "__main__":
    main()
