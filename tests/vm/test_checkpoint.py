"""CRIU checkpoints and restores a process that uses the library, while the module is loaded."""

import json

import pytest

from tests.lib.binding import PROGRAMS
from tests.vm.helpers import load, need_option
from tests.vm.targets import TARGETS

pytestmark = pytest.mark.slow

START = """
    rm -rf /tmp/images /tmp/go /tmp/out; mkdir /tmp/images
    {environment} setsid steps {first} draw await=/tmp/go draw </dev/null >/tmp/out 2>/dev/null &
    until [ -s /tmp/out ]; do sleep 0.05; done
"""
DUMP = "criu dump -v1 -D /tmp/images -t $(pidof steps)"


@pytest.fixture(scope="module")
def guest():
    # Debian 12's CRIU is as old as this kernel.
    target = TARGETS["6.1"]
    need_option(target.kernel, "CHECKPOINT_RESTORE")
    image = target.image()
    image.add_program(PROGRAMS / "steps")
    image.add_program("criu")
    image.add_modules("veth", "tun", "unix_diag", "netlink_diag", "nf_tables")
    with target.boot(image) as running:
        load(running)
        yield running


@pytest.mark.parametrize(
    ("environment", "first"), [("FASTRAND_DEVICE=off", ""), ("", "instance-without-device")]
)
def test_without_devices_a_process_is_restored_and_draws_on(guest, environment, first):
    guest.run(START.format(environment=environment, first=first))
    guest.run(f"{DUMP}; while pidof steps; do sleep 0.05; done; : >/tmp/go")
    guest.run("criu restore -v1 -D /tmp/images")
    before, after = map(json.loads, guest.run("cat /tmp/out").splitlines())
    assert before != after and int(after, 16)


def test_with_the_modules_page_mapped_criu_refuses(guest):
    guest.run(START.format(environment="", first=""))
    result = guest.attempt(DUMP)
    guest.run(": >/tmp/go")
    assert result.status != 0 and "mapping" in result.output
