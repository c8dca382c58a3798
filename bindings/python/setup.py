"""Compiles the library's sources into the extension. library/ links to them in a checkout."""

import os
import subprocess
import sysconfig
from glob import glob
from pathlib import Path
from tempfile import TemporaryDirectory

from setuptools import Extension, setup

# A free-threaded Python has no stable ABI.
STABLE_ABI = not sysconfig.get_config_var("Py_GIL_DISABLED")
VERSION = Path("VERSION").read_text().strip()


def if_accepted(flag: str) -> list[str]:
    compiler = os.environ.get("CC") or sysconfig.get_config_var("CC")
    with TemporaryDirectory() as folder:
        command = f"{compiler} {flag} -c -xc /dev/null"
        trial = subprocess.run(command, shell=True, capture_output=True, cwd=folder)
    return [] if trial.returncode else [flag]


native = Extension(
    "libfastrand._native",
    ["library/lib/libfastrand.c", *sorted(glob("native/*.c") + glob("library/core/**/*.c", recursive=True))],
    include_dirs=["library", "library/include"],
    define_macros=[("_GNU_SOURCE", "1"), ("FASTRAND_VERSION", f'"{VERSION}"')],
    # The library's promises about its stack rest on these: lib/build.mk gives the reasons.
    extra_compile_args=[
        *("-std=gnu11", "-O2", "-g0", "-pthread", "-fvisibility=hidden", "-fno-plt", "-fno-lto"),
        *("-fno-semantic-interposition", *if_accepted("-mstringop-strategy=libcall")),
        *if_accepted("-Wa,-mbranches-within-32B-boundaries"),
    ],
    extra_link_args=["-pthread", "-Wl,--version-script=native/exports.map,-z,now,-z,relro"],
    py_limited_api=STABLE_ABI,
)

# Nothing is built among the sources, where a later build for another Python would pick it up.
with TemporaryDirectory() as scratch:
    setup(
        ext_modules=[native],
        options={
            "build": {"build_base": scratch},
            "bdist_wheel": {"py_limited_api": "cp311"} if STABLE_ABI else {},
        },
    )
