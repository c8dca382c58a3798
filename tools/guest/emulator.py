"""Which QEMU runs a guest, whether it can use KVM, and a CPU that it lacks."""

import os
import re
import subprocess
from array import array
from functools import cache
from pathlib import Path

from tools.cache import cached_folder
from tools.debian import Archive, unpack_runnable
from tools.paths import BUILD

INSTALLED_QEMU = "qemu-system-x86_64"
# arm64 instructions, less the destination register in their low five bits.
READ_ISAR0 = 0xD5380600  # mrs xN, id_aa64isar0_el1
LOAD_CRC32_ONLY = 0xD2A00020  # mov xN, #0x10000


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


def hide_arm64_aes(image: Path, copy: Path) -> Path:
    """Copies a kernel so that it finds the instruction set of a Raspberry Pi 4.

    Every arm64 CPU of QEMU has the AES instructions, and no option of QEMU or Linux hides them.
    """
    words = array("I", image.read_bytes())
    places = [at for at, word in enumerate(words) if word & ~31 == READ_ISAR0]
    if not places:
        raise ValueError(f"cannot hide AES from {image}: it is no uncompressed arm64 kernel")
    for at in places:
        words[at] = LOAD_CRC32_ONLY | words[at] & 31
    copy.write_bytes(words.tobytes())
    return copy
