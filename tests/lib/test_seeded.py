"""The seeded stream, and what is drawn from it. None of these results may ever change."""

import errno
import hashlib
import itertools
import random
import uuid

import pytest

from tests.lib import model
from tests.lib.binding import ALGORITHMS, Library

# For the seed "example": the first 16 bytes, and SHA-256 of the first 200,000.
PINNED = {
    "aes128": (
        "16d41119723b064c6661c41e67ba3a37",
        "553956509353ff7227282d51a077ab16b12149d20764d39e3241bdddb8613f02",
    ),
    "aes192": (
        "4372086ed9736a017cdd6e6e5c82719d",
        "6972063dc73695ee762fe9fdd028f593da702d9c2f7f476d02ea780a74fc1bcc",
    ),
    "aes256": (
        "194f7ac0bb5f42ccb4cfd651dbced33c",
        "f31dc8fdcb60036710f3120f918b5e8e1547db102de8ff6ea2d7fcc513ffb780",
    ),
    "chacha20": (
        "b50430ac3467b30901af35ab820ebea4",
        "2cc661604c4c5beeec0082fbd3a5ae87b90728304b65d4635a6d01593be702df",
    ),
    "blake3": (
        "80c4715c8036a93aa817cbb3779b2426",
        "b2ce2b6939d4c86f43640c11750f2f07038eda47e0a421fbf5c9b7034ae066ef",
    ),
}
CUTS = ([200000], [65536], [1, 131072], [65535, 1, 65537], [0, 16, 3, 257, 40000], range(300))
IMPLEMENTATIONS = Library().selftests()[1]


def fingerprint(data):
    return data[:16].hex(), hashlib.sha256(data[:200000]).hexdigest()


@pytest.mark.parametrize(("algorithm", "implementation"), IMPLEMENTATIONS)
def test_the_stream_is_pinned_however_it_is_cut(library, algorithm, implementation):
    if IMPLEMENTATIONS[algorithm, implementation] == -errno.ENOTSUP:
        pytest.skip(f"this CPU cannot run {implementation}")
    for cut in CUTS:
        rng = library.new(seed="example", algorithm=algorithm, implementation=implementation)
        assert rng.status().implementation.decode() == implementation
        data, sizes = bytearray(), itertools.cycle(cut)
        while len(data) < 200000:
            data += rng.read(next(sizes))
        assert fingerprint(data) == PINNED[algorithm]


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_binary_seeds_and_personalization(library, algorithm):
    seed, personalization = bytes(range(256)), b"\0user\0"
    rng = library.new(seed=seed, personalization=personalization, algorithm=algorithm)
    assert rng.read(66000) == model.Stream(algorithm, seed, personalization).read(66000)


@pytest.mark.parametrize("options", [{}, {"algorithm": "Auto"}])
def test_the_default_is_aes256_whatever_the_environment(mocked, monkeypatch, options):
    monkeypatch.setenv("FASTRAND_ALGORITHM", "blake3")
    assert fingerprint(mocked.new(seed="example", **options).read(200000)) == PINNED["aes256"]


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_skipping_is_reading(library, algorithm):
    rng, reader = (library.new(seed="example", algorithm=algorithm) for _ in range(2))
    for distance in (65536, 0, 1, 65487, 5 * 65536, 200001):
        assert rng.skip(distance) == 0
        assert rng.read(16) == reader.read(distance + 16)[distance:]


def test_the_stream_ignores_time_and_the_module(mocked):
    rng = mocked.new(seed="example")
    first = rng.read(100)
    mocked.mock.generation = 7
    mocked.mock.wait(10**9)
    assert fingerprint(first + rng.read(200000)) == PINNED["aes256"]
    assert mocked.mock.entropy_byte == 1


def letters(count):
    return "".join(chr(0xF000 + i) for i in range(count))


def calls():
    yield from (("u32",), ("u64",), ("double",), ("uuid", 4), ("read_token", 26))
    yield from (("read_token", 300), ("read_nanoid", 21), ("read_nanoid", 0), ("read", 4001))
    for bound in (0, 1, 2, 6, 2**32, 2**32 + 1, 2**63, 2**63 + 1, 3 * 2**62, 2**64 - 1):
        yield "below", bound
        yield "many_below", 37, bound
    for count in (0, 1, 7, 8, 9, 100):
        yield from (("many_below", count, 6), ("many_doubles", count), ("many_uuids", count))
    for ends in ((0, 2**64 - 1), (1, 2**64 - 1), (5, 5), (9, 2), (2**62, 2**64 - 1)):
        yield "range_u64", *ends
    for ends in ((-(2**63), 2**63 - 1), (-(2**63), 0), (-3, 3), (7, -7), (-1, -1)):
        yield "range_i64", *ends
    for count in (0, 1, 7, 8, 9, 4099):
        yield "read_bits", count
    for count, size in ((0, 1), (1, 1), (2, 1), (33, 4), (34, 8), (100, 3), (70, 16), (50, 31)):
        yield "shuffled", [bytes(range(i, i + size)) for i in range(count)]
    for alphabet in ("01", "abc", model.URL_SAFE, "aé€😀z", *map(letters, (129, 256, 257, 5000))):
        yield "read_nanoid", 100, alphabet


def test_every_draw_follows_the_model(library):
    """Mixed, so that a call which takes a byte too many or too few shifts all the rest."""
    rng, stream = library.new(seed="draws"), model.Stream("aes256", b"draws")
    mixed = list(calls()) * 30
    random.Random(1).shuffle(mixed)
    for name, *arguments in mixed:
        assert getattr(rng, name)(*arguments) == getattr(stream, name)(*arguments), name
    assert rng.read(16) == stream.read(16)


@pytest.mark.parametrize(
    "call", [("many_below", 30001, 2**63 + 1), ("many_doubles", 20001), ("many_uuids", 10001)]
)
def test_an_array_of_several_requests_is_that_many_single_calls(library, call):
    rng, stream = library.new(seed="arrays"), model.Stream("aes256", b"arrays")
    name, *arguments = call
    assert getattr(rng, name)(*arguments) == getattr(stream, name)(*arguments)
    assert rng.read(16) == stream.read(16)


def test_fastest_is_refused_with_a_seed(library):
    with pytest.raises(OSError, match="fastest differs between CPUs"):
        library.new(seed="example", algorithm="Fastest")


def test_the_manuals_worked_example(library):
    def fresh():
        return library.new(seed="example")

    assert fresh().u64() == 0xCC425FBBC07A4F19
    assert fresh().range_i64(1, 100) == 80
    assert b"".join(fresh().shuffled([b"%d" % i for i in range(10)])) == b"9853140627"
    assert str(uuid.UUID(bytes=fresh().uuid(4))) == "194f7ac0-bb5f-42cc-b4cf-d651dbced33c"
    assert fresh().read_nanoid(21) == "GTewuXQztz1U2z0PbzgWz"
    assert fresh().read_token(26) == "DJPYXLIZWZ2K3Z2HNZQLZJ7ZQU"


def test_uuid7_takes_its_counter_and_its_end_from_the_stream(mocked):
    rng, stream = mocked.new(seed="example"), model.Stream("aes256", b"example")
    latest = counter = 0
    for now in (1 << 40, 1 << 40, 5000, (1 << 40) + 1, (1 << 40) + 1):
        mocked.mock.seconds = mocked.mock.nanoseconds = 0
        mocked.mock.wait(now)
        first, second = divmod(int.from_bytes(stream.read(16), "big"), 2**64)
        counter = first % 2**19 if now > latest else counter + 1
        latest = max(latest, now)
        bits = f"{latest:048b}0111{counter >> 8:012b}10{counter & 255:08b}{second % 2**54:054b}"
        assert rng.uuid(7) == int(bits, 2).to_bytes(16, "big")


def test_a_seeded_instance_takes_no_other_input(library):
    rng = library.new(seed="example")
    assert rng.reseed(None, 0) == -errno.EINVAL
    assert rng.generate(None, 0, b"more", 4) == -errno.EINVAL
    assert rng.read(16, b"").hex() == PINNED["aes256"][0]
    assert library.new().skip(1) == library.thread.skip(1) == -errno.EINVAL
