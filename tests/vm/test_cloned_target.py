"""fastrand-cloned.target and its examples, under real systemd and udev, in clones of clones."""

import pytest

from tests.vm.daemon_support import eventually
from tests.vm.systemd_root import INIT, add_systemd
from tests.vm.targets import TARGETS
from tools.debian import on_debian, unpack
from tools.guest.clones import VMGENID
from tools.paths import BUILD, ROOT

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not on_debian(), reason="systemd is fetched only on Debian"),
]

COUNTING_SERVICE = b"[Service]\nExecStart=sh -c 'echo >>/tmp/%N; exec /busybox/sleep 9999'\n"
HOST_KEYS = "cat /etc/ssh/ssh_host_*_key.pub"


def booted():
    target = TARGETS["6.12"]
    image = target.image()
    add_systemd(image)
    ssh = unpack(["openssh-client"], BUILD / "debian/ssh")
    image.add_unpacked_program(ssh, ssh / "usr/bin/ssh-keygen")
    image.add_program("cp")
    image.add_folder("/etc/ssh")
    for unit in (ROOT / "systemd").glob("fastrand-*"):
        image.add_file(f"/lib/systemd/system/{unit.name}", unit)
    for name in ("web", "ssh"):
        image.add_file(f"/lib/systemd/system/{name}.service", COUNTING_SERVICE)
    image.add_file("/lib/udev/rules.d/60-fastrand.rules", ROOT / "systemd/60-fastrand.rules")
    image.add_file("/lib/modules-load.d/fastrand.conf", ROOT / "systemd/fastrand.modules-load")
    image.add_file("/lib/sysusers.d/fastrand.conf", ROOT / "systemd/fastrand.sysusers")
    return target.boot(image, init=INIT, cpus=1, qemu_arguments=VMGENID)


def starts(guest):
    return [int(guest.run(f"wc -l </tmp/{name}")) for name in ("web", "ssh")]


def keys_once_started(guest, times):
    eventually(lambda: starts(guest) == [times, times], timeout=150)
    guest.run(
        "udevadm settle; while systemctl list-jobs --no-legend | grep -q start; do sleep 1; done"
    )
    assert starts(guest) == [times, times]
    assert guest.run("stat -c %a /etc/ssh/ssh_host_*_key | sort -u") == "600"
    return guest.run(HOST_KEYS).splitlines()


def test_the_examples_run_once_for_each_clone():
    with booted() as guest:
        eventually(lambda: guest.attempt("systemctl is-system-running").output == "running")
        guest.run("""
            ssh-keygen -q -t ed25519 -N '' -f /etc/ssh/ssh_host_ed25519_key
            systemctl start web ssh
            systemctl enable fastrand-restart@web.service fastrand-ssh-host-keys.service
            udevadm trigger --action=change --sysname-match=fastrand
        """)
        keys = keys_once_started(guest, 1)
        guest.snapshot(guest.folder / "snapshot")
        with guest.clone(guest.folder / "snapshot") as sibling:
            keys += keys_once_started(sibling, 2)
        with guest.clone(guest.folder / "snapshot") as clone:
            keys += keys_once_started(clone, 2)
            clone.snapshot(guest.folder / "second")
        with guest.clone(guest.folder / "second") as clone_of_clone:
            keys += keys_once_started(clone_of_clone, 3)
        assert len(set(keys)) == len(keys) >= 7
