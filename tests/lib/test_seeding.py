"""What goes into an unseeded generator, and when. The kernel and the clocks are mocks."""

import ctypes
import errno

import pytest

from tests.lib import model
from tests.lib.binding import ALGORITHMS, ENTROPY, PREDICTION_RESISTANCE, UNDETECTED, Flag, Status
from tests.lib.mocked import BULK, entropy, instantiated, mocked_library, seeds_after


@pytest.mark.parametrize("device", [b"", b"\xdd" * 32], ids=["alone", "device"])
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_every_input_reaches_the_generator(mocked, algorithm, device):
    mocked.mock.generation = bool(device)
    rng = mocked.new(algorithm=algorithm, personalization="mine", buffer_size=128)
    expected = instantiated(algorithm, b"mine", device)
    buffer = expected.generate(128)
    assert rng.read(16) == buffer[:16]
    assert rng.read(200) == expected.generate(200)
    assert rng.read(16, b"more") == expected.generate(16, b"more")
    assert rng.read(0, b"none") == expected.generate(0, b"none")
    assert rng.read(16) == buffer[16:32]

    assert rng.reseed(b"again", 5) == 0
    expected.reseed(entropy(2, device), b"again")
    assert rng.read(16) == expected.generate(128)[:16]


def test_the_threads_generator_is_made_the_same_way(mocked, monkeypatch):
    monkeypatch.setenv("FASTRAND_ALGORITHM", "ChaCha-20")
    expected = instantiated("chacha20")
    assert mocked.thread.reseed(b"first", 5) == 0
    expected.reseed(entropy(2), b"first")
    small = b"".join(mocked.thread.read(100) for _ in range(100))
    buffered = expected.generate(7168) + expected.generate(7168)
    assert small == buffered[:10000]
    direct = expected.generate(65536) + expected.generate(4096)
    assert mocked.thread.read(70000) == direct + buffered[10000:10368]


@pytest.mark.parametrize("algorithm", ["aes256", "chacha20"])
def test_prediction_resistance_reseeds_every_request(mocked, algorithm):
    rng = mocked.new(algorithm=algorithm, flags=PREDICTION_RESISTANCE)
    expected = instantiated(algorithm)
    assert rng.read(1) == expected.generate(1)
    for number, additional in enumerate((b"", b"more", b""), 2):
        expected.reseed(entropy(number), additional)
        assert rng.read(4, additional) == expected.generate(4)
    assert rng.status().flags & Flag.PREDICTION_RESISTANCE


def test_no_seed_gives_more_than_reseed_bytes(mocked):
    rng, expected = mocked.new(algorithm="aes256", reseed_bytes=1000), instantiated("aes256")
    pieces = []
    for number in (2, 3, 4):
        pieces.append(expected.generate(1000))
        expected.reseed(entropy(number), b"")
    assert rng.read(2000) + b"".join(rng.read(10) for _ in range(100)) == b"".join(pieces)


def test_reseed_requests(mocked):
    rng = mocked.new(reseed_requests=2)
    assert [seeds_after(rng, BULK) for _ in range(5)] == [1, 1, 2, 2, 3]


@pytest.mark.parametrize(("interval", "limit"), [(0, 60000), (20, 20), (5000, 5000)])
def test_the_device_is_read_again_once_the_seed_is_too_old(mocked, interval, limit):
    def reads_after(ms):
        mocked.mock.wait(ms)
        rng.read(BULK)
        return mocked.mock.device_reads - first

    mocked.mock.generation = 1
    rng = mocked.new(reseed_interval_ms=interval) if interval else mocked.thread
    rng.read(BULK)
    first = mocked.mock.device_reads
    assert [reads_after(ms) for ms in (limit - 1, 1, limit, -1)] == [0, 1, 2, 3]


def test_a_new_generation_drops_a_full_buffer(mocked):
    mocked.mock.generation, device = 5, b"\xdd" * 32
    rng = mocked.new(algorithm="aes256", buffer_size=256)
    expected = instantiated("aes256", device=device)
    assert rng.read(16) == expected.generate(256)[:16]
    mocked.mock.generation = 6
    expected.reseed(entropy(2, device), b"")
    assert rng.read(16) == expected.generate(256)[:16]
    assert rng.status().generation == 6


def test_output_is_made_again_if_the_generation_rose_meanwhile(mocked):
    mocked.mock.generation, mocked.mock.raises, device = 5, 1, b"\xdd" * 32
    expected = instantiated("aes256", device=device)
    expected.generate(65536)
    expected.reseed(entropy(2, device), b"")
    output = mocked.new(algorithm="aes256").read(70000)
    assert output == b"".join(expected.generate(size) for size in (65536, 4096, 7168))[:70000]


def test_a_generation_that_never_rests_cannot_hang_a_call(mocked):
    mocked.mock.generation, mocked.mock.raises = 1, 200
    assert bytes(16) not in mocked.thread.read(200000)
    assert mocked.mock.raises > 190


def test_a_module_that_comes_later_is_found_at_the_next_seed(mocked):
    assert not mocked.thread.status().flags & (Flag.DEVICE | Flag.GENERATION_PAGE)
    mocked.mock.generation = 9
    mocked.mock.wait(100)
    mocked.thread.read(BULK)
    status = mocked.thread.status()
    assert (status.generation, status.device_error, status.device_problem) == (9, 0, None)
    assert Flag.DEVICE | Flag.GENERATION_PAGE in Flag(status.flags)


def test_only_the_cipher_in_use_is_tested_and_only_once(mocked):
    for size in (16, BULK, 100000):
        mocked.thread.read(size)
    mocked.new().read(16)
    assert mocked.mock.selftests_run == 1


def test_a_failed_selftest_is_never_forgotten(mocked):
    mocked.mock.selftests_fail = 1000
    for _ in range(2):
        with pytest.raises(OSError, match="failed its self-test") as refusal:
            mocked.new()
        assert refusal.value.errno == errno.EBADMSG
        assert mocked.get_status(ctypes.byref(Status(ctypes.sizeof(Status)))) == -errno.EBADMSG
        overall, results = mocked.selftests()
        assert overall == -errno.EBADMSG and 0 not in results.values()
        mocked.mock.selftests_fail = 0


def test_an_implementation_that_fails_is_passed_over(mocked, library):
    fastest = library.new(algorithm="chacha20").status().implementation
    if fastest.endswith(b"portable"):
        pytest.skip("this CPU has one implementation")
    mocked.mock.selftests_fail = 1
    rng = mocked.new(algorithm="chacha20")
    assert rng.status().implementation != fastest
    assert rng.read(BULK) == instantiated("chacha20").generate(BULK)
    with pytest.raises(OSError, match="failed its self-test"):
        mocked.new(algorithm="chacha20", implementation=fastest)


@pytest.mark.parametrize("algorithm", ["aes256", "chacha20"])
def test_every_request_of_a_long_call_takes_the_additional_input(mocked, algorithm):
    rng, expected, more = mocked.new(algorithm=algorithm), instantiated(algorithm), b"more" * 100
    first, second = expected.generate(65536, more), expected.generate(4464, more[:256])
    assert rng.read(70000, more) == first + second


def test_prediction_resistance_for_one_call_leaves_the_buffer_alone(mocked):
    rng, expected = mocked.new(algorithm="aes256", buffer_size=128), instantiated("aes256")
    buffer = expected.generate(128)
    assert rng.read(16) == buffer[:16]
    for number, additional in ((2, b""), (3, b"more")):
        expected.reseed(entropy(number), additional)
        assert rng.read(16, additional, PREDICTION_RESISTANCE) == expected.generate(16)
    assert rng.read(16) == buffer[16:32]
    assert rng.request(None, 0, None, 0, 2) == -errno.EINVAL
    assert mocked.new(seed="x").request(None, 0, None, 0, PREDICTION_RESISTANCE) == -errno.EINVAL


@pytest.mark.parametrize("size", [16, BULK])
def test_bytes_made_during_a_fork_are_made_again(mocked, size):
    rng, expected = mocked.new(algorithm="aes256", buffer_size=128), instantiated("aes256")
    mocked.mock.forks = 1
    expected.generate(max(size, 128))
    expected.reseed(entropy(2), b"")
    assert rng.read(size) == expected.generate(max(size, 128))[:size]


def test_a_fork_between_the_requests_of_a_stateless_call_is_noticed(mocked):
    mocked.mock.fork_cannot_wipe = True
    rng, expected = mocked.new(algorithm="aes256"), instantiated("aes256")
    mocked.mock.fork_at_clock = 2
    expected.generate(65536), expected.generate(4464)
    expected.reseed(entropy(2), b"")
    assert rng.read(70000) == expected.generate(65536) + expected.generate(4464)


def test_while_forks_never_rest_no_key_gives_the_output_away(mocked):
    rng, expected = mocked.new(algorithm="aes256", buffer_size=128), instantiated("aes256")
    mocked.mock.forks = 100
    for number in (2, 3, 4):
        expected.generate(128)
        expected.reseed(entropy(number), b"")
    assert rng.read(16) == bytes(byte ^ 5 for byte in expected.generate(16))


def callback_of(function):
    def write(context, out, size):
        data = function(context, size)
        ctypes.memmove(out, data or b"", len(data or b""))
        return 0 if data else 1

    return ENTROPY(write)


def test_a_callback_is_the_only_source_of_its_instance(mocked):
    mocked.mock.generation = mocked.mock.vmclock = mocked.mock.cpu_byte = 7
    mocked.mock.entropy_error = -errno.EPERM
    callback = callback_of(lambda context, size: bytes(range(context, context + size)))
    rng = mocked.new(algorithm="aes256", personalization="p", entropy=callback, entropy_context=9)
    expected = model.generator("aes256")
    expected.instantiate(bytes(range(25, 57)), bytes(range(9, 25)), b"p")
    assert rng.read(BULK) == expected.generate(BULK)
    mocked.mock.vmclock += 1
    expected.reseed(bytes(range(9, 41)), b"")
    assert rng.read(BULK) == expected.generate(BULK)
    status = rng.status()
    assert (status.clone_detection, status.device_error) == (UNDETECTED, -errno.ECANCELED)


def test_a_callback_that_fails_gives_an_error_until_it_works(mocked):
    answers = [b"a" * 48, None, None, b"b" * 48]
    callback = callback_of(lambda *_: answers.pop(0))
    rng, out = mocked.new(entropy=callback), ctypes.create_string_buffer(b"x" * 16, 16)
    rng.read(16)
    assert rng.reseed(None, 0) == rng.fill(out, 16) == -errno.EIO and out.raw == bytes(16)
    assert rng.fill(out, 16) == 0 and out.raw != bytes(16)


def output_after_a_reseed_with(text, folder, is_stateless):
    """With a state, the reseed comes from inside another call, by way of the callback."""
    folder.mkdir()
    mocked, nested = mocked_library(folder), [text] * (not is_stateless)

    def reseed_once(_, size):
        if nested:
            assert rng.reseed(nested.pop(), len(text)) == 0
        return b"e" * size

    mocked.mock.fork_cannot_wipe = is_stateless
    callback = callback_of(reseed_once)
    rng = mocked.thread if is_stateless else mocked.new(entropy=callback)
    rng.read(16)
    assert not is_stateless or rng.reseed(text, len(text)) == 0
    return rng.read(16), rng.read(16)


@pytest.mark.parametrize("is_stateless", [True, False], ids=["no state", "state in use"])
def test_a_reseed_that_cannot_reach_the_state_still_counts(tmp_path, is_stateless):
    first, again, other = (
        output_after_a_reseed_with(text, tmp_path / str(number), is_stateless)
        for number, text in enumerate((b"one", b"one", b"two"))
    )
    assert first == again and not set(first) & set(other)


def test_without_a_state_a_plain_draw_is_one_call_of_the_kernel(mocked):
    mocked.mock.fork_cannot_wipe = True
    assert [mocked.thread.read(size) for size in (16, 4096)] == [b"\1" * 16, b"\2" * 4096]
    assert len(set(mocked.thread.read(4097))) > 1
    assert len(set(mocked.new(personalization="mine").read(16))) > 1
    mocked.mock.vmclock = 1
    assert len(set(mocked.thread.read(16))) > 1
