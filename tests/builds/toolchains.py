"""The other toolchains that packagers use. Each keeps a build folder of its own between runs."""

import os
import platform
import shutil
import subprocess
from dataclasses import dataclass, field
from functools import cache

import pytest

from tests.package.support import make, run
from tools.cache import cached_folder, locked
from tools.debian import Archive, on_debian
from tools.paths import BUILD

FOLDER = BUILD / "builds"
LIBRARIES = ["libgmp-dev", "libjansson-dev", "liburing-dev", "libmicrohttpd-dev", "libsystemd-dev"]
# The oldest compiler and glibc that docs/install.md names.
FROM_CONDA = ["gcc_impl_linux-64=7", "sysroot_linux-64=2.28"]
# As Fedora's and Ubuntu's package builds pass them, less the spec files.
HARDENED = (
    "-O2 -flto=auto -ffat-lto-objects -fexceptions -g -Wall -Werror=format-security "
    "-Wp,-U_FORTIFY_SOURCE,-D_FORTIFY_SOURCE=3 -fstack-protector-strong -fstack-clash-protection "
    "-fno-omit-frame-pointer -fPIE"
)


@dataclass
class Toolchain:
    name: str
    compiler: str
    cflags: str = "-O2"
    settings: dict = field(default_factory=dict)
    # What goes in front of its programs to run them.
    runner: tuple = ()

    def __post_init__(self):
        """Skips the test if it cannot link a program."""
        self.folder = FOLDER / self.name
        self.folder.mkdir(parents=True, exist_ok=True)
        flags = " ".join(self.settings.get(name, "") for name in ("CPPFLAGS", "LDFLAGS"))
        command = f'{self.compiler} {self.cflags} {flags} -include errno.h -xc - -o "$0"'
        trial = subprocess.run(
            ["sh", "-c", command, self.folder / "trial"],
            input="int main(void) { return 0; }",
            capture_output=True,
            text=True,
        )
        if trial.returncode:
            pytest.skip(f"no {self.name} toolchain: {trial.stderr.splitlines()[0]}")

    def make(self, *arguments):
        """A warning is an error, since on another target it is often a fault."""
        settings = {"CC": self.compiler, "CFLAGS": f"{self.cflags} -Werror", **self.settings}
        assignments = [f"{name}={value}" for name, value in settings.items()]
        with locked(self.folder):
            return make("-sk", "-j2", f"BUILD={self.folder}", *assignments, *arguments)

    def command(self, product):
        """Builds a program, and returns the words that run it."""
        self.make(self.folder / product)
        return [*self.runner, self.folder / product]


def _need_x86_64():
    if platform.machine() != "x86_64":
        pytest.skip("this toolchain is set up for x86-64 hosts")


def _borrowed_headers():
    """The kernel's, GMP's and Jansson's headers of this machine, without those of its libc."""
    includes = ["/usr/include", f"/usr/include/{run('cc', '-print-multiarch').strip()}"]
    names = ["linux", "asm", "asm-generic", "gmp.h", "jansson.h", "jansson_config.h", "valgrind"]

    def link(folder):
        for name in names:
            found = [f"{at}/{name}" for at in includes if os.path.exists(f"{at}/{name}")]
            if found:
                (folder / name).symlink_to(found[-1])

    return {"CPPFLAGS": f"-idirafter {cached_folder(FOLDER / 'headers', str(names), link)}"}


def _unpack_sysroot(suite, architecture):
    """libc and every library that the products need."""
    if not on_debian():
        pytest.skip("other systems' libraries are fetched only on Debian")
    archive = Archive(suite, architecture)

    def unpack(folder):
        archive.extract(archive.closure(LIBRARIES), folder)
        # Debian 11's is too old, and no Debian has 2.1.
        Archive("bookworm", architecture).extract(["liburing-dev", "liburing2"], folder)
        for link in folder.rglob("*"):
            if link.is_symlink() and (target := link.readlink()).is_absolute():
                link.unlink()
                link.symlink_to(os.path.relpath(f"{folder}{target}", link.parent))

    return cached_folder(FOLDER / f"{suite}-{architecture}", str(LIBRARIES), unpack)


def _in_sysroot(name, compiler, root, emulator=()):
    [loader] = root.glob("lib/*-linux-*/ld-linux*")
    triplet = loader.parent.name
    folders = [f"{root}/usr/lib/{triplet}", str(loader.parent)]
    # Ahead of a cross compiler's own, which are of another revision of libc.
    includes = f"-isystem {root}/usr/include/{triplet} -isystem {root}/usr/include"
    search = f"PKG_CONFIG_SYSROOT_DIR={root} PKG_CONFIG_LIBDIR={folders[0]}/pkgconfig"
    settings = {
        "CPPFLAGS": f"{includes} {_borrowed_headers()['CPPFLAGS']}",
        "LDFLAGS": " ".join(f"-B{folder} -Wl,-rpath-link,{folder}" for folder in folders),
        "PKG_CONFIG": f"{search} pkg-config",
    }
    runner = (*emulator, loader, "--library-path", ":".join(folders))
    return Toolchain(name, f"{compiler} --sysroot={root}", "-O2", settings, runner)


def _find_gcc_7():
    """The system's, or else conda-forge's."""
    _need_x86_64()
    if shutil.which("gcc-7"):
        return "gcc-7"
    if not shutil.which("micromamba"):
        pytest.skip("needs gcc-7, or micromamba to fetch it")

    def install(folder):
        run("micromamba", "create", "-qyp", folder / "env", "-c", "conda-forge", *FROM_CONDA)

    root = cached_folder(FOLDER / "conda", str(FROM_CONDA), install)
    return f"{root}/env/bin/x86_64-conda-linux-gnu-gcc"


def _m32():
    _need_x86_64()
    return Toolchain("m32", "env cc", "-O2 -m32 -Wl,--gc-sections", _borrowed_headers())


def _i386():
    """With SSE2, as Fedora builds for it."""
    _need_x86_64()
    return _in_sysroot("i386", "cc -m32 -msse2", _unpack_sysroot("bookworm", "i386"))


def _armhf():
    compiler = "arm-linux-gnueabihf-gcc"
    if not (shutil.which(compiler) and shutil.which("qemu-arm")):
        pytest.skip(f"needs {compiler} and qemu-arm")
    return _in_sysroot("armhf", compiler, _unpack_sysroot("bookworm", "armhf"), ["qemu-arm"])


def _musl():
    return Toolchain("musl", "musl-gcc", "-O2", _borrowed_headers())


def _gcc_7():
    return Toolchain("gcc-7", _find_gcc_7(), "-O2", _borrowed_headers())


def _old_libraries():
    _need_x86_64()
    return _in_sysroot("old-libraries", "cc", _unpack_sysroot("bullseye", "amd64"))


def _clang():
    return Toolchain("clang", "clang")


def _hardened():
    link = "-pie -Wl,-z,relro -Wl,--as-needed -Wl,-z,now -Wl,-Bsymbolic-functions"
    return Toolchain("hardened", "gcc", HARDENED, {"LDFLAGS": link})


SET_UP = {
    "m32": _m32,
    "i386": _i386,
    "armhf": _armhf,
    "musl": _musl,
    "gcc-7": _gcc_7,
    "old-libraries": _old_libraries,
    "clang": _clang,
    "hardened": _hardened,
}
# It compiles no vector cipher and fetches nothing.
QUICK = "m32"


@cache
def toolchain(name):
    return SET_UP[name]()


def each_of(*names):
    """Runs a test with `tools` set to each of these toolchains."""
    slow = pytest.mark.slow
    choices = [pytest.param(name, marks=[] if name == QUICK else [slow]) for name in names]
    return pytest.mark.parametrize("tools", choices, indirect=True)
