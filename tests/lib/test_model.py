"""spin checks lib/draw/owner.pml, and must find each fault that the model can be given."""

import subprocess

import pytest

from tools.paths import ROOT


def search(folder, *faults):
    def run(*command):
        return subprocess.check_output(command, cwd=folder, text=True)

    run("spin", *(f"-D{fault}" for fault in faults), "-a", ROOT / "lib/draw/owner.pml")
    # Partial-order reduction is unsound with `provided` clauses.
    run("cc", "-O1", "-w", "-DSAFETY", "-DNOREDUCE", "pan.c", "-o", "pan")
    # A thread that a fork left behind never ends, so only the assertions count.
    return subprocess.run(["./pan", "-E"], cwd=folder, capture_output=True, text=True).stdout


def test_no_zero_no_repeat_and_nothing_known_to_a_copy(tmp_path):
    report = search(tmp_path)
    assert "errors: 0" in report
    assert "not completed" not in report and "too small" not in report


@pytest.mark.parametrize(
    ("fault", "assertion"),
    [
        ("TWO_STEP_CLAIM", "given"),
        ("NO_CHECK_AFTER", "copies_at_seed"),
        ("ONE_WITNESS", "copies_at_seed"),
        ("WIPE_UNNOTICED", "copies_at_seed"),
        ("NO_TICK", "copies_at_seed"),
        ("WIPE_NOT_RENEWED", "copies_at_seed"),
    ],
)
def test_a_fault_is_found(tmp_path, fault, assertion):
    first_line = search(tmp_path, fault).splitlines()[0]
    assert "assertion violated" in first_line and assertion in first_line
