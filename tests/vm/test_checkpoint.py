"""CRIU checkpoints and restores a process that uses the library, while the module is loaded."""

import pytest

from tests.dropin.support import add_dropin
from tests.lib.binding import PROGRAMS
from tests.vm.helpers import load, need_option
from tests.vm.targets import TARGETS

pytestmark = pytest.mark.slow

SHOWN = 500
SOURCES = ["getrandom", "thread", "instance", "reserve", "sandbox"]
START = """
    rm -rf /tmp/images /tmp/go /tmp/out; mkdir /tmp/images
    {environment} setsid restored {arguments} </dev/null >/tmp/out 2>/dev/null &
    until [ -s /tmp/out ]; do sleep 0.05; done
"""
DUMP = "criu dump -v1 -D /tmp/images -t $(pidof restored)"


@pytest.fixture(scope="module")
def guest():
    # Debian 12's CRIU is as old as this kernel.
    target = TARGETS["6.1"]
    need_option(target.kernel, "CHECKPOINT_RESTORE")
    image = target.image()
    image.add_program(PROGRAMS / "restored")
    image.add_program("criu")
    add_dropin(image)
    image.add_modules("veth", "tun", "unix_diag", "netlink_diag", "nf_tables")
    with target.boot(image) as running:
        load(running)
        yield running


def checkpoint(guest, arguments, prefix=""):
    guest.run(START.format(environment=f"FASTRAND_DEVICE=off {prefix}", arguments=arguments))
    guest.run(f"{DUMP}; while pidof restored; do sleep 0.05; done; : >/tmp/go")


def draws_after_a_restore(guest):
    command = (
        "echo ready >/tmp/out; criu restore -v1 -D /tmp/images >/dev/null; tail -n +2 /tmp/out"
    )
    return guest.run(command).split()


@pytest.mark.parametrize("source", SOURCES)
def test_two_restores_share_nothing(guest, source):
    checkpoint(guest, f"{source} none 0")
    assert len({*draws_after_a_restore(guest), *draws_after_a_restore(guest)}) == 2 * SHOWN


@pytest.mark.parametrize("draws_between", [0, 1, 3000])
@pytest.mark.parametrize("copy", ["fork", "_Fork", "clone-raw"])
@pytest.mark.parametrize("source", SOURCES[:4])
def test_a_restored_process_and_its_child_share_nothing(guest, source, copy, draws_between):
    checkpoint(guest, f"{source} {copy} {draws_between}")
    assert len(set(draws_after_a_restore(guest))) == 2 * SHOWN


@pytest.mark.parametrize("copy", ["none", "fork", "_Fork"])
def test_nor_do_they_under_run(guest, copy):
    checkpoint(guest, f"libc {copy} 3000", prefix="fastrand run")
    draws = [*draws_after_a_restore(guest), *draws_after_a_restore(guest)]
    assert len(set(draws)) == len(draws) >= 2 * SHOWN


def test_with_the_modules_page_mapped_criu_refuses(guest):
    guest.run(START.format(environment="", arguments="thread none 0"))
    result = guest.attempt(DUMP)
    guest.run(": >/tmp/go")
    assert result.status != 0 and "mapping" in result.output
