"""A guest's root file system: an initramfs of busybox and whatever else is added."""

import lzma
import os
import re
import stat
import subprocess
import tempfile
from pathlib import Path
from typing import BinaryIO

from tools.guest.kernel import Kernel
from tools.guest.userland import Arm64Userland, Userland
from tools.paths import system_program

CIPHER_MODULES = (
    *("aesni_intel", "aes_ce_blk", "aes_ce_cipher", "aes_neon_bs", "aes_neon_blk", "ctr"),
    *("chacha_x86_64", "chacha_neon", "chacha_generic", "chacha"),
)
MERGED_FOLDERS = ("bin", "sbin", "lib", "lib64")


def _module_name(file: str) -> str:
    return Path(file).name.split(".")[0].replace("-", "_")


class Image:
    """The module is installed but not loaded. As on Debian, /bin and /lib are links into /usr."""

    def __init__(self, kernel: Kernel) -> None:
        self.kernel = kernel
        self.userland = Arm64Userland() if kernel.is_arm64 else Userland()
        self._entries: dict[str, tuple[int, Path | bytes]] = {}
        self._modules = {"extra/fastrand.ko": kernel.module()}
        for folder in MERGED_FOLDERS:
            self.add_folder(f"/usr/{folder}")
            self._entries[folder] = (stat.S_IFLNK | 0o777, f"usr/{folder}".encode())
        for folder in ("dev", "proc", "sys", "run", "mnt", "root", "busybox", ".agent"):
            self.add_folder(folder)
        self.add_folder("/tmp", 0o1777)
        self.add_file("/init", Path(__file__).with_name("init.sh"), 0o755)
        self.add_file("/etc/passwd", b"root:x:0:0::/root:/bin/sh\nuser:x:1000:1000::/tmp:/bin/sh\n")
        self.add_file("/etc/group", b"root:x:0:\nuser:x:1000:\n")
        self.add_program(self.userland.busybox())
        self.add_link("/bin/sh", "busybox")
        self.add_program("kmod")
        for name in ("modprobe", "insmod", "rmmod", "modinfo"):
            self.add_link(f"/sbin/{name}", "/usr/bin/kmod")
        self.add_modules(*CIPHER_MODULES, "vmgenid")

    def _add(self, path: str, mode: int, content: Path | bytes) -> None:
        name = os.path.normpath(path).lstrip("/")
        if name.split("/")[0] in MERGED_FOLDERS:
            name = f"usr/{name}"
        parent = os.path.dirname(name)
        if parent and parent not in self._entries:
            self.add_folder(parent)
        self._entries[name] = (mode, content)

    def add_folder(self, path: str, mode: int = 0o755) -> None:
        self._add(path, stat.S_IFDIR | mode, b"")

    def add_file(self, path: str, content: Path | bytes, mode: int = 0o644) -> None:
        self._add(path, stat.S_IFREG | mode, content)

    def add_link(self, path: str, target: str) -> None:
        self._add(path, stat.S_IFLNK | 0o777, target.encode())

    def add_tree(self, path: str, folder: Path) -> None:
        """Copies a folder, with its modes and symbolic links."""
        for file in sorted(folder.rglob("*")):
            inside = f"{path}/{file.relative_to(folder)}"
            if file.is_symlink():
                self.add_link(inside, os.readlink(file))
            elif file.is_file():
                self.add_file(inside, file, stat.S_IMODE(file.stat().st_mode))
            elif file.name not in MERGED_FOLDERS:
                self.add_folder(inside)

    def add_program(self, program: Path | str, path: str = "") -> None:
        """Adds a file or a command, with its shared libraries; by default in /usr/bin."""
        source = self.userland.program(program) if isinstance(program, str) else program
        self.add_file(path or f"/usr/bin/{source.name}", source, 0o755)
        for inside, library in self.userland.libraries(source).items():
            self.add_file(inside, library, 0o755)

    def add_unpacked_program(self, root: Path, program: Path, path: str = "") -> None:
        """Adds a program of packages that are unpacked in `root`, with its shared libraries."""
        self.add_file(path or str(program.relative_to(root)), program, 0o755)
        folders = ":".join({str(library.parent) for library in root.rglob("lib*.so*")})
        environment = os.environ | {"LD_LIBRARY_PATH": folders}
        listing = subprocess.check_output(["ldd", program], env=environment, text=True)
        for library in re.findall(r"(/\S+) \(0x", listing):
            self.add_file(library.removeprefix(str(root)), Path(library), 0o755)

    def add_library(self, soname: str) -> None:
        """For a library that a program opens at run time."""
        found = subprocess.check_output(["cc", f"-print-file-name={soname}"], text=True)
        self.add_program(Path(found.strip()), f"/usr/lib/{soname}")

    def add_modules(self, *names: str) -> None:
        """Lets modprobe find these. Built-in and unknown names add nothing."""
        if self.kernel.modules is None:
            return
        for line in (self.kernel.modules / "modules.dep").read_text().splitlines():
            files = line.replace(":", "").split()
            if _module_name(files[0]) in map(_module_name, names):
                self._modules.update({file: self.kernel.modules / file for file in files})

    def _stage_modules(self, root: Path) -> None:
        folder = root / "lib/modules" / self.kernel.release
        for name, source in self._modules.items():
            # Decompressing is slow under emulation.
            target = folder / name.removesuffix(".xz")
            target.parent.mkdir(parents=True, exist_ok=True)
            data = source.read_bytes()
            target.write_bytes(lzma.decompress(data) if name.endswith(".xz") else data)
        for name in ("modules.order", "modules.builtin", "modules.builtin.modinfo"):
            index = self.kernel.modules / name if self.kernel.modules else None
            (folder / name).write_bytes(index.read_bytes() if index and index.exists() else b"")
        subprocess.run([system_program("depmod"), "-b", root, self.kernel.release], check=True)
        self.add_tree("/lib/modules", folder.parent)

    def write(self, path: Path) -> None:
        with tempfile.TemporaryDirectory() as staging, path.open("wb") as archive:
            self._stage_modules(Path(staging))
            for name, (mode, content) in self._entries.items():
                data = content.read_bytes() if isinstance(content, Path) else content
                _write_cpio_entry(archive, name, mode, data)
            _write_cpio_entry(archive, "TRAILER!!!", 0, b"")


def _write_cpio_entry(archive: BinaryIO, name: str, mode: int, data: bytes) -> None:
    """The "newc" format. The cpio program would record the building user as the owner."""
    encoded = os.fsencode(name) + b"\0"
    fields = (0, mode, 0, 0, 1, 0, len(data), 0, 0, 0, 0, len(encoded), 0)
    header = b"070701" + b"".join(b"%08x" % field for field in fields)
    for part in (header + encoded, data):
        archive.write(part + bytes(-len(part) % 4))
