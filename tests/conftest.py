"""Runs the cmocka programs as pytest items, and ends the run on one line of totals."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from tools.paths import BUILD, ROOT

DEFAULT_VECTORS = ROOT.parent / "shared" / "vectors"
if DEFAULT_VECTORS.is_dir():
    os.environ.setdefault("FASTRAND_VECTORS", str(DEFAULT_VECTORS))


@pytest.fixture(scope="session")
def vectors():
    """The folder of public test data."""
    if not os.environ.get("FASTRAND_VECTORS"):
        pytest.skip("no public test vectors (set FASTRAND_VECTORS)")
    return Path(os.environ["FASTRAND_VECTORS"])


class CmockaCase(pytest.Item):
    def runtest(self):
        result = subprocess.run(
            [self.parent.program, self.name],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            timeout=600,
        )
        if result.returncode == 0 and "[  SKIPPED ]" in result.stdout:
            reason = re.search(r"^skipped: (.*)", result.stdout, re.MULTILINE)
            pytest.skip(f"{self.name}: {reason[1] if reason else 'no reason given'}")
        if result.returncode != 0 or "[  PASSED  ] 1 test" not in result.stdout:
            pytest.fail(f"exit status {result.returncode}\n{result.stdout}", pytrace=False)

    def reportinfo(self):
        return self.path, 0, self.name


class CmockaProgram(pytest.File):
    def collect(self):
        self.program = BUILD / self.path.relative_to(ROOT).with_suffix("")
        for name in subprocess.check_output([self.program, "--list"], text=True).splitlines():
            yield CmockaCase.from_parent(self, name=name)


def pytest_collect_file(parent, file_path):
    if file_path.match("tests/*/test_*.c"):
        return CmockaProgram.from_parent(parent, path=file_path)
    return None


def pytest_collection_modifyitems(items):
    """Guests take longest, so they go first, and no worker is left alone with one at the end."""
    items.sort(key=lambda item: item.path.parent.name != "vm")


def pytest_unconfigure(config):
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter is None or hasattr(config, "workerinput"):
        return

    def count(*outcomes):
        return sum(len(reporter.stats.get(outcome, [])) for outcome in outcomes)

    print(
        f"{count('passed')} passed, {count('failed', 'error')} failed, {count('skipped')} skipped"
    )
