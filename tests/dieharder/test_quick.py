"""A quick subset of dieharder, straight from the device.

Good output fails this file about once in 2,000 runs, going by the rate in docs/quality.md.
"""

import pytest

from tests.vm.helpers import NODES, load
from tests.vm.targets import TARGETS
from tools.dieharder import COLUMNS, GUEST_TESTS, final_rows, guest_command, passed

COUNT_THE_ONES, RUNS = 8, 15


@pytest.fixture(scope="module")
def guest():
    target = TARGETS["6.12"]
    image = target.image()
    image.add_program("dieharder")
    with target.boot(image) as guest:
        load(guest)
        yield guest


def dieharder(guest, test, file):
    output = guest.attempt(f"{guest_command(test, file)} {COLUMNS}", timeout=900).output
    assert "rewound" not in output, "a file that is read twice can fail however good it is"
    return final_rows(output)


@pytest.mark.parametrize(
    ("node", "test"),
    [
        *(("fastrand", test) for test in GUEST_TESTS),
        *((node, COUNT_THE_ONES) for node in NODES[1:]),
    ],
)
def test_the_device_passes(guest, node, test):
    rows = dieharder(guest, test, f"/dev/{node}")
    assert len(rows) == (2 if test == RUNS else 1)
    assert passed(rows), rows


def test_a_generator_that_never_gives_254_or_255_fails(guest):
    """The test reads 26 MB. With only one value missing, its first round is sometimes just WEAK."""
    guest.run(r"dd if=/dev/fastrand bs=1M count=32 | tr '\376\377' '\0\0' >/tmp/bad")
    assert [row.verdict for row in dieharder(guest, COUNT_THE_ONES, "/tmp/bad")] == ["FAILED"]


def test_a_read_error_is_not_a_pass(guest):
    assert not passed(dieharder(guest, COUNT_THE_ONES, "/dev/null"))
