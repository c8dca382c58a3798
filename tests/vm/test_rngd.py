"""Both of Debian's rngd programs feed the control node unchanged, and then idle."""

import pytest

from tests.vm.helpers import SYSFS, load, number
from tests.vm.targets import TARGETS
from tools.debian import on_debian, unpack
from tools.paths import BUILD

PACKAGES = ["rng-tools5", "rng-tools-debian"]


@pytest.fixture(scope="module")
def guest():
    if not on_debian():
        pytest.skip("rngd is fetched only on Debian")
    target = TARGETS["6.12"]
    image = target.image()
    for package in PACKAGES:
        root = unpack([package], BUILD / "debian" / package)
        image.add_program(root / "usr/sbin/rngd", f"/test/{package}")
    with target.boot(image) as guest:
        yield guest


def wait_for_generation(guest, least):
    guest.run(f"until [ $(cat {SYSFS}/generation) -ge {least} ]; do usleep 50000; done")


@pytest.mark.slow
@pytest.mark.parametrize("package", PACKAGES)
def test_rngd_feeds_once_an_interval_and_sleeps(guest, package):
    load(guest, "reseed_interval=4")
    pid = guest.run(
        f"/test/{package} -f -r /dev/urandom -o /dev/fastrand-ctl >/tmp/log 2>&1 & echo $!"
    )
    try:
        wait_for_generation(guest, 3)
        guest.run("echo 3600 >/sys/module/fastrand/parameters/reseed_interval; sleep 5")
        activity = f"grep -h -e ^State -e ctxt_switches /proc/{pid}/task/*/status"
        before = guest.run(activity), number(guest, "generation")
        guest.run("sleep 2")
        assert (guest.run(activity), number(guest, "generation")) == before
        assert "running" not in before[0]
        assert before[1] < 10
    finally:
        guest.run(f"kill -9 {pid}; while [ -e /proc/{pid}/fd/0 ]; do usleep 10000; done")
