"""The udev rule that opens /dev/vmclock0, under real udev on a kernel that has the driver."""

import json
import re

import pytest

from tests.vm.daemon_support import eventually
from tests.vm.systemd_root import add_systemd
from tests.vm.targets import TARGETS
from tools.debian import on_debian
from tools.guest.clones import VMCLOCK
from tools.paths import BUILD, ROOT

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not on_debian(), reason="udev is fetched only on Debian"),
]


def status_as_user(guest, environment=""):
    user = "setpriv --reuid=1000 --regid=1000 --clear-groups"
    report = json.loads(guest.run(f"{environment} {user} fastrand status --json"))
    return report["library"], {note["id"]: note["fix"] for note in report["notes"]}


def test_the_manuals_rule_lets_a_user_detect_clones_at_once_without_the_module():
    [rule] = re.findall(r"```udev\n(.*)\n", (ROOT / "docs/snapshots.md").read_text())
    target = TARGETS["newest"]
    image = target.image()
    add_systemd(image)
    image.add_modules("ptp_vmclock")
    image.add_library("libjansson.so.4")
    for program in (BUILD / "fastrand", "setpriv"):
        image.add_program(program)
    with target.boot(image, cpus=1, qemu_arguments=VMCLOCK) as guest:
        guest.run("""
            modprobe ptp_vmclock; mkdir -p /etc/udev/rules.d
            /lib/systemd/systemd-udevd --daemon >/dev/null 2>&1""")
        library, notes = status_as_user(guest)
        assert library["clone_detection_level"] == "none"
        assert "library-vmclock-refused" not in status_as_user(guest, "FASTRAND_DEVICE=off")[1]

        guest.run(notes["library-vmclock-refused"].replace("sudo ", "") + " && udevadm settle")
        assert guest.run("cat /etc/udev/rules.d/60-vmclock.rules") == rule
        eventually(lambda: guest.run("stat -c %a /dev/vmclock0") == "444")
        library, notes = status_as_user(guest)
        assert library["clone_detection_level"] == "immediate"
        assert "vmclock" in library["clone_detection_source"].split()
        assert "library-vmclock-refused" not in notes
        assert status_as_user(guest, "FASTRAND_DEVICE=off")[0]["clone_detection_level"] == "none"
