"""The functions of the module, and Random."""

import array
import base64
import copy
import os
import pickle
import random
import re
import secrets
import subprocess
import sys
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.cli.command import ALGORITHMS, LINES, RELEASE, lines

libfastrand = pytest.importorskip("libfastrand", reason="building it needs Python's headers")
Random = libfastrand.Random


def in_child(draw):
    reader, writer = os.pipe()
    if not (child := os.fork()):
        os.write(writer, repr(draw()).encode())
        os._exit(0)
    os.close(writer)
    os.waitpid(child, 0)
    with os.fdopen(reader) as pipe:
        return pipe.read()


def test_it_has_all_that_secrets_has():
    assert set(secrets.__all__) <= set(libfastrand.__all__)
    assert {libfastrand.randbelow(3) for _ in range(200)} == {0, 1, 2}
    assert {libfastrand.randbits(2) for _ in range(200)} == {0, 1, 2, 3}
    assert {libfastrand.choice("ab") for _ in range(100)} == {"a", "b"}
    assert 2**60 < libfastrand.randbelow(3**100) < 3**100


@pytest.mark.parametrize("size", [None, 0, 1, 2, 3, 32, 127, 128, 129, 192, 193, 70000])
def test_tokens_are_spelled_as_the_standard_library_spells_them(size):
    drawn = Random("s").token_bytes(size)
    assert len(drawn) == len(secrets.token_bytes(size)) == len(libfastrand.token_bytes(nbytes=size))
    assert Random("s").token_hex(size) == drawn.hex()
    assert Random("s").token_urlsafe(size) == base64.urlsafe_b64encode(drawn).decode().rstrip("=")
    assert len(libfastrand.token_hex(size)) == len(secrets.token_hex(size))
    assert len(libfastrand.token_urlsafe(size)) == len(secrets.token_urlsafe(size))


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda: libfastrand.token_bytes(-1), ValueError),
        (lambda: libfastrand.token_hex(1.5), TypeError),
        (lambda: libfastrand.token_hex(size=1), TypeError),
        (lambda: libfastrand.token_urlsafe(sys.maxsize), MemoryError),
        (lambda: libfastrand.nanoid(sys.maxsize), MemoryError),
        (lambda: libfastrand.nanoid(5, "aa"), ValueError),
        (lambda: libfastrand.randbelow(0), ValueError),
        (lambda: libfastrand.fill(b"read-only"), BufferError),
        (lambda: libfastrand.fill_double(bytearray(8)), TypeError),
        (lambda: libfastrand.fill_uuid4(bytearray(17)), ValueError),
        (lambda: libfastrand.fill_below(array.array("Q", [0]), 0), ValueError),
        (lambda: libfastrand.fill_below(array.array("q", [0]), 2**63 + 1), ValueError),
        (lambda: Random(1, algorithm="fastest"), ValueError),
        (lambda: Random([1]), TypeError),
    ],
)
def test_bad_arguments(call, error):
    with pytest.raises(error):
        call()


@pytest.mark.parametrize(("make", "version"), [(libfastrand.uuid4, 4), (libfastrand.uuid7, 7)])
def test_uuids_are_the_standard_librarys(make, version):
    made = make()
    assert type(made) is uuid.UUID and (made.version, made.variant) == (version, uuid.RFC_4122)
    assert pickle.loads(pickle.dumps(made)) == uuid.UUID(str(made)) == made != make()
    assert made.is_safe is uuid.SafeUUID.unknown


def test_text_ids():
    text = libfastrand.uuid4_str()
    assert str(uuid.UUID(text, version=4)) == text
    assert re.fullmatch(r"[-\w]{21}", libfastrand.nanoid(), re.ASCII)
    assert set(libfastrand.nanoid(200, "aé€😀")) == set("aé€😀")


def test_version_7_rises_across_threads():
    with ThreadPoolExecutor(2) as pool:
        made = [
            libfastrand.uuid7() if n % 2 else pool.submit(libfastrand.uuid7).result()
            for n in range(999)
        ]
    assert made == sorted(set(made))


@pytest.mark.parametrize("algorithm", ["auto", *ALGORITHMS])
def test_seeded_results_are_the_commands(algorithm):
    def command(*words):
        options = ["-a", algorithm, "--seed", "sé ed", "--personalization", "ours"]
        return lines(*words, *options, program=RELEASE, input=LINES)

    def ours(draw):
        rng = Random("sé ed", algorithm=algorithm, personalization="ours")
        return [str(draw(rng)) for _ in range(3)]

    assert (
        "".join(ours(lambda rng: rng.randbytes(30000).hex()))
        == command("bytes", "90000", "--hex")[0]
    )
    assert ours(lambda rng: rng.randint(-5, 10**18)) == command("int", "-5", str(10**18), "-n3")
    assert ours(Random.uuid4) == ours(Random.uuid4_str) == command("uuid", "-n3")
    assert ours(Random.nanoid) == command("nanoid", "-n3")
    assert [float(n) for n in ours(Random.random)] == [float(n) for n in command("float", "-n3")]
    shuffled = LINES.decode().split()
    Random("sé ed", algorithm=algorithm, personalization="ours").shuffle(shuffled)
    assert shuffled == command("shuffle")


def test_how_a_seed_becomes_bytes_is_pinned():
    assert Random("example").randbytes(4).hex() == "194f7ac0"
    assert Random(42).random() == Random("42").random() == Random(b"42").random()
    assert Random("example").getrandbits(12) == 0x194
    assert Random("example").randrange(2**128) == int.from_bytes(
        Random("example").randbytes(16), "little"
    )


def test_an_array_is_that_many_calls():
    picks, floats, ids = array.array("Q", [0] * 999), array.array("d", [0] * 999), bytearray(32)
    arrays, singles = Random(1), Random(1)
    arrays.fill_below(picks, 3 << 62), arrays.fill_double(floats), arrays.fill_uuid4(ids)
    assert list(picks) == [singles.randrange(3 << 62) for _ in picks]
    assert list(floats) == [singles.random() for _ in floats]
    assert ids == singles.uuid4().bytes + singles.uuid4().bytes
    assert arrays.getstate() == singles.getstate()


def test_a_buffer_with_gaps_is_filled_in_order():
    memory = bytearray(20)
    Random(1).fill(memoryview(memory)[::2])
    assert (memory[::2], memory[1::2]) == (Random(1).randbytes(10), bytes(10))


def test_an_unseeded_random_is_as_system_random():
    for rng in (Random(), libfastrand.SystemRandom(1)):
        assert isinstance(rng, random.Random)
        assert len({(rng.seed(1), rng.random()) for _ in range(9)}) == 9
        for refused in (Random.getstate, pickle.dumps, copy.copy, lambda rng: rng.setstate(())):
            with pytest.raises(NotImplementedError):
                refused(rng)


def test_a_seeded_random_repeats_from_a_seed_a_state_or_a_pickle():
    rng = Random(5, algorithm="blake3")
    first = rng.sample(range(10**6), 50)
    rng.randbytes(200001)
    state, clone = rng.getstate(), pickle.loads(pickle.dumps(rng))
    expected = rng.gauss()
    rng.setstate(state)
    assert rng.gauss() == clone.gauss() == expected
    rng.seed(5)
    assert rng.sample(range(10**6), 50) == first


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize(
    "draw",
    [libfastrand.token_hex, libfastrand.uuid7, Random().gauss, Random(algorithm="blake3").random],
)
def test_a_child_repeats_nothing(draw):
    draw()
    assert len({in_child(draw), in_child(draw), repr(draw())}) == 3


@pytest.mark.parametrize("rng", [libfastrand, Random(algorithm="chacha20"), Random("shared")])
def test_threads_share_no_output(rng):
    def draw(_):
        return [rng.token_bytes(16 if n % 50 else 70000)[:16] for n in range(2000)]

    with ThreadPoolExecutor(4) as pool:
        assert len({token for tokens in pool.map(draw, range(4)) for token in tokens}) == 8000


def test_another_thread_runs_during_a_large_fill():
    memory, saw_it_half_done = bytearray(32 << 20), threading.Event()

    def fill_until_seen():
        for _ in range(200):
            memory[:16] = memory[-16:] = bytes(16)
            if not saw_it_half_done.is_set():
                libfastrand.fill(memory)

    filler = threading.Thread(target=fill_until_seen)
    filler.start()
    while filler.is_alive():
        # One slice, so that no step of the other thread comes between its two ends.
        start, end = memory[:: len(memory) - 1]
        if start and not end and not any(memory[-16:]) and any(memory[:16]):
            saw_it_half_done.set()
    assert saw_it_half_done.is_set()


def test_importing_needs_no_numpy_and_leaves_the_gil_as_it_was():
    script = """if True:
        import sys
        has_gil = getattr(sys, "_is_gil_enabled", lambda: True)
        before = has_gil()
        from libfastrand import *
        assert "numpy" not in sys.modules and has_gil() == before
    """
    folder = os.path.dirname(libfastrand.__path__[0])
    subprocess.run([sys.executable, "-c", script], cwd=folder, check=True)


def test_it_stands_in_for_secrets(monkeypatch):
    class Dice(libfastrand.SystemRandom):
        def __init__(self):
            self.sides = 6

    assert isinstance(Dice(), random.SystemRandom) and 1 <= Dice().randint(1, 6) <= 6
    monkeypatch.setattr(libfastrand, "DEFAULT_ENTROPY", 48)
    lengths = [len(libfastrand.token_bytes()), len(libfastrand.token_hex(None))]
    assert [*lengths, len(libfastrand.Random().token_urlsafe())] == [48, 96, 64]


@pytest.mark.parametrize("seed", ["", b"", bytearray(), 0, -1, 0.5, True, 2**200, "x"])
def test_random_takes_what_the_standard_one_takes(seed):
    again = libfastrand.Random(1)
    again.seed(a=seed, version=1)
    assert (
        libfastrand.Random(x=seed).random() == libfastrand.Random(seed).random() == again.random()
    )
