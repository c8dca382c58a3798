"""What other toolchains build must behave as the native build does."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.builds.toolchains import SET_UP, each_of
from tests.cli.command import ALGORITHMS, GENERATING, LINES, RELEASE, SEED, error, output
from tests.daemon.sandbox import BATCH, Sandbox
from tests.lib.running import EXIT_SKIPPED
from tests.package.support import run
from tools.paths import BUILD

THIRTY_TWO_BIT = ("m32", "i386", "armhf")
# These have no GMP or Jansson of their own to load.
WITHOUT_LIBRARIES = ("m32", "musl", "gcc-7")
GIB = 1 << 30
WIDE_NUMBERS = [
    ["int", "-9223372036854775808", "9223372036854775807"],
    ["int", "0", "9223372036854775808"],
    ["int", "7", "5000000000"],
    ["nanoid", "--alphabet", "aé€"],
    ["nanoid", "--chars", "aé-ü€😀"],
    ["bytes", "400001", "--base64", "--threads", "3"],
]


@pytest.fixture
def fastrand(tools):
    """Keywords that make the command's test helpers run this toolchain's build."""
    *prefix, program = tools.command("fastrand")
    return {"prefix": prefix, "program": program}


def attempt_scenario(*command):
    return subprocess.run(command, stdout=subprocess.DEVNULL, timeout=600).returncode


@each_of(*SET_UP)
def test_seeded_results_are_the_native_ones(tools, fastrand):
    for words in (*GENERATING, *WIDE_NUMBERS):
        if words[0] == "prime" and tools.name in WITHOUT_LIBRARIES:
            continue
        for algorithm in ALGORITHMS:
            count = [] if "-n" in words else ["-n", "5"]
            arguments = [*words, *SEED, "--algorithm", algorithm, *count]
            native = output(*arguments, input=LINES, program=RELEASE)
            assert output(*arguments, input=LINES, **fastrand) == native, arguments


@each_of(*SET_UP)
def test_it_passes_its_self_test_and_draws_fresh_bytes(fastrand):
    assert b"aes" in output("selftest", **fastrand)
    assert len({output("bytes", "16", **fastrand) for _ in range(3)}) == 3


@each_of(*SET_UP)
def test_both_libraries_offer_the_native_api(tools):
    def api(folder, *arguments):
        listing = run("nm", "--defined-only", *arguments, cwd=folder)
        # Names that begin so are the compiler's own.
        return set(re.findall(r"^\w+ \w (?!__)(\S+)", listing, re.MULTILINE))

    tools.make("library")
    for arguments in (("-D", "libfastrand.so"), ("-g", "libfastrand.a")):
        assert api(tools.folder, *arguments) == api(BUILD, *arguments) != set()


@each_of(*THIRTY_TWO_BIT)
def test_files_may_be_large(fastrand, tmp_path):
    big = tmp_path / "big"

    def make_big():
        big.touch()
        os.truncate(big, 5 * GIB)
        return big

    assert "holds more than" in error(1, "uuid", "--seed-file", make_big(), **fastrand)
    output("shuffle", "-o", make_big(), input=b"line\n", **fastrand)
    assert big.stat().st_size == len(b"line\n")
    output("bytes", "16", "-o", make_big(), **fastrand)
    assert big.stat().st_size == 16


@pytest.mark.slow
@each_of("m32")
def test_a_stream_goes_past_4_gibibytes_into_a_file(fastrand, tmp_path):
    words = ["bytes", str(4 * GIB + 1_000_001), *SEED, "--algorithm", "blake3", "--threads", "2"]
    try:
        output(*words, "-o", tmp_path / "big", **fastrand)
        with subprocess.Popen([RELEASE, *words], stdout=subprocess.PIPE) as native:
            subprocess.run(["cmp", tmp_path / "big"], stdin=native.stdout, check=True)
    finally:
        (tmp_path / "big").unlink(missing_ok=True)


@each_of(*THIRTY_TWO_BIT)
def test_the_library_reads_clocks_and_inodes_in_64_bits(tools):
    """The narrow calls fail from 2038, and on file systems with large inode numbers."""
    tools.make("library")
    listing = run("nm", "-D", "--undefined-only", tools.folder / "libfastrand.so")
    imports = set(re.findall(r" U (\w+)", listing))
    assert "__clock_gettime64" in imports
    assert not imports & {"clock_gettime", "stat", "fstat", "mmap"}


@pytest.mark.slow
@each_of("m32", "gcc-7", "hardened")
def test_the_library_is_safe_across_forks_threads_and_signals(tools):
    for name in ("process", "threads", "signals", "slots"):
        [program] = tools.command(f"tests/lib/{name}")
        results = {each: attempt_scenario(program, each) for each in run(program, "--list").split()}
        assert 0 in results.values() and set(results.values()) <= {0, EXIT_SKIPPED}, results


@pytest.mark.slow
@each_of("m32", "hardened")
def test_the_library_leaves_no_secret_in_memory_or_registers(tools):
    tools.make(tools.folder / "tests/lib/residue")
    run(sys.executable, "-m", "pytest", "tests/lib/test_residue.py", FASTRAND_BUILD=tools.folder)


@each_of("i386", "armhf", "old-libraries", "clang", "hardened")
def test_the_daemon_feeds_and_reports_wide_counters(tools, tmp_path):
    daemon = Sandbox(tmp_path, tools.command("fastrandd"))
    (tmp_path / "noise").write_bytes(os.urandom(1 << 20))
    os.truncate(tmp_path / "noise", 5 * GIB)
    daemon.configure(daemon.file("noise"), built_in=["getrandom", "cpu"])
    daemon.start()
    try:
        daemon.wait_for_feeds(3)
        daemon.wait_for_source("noise", state="ok")
        if tools.name != "armhf" and " rdseed " in Path("/proc/cpuinfo").read_text():
            daemon.wait_for_source("cpu", state="ok")
        assert len(daemon.fed()) >= 3 * BATCH
        for path in ("/status", "/metrics"):
            assert str(2**60 + 1) in daemon.request(path)[1]
    finally:
        status = daemon.stop()
    assert status == 0


def test_the_daemon_needs_no_more_than_liburing_2_1_exports():
    listing = run("nm", "-D", "--undefined-only", BUILD / "fastrandd")
    versions = set(re.findall(r"io_uring\w+@*(\S*)", listing))
    assert versions and versions <= {"LIBURING_2.0", "LIBURING_2.1"}


@pytest.mark.slow
@each_of("m32", "i386", "gcc-7", "musl", "hardened")
def test_no_cipher_leaves_a_secret_below_its_declared_depth(tools):
    checker = tools.command("tests/ciphers/check-release")
    runnable = re.findall(r"(\S+) yes", run(*checker))
    assert {"aes-portable", "chacha20-portable", "blake3-portable"} <= set(runnable)
    for name in runnable:
        for check in ("selftest", "lengths", "residue"):
            assert " passed" in run(*checker, name, check)
