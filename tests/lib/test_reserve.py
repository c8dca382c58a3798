"""Reserves, copies of instances, and fastrand::engine."""

import ctypes
import errno

import pytest

from tests.lib.binding import PREDICTION_RESISTANCE, Generator, check
from tests.lib.mocked import instantiated
from tests.lib.running import attempt
from tools.paths import BUILD, ROOT

COMPILE = ("c++", "-O2", "-Wall", "-Wextra", "-Werror", f"-I{ROOT}/include")
ENGINE = ROOT / "tests/lib/programs/engine.cc"


class Reserve:
    def __init__(self, rng):
        self.rng, self.head = rng, ctypes.c_void_p()
        check(rng.library.reserve_new(ctypes.byref(self.head), rng.handle))

    def read(self, size):
        out = ctypes.create_string_buffer(size)
        check(self.rng.library.reserve_fill(self.head, out, size))
        return out.raw

    def unused(self):
        start, end = (ctypes.c_size_t * 2).from_address(self.head.value)
        return ctypes.string_at(start, end - start)


def test_the_inline_takes_and_the_engine(tmp_path):
    built = attempt(
        *COMPILE, "-std=c++11", ENGINE, BUILD / "libfastrand.a", "-pthread", cwd=tmp_path
    )
    assert built.returncode == 0, built.stderr
    result = attempt(tmp_path / "a.out")
    assert result.returncode == 0, result.stderr


def test_shuffling_strings_by_their_bytes_does_not_compile():
    result = attempt(*COMPILE, "-std=c++20", "-fsyntax-only", "-DSHUFFLE_STRINGS", ENGINE)
    assert "use std::shuffle with fastrand::engine" in result.stderr


def test_it_holds_a_request_of_its_own(mocked):
    reserve, expected = Reserve(mocked.new(algorithm="aes256")), instantiated("aes256")
    assert reserve.read(16) == expected.generate(7168)[:16]
    assert reserve.read(16) + reserve.unused() == expected.generate(7168)


@pytest.mark.parametrize(
    "witness", ["generation", "vmclock", "vdso_generation", "seconds", "nanoseconds"]
)
def test_a_change_of_any_witness_wipes_it(mocked, witness):
    if "seconds" not in witness:
        setattr(mocked.mock, witness, 1)
    reserve = Reserve(mocked.thread)
    reserve.read(8)
    start, before = ctypes.c_size_t.from_address(reserve.head.value).value, reserve.unused()
    setattr(mocked.mock, witness, getattr(mocked.mock, witness) + 1)
    assert len(before) > 7000 and reserve.read(16) not in before
    assert before[100:116] not in ctypes.string_at(start, len(before))


@pytest.mark.parametrize("lack", ["tick_is_hidden", "fork_cannot_wipe", "prediction resistance"])
def test_where_no_bytes_may_be_kept_it_stays_empty(mocked, lack):
    if lack != "prediction resistance":
        setattr(mocked.mock, lack, 1)
    reserve = Reserve(mocked.new(flags=PREDICTION_RESISTANCE * (lack == "prediction resistance")))
    assert len({reserve.read(8) for _ in range(30)}) == 30 and not reserve.unused()


def test_a_lone_take_does_not_refill(mocked):
    reserve = Reserve(mocked.thread)
    reserve.read(8)
    mocked.mock.wait(12)
    assert reserve.read(8) and not reserve.unused()


def test_without_entropy_there_is_an_error(mocked):
    mocked.mock.entropy_error = -errno.EPERM
    with pytest.raises(PermissionError):
        Reserve(mocked.thread).read(8)


def copy_of(rng):
    handle = ctypes.c_void_p()
    check(rng.library.rng_copy(ctypes.byref(handle), rng.handle))
    return Generator(rng.library, handle)


def test_only_a_seeded_copy_repeats(library):
    seeded, unseeded = library.new(seed="x"), library.new(algorithm="chacha20")
    check(seeded.skip(70001))
    copy = copy_of(seeded)
    assert (copy.tell(), unseeded.tell()) == (70001, 0)
    assert copy.read(70000) == seeded.read(70000)
    unseeded.read(16)
    assert copy_of(unseeded).read(16) != unseeded.read(16)
    assert copy_of(unseeded).status().algorithm == b"chacha20"


def test_an_array_of_uuid7_rises_or_is_an_error(mocked):
    out = ctypes.create_string_buffer(48)
    assert mocked.thread.fill_uuid7(out, 3) == 0 and out[:16] < out[16:32] < out[32:]
    mocked.mock.clocks_fail = 1
    assert mocked.thread.fill_uuid7(out, 3) == -errno.ETIME and out.raw == bytes(48)
