"""Adds Debian's systemd and udev to a guest: their own programs and units, but only a few."""

import os

from tools.debian import unpack
from tools.paths import BUILD

INIT = "/lib/systemd/systemd"
PACKAGES = ["systemd", "libsystemd-shared", "udev", "libapparmor1", "libip4tc2", "libkmod2"]
PROGRAMS = [
    *(f"lib/systemd/systemd{name}" for name in ("", "-journald", "-modules-load", "-udevd")),
    *(f"bin/{name}" for name in ("systemctl", "journalctl", "udevadm", "systemd-sysusers")),
    "usr/bin/systemd-analyze",
]
AT_BOOT = [
    *(f"systemd-{name}.service" for name in ("journald", "modules-load", "sysusers", "udevd")),
    "systemd-udev-trigger.service",
]
UNITS = [
    *AT_BOOT,
    *(f"systemd-{name}.socket" for name in ("journald", "udevd-control", "udevd-kernel")),
    *(f"{name}.target" for name in ("sysinit", "basic", "multi-user")),
    "modprobe@.service",
]
DATA = [
    *(f"lib/systemd/system/{unit}" for unit in UNITS),
    "lib/udev/rules.d/50-udev-default.rules",
    "usr/lib/sysusers.d/basic.conf",
]


def _unpacked(root, name):
    """Debian 13 has under /usr what Debian 12 has at the top."""
    return next(path for path in (root / name, root / "usr" / name) if os.path.lexists(path))


def add_systemd(image):
    root = unpack(PACKAGES, BUILD / "debian/systemd")
    for name in PROGRAMS:
        program = _unpacked(root, name)
        if program.is_symlink():
            image.add_link(name, "/usr/bin/udevadm")
            continue
        image.add_unpacked_program(root, program, name)

    for name in DATA:
        image.add_file(name, _unpacked(root, name))
    for unit in AT_BOOT:
        image.add_link(f"/lib/systemd/system/sysinit.target.wants/{unit}", f"../{unit}")
    image.add_link("/lib/systemd/system/default.target", "multi-user.target")
    # For units. Busybox calls setuid() as it starts, which a system-call filter may forbid.
    image.add_program("dash", "/usr/local/bin/sh")
    image.add_link("/bin/chgrp", "busybox")
    image.add_file("/etc/machine-id", b"")
    image.add_file("/etc/os-release", b"ID=test\n")
    image.add_folder("/var/tmp", 0o1777)
