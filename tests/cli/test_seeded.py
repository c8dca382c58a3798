"""Seeded results are a stored format. The model follows SEEDED OUTPUT in fastrand(1)."""

import base64
import hashlib
import io
import math
import string
import time
import uuid

import pytest

from tests.cli.command import ALGORITHMS, GENERATING, LINES, SEED, error, lines, output

STREAM_SHA256 = {
    "aes128": "553956509353ff7227282d51a077ab16b12149d20764d39e3241bdddb8613f02",
    "aes192": "6972063dc73695ee762fe9fdd028f593da702d9c2f7f476d02ea780a74fc1bcc",
    "aes256": "f31dc8fdcb60036710f3120f918b5e8e1547db102de8ff6ea2d7fcc513ffb780",
    "chacha20": "2cc661604c4c5beeec0082fbd3a5ae87b90728304b65d4635a6d01593be702df",
    "blake3": "b2ce2b6939d4c86f43640c11750f2f07038eda47e0a421fbf5c9b7034ae066ef",
}


class Stream(io.BytesIO):
    def below(self, bound, word_size=8):
        words = 256**word_size
        while True:
            result, rest = divmod(int.from_bytes(self.read(word_size), "little") * bound, words)
            if rest >= words % bound:
                return result

    def spell(self, alphabet, length):
        word_size = 1 if len(alphabet) <= 256 else 4
        return "".join(alphabet[self.below(len(alphabet), word_size)] for _ in range(length))

    def double(self):
        return (int.from_bytes(self.read(8), "little") >> 11) / 2**53

    def bits(self, count):
        size = (count + 7) // 8
        return int.from_bytes(self.read(size), "big") >> (8 * size - count)


@pytest.fixture(scope="module")
def stream_bytes():
    return output("bytes", "4M", *SEED)


@pytest.fixture
def stream(stream_bytes):
    return Stream(stream_bytes)


def is_prime(n):
    bases = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37]
    if any(n % base == 0 for base in bases):
        return n in bases
    twos = ((n - 1) & (1 - n)).bit_length() - 1
    odd = (n - 1) >> twos
    return all(
        pow(base, odd, n) == 1 or any(pow(base, odd << i, n) == n - 1 for i in range(twos))
        for base in bases
    )


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_bytes_are_the_stream_on_any_number_of_threads(algorithm):
    words = ["bytes", "5000001", *SEED, "--algorithm", algorithm]
    alone = output(*words)
    assert output(*words, "--offset", "0") == alone
    assert hashlib.sha256(alone[:200_000]).hexdigest() == STREAM_SHA256[algorithm]
    for threads in ("2", "5", "256"):
        assert output(*words, "--threads", threads) == alone


@pytest.mark.parametrize("size", [0, 1, 2, 3, 393_215, 393_216, 393_217, 1_200_001])
def test_each_count_continues_the_stream_in_every_encoding(stream, size):
    records = [stream.read(size) for _ in range(3)]
    words = ["bytes", str(size), *SEED, "-n", "3", "--threads", "3"]
    assert output(*words) == b"".join(records)
    assert lines(*words, "--hex") == [record.hex() for record in records]
    assert lines(*words, "--base64") == [base64.b64encode(record).decode() for record in records]


@pytest.mark.parametrize("count", [1, 7, 8, 9, 2**20, 2**20 + 3])
def test_bits(stream, count):
    drawn = [stream.bits(count) for _ in range(3)]
    packed = [(value << -count % 8).to_bytes((count + 7) // 8, "big") for value in drawn]
    words = ["bits", str(count), "-n", "3", *SEED]
    assert output(*words) == b"".join(packed)
    assert lines(*words, "--text") == [f"{value:0{count}b}" for value in drawn]


@pytest.mark.parametrize(
    ("low", "high"),
    [
        (1, 6),
        (5, 5),
        (-10, -3),
        (-40, 40),
        (0, 2**63),  # rejects half of the words
        (0, 2**64 - 1),
        (2**64 - 3, 2**64 - 1),
        (-(2**63), 2**63 - 1),
        (-(2**63), -(2**63)),
    ],
)
def test_int(stream, low, high):
    expected = [str(low + stream.below(high - low + 1)) for _ in range(9000)]
    assert lines("int", str(low), str(high), "-n", "9000", *SEED) == expected


@pytest.mark.parametrize("offset", [1, 65535, 65536, 3_000_001])
def test_bytes_from_an_offset(stream_bytes, offset):
    assert output("bytes", "1M", "--offset", str(offset), *SEED) == stream_bytes[offset:][: 1 << 20]


def test_threads_share_out_a_long_text_in_order():
    words = ["bytes", "7e6", "--offset", "5", *SEED]
    expected = output(*words)
    assert lines(*words, "--threads", "2", "--base32") == [base64.b32encode(expected).decode()]
    [text] = lines(*words, "--threads", "256", "--base64url")
    assert text == base64.urlsafe_b64encode(expected).decode().rstrip("=")


@pytest.mark.parametrize(
    ("low", "high", "count"), [(1, 49, 49), (-3, 9000, 900), (0, 2**64 - 1, 50), (1, 5000, 4000)]
)
def test_distinct_integers(stream, low, high, count):
    moved, expected = {}, []
    for place in range(low, low + count):
        other = place + stream.below(high - place + 1)
        expected.append(str(moved.get(other, other)))
        moved[other] = moved.get(place, place)
    assert lines("int", str(low), str(high), "--distinct", "-n", str(count), *SEED) == expected
    assert lines("shuffle", "-i", f"{low}-{high}", "-n", str(count), *SEED) == expected


@pytest.mark.parametrize(("low", "high"), [(0, 1), (-2.5, 1e10), (1, 1 + 2**-51)])
def test_float(stream, low, high):
    expected = []
    while len(expected) < 3000:
        value = low + (high - low) * stream.double()
        expected += [f"{value:.17g}"] * (value < high)
    assert lines("float", str(low), str(high), "-n", "3000", *SEED) == expected


@pytest.mark.parametrize(("low", "high"), [(-250, 250), (-3, 0), (99, 101)])
def test_float_with_decimals(stream, low, high):
    expected = [f"{(low + stream.below(high - low)) / 100:.2f}" for _ in range(3000)]
    words = ["float", str(low / 100), str(high / 100), "--decimals", "2", "-n", "3000"]
    assert lines(*words, *SEED) == expected


@pytest.mark.parametrize("symbols", ["", string.punctuation])
def test_password(stream, symbols):
    classes = [string.ascii_uppercase, string.ascii_lowercase, string.digits, symbols]
    expected = []
    while len(expected) < 50:
        candidate = stream.spell("".join(classes), 5)
        expected += [candidate] * all(set(candidate) & set(each) for each in classes if each)
    options = ["--symbols"] if symbols else []
    assert lines("password", "-l", "5", "-n", "50", *options, *SEED) == expected


def test_passphrase(stream):
    words = sorted(LINES.decode().split())
    expected = [" ".join(words[stream.below(100)] for _ in range(12)) for _ in range(50)]
    assert lines("passphrase", "--word-list", "-", "-n", "50", *SEED, input=LINES) == expected


def test_sample(stream):
    order = []
    for line in range(5000):
        place = stream.below(line + 1)
        order.append(line)
        order[line], order[place] = order[place], line
    text = "\n".join(map(str, range(5000))).encode()
    assert lines("sample", "-n", "70", *SEED, input=text) == list(map(str, order[:70]))


def test_sample_by_weight(stream):
    keys = {str(weight): math.log(1 - stream.double()) / weight for weight in range(1, 100)}
    expected = sorted(keys, key=keys.get, reverse=True)[:30]
    assert lines("sample", "-n", "30", "-w", "1", *SEED, input=LINES) == expected


@pytest.mark.parametrize("options", [[], ["-w", "1"]])
@pytest.mark.parametrize("count", [1, 30, 700])
def test_sample_with_replacement(stream, options, count):
    limits, chosen, total = [0] * count, [None] * count, 0
    for line in range(100):
        total += line if options else 1
        while min(limits) < total:
            place = limits.index(min(limits))
            chosen[place], limits[place] = str(line), total / (1 - stream.double())
    assert lines("sample", "-rn", str(count), *options, *SEED, input=LINES) == chosen


def test_shuffle_with_repeats_and_of_operands(stream):
    expected = [str(stream.below(100)) for _ in range(3000)]
    assert lines("shuffle", "-rn", "3000", *SEED, input=LINES) == expected
    assert lines("shuffle", "-rn", "3000", "-i", "0-99", *SEED) == expected
    assert output("shuffle", "-e", *LINES.split(), *SEED) == output("shuffle", *SEED, input=LINES)


def test_uuid(stream):
    expected = [str(uuid.UUID(bytes=stream.read(16), version=4)) for _ in range(5000)]
    assert lines("uuid", "-n", "5000", *SEED) == expected


def test_uuid_v7_takes_the_clock_and_54_bits_of_the_stream(stream):
    before = time.time_ns() // 10**6
    ids = [uuid.UUID(line) for line in lines("uuid", "--v7", "-n", "5000", *SEED)]
    assert before <= ids[0].int >> 80 <= ids[-1].int >> 80 <= time.time_ns() // 10**6
    assert ids == sorted(set(ids))
    assert {(each.version, each.variant) for each in ids} == {(7, uuid.RFC_4122)}
    assert [each.int % 2**54 for each in ids] == [stream.bits(128) % 2**54 for _ in ids]


@pytest.mark.parametrize(
    "alphabet",
    [None, "01", string.digits, "aé€😀-", "".join(map(chr, range(0x4E00, 0x4F2C)))],
    ids=["default", "two", "digits", "mixed widths", "300 characters"],
)
def test_nanoid(stream, alphabet):
    usual = string.ascii_uppercase + string.ascii_lowercase + string.digits + "-_"
    options = ["--alphabet", alphabet, "--length", "70"] if alphabet else []
    expected = [stream.spell(alphabet or usual, 70 if alphabet else 21) for _ in range(50)]
    assert lines("nanoid", *options, "-n", "50", *SEED) == expected


@pytest.mark.parametrize(("options", "length"), [([], 26), (["--length", "70000"], 70000)])
def test_token(stream, options, length):
    expected = [stream.spell(string.ascii_uppercase + "234567", length) for _ in range(2)]
    assert lines("token", *options, "-n", "2", *SEED) == expected


def test_shuffle(stream):
    order = [str(n) for n in range(20_000)]
    text = "\n".join(order).encode()
    for last in range(len(order) - 1, 0, -1):
        other = stream.below(last + 1)
        order[last], order[other] = order[other], order[last]
    assert lines("shuffle", *SEED, input=text) == order
    assert lines("shuffle", *SEED, "-n", "7", input=text) == order[:7]


@pytest.mark.parametrize("bits", [2, 3, 8, 9, 63, 64, 65, 521])
def test_prime_is_the_first_candidate_that_is_prime(stream, bits):
    count, expected = (2 if bits > 100 else 20), []
    while len(expected) < count:
        candidate = stream.bits(bits) | 1 << (bits - 1) | (bits > 2)
        if is_prime(candidate):
            expected.append(candidate)
    words = ["prime", str(bits), "-n", str(count), *SEED]
    assert lines(*words) == [str(prime) for prime in expected]
    assert lines(*words, "--hex") == [f"{prime:x}" for prime in expected]


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("bytes 8 --hex", "194f7ac0bb5f42cc"),
        ("bytes 8 --base64", "GU96wLtfQsw="),
        ("bits 12 --text", "000110010100"),
        ("int 1 100 -n 5", "80 24 79 1 72"),
        ("uuid", "194f7ac0-bb5f-42cc-b4cf-d651dbced33c"),
        ("nanoid", "GTewuXQztz1U2z0PbzgWz"),
        ("token", "DJPYXLIZWZ2K3Z2HNZQLZJ7ZQU"),
        ("shuffle", "b e c a d"),
        ("prime 64", "9578729380508654477"),
    ],
)
def test_the_manuals_examples_never_change(command, expected):
    assert lines(*command.split(), *SEED, input=b"a\nb\nc\nd\ne\n") == expected.split()


@pytest.mark.parametrize("words", GENERATING, ids=lambda words: words[0])
def test_every_subcommand_heeds_every_generator_option(words, tmp_path):
    def result(*options):
        return output(*words, *options, input=LINES)

    (tmp_path / "seed").write_bytes(b"example")
    seeded = result(*SEED)
    assert result("--seed-hex", b"example".hex()) == seeded
    assert result("--seed-file", tmp_path / "seed", "--algorithm", "AES-256") == seeded
    others = [
        result(),
        result(),
        result("--seed", "Example"),
        result(*SEED, "--algorithm", "ChaCha20"),
        result(*SEED, "--personalization", "x"),
        result("--personalization", "x"),
        result("--personalization", "x"),
    ]
    assert len({seeded, *others}) == 1 + len(others)


def test_a_seed_overrides_the_environments_algorithm(stream):
    expected = stream.read(16)
    for options in ([], ["--algorithm=auto"]):
        words = ["bytes", "16", *SEED, *options]
        assert output(*words, env={"FASTRAND_ALGORITHM": "blake3"}) == expected


def test_the_fastest_algorithm_is_accepted_but_not_with_a_seed(tmp_path):
    assert len(set(lines("token", "--algorithm", "fastest", "-n", "3"))) == 3
    assert "fastest" in error(2, "token", "--algorithm", "Fastest", *SEED, "-o", tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_seed_file_is_taken_byte_for_byte(tmp_path):
    seeds = [b"key", b"key\n", b"key\r\n", b"\xef\xbb\xbfkey", b"key\0", b"\0", b"k" * 60_000]
    results = set()
    for seed in seeds:
        (tmp_path / "seed").write_bytes(seed)
        result = output("token", "--seed-file", tmp_path / "seed")
        assert output("token", "--seed-file", "-", input=seed) == result
        assert output("token", "--seed-hex", seed.hex()) == result
        results.add(result)
    assert len(results) == len(seeds)


def test_bad_seed_files(tmp_path):
    seed = tmp_path / "seed"
    assert "No such file" in error(1, "token", "--seed-file", seed)
    assert "Is a directory" in error(1, "token", "--seed-file", tmp_path)
    seed.touch()
    assert "seed is empty" in error(2, "token", "--seed-file", seed)
    assert "more than 8 MiB" in error(1, "token", "--seed-file", "-", input=bytes(2**23 + 1))
    assert output("token", "--seed-file", "-", input=bytes(2**23))
    seed.write_bytes(b"precious")
    assert "overwrite the seed" in error(2, "token", "--seed-file", seed, "-o", seed)
    assert seed.read_bytes() == b"precious"
