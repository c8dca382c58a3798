"""bindings/amalgamation.c, through CMake and the compilers that cross-builds use."""

import shutil
import sys

import pytest

from tests.package.support import VERSION, run
from tools.cache import cached_folder
from tools.paths import BUILD, ROOT

PROGRAM = """#include <fastrand.h>
int main(void) { return fastrand_selftest(0, 0) || fastrand_below(6) > 5; }
"""
ZIG = "ziglang==0.15.2"
WAYS = {
    "add_subdirectory": f'add_subdirectory("{ROOT}" fastrand)',
    "FetchContent": f"""include(FetchContent)
        FetchContent_Declare(fastrand SOURCE_DIR "{ROOT}")
        FetchContent_MakeAvailable(fastrand)""",
}


def test_it_has_the_projects_version():
    text = (ROOT / "bindings/amalgamation.c").read_text()
    assert f'FASTRAND_VERSION "{VERSION}"' in text, "run make sync-bindings"


def test_only_the_public_calls_are_external(tmp_path):
    """Or two copies of a package could not link into one program."""
    source = ROOT / "bindings/amalgamation.c"
    run("gcc", "-c", "-O2", "-flto", f"-I{ROOT}", f"-I{ROOT}/include", source, cwd=tmp_path)
    names = run("gcc-nm", "-gj", "--defined-only", tmp_path / "amalgamation.o").split()
    assert names and [name for name in names if not name.startswith("fastrand_")] == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("way", "compiler"), [("add_subdirectory", "musl-gcc"), ("FetchContent", "clang")]
)
def test_cmake_gives_the_target(tmp_path, way, compiler):
    if not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")
    (tmp_path / "main.c").write_text(PROGRAM)
    (tmp_path / "CMakeLists.txt").write_text(f"""cmake_minimum_required(VERSION 3.16)
        project(user C)
        {WAYS[way]}
        add_executable(user main.c)
        target_link_libraries(user fastrand::fastrand)""")
    run("cmake", "-S", tmp_path, "-B", tmp_path / "b", f"-DCMAKE_C_COMPILER={compiler}")
    assert "warning" not in run("cmake", "--build", tmp_path / "b")
    run(tmp_path / "b/user")


@pytest.mark.slow
def test_zig_builds_it_for_a_plain_cpu(tmp_path):
    def fetch(folder):
        run(sys.executable, "-m", "pip", "install", "--no-compile", "--target", folder, ZIG)

    zig = cached_folder(BUILD / "zig", ZIG, fetch) / "ziglang/zig"
    zig.chmod(0o755)
    (tmp_path / "main.c").write_text(PROGRAM)
    flags = [line for line in (ROOT / "lib/cflags").read_text().splitlines() if line[:1] == "-"]
    sources = (ROOT / "bindings/amalgamation.c", tmp_path / "main.c", "-o", tmp_path / "user")
    caches = dict.fromkeys(("ZIG_GLOBAL_CACHE_DIR", "ZIG_LOCAL_CACHE_DIR"), tmp_path / "cache")
    run(
        zig,
        "cc",
        "-target",
        "x86_64-linux-gnu",
        *flags,
        f"-I{ROOT}",
        f"-I{ROOT}/include",
        *sources,
        **caches,
    )
    run(tmp_path / "user")
