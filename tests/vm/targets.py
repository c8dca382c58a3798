"""The machines that the guest tests run on. FASTRAND_TARGETS picks among them."""

import os
import subprocess
from dataclasses import dataclass, replace
from functools import cache

from tests.vm.leaks import LeakCheckedGuest
from tools.cache import locked
from tools.guest.bochs import BochsGuest
from tools.guest.image import Image
from tools.guest.kernel import find_kernel
from tools.guest.machine import Machine
from tools.guest.userland import Arm64Userland
from tools.paths import BUILD, ROOT


@cache
def arm64_programs():
    root, build = Arm64Userland().root, BUILD / "arm64"
    libraries = [root / "usr/lib/aarch64-linux-gnu", root / "lib/aarch64-linux-gnu"]
    settings = [
        f"BUILD={build}",
        "CC=aarch64-linux-gnu-gcc",
        f"CPPFLAGS=-idirafter {root}/usr/include -idirafter {root}/usr/include/aarch64-linux-gnu",
        f"LDFLAGS=--sysroot={root} {' '.join(f'-L{folder}' for folder in libraries)}",
    ]
    with locked(build):
        subprocess.run(["make", "-s", "-j2", "guest-programs", *settings], cwd=ROOT, check=True)
    return build / "guest"


@dataclass(frozen=True)
class Target:
    kernel_name: str
    machine: Machine
    bochs: bool = False

    @property
    def kernel(self):
        return find_kernel(self.kernel_name)

    @property
    def programs(self):
        """The folder of test programs for this CPU family."""
        return arm64_programs() if self.kernel.is_arm64 else BUILD / "guest"

    @property
    def fips(self):
        return "fips=1" in self.machine.kernel_arguments

    @property
    def aes_instructions(self):
        return "-aes" not in self.machine.cpu_features

    def image(self):
        return Image(self.kernel)

    def boot(self, image=None, **additions):
        """Sequences are added to the target's own; other fields of Machine are replaced."""
        changes = {
            name: (*getattr(self.machine, name), *value) if isinstance(value, list) else value
            for name, value in additions.items()
        }
        guest = BochsGuest if self.bochs else LeakCheckedGuest
        return guest(image or self.image(), replace(self.machine, **changes))


TARGETS = {
    "5.10": Target("5.10", Machine()),
    "6.1": Target("6.1", Machine()),
    "6.12": Target("6.12", Machine()),
    "newest": Target("newest", Machine()),
    "rt": Target("rt", Machine()),
    "arm64": Target("arm64", Machine()),
    "arm64-newest": Target("arm64-newest", Machine()),
    "arm64-no-aes": Target("arm64-newest", Machine(cpu_features=("-aes",))),
    "arm64-16k": Target("arm64-16k", Machine()),
    "1-cpu": Target("6.12", Machine(cpus=1)),
    "8-cpus": Target("6.12", Machine(cpus=8)),
    "no-aes-no-avx": Target("6.12", Machine(cpu_features=("-aes", "-avx", "-avx2"))),
    "vaes": Target("6.12", Machine(vaes=True)),
    "avx512": Target(
        "6.12", Machine(cpus=1, kernel_arguments=("fastrand.prefer_avx512=1",)), bochs=True
    ),
    "fips": Target("6.12", Machine(kernel_arguments=("fips=1",))),
}

# A kernel that the user gives stands in for all of them.
DEFAULT = "6.12" if os.environ.get("KERNEL") else "6.1 6.12"
CHOSEN = os.environ.get("FASTRAND_TARGETS", DEFAULT).split()
IS_DEFAULT_CHOICE = "FASTRAND_TARGETS" not in os.environ
