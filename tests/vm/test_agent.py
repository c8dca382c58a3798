"""The guest runner, on which every other guest test relies."""

import base64
import re
import sys
import time
from pathlib import Path

import pytest

from tests.package.support import run
from tests.vm.targets import TARGETS

SHARING_A_GUEST = """
import pytest
from tests.vm.targets import TARGETS

@pytest.fixture(scope="module")
def machine():
    with TARGETS["6.12"].boot(cpus=1) as guest:
        yield guest

@pytest.fixture(scope="module")
def loaded(machine):
    machine.run("modprobe fastrand")
    return machine

@pytest.fixture
def guest(loaded):
    yield loaded
    loaded.run("sync")

def test_hang(guest):
    guest.run("/busybox/sleep 1000", timeout=5)

def test_after_hang(guest):
    guest.run("test -c /dev/fastrand")

def test_death(guest):
    guest.run("echo c >/proc/sysrq-trigger")

def test_after_death(guest):
    guest.run("test -c /dev/fastrand")
"""


def test_a_script_arrives_whole_while_orphans_end():
    line = base64.b64encode(b"echo whole") + b"\n"
    with TARGETS["6.12"].boot(cpus=1) as guest:
        guest.run("while :; do (/busybox/usleep 1000 &); done &")
        for start in range(0, len(line), 4):
            guest._agent.sendall(line[start : start + 4])
            time.sleep(0.2)
        assert guest.receive().output == "whole"


@pytest.mark.slow
def test_a_broken_guest_fails_one_test_and_a_hang_leaves_its_stacks(tmp_path):
    (tmp_path / "test_sharing.py").write_text(SHARING_A_GUEST)
    output = run(sys.executable, "-m", "pytest", "-p", "tests.vm.renewal", tmp_path, status=1)
    assert re.findall(r"(?m)^FAILED \S+::(\w+)", output) == ["test_hang", "test_death"]
    assert " 2 failed, 2 passed in " in output
    record = Path(re.search(r"stacks of its tasks are in (/\S+)", output)[1])
    stacks = record.read_text()
    record.unlink()
    [sleeper] = [task for task in stacks.split(" task:") if task.startswith("sleep ")]
    assert "nanosleep" in sleeper and "RIP=" in stacks
