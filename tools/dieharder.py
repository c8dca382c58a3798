"""Running dieharder, and judging what it prints."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

# Count-the-ones on a stream, runs and monobit are light enough for emulation. They keep their
# default sizes, since with fewer samples dieharder often fails good output.
GUEST_TESTS = (8, 15, 100)
# Naming the columns spares a measurement of speed that reads 40 MB.
COLUMNS = "-D test_name -D ntuple -D tsamples -D psamples -D pvalues -D assessment"

# -Y 1 adds samples to a WEAK result until it resolves either way, which needs -k 2's exact KS test.
RESOLVE_WEAK = "-Y 1 -k 2"

ROW = re.compile(r"^\s*(\w+)\|\s*(\d+)\|\s*\d+\|\s*(\d+)\|([\d.]+)\|\s*(PASSED|WEAK|FAILED)", re.M)


@dataclass(frozen=True)
class Row:
    test: str
    tuple_size: int
    samples: int
    p_value: float
    verdict: str


def guest_command(test: int, file: str) -> str:
    return f"dieharder -g 201 -f {file} -d {test} {RESOLVE_WEAK}"


def final_rows(output: str) -> list[Row]:
    """The rows of each test's last round; earlier rounds were WEAK and so were extended."""
    rows = [Row(m[1], int(m[2]), int(m[3]), float(m[4]), m[5]) for m in ROW.finditer(output)]
    last_round = {(row.test, row.tuple_size): row.samples for row in rows}
    return [row for row in rows if row.samples == last_round[row.test, row.tuple_size]]


def passed(rows: Sequence[Row]) -> bool:
    """dieharder exits 0 after a read error, so a run without rows counts as a failure."""
    return bool(rows) and all(row.verdict == "PASSED" for row in rows)
