"""Compiles the library's sources into the extension. library/ links to them in a checkout."""

import os
import subprocess
import sys
import sysconfig
from glob import glob
from pathlib import Path
from tempfile import TemporaryDirectory

from setuptools import Extension, setup

# A free-threaded Python has no stable ABI.
STABLE_ABI = not sysconfig.get_config_var("Py_GIL_DISABLED")


def is_accepted(flag: str) -> bool:
    compiler = os.environ.get("CC") or sysconfig.get_config_var("CC")
    with TemporaryDirectory() as folder:
        command = f"{compiler} -Werror {flag} -c -xc /dev/null"
        return not subprocess.run(command, shell=True, capture_output=True, cwd=folder).returncode


def library_flags() -> list[str]:
    lines = Path("library/lib/cflags").read_text().splitlines()
    optional = [line[1:] for line in lines if line.startswith("?")]
    return [line for line in lines if line.startswith("-")] + list(filter(is_accepted, optional))


def extension() -> Extension:
    return Extension(
        "libfastrand._native",
        ["library/amalgamation.c", *sorted(glob("native/*.c"))],
        include_dirs=["library", "library/include"],
        define_macros=[("_GNU_SOURCE", "1")],
        extra_compile_args=[*library_flags(), "-g0", "-pthread", "-fvisibility=hidden"],
        extra_link_args=["-pthread", "-Wl,--version-script=native/exports.map,-z,now,-z,relro"],
        py_limited_api=STABLE_ABI,
    )


# Nothing is built among the sources, where a later build for another Python would pick it up.
with TemporaryDirectory() as scratch:
    setup(
        # Elsewhere libfastrand/_native.py stands in for it.
        ext_modules=[extension()] if sys.platform == "linux" else [],
        options={
            "build": {"build_base": scratch},
            "bdist_wheel": {"py_limited_api": "cp311"} if STABLE_ABI else {},
        },
    )
