"""The library as a compiler and a linker meet it: symbols, headers, pkg-config and the examples."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from tests.lib import model
from tests.lib.binding import SIGNATURES
from tools.paths import BUILD, ROOT

API = {f"fastrand_{name}" for name in SIGNATURES}
STRICT = ("-Wall", "-Wextra", "-Werror", "-pedantic")
DROPIN = ROOT / "tests/lib/programs/dropin.c"


def output_of(*command, **variables):
    environment = os.environ | {"LD_LIBRARY_PATH": str(BUILD)} | variables
    return subprocess.check_output(command, env=environment, text=True)


@pytest.fixture(scope="module")
def compile_with_pkg_config(tmp_path_factory):
    def pkg_config(*options):
        folders = (
            f"--define-variable=libdir={BUILD}",
            f"--define-variable=includedir={ROOT}/include",
        )
        return output_of("pkg-config", *folders, *options, "fastrand", PKG_CONFIG_PATH=str(BUILD))

    def build(*command):
        program = tmp_path_factory.mktemp("program") / "program"
        flags = pkg_config("--cflags", "--libs", *["--static"] * ("-static" in command))
        output_of(*command, *STRICT, *flags.split(), "-o", program)
        return program

    assert pkg_config("--modversion") == (ROOT / "VERSION").read_text()
    return build


def test_only_the_api_is_exported_and_all_of_it_is_versioned():
    listing = output_of(
        "nm", "-D", "--defined-only", "--format=just-symbols", BUILD / "libfastrand.so"
    )
    assert set(re.findall(r"^(\w+)@@FASTRAND_0.\d+$", listing, re.MULTILINE)) == API
    assert not re.search(r"^(?!FASTRAND_)[^@\n]+$", listing, re.MULTILINE)


def test_the_archive_defines_only_the_api():
    listing = output_of("nm", "-g", "--defined-only", BUILD / "libfastrand.a")
    assert set(re.findall(r"^\w+ \w (\S+)", listing, re.MULTILINE)) == API


def test_the_header_and_the_manual_cover_the_api():
    header = "".join(file.read_text() for file in ROOT.glob("include/*.h"))
    assert set(re.findall(r"^FASTRAND_API [^(;]*?(\w+)\(", header, re.MULTILINE)) == API
    manual = (ROOT / "man/libfastrand.3.scd").read_text()
    named = set(re.findall(r"fastrand_\w+", manual))
    assert [name for name in API if not {name, name.replace("_rng", "")} & named] == []


def test_soname_and_dependencies():
    dynamic = output_of("readelf", "-d", BUILD / "libfastrand.so")
    assert "[libfastrand.so.0]" in dynamic
    assert "STATIC_TLS" not in dynamic
    assert re.findall(r"NEEDED.*\[(lib.*)\]", dynamic) == ["libc.so.6"]


def assert_key_and_die(first, second):
    assert all(re.match(r"key [0-9a-f]{32}\ndie [1-6]\n", text) for text in (first, second))
    assert first.split()[1] != second.split()[1]


@pytest.mark.parametrize("compiler", [("cc",), ("cc", "-static"), ("c++", "-xc++")], ids=" ".join)
def test_the_c_example(compile_with_pkg_config, compiler):
    program = compile_with_pkg_config(*compiler, ROOT / "examples/library.c")
    first, second = output_of(program), output_of(program)
    assert_key_and_die(first, second)
    assert first.endswith(
        f"cards {' '.join(model.Stream('aes256', b'example').shuffled('12345'))}\n"
    )


def test_the_python_example():
    assert_key_and_die(*(output_of(sys.executable, ROOT / "examples/library.py") for _ in "12"))


def test_the_dropin_example(compile_with_pkg_config):
    program = compile_with_pkg_config("cc", ROOT / "examples/dropin.c")
    assert_key_and_die(output_of(program), output_of(program))


@pytest.fixture(scope="module")
def on_glibc(compile_with_pkg_config):
    if tuple(map(int, os.confstr("CS_GNU_LIBC_VERSION").split()[1].split(".")[:2])) < (2, 36):
        pytest.skip("glibc has arc4random from 2.36")
    return compile_with_pkg_config("cc", DROPIN)


@pytest.fixture(scope="module")
def on_fastrand(compile_with_pkg_config):
    return compile_with_pkg_config("cc", "-DDROPIN", DROPIN)


def test_the_dropin_behaves_as_glibc(compile_with_pkg_config, on_glibc, on_fastrand):
    expected = output_of(on_glibc)
    assert "faces=0x3f unbiased=1" in expected and "filled=1" in expected
    assert output_of(on_fastrand) == expected
    fortified = ("c++", "-xc++", "-O2", "-D_FORTIFY_SOURCE=2", "-DDROPIN", DROPIN)
    assert output_of(compile_with_pkg_config(*fortified)) == expected


@pytest.fixture
def strace(tmp_path):
    log = tmp_path / "log"
    if not shutil.which("strace") or subprocess.run(["strace", "-o", log, "true"]).returncode:
        pytest.skip("strace cannot run here")
    return lambda *command: (output_of("strace", "-o", log, *command), log.read_text())


def test_the_dropin_leaves_only_errors_to_the_kernel(strace, on_fastrand):
    _, log = strace("-e", "trace=getrandom", on_fastrand)
    served = [int(size) for size in re.findall(r"= (\d+)$", log, re.MULTILINE)]
    # Of 20,000 small calls, the first few of each tick take the kernel's bytes.
    assert len(served) < 2000 and not {4000, 4096} & set(served)


def test_the_dropin_does_not_wait_for_a_kernel_that_is_not_ready(strace, on_glibc, on_fastrand):
    not_ready = ("-e", "inject=getrandom:error=EAGAIN")
    expected, _ = strace(*not_ready, on_glibc, "--no-arc4random")
    assert "flags=0x1: -1 errno=11" in expected
    assert strace(*not_ready, on_fastrand, "--no-arc4random")[0] == expected
