"""`fastrand run`: what the program inherits, what is preloaded, and what the report says."""

import os
import shutil
import signal
import subprocess

import pytest

from tests.dropin.support import (
    COMMAND,
    DROPIN,
    PROGRAMS,
    PYTHON,
    RAND_STEPS,
    reported,
    served,
    succeed,
)
from tests.lib.running import attempt
from tests.package.support import make

BOTH_WAYS = pytest.mark.parametrize("options", [[], ["--report"]], ids=["plain", "report"])


def test_the_five_calls_behave_as_libcs():
    output, routes = reported(PROGRAMS / "libc_calls")
    assert output == succeed(PROGRAMS / "libc_calls").stdout and "unbiased=1" in output
    assert routes["getentropy"] == (5, 1 + 16 + 256)
    assert routes["arc4random"][0] >= 30001 and routes["getrandom"][0] > 20
    assert "left to the kernel" not in routes


def test_getrandom_is_a_cancellation_point(tmp_path):
    (tmp_path / "cancel.c").write_text("""
        #include <pthread.h>
        #include <sys/random.h>
        static void *draw(void *word) { for (;;) getrandom(&word, sizeof(word), 0); }
        int main(void) {
            pthread_t thread;
            return pthread_create(&thread, 0, draw, 0) || pthread_cancel(thread) ||
                   pthread_join(thread, 0);
        }""")
    succeed("cc", "-pthread", "cancel.c", cwd=tmp_path)
    succeed("timeout", "20", COMMAND, "run", tmp_path / "a.out")


def test_without_a_report_the_process_becomes_the_program():
    with subprocess.Popen([COMMAND, "run", "sh", "-c", "echo $$"], stdout=subprocess.PIPE) as shell:
        assert int(shell.stdout.read()) == shell.pid


@BOTH_WAYS
def test_the_program_inherits_signals_descriptors_and_arguments(options):
    def before():
        signal.signal(signal.SIGUSR1, signal.SIG_IGN)
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGUSR2})
        os.close(0)

    for program in (
        ["grep", "-E", "^Sig(Blk|Ign)", "/proc/self/status"],
        ["ls", "/proc/self/fd"],
        ["echo", "--help", "--report", "--", ""],
    ):
        expected = succeed(*program, before=before).stdout
        assert succeed(COMMAND, "run", *options, *program, before=before).stdout == expected


@BOTH_WAYS
def test_the_exit_status_is_the_programs(options, tmp_path):
    def status(*program):
        return attempt(COMMAND, "run", *options, "--", *program).returncode

    assert status("sh", "-c", "exit 42") == 42
    assert status("sh", "-c", "kill -USR1 $$") == -signal.SIGUSR1
    assert (status(tmp_path / "missing"), status(tmp_path)) == (127, 126)


@BOTH_WAYS
def test_signals_reach_the_program(options):
    script = "trap 'exit 7' TERM; echo ready; read line"
    command = [COMMAND, "run", *options, "sh", "-c", script]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as shell:
        assert shell.stdout.readline() == b"ready\n"
        shell.terminate()
        assert shell.wait(20) == 7


def test_the_callers_preload_is_kept_and_a_nested_run_adds_nothing():
    show = ("printenv", "LD_PRELOAD")
    once = succeed(COMMAND, "run", *show, LD_PRELOAD="libm.so.6").stdout
    assert once.startswith(f"libm.so.6:{DROPIN}/")
    assert succeed(COMMAND, "run", COMMAND, "run", *show, LD_PRELOAD="libm.so.6").stdout == once


def test_each_part_can_be_left_out():
    both = (*PYTHON, "import os, ssl; ssl.RAND_bytes(1); os.urandom(1)")
    assert set(reported(*both)[1]) == {"OpenSSL", "getrandom"}
    assert set(reported("--no-openssl", *both)[1]) - {"getentropy"} == {"getrandom"}
    assert set(reported("--no-preload", *both)[1]) == {"OpenSSL"}


def test_the_algorithm_is_passed_on():
    """A draw that needs more strength than it has is left to OpenSSL."""
    assert reported("-a", "aes128", RAND_STEPS, "strength=128")[1]["OpenSSL"] == (1, 16)
    output, routes = reported("-a", "aes128", RAND_STEPS, "strength=256")
    assert len(output) == 33 and "OpenSSL" not in routes
    assert attempt(COMMAND, "run", "-a", "rot13", "true").returncode == 2


def test_a_report_of_nothing_claims_no_reason():
    report = succeed(COMMAND, "run", "--report", "true").stderr
    assert not served(report) and "OpenSSL: none counted" in report
    assert "another user may be served, but cannot be counted" in report


def test_a_stale_report_variable_harms_no_file(tmp_path):
    victim = tmp_path / "file"
    for size in (96, 4096):
        victim.write_bytes(bytes(size))
        succeed(COMMAND, "run", PROGRAMS / "libc_calls", FASTRAND_REPORT=str(victim))
        assert victim.read_bytes() == bytes(size)


def test_it_works_from_a_prefix_even_one_that_was_moved(tmp_path):
    make("install-user", f"PREFIX={tmp_path}/prefix")
    configuration = f"{tmp_path}/prefix/lib/fastrand/openssl.cnf"
    assert succeed(RAND_STEPS, "server", OPENSSL_CONF=configuration).stdout == "fastrand\n"
    moved = (tmp_path / "prefix").rename(tmp_path / "with a space")
    (tmp_path / "link").symlink_to(moved / "bin/fastrand")
    both = (*PYTHON, "import os, ssl; ssl.RAND_bytes(1); os.urandom(1)")
    report = succeed(tmp_path / "link", "run", "--report", *both).stderr
    assert set(served(report)) == {"OpenSSL", "getrandom"}
    shutil.rmtree(moved / "lib/fastrand")
    assert "libfastrand-preload.so' is missing" in attempt(tmp_path / "link", "run", "true").stderr
