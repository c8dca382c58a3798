"""Builds Linux 6.12 with debug.config's checks, once.

`python -m tools.guest.debug_kernel` prints the settings that make guests boot it.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from tools.cache import cached_folder
from tools.debian import Archive, ArchiveError
from tools.guest.kernel import Kernel
from tools.paths import BUILD, system_program

CONFIG = Path(__file__).with_name("debug.config")
SOURCE = "linux-source-6.12"


def _make(tree: Path, *arguments: str) -> None:
    command = ["make", "-s", f"-j{os.cpu_count()}", *arguments]
    environment = {"PATH": os.environ["PATH"]}
    subprocess.run(command, cwd=tree, env=environment, stdout=sys.stderr, check=True)


def _configure(tree: Path) -> None:
    """Kconfig drops an option silently if what it depends on is missing."""
    _make(tree, f"KCONFIG_ALLCONFIG={CONFIG}", "allnoconfig")
    wanted = re.findall(r"^CONFIG_.*", CONFIG.read_text(), re.MULTILINE)
    if dropped := set(wanted) - set((tree / ".config").read_text().splitlines()):
        sys.exit(f"error: the kernel did not take {', '.join(sorted(dropped))}")


def _build(root: Path) -> None:
    Archive("bookworm", "amd64").extract([SOURCE], root)
    subprocess.run(["tar", "-xf", f"usr/src/{SOURCE}.tar.xz"], cwd=root, check=True)
    shutil.rmtree(root / "usr")
    _configure(root / SOURCE)
    print("Building the debug kernel, which is then kept", file=sys.stderr, flush=True)
    _make(root / SOURCE, "bzImage", "modules")
    depmod = system_program("depmod")
    _make(root / SOURCE, f"INSTALL_MOD_PATH={root}", f"DEPMOD={depmod}", "modules_install")


def debug_kernel() -> Kernel:
    root = (BUILD / "kernels").resolve() / "debug"
    options = re.sub(r"(?m)^(#.*)?\n", "", CONFIG.read_text())
    cached_folder(root, f"{root}: {options}", _build)
    tree = root / SOURCE
    return Kernel(tree / "arch/x86/boot/bzImage", tree, next(root.glob("lib/modules/*")))


if __name__ == "__main__":
    try:
        kernel = debug_kernel()
    except ArchiveError as error:
        sys.exit(f"error: {error}")
    settings = {"KERNEL": kernel.image, "KDIR": kernel.headers, "KMODULES": kernel.modules}
    print(*(f"{name}={shlex.quote(str(path))}" for name, path in settings.items()))
