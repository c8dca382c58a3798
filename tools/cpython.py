"""The tests that ship with the running Python, which Debian packages apart."""

import shutil
import sys
import sysconfig
from pathlib import Path

from tools.cache import cached_folder
from tools.debian import HOST
from tools.paths import BUILD

VERSION = "{}.{}".format(*sys.version_info)


def _assemble(folder: Path) -> None:
    HOST.extract([f"libpython{VERSION}-testsuite"], folder / "unpacked")
    # The interpreter's own package has `test.support`.
    for library in (
        Path(sysconfig.get_path("stdlib")),
        folder / f"unpacked/usr/lib/python{VERSION}",
    ):
        shutil.copytree(library / "test", folder / "test", dirs_exist_ok=True)
    shutil.rmtree(folder / "unpacked")


def cpython_tests() -> Path:
    """A folder for PYTHONPATH, which holds the package `test`."""
    return cached_folder(BUILD / "debian/cpython-tests", sys.version, _assemble)
