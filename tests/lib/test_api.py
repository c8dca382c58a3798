"""The calls that take no instance, and what the library says to bad arguments."""

import ctypes
import errno
import itertools
import re
import time
import uuid
from collections import Counter

import pytest

from tests.lib.binding import ALGORITHMS, ENTROPY, PREDICTION_RESISTANCE, Flag, Options, Status
from tools.paths import ROOT


@pytest.fixture(params=["thread", "instance"])
def rng(request, library):
    return library.thread if request.param == "thread" else library.new()


def assert_even(draw, outcomes, each=400):
    """Within 7 standard deviations."""
    outcomes = set(outcomes)
    counts = Counter(draw() for _ in range(each * len(outcomes)))
    assert set(counts) == outcomes
    assert all(abs(count - each) < 7 * each**0.5 for count in counts.values()), counts


def test_numbers_are_even_and_include_their_ends(rng):
    assert_even(lambda: rng.below(6), range(6))
    assert_even(lambda: rng.range_i64(-2, 2), range(-2, 3))
    assert_even(lambda: rng.range_u64(2**64 - 3, 2**64 - 1), range(2**64 - 3, 2**64))
    assert_even(lambda: rng.range_i64(-(2**63), 2**63 - 1) >> 62, range(-2, 2))
    assert_even(lambda: rng.u32() >> 30, range(4))
    assert_even(lambda: rng.u64() >> 62, range(4))
    assert_even(lambda: int(rng.double() * 4), range(4))
    assert_even(lambda: rng.read_bits(3), (bytes([n << 5]) for n in range(8)))


def test_a_bound_that_shows_bias(rng):
    assert_even(lambda: rng.below(3 << 62) >> 62, range(3), 2000)
    assert_even(lambda: rng.below(3 << 62) % 3, range(3), 2000)


def test_every_order_is_as_likely(rng):
    items = [b"a", b"b", b"c", b"d"]
    assert_even(lambda: tuple(rng.shuffled(items)), itertools.permutations(items))


def test_text_is_even_over_its_alphabet(rng):
    # With 171 characters, half would come twice as often if no byte were rejected.
    alphabet = "".join(map(chr, range(0x100, 0x100 + 171)))
    assert_even(iter(rng.read_nanoid(171 * 400, alphabet)).__next__, alphabet)
    assert re.fullmatch(r"[\w-]{21}", rng.read_nanoid(21), re.ASCII)
    assert re.fullmatch(r"[A-Z2-7]{26}", rng.read_token(26))
    assert rng.token(ctypes.create_string_buffer(26), 26) == -errno.ERANGE


@pytest.mark.parametrize("version", [4, 7])
def test_uuids_are_well_formed(library, rng, version):
    text = ctypes.create_string_buffer(b"x" * 37, 37)
    for _ in range(200):
        made = uuid.UUID(bytes=rng.uuid(version))
        assert (made.version, made.variant) == (version, uuid.RFC_4122)
        library.uuid_format(text, made.bytes)
        assert text.raw == str(made).encode() + b"\0"


def test_uuid7_holds_the_time_and_rises(rng):
    before = time.time_ns() // 10**6
    made = [rng.uuid(7) for _ in range(5000)]
    assert made == sorted(set(made))
    assert before <= int.from_bytes(made[-1][:6], "big") <= time.time_ns() // 10**6


def test_a_skip_of_over_4_gib_is_not_cut(library):
    rng, twin = library.new(seed="far"), library.new(seed="far")
    assert rng.skip(2**32 + 5) == twin.skip(2**31) == twin.skip(2**31 + 5) == 0
    assert rng.read(16) == twin.read(16)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"algorithm": "rot13"}, "algorithm: 'rot13' is not aes128, "),
        ({"algorithm": ""}, "algorithm: '' "),
        ({"algorithm": "two\nlines\x1b"}, "algorithm: 'two?lines?' "),
        ({"algorithm": "blake3", "implementation": "aes-portable"}, "implementation: blake3 has"),
        ({"seed": ""}, "seed: it is empty"),
        ({"seed_len": 4}, "seed: NULL"),
        ({"personalization_len": 4}, "personalization: NULL"),
        ({"personalization": "x", "personalization_len": 2**30 + 1}, "personalization: longer"),
        ({"buffer_size": 63}, "buffer_size: 63 "),
        ({"buffer_size": 65537}, "buffer_size: 65537 "),
        ({"buffer_size": 64, "flags": PREDICTION_RESISTANCE}, "buffer_size: prediction"),
        ({"reseed_requests": 2**48 + 1}, "reseed_requests: "),
        ({"flags": 1 << 40}, "flags: unknown bits 0x10000000000"),
        ({"size": 0}, "size: 0 "),
        ({"seed": "x", "flags": PREDICTION_RESISTANCE}, "flags: cannot"),
        ({"seed": "x", "entropy": ENTROPY(lambda *_: 0)}, "entropy: cannot"),
        *(
            ({"seed": "x", name: 100}, f"{name}: cannot")
            for name in ("buffer_size", "reseed_interval_ms", "reseed_bytes", "reseed_requests")
        ),
    ],
)
def test_a_bad_option_is_named(library, options, message):
    with pytest.raises(OSError) as refusal:
        library.new(**options)
    assert refusal.value.errno == errno.EINVAL
    assert refusal.value.strerror.startswith(message)


def test_a_null_output_is_refused_though_the_buffer_is_full(rng):
    rng.read(16)
    assert rng.fill(None, 16) == rng.generate(None, 16, None, 0) == -errno.EINVAL


def test_bad_additional_input_is_refused(rng):
    assert rng.reseed(None, 1) == rng.reseed(b"x", 2**30 + 1) == -errno.EINVAL
    assert rng.generate(None, 0, None, 1) == rng.generate(None, 1, b"x", 1) == -errno.EINVAL


def test_structures_of_a_later_release(library):
    class LaterOptions(Options):
        _fields_ = (("added", ctypes.c_uint64),)

    class LaterStatus(Status):
        _fields_ = (("added", ctypes.c_uint64),)

    assert library.new_from(LaterOptions(size=ctypes.sizeof(LaterOptions))).read(16) != bytes(16)
    with pytest.raises(OSError) as refusal:
        library.new_from(LaterOptions(size=ctypes.sizeof(LaterOptions), added=1))
    assert refusal.value.errno == errno.E2BIG

    status = LaterStatus(size=ctypes.sizeof(LaterStatus), added=1)
    assert library.get_status(ctypes.byref(status)) == 0
    assert (status.size, status.added) == (ctypes.sizeof(LaterStatus), 0)
    assert library.get_status(ctypes.byref(Status(size=8))) == -errno.EINVAL


@pytest.mark.parametrize(
    ("characters", "code", "message"),
    [
        (b"abca", errno.EINVAL, "'a' (U+0061) is repeated"),
        ("a😀b😀".encode(), errno.EINVAL, "'😀' (U+1F600) is repeated"),
        ("é".encode(), errno.EINVAL, "it needs at least two characters"),
        (b"", errno.EINVAL, "it needs at least two characters"),
        *(
            (b"ab" + bytes.fromhex(bad), errno.EILSEQ, "bad UTF-8 at byte 3")
            for bad in (
                "80",
                "c3",
                "c361",
                "c0af",
                "e080af",
                "eda080",
                "f4908080",
                "f8888080",
                "ff",
            )
        ),
    ],
)
def test_a_bad_alphabet_is_refused(library, characters, code, message):
    with pytest.raises(OSError) as refusal:
        library.alphabet(characters)
    assert (refusal.value.errno, refusal.value.strerror) == (code, f"alphabet: {message}")


def test_the_functions_that_stand_for_macros(library):
    for kind, initialize in ((Options, library.options_init), (Status, library.status_init)):
        structure = kind(flags=1, algorithm=b"x")
        initialize(ctypes.byref(structure), ctypes.sizeof(kind))
        assert bytes(structure) == bytes(kind(ctypes.sizeof(kind)))
    most = ctypes.c_size_t(-1).value
    assert [library.nanoid_size(length) for length in (21, most // 4 + 1)] == [85, most]


def test_a_duration_is_a_range_of_nanoseconds(library):
    rng, twin, drawn = library.new(seed="example"), library.new(seed="example"), ctypes.c_int64()
    for low, high in [(5, 5), (1, 100), (0, 2**63 - 1), (0, 3 << 61)] * 20:
        assert rng.duration_ns(ctypes.byref(drawn), low, high) == 0
        assert drawn.value == twin.range_i64(low, high)
    assert rng.duration_ns(None, -1, 5) == library.duration_ns(None, 6, 5) == -errno.EINVAL


def test_names(library):
    assert library.version().decode() == (ROOT / "VERSION").read_text().strip()
    assert [library.algorithm_name(i) for i in range(6)] == [*map(str.encode, ALGORITHMS), None]
    spellings = {b"AES-256": b"aes256", b"Blake_3": b"blake3", b"AUTO": b"auto"}
    spellings[b"Fastest"] = b"fastest"
    for typed in (*spellings, b"aut", b"autos", b"", None):
        assert library.algorithm_find(typed) == spellings.get(typed)


def test_the_selftest_covers_every_generator(library):
    overall, results = library.selftests()
    assert overall == 0 and set(results.values()) <= {0, -errno.ENOTSUP}
    assert {algorithm for (algorithm, _), result in results.items() if not result} == {*ALGORITHMS}
    for (algorithm, implementation), result in results.items():
        if result:
            with pytest.raises(OSError, match=f"cannot run {implementation}"):
                library.new(algorithm=algorithm, implementation=implementation)


def test_status_describes_an_instance(library):
    status = library.new(algorithm="AES-128", buffer_size=100).status()
    assert (status.algorithm, status.buffer_size, status.seeds) == (b"aes128", 100, 1)
    assert not status.flags & (Flag.SEEDED | Flag.STATELESS | Flag.PREDICTION_RESISTANCE)
    assert library.new(seed="x").status().flags & ~Flag.MEMORY_LOCKED == Flag.SEEDED


def test_a_bad_environment_is_reported(mocked, monkeypatch):
    monkeypatch.setenv("FASTRAND_ALGORITHM", "rot13")
    status = mocked.thread.status()
    assert status.flags & Flag.BAD_ENVIRONMENT
    assert status.algorithm == mocked.new(algorithm="auto").status().algorithm
    with pytest.raises(OSError, match="FASTRAND_ALGORITHM: "):
        mocked.new()
