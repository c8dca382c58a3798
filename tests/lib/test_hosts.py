"""The library inside other people's programs: their filters, dialects, checkers and CFLAGS."""

import os
import re
import signal
import subprocess

import pytest

from tests.lib.binding import PROGRAMS
from tests.lib.running import attempt, fixed_addresses, run, system_calls_in_manual
from tools.paths import BUILD, ROOT

SOURCES = ROOT / "tests/lib/programs"
SHARED = (f"-L{BUILD}", "-lfastrand", f"-Wl,-rpath,{BUILD}")
RELEASED_LIST = "getrandom mmap munmap madvise mlock getpid stat openat ioctl read close"
SANDBOXED_LIST = "getrandom mmap munmap madvise clock_gettime"


def test_the_changelog_names_each_system_call_that_the_first_release_did_without():
    changelog = (ROOT / "CHANGELOG.md").read_text()
    added = set(system_calls_in_manual().split()) - set(RELEASED_LIST.split())
    assert added and all(f"`{name}`" in changelog for name in added)


@pytest.mark.parametrize("how", ["", "_beside_a_thread", "_without_state"])
def test_the_manuals_system_calls_are_enough(how):
    run(PROGRAMS / "sandbox", f"default_generator{how}", ALLOWED=system_calls_in_manual())


def test_the_filter_kills_for_a_call_that_is_left_out():
    allowed = system_calls_in_manual().replace("mlock", "")
    result = attempt(PROGRAMS / "sandbox", "default_generator", ALLOWED=allowed)
    assert result.returncode == -signal.SIGSYS


def test_the_last_message_passes_the_filter():
    result = attempt(PROGRAMS / "sandbox", "failure", ALLOWED=system_calls_in_manual())
    assert result.stderr == "libfastrand: bad argument: the output is NULL\n"


@pytest.mark.parametrize("scenario", ["sandboxed_instances", "sandboxed_instances_without_state"])
def test_a_sandboxed_instance_keeps_its_promise(scenario):
    run(PROGRAMS / "sandbox", scenario, ALLOWED=SANDBOXED_LIST)


@pytest.mark.parametrize("how", ["", "_beside_a_thread"])
def test_after_enter_sandbox_a_threads_generator_keeps_that_promise(how):
    run(PROGRAMS / "sandbox", f"sandboxed_threads{how}", ALLOWED=SANDBOXED_LIST)


def test_a_strict_sandbox_needs_only_getrandom_and_the_clock():
    run(PROGRAMS / "sandbox", "strictly_sandboxed_threads", ALLOWED="getrandom clock_gettime")


def compiled(folder, *command):
    program = folder / "program"
    subprocess.run([*command, f"-I{ROOT}/include", "-D_GNU_SOURCE", "-o", program], check=True)
    return program


C_STANDARDS = ["c89", "gnu89", "c99", "c11", "c2x"]
CXX_STANDARDS = ["c++98", "c++11", "c++17", "c++20"]
GCC_WARNINGS = "-Wall -Wextra -Wconversion -Wshadow -Wcast-qual -Wundef -Wpadded -Wredundant-decls"
WARNINGS = {
    "gcc": f"{GCC_WARNINGS} -Wdeclaration-after-statement -Wstrict-prototypes",
    "g++": f"{GCC_WARNINGS} -Wold-style-cast -Wuseless-cast -Wzero-as-null-pointer-constant",
    "clang": "-Weverything",
    "clang++": "-Weverything -Wno-c++98-compat -Wno-c++98-compat-pedantic",
}


@pytest.mark.parametrize(
    ("compiler", "standard"),
    [(c, s) for c in WARNINGS for s in (CXX_STANDARDS if "++" in c else C_STANDARDS)],
)
def test_the_headers_suit_every_dialect(compiler, standard):
    language = "-xc++" if "++" in compiler else "-xc"
    options = [f"-std={standard}", "-pedantic-errors", "-Werror", *WARNINGS[compiler].split()]
    for more in ([], ["-DDROPIN"], ["-DDROPIN", "-D_GNU_SOURCE", "-O2", "-D_FORTIFY_SOURCE=2"]):
        command = [compiler, *options, *more, f"-I{ROOT}/include", "-fsyntax-only", language]
        subprocess.run([*command, SOURCES / "dialect.c"], check=True)


@pytest.mark.parametrize("library", [SHARED, (BUILD / "libfastrand.a",)], ids=["shared", "archive"])
@pytest.mark.parametrize("sanitizer", ["memory", "thread", "address,undefined"])
def test_a_sanitizer_reports_nothing(tmp_path, sanitizer, library):
    flags = (f"-fsanitize={sanitizer}", "-fno-sanitize-recover=all", "-g", "-pthread")
    program = compiled(tmp_path, "clang", *flags, SOURCES / "checked.c", *library)
    result = attempt(*fixed_addresses(), program)
    assert (result.returncode, result.stderr) == (0, "")
    if sanitizer == "memory":
        assert "use-of-uninitialized" in attempt(*fixed_addresses(), program, "slip").stderr


@pytest.mark.parametrize("tool", ["memcheck", "helgrind", "drd"])
def test_valgrind_reports_nothing(tmp_path, tool):
    program = compiled(tmp_path, "cc", "-pthread", "-DUNSHARED", SOURCES / "checked.c", *SHARED)
    leaks = ["--leak-check=full", "--show-leak-kinds=all"] * (tool == "memcheck")
    result = attempt("valgrind", "-q", f"--tool={tool}", *leaks, program)
    assert (result.returncode, result.stderr) == (0, "")


def assert_stack_bound(folder, archive):
    manual = (ROOT / "man/libfastrand.3.scd").read_text()
    bound = 1024 * int(re.search(r"(\d+) KiB of stack", manual)[1])
    program = compiled(folder, "cc", "-O2", "-pthread", "-Wl,-z,now", SOURCES / "depth.c", archive)
    for algorithm in ("aes256", "chacha20", "blake3"):
        (depth,) = run(program, FASTRAND_ALGORITHM=algorithm)
        assert 2048 < depth <= bound


def test_the_manuals_stack_bound(tmp_path):
    assert_stack_bound(tmp_path, BUILD / "libfastrand.a")


@pytest.mark.parametrize(
    ("compiler", "flags"),
    [
        ("cc", "-O0 -fno-inline -fstack-protector-all -fno-omit-frame-pointer"),
        pytest.param("cc", "-Os -ftrivial-auto-var-init=zero", marks=pytest.mark.slow),
        pytest.param("cc", "-O3 -march=native -fstack-clash-protection", marks=pytest.mark.slow),
        pytest.param("clang", "-O0", marks=pytest.mark.slow),
    ],
)
def test_the_stack_bound_holds_under_a_packagers_flags(tmp_path, compiler, flags):
    archive = tmp_path / "libfastrand.a"
    command = [
        "make",
        "-s",
        "-j2",
        f"BUILD={tmp_path}",
        f"CC={compiler}",
        f"CFLAGS={flags}",
        archive,
    ]
    subprocess.run(command, cwd=ROOT, check=True, env={**os.environ, "MAKEFLAGS": ""})
    assert_stack_bound(tmp_path, archive)
