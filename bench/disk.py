"""Times fill and verify against disktest and f3, on a file in memory.

It mounts a tmpfs, so run it in a mount namespace of its own, as `make bench-disk` does.
"""

import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from bench.command import FASTRAND, peak_mib, rate_row, row, seconds
from bench.report import RESULTS, Row, cpu_name, print_table, progress, write_csv

SIZE = 1 << 30  # f3's unit
DISKTEST = RESULTS / "disktest/bin/disktest"


def compare(folder: Path) -> Iterator[Row]:
    (folder / "ours.seed").write_text("example")
    ours = f"{folder}/ours --size {SIZE} --seed-file {folder}/ours.seed"
    jobs = {
        "fastrand": (f"{FASTRAND} fill --yes {ours}", f"{FASTRAND} verify {ours}"),
        "f3": (f"f3write --end-at=1 {folder}", f"f3read {folder}"),
    }
    if DISKTEST.exists():
        for name, threads in (("disktest", 1), ("disktest -j0", 0)):
            disktest = f"{DISKTEST} {folder}/j{threads} -j{threads} -b {SIZE} -S example -q2"
            jobs[name] = (f"{disktest} --write", f"{disktest} --verify")
    else:
        progress("no cargo, so disktest is left out")
    for step, work in enumerate(("fill", "verify")):
        progress(work)
        commands = [pair[step] for pair in jobs.values()]
        our_time, *times = seconds(commands, rounds=5)
        for rival, time in zip(list(jobs)[1:], times, strict=True):
            yield rate_row(f"{work}, 1 GiB", SIZE / our_time, rival, SIZE / time, 2)
        peak = peak_mib(commands[0])
        yield row(f"{work}, memory", f"{peak:.1f} MiB", "the limit", "64 MiB", 64 / peak, 1)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=5g", "none", folder], check=True)
        try:
            rows = list(compare(Path(folder)))
        finally:
            subprocess.run(["umount", folder], check=True)
    print_table(f"fill and verify on {cpu_name()}", rows)
    write_csv("disk", rows)


if __name__ == "__main__":
    main()
