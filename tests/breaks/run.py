"""`make test-breaks`: makes each break in a copy of the tree, and requires its test to fail."""

import os
import re
import shutil
import subprocess
import sys

from bench.report import print_table, progress
from tests.breaks.table import all_breaks
from tools.paths import BUILD, ROOT

COPY = BUILD / "breaks"
DOWNLOADS = ("kernels", "debian", "apt")
ENVIRONMENT = {
    **os.environ,
    "FASTRAND_BUILD": str(COPY / "build"),
    "FASTRAND_TARGETS": "6.12",
    "MAKEFLAGS": "",
}


def copy_tree():
    """The copy starts with what is built already, and shares what was downloaded."""
    shutil.rmtree(COPY, ignore_errors=True)
    shutil.copytree(ROOT, COPY, ignore=lambda at, _: [".git", "build"] if at == str(ROOT) else [])
    for name in ("obj", "guest"):
        shutil.copytree(BUILD / name, COPY / "build" / name)
    for name in DOWNLOADS:
        (COPY / "build" / name).symlink_to(BUILD / name)


def outcome(change):
    """A test that cannot be built or set up has caught nothing."""
    # A guest test builds the module by itself.
    if not (change.test_file.startswith("vm/") and change.file.startswith(("kmod/", "core/"))):
        make = ["make", "-s", "-j2", "break-products"]
        subprocess.run(make, cwd=COPY, env=ENVIRONMENT, check=True, stdout=subprocess.DEVNULL)
    test = [sys.executable, "-m", "pytest", "-qx", f"tests/{change.test_file}", "-k", change.test]
    result = subprocess.run(test, cwd=COPY, env=ENVIRONMENT, capture_output=True, text=True)
    if re.search("^FAILED ", result.stdout, re.M) and "CalledProcessError" not in result.stdout:
        return "caught"
    print(result.stdout[-3000:])
    return "NOT CAUGHT"


def try_break(change):
    progress(change.name)
    file = COPY / change.file
    source = file.read_text()
    if source.count(change.old) != 1:
        return "NO LONGER APPLIES"
    file.write_text(source.replace(change.old, change.new))
    try:
        return outcome(change)
    finally:
        file.write_text(source)


def main(words):
    copy_tree()
    rows = [
        {"Break": change.name, "Test": change.test, "Result": try_break(change)}
        for change in all_breaks()
        if not words or any(word in change.name for word in words)
    ]
    if not rows:
        sys.exit("no break has any of those words in its name")
    print_table("Deliberate breaks", rows)
    caught = sum(row["Result"] == "caught" for row in rows)
    print(f"\n{caught} passed, {len(rows) - caught} failed, 0 skipped")
    return int(caught < len(rows))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
