"""`make test-breaks`: makes each break in a copy of the tree, and requires its test to fail."""

import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue

from bench.report import print_table, progress
from tests.breaks.table import all_breaks
from tools.paths import BUILD, ROOT

# A test keeps about one core busy, so this many breaks are tried at once, each in its own copy.
COPIES = min(os.cpu_count(), 4)
DOWNLOADS = ("kernels", "debian", "apt")


def copy_tree(copy):
    """The copy starts with what is built already, and shares what was downloaded."""
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(ROOT, copy, ignore=lambda at, _: [".git", "build"] if at == str(ROOT) else [])
    for name in ("obj", "guest"):
        shutil.copytree(BUILD / name, copy / "build" / name)
    for name in DOWNLOADS:
        (copy / "build" / name).symlink_to(BUILD / name)
    return copy


def outcome(change, copy):
    """A test that cannot be built or set up has caught nothing."""
    settings = {"FASTRAND_BUILD": str(copy / "build"), "FASTRAND_TARGETS": "6.12", "MAKEFLAGS": ""}
    options = {"cwd": copy, "env": os.environ | settings, "capture_output": True, "text": True}
    test = [sys.executable, "-m", "pytest", "-qx", f"tests/{change.test_file}", "-k", change.test]
    # Even for a break in the module, since the copy may still hold the last one's programs.
    result = subprocess.run(["make", "-s", "-j2", "break-products"], **options)
    if result.returncode == 0:
        result = subprocess.run(test, **options)
    if re.search("^FAILED ", result.stdout, re.M) and "CalledProcessError" not in result.stdout:
        return "caught"
    print(result.stdout[-3000:], result.stderr[-3000:])
    return "NOT CAUGHT"


def try_break(change, copy):
    if not change.applies_to(copy):
        return "NO LONGER APPLIES"
    file = copy / change.file
    source = file.read_text()
    file.write_text(source.replace(change.old, change.new))
    try:
        return outcome(change, copy)
    finally:
        file.write_text(source)


def main(words):
    idle = SimpleQueue()
    for number in range(COPIES):
        idle.put(copy_tree(BUILD / f"breaks/{number}"))

    def row_of(change):
        copy = idle.get()
        try:
            result = try_break(change, copy)
        finally:
            idle.put(copy)
        progress(f"{change.name}: {result}")
        return {"Break": change.name, "Test": change.test, "Result": result}

    chosen = [each for each in all_breaks() if any(word in each.name for word in words or [""])]
    with ThreadPoolExecutor(COPIES) as pool:
        rows = list(pool.map(row_of, chosen))
    if not rows:
        sys.exit("no break has any of those words in its name")
    print_table("Deliberate breaks", rows)
    caught = sum(row["Result"] == "caught" for row in rows)
    print(f"\n{caught} passed, {len(rows) - caught} failed, 0 skipped")
    return int(caught < len(rows))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
