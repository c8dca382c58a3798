"""The packages in a virtual machine that is restored twice, and after a checkpoint by CRIU."""

import pytest

from tests.bindings.guests import (
    NODE,
    SCRIPTS,
    add_node,
    add_probe,
    shared_by_clones,
    shared_by_restores,
)
from tests.bindings.probes import LANGUAGES, probe
from tests.vm.cloning import boot_for_cloning
from tests.vm.helpers import load
from tests.vm.targets import TARGETS
from tools.guest.clones import VMCLOCK, Drawer, find_shared_draws
from tools.paths import BUILD

pytestmark = pytest.mark.slow
EACH_PACKAGE = pytest.mark.parametrize(
    "languages", [LANGUAGES, ["java"], ["node"]], ids=["compiled", "java", "node"]
)


def booted(target, image):
    image.add_program(BUILD / "fastrand")
    return target.boot(image, cpus=1, memory_mib=768)


@pytest.mark.parametrize("language", ["go", "rust"])
def test_with_vmclock_only_the_draw_in_flight_is_shared(language):
    target = TARGETS["6.12"]
    image = target.image()
    image.add_program(probe(language), "/usr/bin/probe")
    drawers = [
        Drawer("probe", cpu, environment=f"PROBE='probe lines {name}'")
        for cpu, name in enumerate(["infallible", "instance"])
    ]
    with boot_for_cloning(target, image, VMCLOCK, 2) as guest:
        load(guest)
        assert all(len(each.draws) <= 1 for each in find_shared_draws(guest, drawers, draws=500))


@EACH_PACKAGE
def test_clones_share_nothing_once_the_kernel_has_reseeded(languages):
    target = TARGETS["6.12"]
    image = target.image()
    commands = {f"p{n}": add_probe(image, language) for n, language in enumerate(languages)}
    with booted(target, image) as guest:
        assert shared_by_clones(guest, commands) == {name: {"": 0} for name in commands}


def test_registered_an_unchanged_node_program_repeats_only_from_a_packages_own_pool():
    target = TARGETS["6.12"]
    image = target.image()
    add_node(image)
    register = "/node/node_modules/libfastrand/bindings/node/register.js"
    commands = {
        "plain": f"{NODE} {SCRIPTS}/unchanged.mjs",
        "registered": f"{NODE} --require {register} {SCRIPTS}/unchanged.mjs",
    }
    with booted(target, image) as guest:
        shared = shared_by_clones(guest, commands)
    assert {"randomUUID", "randomInt", "uuid.v4"} <= set(+shared["plain"])
    assert set(+shared["registered"]) == {"uuid.v7", "nanoid"}, shared


@EACH_PACKAGE
def test_two_restores_of_a_checkpoint_share_nothing(languages):
    target = TARGETS["6.1"]
    image = target.image()
    image.add_program("criu")
    image.add_modules("veth", "tun", "unix_diag", "netlink_diag", "nf_tables")
    commands = [add_probe(image, language) for language in languages]
    with booted(target, image) as guest:
        for command in commands:
            assert not shared_by_restores(guest, command), command
