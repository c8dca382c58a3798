"""A program that works without `fastrand run` works under it, however it was built or confined."""

import platform
import shutil

import pytest

from tests.dropin.support import COMMAND, PROGRAMS, reported, succeed
from tests.lib.running import attempt, fixed_addresses
from tools.debian import on_debian
from tools.openssl import openssl_1_1

HOSTS = PROGRAMS / "hosts"
DRAWS_AND_SAYS_SO = """
#include <stdio.h>
#include <sys/random.h>
int main(void) { char bytes[16]; return getrandom(bytes, 16, 0) != 16 || puts("alive") < 0; }
"""


@pytest.mark.parametrize("stack", ["coroutine", "local-array", "signal-stack"])
def test_a_small_stack_is_left_to_libc(stack):
    succeed(HOSTS, stack)
    assert "getrandom" not in reported(HOSTS, stack)[1]


def test_it_needs_only_getrandom_and_the_clock():
    assert reported(HOSTS, "filter")[1]["getrandom"][0] >= 2_000_000


def test_threads_cost_no_mapping():
    output, routes = reported(HOSTS, "threads")
    assert (
        int(output) <= int(succeed(HOSTS, "threads").stdout) and routes["getrandom"][0] >= 100_000
    )


@pytest.mark.parametrize(
    "compiler",
    [
        "gcc -fsanitize=address",
        "gcc -fsanitize=thread",
        "clang -fsanitize=address",
        "gcc -m32",
        "gcc -static",
        "musl-gcc",
    ],
)
@pytest.mark.parametrize("options", ["", "detect_leaks=0"], ids=["plain", "own-options"])
def test_a_child_that_was_built_otherwise_starts_in_silence(tmp_path, compiler, options):
    (tmp_path / "main.c").write_text(DRAWS_AND_SAYS_SO)
    words = compiler.split()
    program = (*fixed_addresses(), "sh", "-c", f"{tmp_path}/a.out; exit $?")
    if not shutil.which(words[0]) or attempt(*words, "main.c", cwd=tmp_path).returncode:
        pytest.skip(f"`{compiler}` cannot build here")
    if attempt(*program, ASAN_OPTIONS=options).returncode:
        pytest.skip(f"what `{compiler}` builds cannot run here")
    result = succeed(COMMAND, "run", *program, ASAN_OPTIONS=options)
    assert (result.stdout, result.stderr) == ("alive\n", "")


@pytest.mark.slow
def test_an_older_openssl_on_an_older_libc_is_left_alone():
    if not on_debian() or platform.machine() != "x86_64":
        pytest.skip("OpenSSL 1.1 is fetched only on Debian for x86-64")
    result = succeed(COMMAND, "run", openssl_1_1().command, "rand", "-hex", "4")
    assert (len(result.stdout), result.stderr) == (9, "")
