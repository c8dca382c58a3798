"""The versions of OpenSSL that the provider is tested and timed on."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

from tools.cache import cached_folder
from tools.debian import Archive, unpack_runnable
from tools.paths import BUILD


@dataclass(frozen=True)
class OpenSsl:
    # Goes in front of a program that is linked with libcrypto.so.3.
    loader: tuple[str, ...]
    command: Path
    modules: Path | None

    @property
    def version(self) -> str:
        return subprocess.check_output([self.command, "version"], text=True).split()[1]


def system_openssl() -> OpenSsl:
    return OpenSsl((), Path("/usr/bin/openssl"), None)


def _of_release(suite: str, version: str, packages: list[str]) -> OpenSsl:
    """It needs that release's libc too."""
    root = cached_folder(
        BUILD / f"debian/openssl-{version}",
        str(packages),
        lambda into: unpack_runnable(packages, into, Archive(suite, "amd64")),
    )
    libraries = root / "usr/lib/x86_64-linux-gnu"
    loader = (str(libraries / "ld-linux-x86-64.so.2"), "--library-path", str(libraries))
    return OpenSsl(loader, root / "usr/bin/openssl", libraries / "ossl-modules")


def openssl_3_5() -> OpenSsl:
    return _of_release("trixie", "3.5", ["openssl", "openssl-provider-fips"])


def openssl_1_1() -> OpenSsl:
    return _of_release("bullseye", "1.1", ["openssl"])
