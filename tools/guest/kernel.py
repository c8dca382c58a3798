"""The kernels that guests boot, and the module built for each.

`python -m tools.guest.kernel NAME...` fetches them and prints each one's headers folder.
"""

import os
import re
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from tools.cache import cached_folder, locked
from tools.debian import Archive, ArchiveError, on_debian, unpack_runnable
from tools.paths import BUILD, ROOT, system_program

# By name: Debian's suite, architecture, and the flavour in linux-image-FLAVOUR.
DEBIAN_KERNELS = {
    "5.10": ("bullseye", "amd64", "cloud-amd64"),
    "6.1": ("bookworm", "amd64", "cloud-amd64"),
    "6.12": ("bookworm", "amd64", "6.12-cloud-amd64"),
    "newest": ("trixie-backports", "amd64", "cloud-amd64"),
    "rt": ("bookworm", "amd64", "rt-amd64"),
    "arm64": ("bookworm", "arm64", "6.12-cloud-arm64"),
    "arm64-newest": ("trixie-backports", "arm64", "cloud-arm64"),
    "arm64-16k": ("trixie-backports", "arm64", "arm64-16k"),
}


@dataclass(frozen=True)
class Kernel:
    image: Path
    headers: Path
    modules: Path | None

    @property
    def release(self) -> str:
        text = (self.headers / "include/generated/utsrelease.h").read_text()
        return text.split('"')[1]

    @property
    def is_arm64(self) -> bool:
        return self.has_option("ARM64")

    def has_option(self, option: str) -> bool:
        config = (self.headers / ".config").read_text()
        return bool(re.search(rf"^CONFIG_{option}=[ym]", config, re.MULTILINE))

    @cache  # noqa: B019 (kernels live as long as the process)
    def module(self, *, test_build: bool = False) -> Path:
        """Builds the shipped module, or the one with the test-only entries."""
        target = "kmod-test" if test_build else "kmod"
        folder = BUILD / target / self.release
        command = ["make", "-s", "-j2", target, f"KDIR={self.headers}", f"BUILD={BUILD}"]
        with locked(folder):
            subprocess.run(command, cwd=ROOT, check=True, env={**os.environ, "MAKEFLAGS": ""})
        return folder / "fastrand.ko"


def _unpack_build_tools(archive: Archive, needs: list[str], root: Path) -> str:
    """Returns the lines that the headers' Makefile needs in order to use them."""
    native = Archive(archive.suite, "amd64")
    kbuild = [package for package in needs if package.startswith("linux-kbuild")]
    cross = archive.architecture == "arm64"
    lines = "override CROSS_COMPILE = aarch64-linux-gnu-\n" if cross else ""
    if archive.suite == "bookworm":
        native.extract(kbuild, root)
        return lines
    # Another suite's tools need its libc and its compiler.
    compiler = re.findall(r"gcc-\d+", " ".join(needs))[0] + ("-aarch64-linux-gnu" if cross else "")
    unpack_runnable([*kbuild, compiler], root, native)
    programs = root / "usr/bin"
    return f"{lines}export PATH := $(PATH):{programs}\nexport COMPILER_PATH := {programs}\n"


def _unpack_kernel(archive: Archive, flavour: str, root: Path) -> None:
    image = archive.dependencies(f"linux-image-{flavour}")
    headers = archive.dependencies(f"linux-headers-{flavour}")
    # Newer kernels come in more packages, all named for their release.
    wanted = re.compile(r"linux-(image|binary|modules|base|headers)-\d")
    packages = [package for package in (*image, *headers) if wanted.match(package)]
    needs = [need for package in packages for need in archive.dependencies(package)]
    preamble = _unpack_build_tools(archive, needs, root)
    archive.extract(sorted({*packages, *filter(wanted.match, needs)}), root)
    for makefile in root.glob("usr/src/linux-headers-*/Makefile"):
        if "-common" not in makefile.parent.name:
            text = makefile.read_text().replace("/usr/src/", f"{root}/usr/src/")
            makefile.write_text(preamble + text)
            # Without it the build skips BTF, and so needs no pahole.
            (makefile.parent / "vmlinux").unlink(missing_ok=True)
    for modules in root.glob("**/lib/modules/*"):
        subprocess.run(
            [system_program("depmod"), "-b", modules.parents[2], modules.name], check=True
        )


def given_kernel() -> Kernel | None:
    """The kernel named by KERNEL (image), KDIR (headers) and KMODULES (lib/modules/RELEASE)."""
    image, headers, modules = (os.environ.get(name) for name in ("KERNEL", "KDIR", "KMODULES"))
    if not image:
        return None
    for name, path in (("KERNEL", image), ("KDIR", headers), ("KMODULES", modules or ".")):
        if not path or not Path(path).exists():
            raise ArchiveError(f"{name} must name a path that exists, not '{path or ''}'")
    kernel = Kernel(Path(image).resolve(), Path(headers or "").resolve(), None)
    folder = Path(modules or f"/lib/modules/{kernel.release}").resolve()
    return Kernel(kernel.image, kernel.headers, folder if folder.is_dir() else None)


@cache
def find_kernel(name: str = "6.12") -> Kernel:
    """One of DEBIAN_KERNELS, unless the user gave a kernel, which then stands in for all."""
    if given := given_kernel():
        return given
    if name not in DEBIAN_KERNELS:
        raise ArchiveError(f"no kernel is called {name}: choose from {', '.join(DEBIAN_KERNELS)}")
    if not on_debian():
        raise ArchiveError(
            "kernels are fetched only on Debian. Give one: KERNEL=IMAGE KDIR=HEADERS, and "
            "KMODULES=FOLDER if its modules are not in /lib/modules"
        )
    suite, architecture, flavour = DEBIAN_KERNELS[name]
    archive = Archive(suite, architecture)
    root = (BUILD / "kernels").resolve() / name
    cached_folder(root, f"{root}: {flavour}", lambda into: _unpack_kernel(archive, flavour, into))
    modules = next(path for usr in ("", "usr/") for path in root.glob(f"{usr}lib/modules/*"))
    image = next(iter([*root.glob("boot/vmlinuz-*"), modules / "vmlinuz"]))
    return Kernel(image, root / f"usr/src/linux-headers-{modules.name}", modules)


if __name__ == "__main__":
    try:
        print(*{find_kernel(name).headers: 0 for name in sys.argv[1:]}, sep="\n")
    except ArchiveError as error:
        sys.exit(f"error: {error}")
