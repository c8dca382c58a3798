"""The scenarios of programs/, each in a process of its own."""

import errno
import os
import platform
import resource
import signal

import pytest

from tests.lib.binding import PROGRAMS, Flag
from tests.lib.running import attempt, fixed_addresses, run, scenarios, steps
from tools.paths import BUILD

on_x86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="written for qemu-x86_64")


@pytest.mark.parametrize(
    ("program", "scenario"),
    [
        (name, each)
        for name in ("process", "threads", "signals", "slots")
        for each in scenarios(name)
    ],
)
def test_scenario(program, scenario):
    run(PROGRAMS / program, scenario)


def test_a_handler_forks_under_key_erasure():
    run(PROGRAMS / "signals", "a_handler_forks_at_every_moment", FASTRAND_ALGORITHM="chacha20")


@pytest.mark.parametrize("scenario", scenarios("unload"))
@pytest.mark.parametrize(
    "library", [BUILD / "libfastrand.so", PROGRAMS / "plugin.so"], ids=["shared", "plugin"]
)
def test_dlclose(library, scenario, tmp_path):
    run(PROGRAMS / "unload", scenario, cwd=tmp_path, LIBRARY=str(library))


@pytest.mark.parametrize("how", ["race_from_the_start", "share_an_instance"])
def test_thread_sanitizer_finds_no_race(how):
    scenario = f"threads_that_{how}_repeat_nothing"
    result = attempt(*fixed_addresses(), PROGRAMS / "threads-tsan", scenario)
    if "unexpected memory mapping" in result.stderr:
        pytest.skip("ThreadSanitizer cannot run with this kernel's address layout")
    assert (result.returncode, result.stderr) == (0, "")


@on_x86
def test_copies_differ_under_an_emulator():
    run("qemu-x86_64", "-cpu", "max,-vaes", PROGRAMS / "process", "fork_repeats_nothing")


@on_x86
@pytest.mark.parametrize(("cpu", "algorithm"), [("Westmere", "aes256"), ("qemu64", "chacha20")])
def test_auto_follows_the_cpu(cpu, algorithm):
    (status,) = run("qemu-x86_64", "-cpu", cpu, PROGRAMS / "steps", "status")
    assert status["algorithm"] == algorithm


@on_x86
@pytest.mark.parametrize(("cpu", "algorithm"), [("Westmere", "aes256"), ("qemu64", "blake3")])
def test_fastest_follows_the_cpu(cpu, algorithm):
    emulator = ("qemu-x86_64", "-cpu", cpu, "-E", "FASTRAND_ALGORITHM=fastest")
    (status,) = run(*emulator, PROGRAMS / "steps", "status")
    assert status["algorithm"] == algorithm


def test_no_descriptor_is_held_or_trusted():
    before, first, after, second = steps(
        "descriptors", "draw", "descriptors", f"close-all={__file__}", "draw"
    )
    assert before == after and first != second


@pytest.mark.parametrize(
    ("make", "error", "problem"),
    [
        (lambda path: None, errno.ENOENT, "does not exist"),
        (lambda path: path.write_bytes(bytes(8192)), errno.ENODEV, "is not the module's"),
        (os.mkfifo, errno.ENODEV, "is not the module's"),
        (os.mkdir, errno.ENODEV, "is not the module's"),
    ],
    ids=["nothing", "file", "fifo", "folder"],
)
def test_a_chroot_without_the_device(tmp_path, make, error, problem):
    (tmp_path / "dev").mkdir()
    make(tmp_path / "dev/fastrand")
    (first, status), (second, _) = (steps(f"chroot={tmp_path}", "draw", "status") for _ in "12")
    assert first != second
    assert status["device_error"] == -error and problem in status["device_problem"]
    assert not status["flags"] & (Flag.DEVICE | Flag.GENERATION_PAGE | Flag.STATELESS)
    assert status["flags"] & Flag.FOLLOWS_KERNEL


@pytest.mark.parametrize(
    ("error", "cause"),
    [(errno.ENOSYS, "is missing"), (errno.EPERM, "was refused"), (0, "was refused")],
)
def test_without_entropy_the_process_aborts(error, cause):
    def no_core_dump():
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    result = attempt(PROGRAMS / "steps", f"getrandom-error={error}", "draw", before=no_core_dump)
    assert (result.returncode, result.stdout) == (-signal.SIGABRT, "")
    assert result.stderr == f"libfastrand: no entropy: the getrandom system call {cause}\n"


def test_the_environment_picks_the_generator():
    statuses = steps("status", "instance", "status", FASTRAND_ALGORITHM="BLAKE3")
    assert [status["algorithm"] for status in statuses] == ["blake3", "blake3"]


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can run as two users at once")
def test_but_not_in_a_set_user_id_program():
    def as_if_set_user_id():
        os.setresuid(65534, 0, 0)

    (status,) = steps("status", before=as_if_set_user_id, FASTRAND_ALGORITHM="blake3")
    assert status["algorithm"] != "blake3"
