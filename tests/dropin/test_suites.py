"""Other projects' own test suites give the same results with `fastrand run` as without."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.dropin.support import COMMAND, served
from tests.lib.binding import PLAIN_ENVIRONMENT
from tools.cpython import cpython_tests
from tools.debian import on_debian, unpack
from tools.paths import BUILD

pytestmark = pytest.mark.skipif(not on_debian(), reason="the suites are fetched only on Debian")

QUICK = [
    "test_secrets",
    "test_uuid",
    "test_os.URandomTests",
    "test_os.GetRandomTests",
    "test_ssl.BasicSocketTests",
    "test_ssl.SimpleBackgroundTests",
]
WHOLE = ["test_ssl", "test_os", "test_secrets", "test_uuid", "test_subprocess", "test_threading"]
# Prints each test's outcome, in a form that does not depend on time or order.
RUN_UNITTEST = """
import sys, unittest
class Loader(unittest.TestLoader):
    def getTestCaseNames(self, case):
        # Its child ignores PYTHONPATH, so it cannot import the suite, and then waits for ever.
        return [name for name in super().getTestCaseNames(case) if name != "test_4_daemon_threads"]
result = unittest.TestResult()
Loader().loadTestsFromNames(sys.argv[1:]).run(result)
for kind in ("failures", "errors", "skipped"):
    print(*sorted(f"\\nRESULT {kind} {test.id()}" for test, _ in getattr(result, kind)))
print("\\nRESULT ran", result.testsRun)
"""


def with_and_without(command, folder, **variables):
    """Each run's exit status and output, and what the first was served."""
    runs = [
        subprocess.run(
            [*prefix, *command],
            cwd=folder,
            env=PLAIN_ENVIRONMENT | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=1200,
        )
        for prefix in ([COMMAND, "run", "--report"], [])
    ]
    return *((run.returncode, run.stdout) for run in runs), served(runs[0].stderr)


@pytest.mark.parametrize(
    "names", [QUICK, pytest.param(WHOLE, marks=pytest.mark.slow)], ids=["quick", "whole"]
)
def test_pythons(tmp_path, names):
    command = [sys.executable, "-c", RUN_UNITTEST, *(f"test.{name}" for name in names)]
    *runs, routes = with_and_without(command, tmp_path, PYTHONPATH=str(cpython_tests()))
    under, alone = ((status, re.findall("RESULT (.*)", output)) for status, output in runs)
    assert under == alone and int(under[1][-1].split()[1]) > 100
    assert sum(line.startswith(("failures", "errors")) for line in alone[1]) < 10, alone
    assert {"OpenSSL", "getrandom"} <= set(routes)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["kex", "sshsig", "hostkeys"])
def test_opensshs(tmp_path, name):
    root = unpack(["openssh-tests"], BUILD / "debian/openssh-tests")
    folder = Path(shutil.copytree(next(root.rglob(f"unittests/{name}")), tmp_path / name))
    under, alone, routes = with_and_without([f"./test_{name}", "-d", "testdata"], folder)
    assert under == alone and alone[0] == 0 and "tests ok" in alone[1]
    assert routes or name == "hostkeys"
