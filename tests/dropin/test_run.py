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
POLICY = "[tls]\nsystem_default = policy\n[policy]\nCiphersuites = TLS_AES_128_CCM_SHA256\n"
SHOW_POLICY = "openssl ciphers -s -tls1_3"
NOBODY = 65534


def test_the_five_calls_behave_as_libcs():
    output, routes = reported(PROGRAMS / "libc_calls")
    assert output == succeed(PROGRAMS / "libc_calls").stdout and "unbiased=1" in output
    assert routes["getentropy"] == (5, 1 + 16 + 256)
    assert routes["arc4random"][0] == 30001 and routes["getrandom"][0] > 30
    assert "left to the kernel" not in routes


def test_draws_make_no_system_call(tmp_path):
    draws = (*PYTHON, "import os; [os.urandom(17) for _ in range(1000)]")
    succeed("strace", "-e", "trace=getrandom", "-o", tmp_path / "log", COMMAND, "run", *draws)
    log = (tmp_path / "log").read_text()
    assert "getrandom(" in log and "= 17\n" not in log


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
    show = ("printenv", "LD_PRELOAD", "OPENSSL_CONF", "FASTRAND_OPENSSL_CONF")
    once = succeed(COMMAND, "run", *show, LD_PRELOAD="libm.so.6").stdout
    assert once.startswith(f"libm.so.6:{DROPIN}/libfastrand-preload.so\n")
    assert succeed(COMMAND, "run", COMMAND, "run", *show, LD_PRELOAD="libm.so.6").stdout == once


@pytest.mark.parametrize("section", ["openssl_init", "our_own_name"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_the_callers_openssl_configuration_is_kept(tmp_path, section, ending):
    text = f"openssl_conf = {section}\n[{section}]\nssl_conf = tls\n{POLICY}"
    (tmp_path / "my $own.cnf").write_text(text, newline=ending)
    output, routes = reported(
        *("sh", "-c", f"cd /; {SHOW_POLICY}; {RAND_STEPS} server"),
        cwd=tmp_path,
        OPENSSL_CONF="my $own.cnf",
        XDG_CACHE_HOME=str(tmp_path / "cache"),
    )
    assert output == "TLS_AES_128_CCM_SHA256\nfastrand\n", routes


@pytest.mark.parametrize("name", ["", "/nonexistent/openssl.cnf"])
def test_no_configuration_counts_as_an_empty_one(name):
    assert reported(RAND_STEPS, "server", OPENSSL_CONF=name)[0] == "fastrand\n"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("random = r\n[r]\nrandom = CTR-DRBG\n", "chooses a random generator"),
        ("providers = p\n[p]\nfips = f\n[f]\n", "names the FIPS provider"),
        ("providers = p\n[p]\nbase = b\n[b]\nactivate = 1\n", "leaves out the default provider"),
        ("\n\n[broken\n", "has an error in line 5"),
    ],
)
def test_a_configuration_that_has_chosen_is_not_overruled(tmp_path, text, reason):
    path = tmp_path / "openssl.cnf"
    path.write_text(f"openssl_conf = init\n[init]\n{text}")
    result = succeed(COMMAND, "run", "printenv", "OPENSSL_CONF", OPENSSL_CONF=str(path))
    assert result.stdout == f"{path}\n"
    assert result.stderr == f"fastrand: OpenSSL is left as it is, since '{path}' {reason}\n"


def test_a_file_that_openssl_reads_but_cannot_include_stays_in_force(tmp_path):
    path = tmp_path / "openssl.cnf"
    path.write_text(f"\ufeffopenssl_conf = openssl_init\n[openssl_init]\nssl_conf = tls\n{POLICY}")
    result = succeed(COMMAND, "run", *SHOW_POLICY.split(), OPENSSL_CONF=str(path))
    assert result.stdout == "TLS_AES_128_CCM_SHA256\n" and "byte order mark" in result.stderr


def test_each_part_can_be_left_out():
    both = (*PYTHON, "import os, ssl; ssl.RAND_bytes(1); os.urandom(1)")
    assert set(reported(*both)[1]) == {"OpenSSL", "getrandom"}
    assert set(reported("--no-openssl", *both)[1]) - {"getentropy"} == {"getrandom"}
    assert set(reported("--no-preload", *both)[1]) == {"OpenSSL"}


def test_the_algorithm_is_passed_on():
    assert reported("-a", "aes128", RAND_STEPS, "strength=256")[0].startswith("failed")
    assert attempt(COMMAND, "run", "-a", "rot13", "true").returncode == 2


def explanation(*program, **options):
    result = attempt(COMMAND, "run", "--report", *program, **options)
    assert not served(result.stderr)
    return result.stderr


def test_the_report_names_a_static_program_even_behind_a_script(tmp_path):
    (tmp_path / "main.c").write_text("int main(void) { return 0; }\n")
    succeed("cc", "-static", "main.c", cwd=tmp_path)
    (tmp_path / "script").write_text(f"#! {tmp_path}/a.out -x\n")
    (tmp_path / "script").chmod(0o755)
    assert f"'{tmp_path}/a.out' is statically linked" in explanation("script", PATH=str(tmp_path))
    assert "called none of them" in explanation("true")


@pytest.mark.skipif(not shutil.which("gofmt"), reason="no Go program is installed")
def test_the_report_names_a_go_program():
    assert "is a Go program" in explanation("gofmt", os.devnull)


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_the_report_names_a_set_user_id_program(tmp_path):
    program = shutil.copy("/bin/true", tmp_path)
    os.chown(program, NOBODY, NOBODY)
    os.chmod(program, 0o4755)
    assert "is set-user-ID" in explanation(program)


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
