"""No output rests on a seed of an earlier tick alone. The kernel and the clock are mocks."""

import errno

import pytest

from tests.lib.binding import ENTROPY
from tests.lib.mocked import BULK, DEVICE, entropy, instantiated, seeds_after

LONE_DRAWS = 8
CPU = b"\x07" * 32
WORLDS = {
    "alone": ({}, b"", b""),
    "tick hidden": ({"tick_is_hidden": 1}, b"", b""),
    "vdso": ({"vdso_generation": 1}, b"", b""),
    "module": ({"generation": 1}, CPU + DEVICE, CPU),
    "vmclock": ({"vmclock": 1}, CPU, CPU),
}


def xor(data, byte):
    return bytes(each ^ byte for each in data)


@pytest.fixture(params=WORLDS.values(), ids=WORLDS)
def world(request, mocked):
    """What a first seed takes beside the kernel's bytes there, and what a tick's seed takes."""
    fields, first, later = request.param
    mocked.mock.cpu_byte = 7
    for name, value in fields.items():
        setattr(mocked.mock, name, value)
    if first:
        mocked.new().status()  # finds the devices
        mocked.mock.entropy_byte = 1
    return first, later


@pytest.mark.parametrize("ms", [4, 1000, -4], ids=["a tick", "the same nanoseconds", "set back"])
def test_lone_draws_take_the_kernels_bytes_and_then_a_busy_caller_reseeds(mocked, world, ms):
    first, later = world
    rng, expected = mocked.new(algorithm="aes256"), instantiated("aes256", device=first)
    buffer = expected.generate(7168)
    assert rng.read(16) + rng.read(16) == buffer[:32]
    mocked.mock.wait(ms)
    for number in range(2, 2 + LONE_DRAWS):
        assert xor(rng.read(16), number) in buffer[32:]
    expected.reseed(entropy(2 + LONE_DRAWS, later if ms > 0 else first, ms), b"")
    assert rng.read(16) + rng.read(16) == expected.generate(7168)[:32]


def test_a_caller_that_draws_seldom_seeds_only_to_refill(mocked, world):
    draws = set()
    for _ in range(200):
        draws.add(mocked.thread.read(64))
        mocked.mock.wait(12)
    assert len(draws) == 200 and mocked.thread.status().seeds == 2


@pytest.mark.parametrize("size", [2048, BULK, BULK + 16])
def test_a_larger_call_reseeds_at_once_and_drops_the_buffer(mocked, world, size):
    first, later = world
    rng, expected = mocked.new(algorithm="aes256"), instantiated("aes256", device=first)
    assert rng.read(16) == expected.generate(7168)[:16]
    mocked.mock.wait(4)
    expected.reseed(entropy(2, later, 4), b"")
    output = expected.generate(BULK) if size >= BULK else b""
    assert rng.read(size) + rng.read(16) == (output + expected.generate(7168))[: size + 16]


def test_a_tick_does_not_restart_a_long_call(mocked):
    rng, expected = mocked.new(algorithm="aes256"), instantiated("aes256")
    rng.status()
    mocked.mock.clock_step = 1_000_000
    output = expected.generate(65536)
    for number in (2, 3):
        expected.reseed(entropy(number, b"", number - 1), b"")
        output += expected.generate(65536)
    assert rng.read(3 * 65536) == output


def test_a_lone_draw_does_not_outlast_a_change_of_the_generation(mocked):
    mocked.mock.generation = 1
    assert seeds_after(mocked.thread, 16) == 1
    mocked.mock.wait(4)
    mocked.mock.raises = 1
    assert seeds_after(mocked.thread, 16) == 2


def test_a_lone_draw_without_entropy_is_an_error(mocked):
    mocked.thread.read(16)
    mocked.mock.wait(4)
    mocked.mock.entropy_error = -errno.EPERM
    assert mocked.thread.fill(bytes(bytearray(16)), 16) == -errno.EPERM


def test_a_callback_is_asked_only_when_its_interval_is_over(mocked):
    rng = mocked.new(entropy=(callback := ENTROPY(lambda *_: 0)), reseed_interval_ms=100)
    counts = []
    for _ in range(3):
        counts += [seeds_after(rng, 16), seeds_after(rng, BULK)]
        mocked.mock.wait(60)
    assert callback and counts == [1, 1, 1, 1, 1, 2] and mocked.mock.entropy_byte == 1


def test_a_seeded_instance_has_no_tick(mocked):
    rng, whole = mocked.new(seed="x"), mocked.new(seed="x").read(32)
    first = rng.read(16)
    mocked.mock.wait(4)
    assert first + rng.read(16) == whole
