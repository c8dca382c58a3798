"""`dieharder -a` in parts, each a process of its own, so that a long run can be resumed."""

import subprocess

from tests.batteries.streams import results
from tools.dieharder import RESOLVE_WEAK, final_rows, passed

# As -a has them. The other tests choose their own.
TUPLE_SIZES = {200: range(1, 13), 201: range(2, 6), 202: range(2, 6), 203: range(33)}
PARTS = [
    (test, size)
    for test in (*range(18), *range(100, 103), *range(200, 210))
    for size in TUPLE_SIZES.get(test, [0])
]
ROWS = 114
# Count-the-ones on a stream, the parking lot, minimum distance, runs, and monobit.
QUICK_TESTS = (8, 10, 11, 15, 100)
# dieharder lists its own sums test as "Do Not Use".
DISOWNED = "diehard_sums"


def run(stream, options):
    output = subprocess.check_output(
        ["dieharder", "-g", "200", *options.split(), *RESOLVE_WEAK.split()],
        env=stream.environment() | {"LD_PRELOAD": str(results() / "source.so")},
        stdin=subprocess.DEVNULL,
        text=True,
    )
    assert "battery_source|" in output and final_rows(output), output
    return output


def part_rows(stream, test, size):
    options = f"-d {test} -n {size}"
    return final_rows(stream.output(f"dieharder-{test}-{size}", lambda: run(stream, options)))


def judge(name, rows):
    counted = [row for row in rows if row.test != DISOWNED]
    print(f"{name}: {sum(row.verdict == 'PASSED' for row in counted)} of {len(counted)} passed")
    for row in rows:
        if row.verdict != "PASSED" or row.test == DISOWNED:
            print(row)
    return passed(counted)


def passes(stream, quick):
    parts = [(test, 0) for test in QUICK_TESTS] if quick else PARTS
    rows = [row for part in parts for row in part_rows(stream, *part)]
    assert quick or len(rows) == ROWS
    return judge(stream, rows)
