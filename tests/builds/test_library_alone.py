"""The library without the rest: built, installed, found by CMake, and compiled into a program."""

import re
import shutil

import pytest

from tests.builds.toolchains import each_of
from tests.package.support import VERSION, files, make, run
from tools.paths import ROOT

EXAMPLE = ROOT / "examples/library.c"
# The compiler with its binutils, make, and what POSIX promises.
BARE_TOOLS = [
    *("cc", "as", "ld", "ar", "objcopy", "make", "sh", "basename", "cat", "chmod", "cut", "find"),
    *("grep", "id", "ln", "mkdir", "mktemp", "rm", "rmdir", "sed", "uname"),
]
PROJECT = f"""
cmake_minimum_required(VERSION 3.19)
project(user C)
find_package(fastrand {VERSION} REQUIRED)
find_package(fastrand REQUIRED)
foreach(target fastrand static)
  add_executable(${{target}} "{EXAMPLE}")
  target_link_libraries(${{target}} fastrand::${{target}})
endforeach()
"""


def seeded_line(*command):
    return run(*command).splitlines()[-1]


def configure(folder, project, *options, status=0):
    if not shutil.which("cmake"):
        pytest.skip("cmake is not installed")
    (folder / "CMakeLists.txt").write_text(project)
    return run("cmake", "-S", folder, "-B", folder / "out", *options, status=status, MAKEFLAGS="")


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    make("install-library", f"PREFIX={folder}")
    return folder


@pytest.fixture(scope="module")
def expected(prefix):
    program = prefix.with_name("example")
    run("cc", EXAMPLE, f"-I{prefix}/include", prefix / "lib/libfastrand.a", "-o", program)
    line = seeded_line(program)
    assert line.startswith("cards ")
    return line


@each_of("m32")
def test_it_builds_and_installs_with_a_compiler_alone(tools, tmp_path, expected):
    """For 32 bits, which is soonest compiled and for which this machine has no other library."""
    bare, prefix = tmp_path / "bin", tmp_path / "prefix"
    bare.mkdir()
    for name in BARE_TOOLS:
        (bare / name).symlink_to(shutil.which(name))
    settings = [f"BUILD={tmp_path}/build", f"PREFIX={prefix}", "CFLAGS=-m32", "LIB_OPTIMIZATION="]
    settings.append(f"CPPFLAGS={tools.settings['CPPFLAGS']}")
    output = make("-j2", "install-library", *settings, PATH=str(bare))
    assert "not found" not in output and "No such" not in output
    assert files(prefix) == {
        *(f"lib/libfastrand.{suffix}" for suffix in ("a", "so", "so.0")),
        *(f"lib/cmake/fastrand/fastrand-config{suffix}.cmake" for suffix in ("", "-version")),
        *(f"include/{header.name}" for header in ROOT.glob("include/*")),
        "lib/pkgconfig/fastrand.pc",
    }
    flags = run("pkg-config", "--cflags", "--libs", prefix / "lib/pkgconfig/fastrand.pc").split()
    flags += tools.settings["CPPFLAGS"].split()
    run("cc", "-m32", EXAMPLE, *flags, f"-Wl,-rpath,{prefix}/lib", "-o", tmp_path / "example")
    assert seeded_line(tmp_path / "example") == expected
    refusal = configure(tmp_path, PROJECT, f"-DCMAKE_PREFIX_PATH={prefix}", status=1)
    assert "(4-byte pointers)" in refusal
    make("uninstall-library", *settings, PATH=str(bare))
    assert not list(prefix.rglob("*fastrand*"))


@pytest.mark.parametrize("staged", [False, True], ids=["installed", "staged"])
def test_cmake_links_either_library(prefix, tmp_path, expected, staged):
    if staged:
        folders = ("PREFIX=/opt/a", "LIBDIR=/opt/a/lib/b", "INCLUDEDIR=/opt/headers")
        make("install-library", f"DESTDIR={tmp_path}/my stage", *folders)
        where = f"-Dfastrand_DIR={tmp_path}/my stage/opt/a/lib/b/cmake/fastrand"
    else:
        where = f"-DCMAKE_PREFIX_PATH={prefix}"
    configure(tmp_path, PROJECT, where)
    run("cmake", "--build", tmp_path / "out", MAKEFLAGS="")
    for target in ("fastrand", "static"):
        assert seeded_line(tmp_path / "out" / target) == expected
        dynamic = run("readelf", "-d", tmp_path / "out" / target)
        assert ("[libfastrand.so.0]" in dynamic) == (target == "fastrand")


@pytest.mark.parametrize(
    ("wanted", "found"),
    [
        ("0.0.1", True),
        (f"{VERSION} EXACT", True),
        (f"0...{VERSION}", True),
        ("0.0.1 EXACT", False),
        (f"0...<{VERSION}", False),
        ("0...0.0.1", False),
        (f"{VERSION}.1", False),
    ],
)
def test_cmake_compares_versions(prefix, tmp_path, wanted, found):
    project = f"""cmake_minimum_required(VERSION 3.19)
        project(user NONE)
        find_package(fastrand {wanted})
        message("found=${{fastrand_FOUND}}")"""
    assert f"found={found:d}" in configure(tmp_path, project, f"-DCMAKE_PREFIX_PATH={prefix}")


@pytest.mark.slow
def test_one_command_compiles_the_library_into_a_program(tmp_path, expected):
    """As docs/install.md gives it."""
    [command] = re.findall("^cc .*amalgamation.*", (ROOT / "docs/install.md").read_text(), re.M)
    run("sh", "-c", f"{command.replace('program.c', str(EXAMPLE))} -Werror -o {tmp_path}/example")
    assert seeded_line(tmp_path / "example") == expected
