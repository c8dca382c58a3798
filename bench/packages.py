"""Each package against its language's own generators, timed by a program in that language."""

import math
import shutil
import subprocess
import sys
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from bench.report import RESULTS, cpu_name, print_table, progress, write_csv
from tools.paths import BUILD, ROOT

OURS = "fastrand"
# The programs take turns, so that a busy moment cannot fall on one subject alone.
TURNS = 6

Command = Sequence[str | Path]
PROGRAMS: dict[str, Sequence[Command]] = {
    "Python": [[sys.executable, ROOT / "bench/python_timer.py"]],
    "Go": [[RESULTS / "go"]],
    "Go without cgo": [[RESULTS / "go-without-cgo"]],
    "Rust": [[BUILD / f"rust/{kind}/release/bench"] for kind in ("plain", "backend")],
    "Java": [["java", "-cp", BUILD / "java/direct", "Timer", name] for name in (OURS, "default")],
    "Node": [
        ["node", BUILD / "node/programs/bench/node.js", name] for name in (OURS, "node:crypto")
    ],
}
# The least speed-up for a work and a rival.
TARGETS = {
    ("uuid4()", "uuid"): 6,
    ("token_urlsafe(32)", "secrets"): 6,
    ("UUID as text", "uuid_utils"): 2,
    ("numpy, a normal", "PCG64"): 0.85,
    ("numpy, a normal", "randomgen ChaCha"): 1,
    ("numpy, a normal", "randomgen AESCounter"): 1,
    ("Read, 16 B", "crypto/rand"): 2.5,
    ("Read, 64 KiB", "crypto/rand"): 5,
    ("IntN", "math/rand/v2 on Source"): 1,
    ("Shuffle of 100", "math/rand/v2 on Source"): 1,
    ("uuid.New", "its own pool"): 1,
    ("fill_bytes, 16 B", "rand::rng()"): 1.1,
    ("fill_bytes, 4 KiB", "rand::rng()"): 1.2,
    ("Uuid::new_v4", "getrandom's default"): 20,
    ("UUID.randomUUID()", "default"): 4,
    ("UUID.randomUUID(), 4 threads", "default"): 8,
    ("nextBytes, 16 B", "default"): 5,
    ("nextBytes, 16 KiB", "default"): 15,
    ("getRandomValues, 16 B", "node:crypto"): 20,
    ("randomBytes(16)", "node:crypto"): 4,
    ("randomUUID()", "node:crypto"): 1.2,
}


def best_times(programs: Sequence[Command]) -> dict[tuple[str, str], float]:
    """Each program prints lines of work, subject and nanoseconds a call, with tabs between."""
    best: dict[tuple[str, str], float] = defaultdict(lambda: math.inf)
    for program in [*programs] * TURNS:
        for line in subprocess.check_output(program, text=True).splitlines():
            work, subject, nanoseconds = line.split("\t")
            best[work, subject] = min(best[work, subject], float(nanoseconds))
    return dict(best)


def describe_target(ratio: float, target: float | None) -> str:
    return f"{target}x, {'met' if ratio >= target else 'MISSED'}" if target else ""


def report(language: str, programs: Sequence[Command]) -> None:
    times = best_times(programs)
    rows = [
        {
            "Work": work,
            "fastrand, ns": f"{times[work, OURS]:.1f}",
            "Rival": rival,
            "Rival, ns": f"{time:.1f}",
            "Speed-up": f"{time / times[work, OURS]:.2f}x",
            "Target": describe_target(time / times[work, OURS], TARGETS.get((work, rival))),
        }
        for (work, rival), time in times.items()
        if rival != OURS
    ]
    print_table(f"{language} on {cpu_name()}", rows)
    write_csv(language.lower().replace(" ", "-"), rows)


def main() -> None:
    for language, programs in PROGRAMS.items():
        if shutil.which(programs[0][0]):
            report(language, programs)
        else:
            progress(f"there is no toolchain for {language}, so it is left out")


if __name__ == "__main__":
    main()
