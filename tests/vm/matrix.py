"""`make test-matrix`: the module's guest tests on each machine in turn, then a table."""

import os
import re
import subprocess
import sys

from bench.report import print_table
from tests.vm.targets import TARGETS

# Each of these boots one guest.
ONE_BOOT = ["test_loading.py", "test_device.py", "test_internals.py", "vector_code.py"]
# These boot a guest for each test, most with devices or CPU features that only QEMU has.
MANY_BOOTS = ["test_boot.py", "test_clones.py", "test_device_tree.py", "test_library_clones.py"]
MANY_BOOTS += ["test_guarantee.py", "test_restore.py"]


def run(name):
    print(f"\n{name}", flush=True)
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        "-m",
        "not slow",
        "-n2",
        "--dist=loadfile",
        "--tb=short",
    ]
    environment = {**os.environ, "FASTRAND_TARGETS": name}
    files = ONE_BOOT if TARGETS[name].bochs else ONE_BOOT + MANY_BOOTS
    command += [f"tests/vm/{file}" for file in files]
    result = subprocess.run(command, env=environment, stdout=subprocess.PIPE, text=True)
    print(result.stdout, end="", flush=True)
    passed, failed, skipped = map(int, re.findall(r"\d+", result.stdout.splitlines()[-1]))
    return {
        "Machine": name,
        "Kernel": TARGETS[name].kernel.release,
        "Passed": passed,
        "Failed": failed or int(result.returncode != 0),
        "Skipped": skipped,
    }


def main(names):
    if unknown := set(names) - set(TARGETS):
        sys.exit(f"no machine is called {min(unknown)}: choose from {', '.join(TARGETS)}")
    rows = [run(name) for name in names or TARGETS]
    print_table("Guest tests", rows)
    totals = {key: sum(row[key] for row in rows) for key in ("Passed", "Failed", "Skipped")}
    print("\n" + ", ".join(f"{count} {key.lower()}" for key, count in totals.items()))
    return 1 if totals["Failed"] else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
