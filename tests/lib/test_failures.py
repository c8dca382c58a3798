"""Each failure is an error code from the calls that return one, and a message from the others."""

import ctypes
import errno
import signal
import subprocess
import sys

import pytest

from tests.lib.binding import Status
from tools.paths import ROOT

FAILURES = [
    ("entropy_error", -errno.EPERM, errno.EPERM, "no entropy: "),
    ("clocks_fail", 1, errno.ETIME, "cannot read the clock: "),
    ("selftests_fail", 1000, errno.EBADMSG, "a cipher failed its self-test: "),
]


@pytest.mark.parametrize("is_stateless", [False, True], ids=["state", "no state"])
@pytest.mark.parametrize(("fault", "value", "code", "_"), FAILURES)
def test_an_error_code_and_no_output(mocked, is_stateless, fault, value, code, _):
    setattr(mocked.mock, fault, value)
    mocked.mock.fork_cannot_wipe = is_stateless
    # Without a device the fallback is the kernel alone, which needs no clock.
    mocked.mock.vmclock = 1
    rng, alphabet = mocked.thread, mocked.alphabet(b"abc")
    calls = [
        lambda out: rng.fill(out, 32),
        lambda out: rng.generate(out, 32, b"more", 4),
        lambda out: rng.request(out, 32, None, 0, 1),
        lambda out: rng.token(out, 32),
        lambda out: rng.nanoid(out, 32, None, 21),
        lambda out: rng.nanoid(out, 32, alphabet, 21),
        lambda out: rng.duration_ns(out, 1, 100),
        lambda out: rng.fill_below(out, 4, 6),
        lambda out: rng.fill_double(out, 4),
        lambda out: rng.fill_uuid4(out, 2),
    ]
    for call in calls:
        out = ctypes.create_string_buffer(b"x" * 32, 32)
        assert call(out) == -code
        assert out.value == b"" and set(out.raw) <= set(b"x\0")
    assert rng.reseed(None, 0) == -code
    assert rng.get_status(ctypes.byref(Status(ctypes.sizeof(Status)))) == -code


def test_each_error_has_a_text_of_its_own(library):
    names = "ENOSYS EPERM EIO ETIME EBADMSG EBUSY EINVAL ERANGE EILSEQ E2BIG ENOTSUP ENOMEM EDOM"
    codes = [0, *(getattr(errno, name) for name in names.split())]
    assert len({library.strerror(-code) for code in codes}) == len(codes)
    assert all(library.strerror(code) == library.strerror(-code) for code in codes)
    assert library.strerror(-(2**31)) == library.strerror(-errno.EDOM) == b"unknown error"


def test_a_failure_in_mid_call_leaves_no_part_of_the_output(mocked):
    rng, out = mocked.new(reseed_bytes=1000), ctypes.create_string_buffer(4096)
    rng.status()
    mocked.mock.entropy_error = -errno.ENOSYS
    assert rng.fill(out, 4096) == -errno.ENOSYS and out.raw == bytes(4096)
    mocked.mock.entropy_error = 0
    assert rng.fill(out, 4096) == 0 and bytes(16) not in out.raw


def test_a_failure_in_mid_array_leaves_no_part_of_it(mocked):
    rng, out = mocked.new(reseed_bytes=100000), ctypes.create_string_buffer(200000)
    rng.status()
    mocked.mock.entropy_error = -errno.ENOSYS
    assert rng.fill_double(out, 25000) == -errno.ENOSYS and out.raw == bytes(200000)


def test_an_array_that_cannot_exist_is_refused(library):
    out = ctypes.create_string_buffer(b"x" * 16, 16)
    assert library.fill_double(None, 1) == library.fill_uuid4(out, 2**60) == -errno.EINVAL
    assert library.fill_below(None, 0, 6) == 0 and out.raw == b"x" * 16


def test_a_selftest_that_fails_later_stops_the_generator(mocked):
    out = ctypes.create_string_buffer(4096)
    assert mocked.fill(out, 4096) == 0
    mocked.mock.selftests_fail = 1000
    mocked.selftests()
    assert mocked.fill(out, 4096) == -errno.EBADMSG


@pytest.mark.parametrize(("fault", "value", "_", "message"), FAILURES)
def test_a_call_that_returns_no_error_aborts(tmp_path, fault, value, _, message):
    script = (
        "import resource, sys; from tests.lib.binding import Library;"
        "resource.setrlimit(resource.RLIMIT_CORE, (0, 0));"
        f"lib = Library.mocked(sys.argv[1]); lib.mock.{fault} = {value}; print(lib.u64())"
    )
    command = [sys.executable, "-c", script, tmp_path]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (-signal.SIGABRT, "")
    assert result.stderr.startswith(f"libfastrand: {message}")
