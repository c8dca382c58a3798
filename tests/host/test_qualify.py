"""`make test-host`. Its script runs in a guest, where the module can be loaded and spoilt."""

import re
from pathlib import Path

import pytest

from tests.package.support import make
from tests.vm.helpers import NODES, SYSFS, assert_no_trace, cases, load, unload
from tests.vm.targets import TARGETS
from tools.dieharder import GUEST_TESTS
from tools.paths import BUILD, ROOT

HERE = ROOT / "tests/host"
CASES = re.findall(r"^\w.*", (HERE / "cases.txt").read_text(), re.MULTILINE)
QUALIFY = "/host/qualify.sh /host/programs /tmp/report"
AS_USER = "start-stop-daemon -S -c user -x /host/qualify.sh -- /host/programs /tmp/report"
STATE = f"cat /proc/modules {SYSFS}/generation /sys/module/fastrand/parameters/*"
# Hides all nodes but the default one, which saves three quarters of the time.
ONE_NODE = (
    "for node in " + " ".join(NODES) + "; do mount -t tmpfs none /sys/class/misc/$node/; done"
)


def test_without_the_module_it_refuses_before_it_builds_anything(tmp_path):
    if Path("/sys/module/fastrand").exists():
        pytest.skip("the module is loaded on this machine")
    output = make("test-host", f"BUILD={tmp_path}/build", status=2)
    assert "not loaded, and this test never loads one" in output
    assert not (tmp_path / "build").exists()


def test_every_listed_case_exists():
    assert CASES
    assert set(CASES) <= set(cases(*{case.split()[0] for case in CASES}))


@pytest.fixture(scope="module")
def machine():
    target = TARGETS["6.12"]
    image = target.image()
    image.add_program("dieharder")
    image.add_file("/host/qualify.sh", HERE / "qualify.sh", 0o755)
    image.add_file("/host/cases.txt", HERE / "cases.txt")
    for program in (BUILD / "host").iterdir():
        image.add_program(program, f"/host/programs/{program.name}")
    with target.boot(image) as guest:
        yield guest


@pytest.fixture
def guest(machine):
    load(machine, "personalization=a-secret")
    machine.run("rm -rf /tmp/report /tmp/bin; mkdir /tmp/bin")
    return machine


def verdicts(report, verdict):
    return re.findall(rf"^{verdict} +(.*)", report, re.MULTILINE)


@pytest.mark.slow
def test_an_installed_module_is_left_unloaded(machine):
    unload(machine)
    result = machine.attempt(f"rm -f /tmp/report; {QUALIFY}")
    assert (result.status, "never loads" in result.output) == (2, True)
    assert_no_trace(machine)
    machine.run("[ ! -e /tmp/report ]")


@pytest.mark.slow
def test_a_good_module_passes_for_an_ordinary_user_and_is_left_as_it_was(guest):
    before = guest.run(STATE)
    guest.run(AS_USER, timeout=1800)
    report = guest.run("cat /tmp/report")
    print(report)
    nodes = ["fastrand", *NODES]
    checks = len(nodes) * (len(CASES) + 1 + len(GUEST_TESTS)) + 1
    assert report.endswith(f"\n{checks} passed, 0 failed, 0 skipped")
    assert guest.image.kernel.release in report
    assert "no draw repeats on 2 CPUs" in report
    for node in ("urandom", *nodes):
        assert re.search(rf"^/dev/{node}( +\d+ \([\d.]+x\)){{4}}$", report, re.MULTILINE)
    assert guest.run(STATE) == before


@pytest.mark.slow
def test_a_node_of_zeros_fails(guest):
    result = guest.attempt(
        f"unshare -m sh -ec '{ONE_NODE}; mount --bind /dev/zero /dev/fastrand; {QUALIFY}'", 1800
    )
    assert result.status == 1
    failed = verdicts(guest.run("cat /tmp/report"), "FAILED")
    for check in ("read_fills_exactly_what_was_asked", "no draw repeats on 2 CPUs"):
        assert f"/dev/fastrand: {check}" in failed
    assert {f"/dev/fastrand: dieharder test {number}" for number in GUEST_TESTS} <= set(failed)


@pytest.mark.slow
def test_a_silent_dieharder_and_a_kernel_warning_fail_and_root_reveals_no_secret(guest):
    guest.run(r"""
        printf '#!/bin/sh\necho 512 >/proc/sys/kernel/tainted\n' >/tmp/bin/dieharder
        chmod +x /tmp/bin/dieharder""")
    before = guest.run(STATE)
    result = guest.attempt(f"PATH=/tmp/bin:$PATH unshare -m sh -ec '{ONE_NODE}; {QUALIFY}'", 1800)
    assert result.status == 1
    assert verdicts(result.output, "FAILED") == [
        *(f"/dev/fastrand: dieharder test {number}" for number in GUEST_TESTS),
        "no new warning or taint",
    ]
    assert "a-secret" in before and "a-secret" not in result.output
    assert guest.run(STATE) == before
