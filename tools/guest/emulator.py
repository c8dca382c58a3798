"""Which QEMU runs an x86 guest, and whether it can use KVM."""

import os
import re
import subprocess
from functools import cache
from pathlib import Path

from tools.cache import cached_folder
from tools.debian import Archive, unpack_runnable
from tools.paths import BUILD

INSTALLED_QEMU = "qemu-system-x86_64"


def kvm_usable() -> bool:
    # /dev/kvm can exist where the CPU cannot virtualize, and then guests hang.
    flags = re.search(r"^flags.*\b(vmx|svm)\b", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return bool(flags) and os.access("/dev/kvm", os.R_OK | os.W_OK)


@cache
def qemu_10_or_later() -> str:
    """The installed one if it is new enough, or else Debian 13's, unpacked beside the build."""
    banner = subprocess.check_output([INSTALLED_QEMU, "--version"], text=True)
    if re.search(r"version \d\d", banner):
        return INSTALLED_QEMU
    root = (BUILD / "debian").resolve() / "qemu-10"
    archive = Archive("trixie", "amd64")
    cached_folder(root, str(root), lambda into: unpack_runnable(["qemu-system-x86"], into, archive))
    return str(root / "usr/bin" / INSTALLED_QEMU)
