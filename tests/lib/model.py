"""The generators and the seeded stream, from their specifications. It shares no code with them."""

import string
import struct

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

REQUEST = 65536
URL_SAFE = string.ascii_uppercase + string.ascii_lowercase + string.digits + "-_"
BASE32 = string.ascii_uppercase + "234567"

IV = struct.unpack(
    ">8I", bytes.fromhex("6a09e667bb67ae853c6ef372a54ff53a510e527f9b05688c1f83d9ab5be0cd19")
)
PERMUTATION = (2, 6, 3, 10, 7, 0, 4, 13, 1, 11, 12, 5, 9, 14, 15, 8)
COLUMNS = [(i, 4 + i, 8 + i, 12 + i) for i in range(4)]
DIAGONALS = [(i, 4 + (i + 1) % 4, 8 + (i + 2) % 4, 12 + (i + 3) % 4) for i in range(4)]
START, END, ROOT, KEYED, CONTEXT, MATERIAL = 1, 2, 8, 16, 32, 64


def compress(chain, block, counter, flags):
    v = [*chain, *IV[:4], counter, 0, len(block), flags]
    words = struct.unpack("<16I", block.ljust(64, b"\0"))
    for _ in range(7):
        message = iter(words)
        for a, b, c, d in COLUMNS + DIAGONALS:
            for first, second in ((16, 12), (8, 7)):
                v[a] = (v[a] + v[b] + next(message)) & 0xFFFFFFFF
                v[d] = ((v[d] ^ v[a]) * 0x100000001 >> first) & 0xFFFFFFFF
                v[c] = (v[c] + v[d]) & 0xFFFFFFFF
                v[b] = ((v[b] ^ v[c]) * 0x100000001 >> second) & 0xFFFFFFFF
        words = [words[i] for i in PERMUTATION]
    return [x ^ y for x, y in zip(v, [*v[8:], *chain], strict=True)]


def blake3(key, flags, message, size):
    """For a message of one chunk."""
    assert len(message) <= 1024
    chain = struct.unpack("<8I", key)
    *blocks, last = [message[i : i + 64] for i in range(0, len(message) or 1, 64)]
    start = START
    for block in blocks:
        chain, start = compress(chain, block, 0, flags | start)[:8], 0
    output = (compress(chain, last, n, flags | start | END | ROOT) for n in range(-(-size // 64)))
    return b"".join(struct.pack("<16I", *words) for words in output)[:size]


def derive_key(context, message, size):
    key = blake3(struct.pack("<8I", *IV), CONTEXT, context.encode(), 32)
    return blake3(key, MATERIAL, message, size)


def encrypt(algorithm, mode, data):
    return Cipher(algorithm, mode).encryptor().update(data)


class CtrDrbg:
    def __init__(self, name):
        self.key, self.v = bytes(int(name[3:]) // 8), 0
        self.seed_len = len(self.key) + 16

    def _derive(self, data):
        text = struct.pack(">II", len(data), self.seed_len) + data + b"\x80"
        text += bytes(-len(text) % 16)
        fixed, size = algorithms.AES(bytes(range(len(self.key)))), len(self.key)
        temp = b"".join(
            encrypt(fixed, modes.CBC(bytes(16)), struct.pack(">I12x", i) + text)[-16:]
            for i in range(3)
        )
        chained = modes.CBC(temp[size : size + 16])
        return encrypt(algorithms.AES(temp[:size]), chained, bytes(48))[: self.seed_len]

    def _blocks(self, size):
        counter = modes.CTR(((self.v + 1) % 2**128).to_bytes(16, "big"))
        self.v += -(-size // 16)
        return encrypt(algorithms.AES(self.key), counter, bytes(size))

    def _update(self, provided):
        temp = bytes(a ^ b for a, b in zip(self._blocks(self.seed_len), provided, strict=True))
        self.key, self.v = temp[:-16], int.from_bytes(temp[-16:], "big")

    def instantiate(self, *inputs):
        self._update(self._derive(b"".join(inputs)))

    reseed = instantiate

    def generate(self, size, additional=b""):
        provided = self._derive(additional) if additional else bytes(self.seed_len)
        if additional:
            self._update(provided)
        output = self._blocks(size)
        self._update(provided)
        return output


class KeyErasure:
    def __init__(self, name):
        self.name, self.key = name, bytes(32)

    def _mix(self, label, *inputs):
        message = b"".join(struct.pack("<Q", len(data)) + data for data in inputs)
        self.key = blake3(self.key, KEYED, bytes([label]) + message, 32)

    def instantiate(self, entropy, nonce, personalization):
        self._mix(0, entropy, nonce, personalization)

    def reseed(self, entropy, additional):
        self._mix(1, entropy, additional)

    def generate(self, size, additional=b""):
        if additional:
            self._mix(2, additional)
        if self.name == "blake3":
            stream = blake3(self.key, KEYED, b"", 64 + size)
        else:
            stream = encrypt(algorithms.ChaCha20(self.key, bytes(16)), None, bytes(64 + size))
        self.key = stream[:32]
        return stream[64:]


def generator(name):
    return CtrDrbg(name) if name.startswith("aes") else KeyErasure(name)


class Stream:
    """The section SEEDED STREAM of libfastrand(3)."""

    def __init__(self, name, seed, personalization=b""):
        message = struct.pack("<Q", len(seed)) + seed + personalization
        material = derive_key(f"fastrand seeded stream v1 {name}", message, 64)
        self.generator, self.unread = generator(name), bytearray()
        if name.startswith("aes"):
            self.generator.instantiate(material[:48], material[48:], b"")
        else:
            self.generator.key = material[:32]

    def read(self, size):
        while len(self.unread) < size:
            self.unread += self.generator.generate(REQUEST)
        taken = bytes(self.unread[:size])
        del self.unread[:size]
        return taken

    def _word(self, width):
        return int.from_bytes(self.read(width // 8), "little")

    def _pick(self, count, width):
        while True:
            result, remainder = divmod(self._word(width) * count, 2**width)
            if not count or remainder >= 2**width % count:
                return result

    def u32(self):
        return self._word(32)

    def u64(self):
        return self._word(64)

    def below(self, bound):
        return self._pick(bound, 64)

    def range_u64(self, low, high):
        return min(low, high) + self.below(abs(high - low) + 1)

    range_i64 = range_u64

    def double(self):
        return (self.u64() >> 11) / 2**53

    def many_below(self, count, bound):
        return [self.below(bound) for _ in range(count)]

    def many_doubles(self, count):
        return [self.double() for _ in range(count)]

    def many_uuids(self, count):
        return b"".join(self.uuid(4) for _ in range(count))

    def read_bits(self, count):
        size, spare = -(-count // 8), -count % 8
        return (int.from_bytes(self.read(size), "big") >> spare << spare).to_bytes(size, "big")

    def shuffled(self, items):
        items = list(items)
        for i in range(len(items) - 1, 0, -1):
            j = self.below(i + 1)
            items[i], items[j] = items[j], items[i]
        return items

    def uuid(self, version):
        assert version == 4
        uuid = bytearray(self.read(16))
        uuid[6], uuid[8] = uuid[6] & 0x0F | 0x40, uuid[8] & 0x3F | 0x80
        return bytes(uuid)

    def read_nanoid(self, length, characters=URL_SAFE):
        width = 8 if len(characters) <= 256 else 32
        return "".join(characters[self._pick(len(characters), width)] for _ in range(length))

    def read_token(self, length):
        return self.read_nanoid(length, BASE32)
