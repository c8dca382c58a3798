"""The Go and Rust packages in a virtual machine that is restored twice from one snapshot."""

import pytest

from tests.bindings.probes import LANGUAGES, probe
from tests.vm.cloning import NO_RANDOM_INSTRUCTION, boot_for_cloning
from tests.vm.helpers import load, number
from tests.vm.targets import TARGETS
from tools.guest.clones import VMCLOCK, Drawer, find_shared_draws
from tools.paths import BUILD

pytestmark = pytest.mark.slow
RESERVE_SIZE = 7168
EACH_LANGUAGE = pytest.mark.parametrize("language", LANGUAGES)


def booted(language, devices, cpu_features=()):
    target = TARGETS["6.12"]
    image = target.image()
    image.add_program(probe(language), "/usr/bin/probe")
    image.add_program(BUILD / "fastrand")
    return boot_for_cloning(target, image, devices, 2, cpu_features)


def shared_draws(guest, *sources):
    drawers = [
        Drawer("probe", cpu, environment=f"PROBE='probe lines {name}'")
        for cpu, name in enumerate(sources)
    ]
    return [len(shared.draws) for shared in find_shared_draws(guest, drawers, draws=1000)]


@EACH_LANGUAGE
def test_with_vmclock_only_the_draw_in_flight_is_shared(language):
    with booted(language, VMCLOCK) as guest:
        load(guest)
        assert max(shared_draws(guest, "shared", "instance")) <= 1


def test_without_cgo_go_follows_the_device_and_its_generation():
    """Two draws take one refill, unless the generation rises between them."""

    def bytes_read(between):
        before = number(guest, "counters/bytes")
        script = f"(echo; sleep 2; {between}; echo) | probe lines shared"
        assert len(set(guest.run(script).split())) == 2
        return number(guest, "counters/bytes") - before

    with booted("go without cgo", []) as guest:
        load(guest)
        assert bytes_read("true") == RESERVE_SIZE
        assert bytes_read("fastrand reseed >/dev/null") == 2 * RESERVE_SIZE
        unloaded = "(echo; sleep 2; rmmod fastrand; echo) | probe lines shared"
        assert len(set(guest.run(unloaded).split())) == 2
        guest.run("head -c 99999 /dev/zero >/dev/fastrand")
        assert guest.run("echo | probe lines shared") != "0" * 32
        guest.run("rm /dev/fastrand")


@EACH_LANGUAGE
def test_with_no_witness_clones_repeat(language):
    """So the tests above can see a repeat."""
    with booted(language, [], NO_RANDOM_INSTRUCTION) as guest:
        assert max(shared_draws(guest, "shared", "instance")) > 1
