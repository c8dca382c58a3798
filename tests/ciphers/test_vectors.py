"""Each implementation against published answers, and against OpenSSL."""

import ctypes
import ctypes.util
import json
import random

import pytest

BUILDS = ("release", "clang-O2", "arm64-gcc-O2", "kernel-6.12")

# FIPS 197, appendix C. One block of keystream is the encryption of the IV.
FIPS_197 = {
    16: "69c4e0d86a7b0430d8cdb78070b4c55a",
    24: "dda97ca4864cdfe06eaf70a0ec0d7191",
    32: "8ea2b7ca516745bfeafc49904b496089",
}
# SP 800-38A, F.5.1 and F.5.5: the keys and their output blocks.
SP_800_38A = {
    "2b7e151628aed2a6abf7158809cf4f3c": "ec8cdf7398607cb0f2d21675ea9ea1e4"
    "362b7c3c6773516318a077d7fc5073ae6a2cc3787889374fbeb4c81b17ba6c44"
    "e89c399ff0f198c6d40a31db156cabfe",
    "603deb1015ca71be2b73aef0857d77811f352c073b6108d72d9810a30914dff4": (
        "0bdf7df1591716335e9a8b15c860c5025a6e699d536119065433863c8f657b94"
        "1bc12c9c01610d5d0d8bd6a3378eca622956e1c8693536b1bee99c73a31576b6"
    ),
}


def openssl_keystream(name, key, iv, length):
    crypto = ctypes.CDLL(ctypes.util.find_library("crypto"))
    crypto.EVP_CIPHER_CTX_new.restype = crypto.EVP_get_cipherbyname.restype = ctypes.c_void_p
    context = ctypes.c_void_p(crypto.EVP_CIPHER_CTX_new())
    cipher = ctypes.c_void_p(crypto.EVP_get_cipherbyname(name.encode()))
    out, written = ctypes.create_string_buffer(length), ctypes.c_int()
    assert crypto.EVP_EncryptInit_ex(context, cipher, None, key, iv) == 1
    assert crypto.EVP_EncryptUpdate(context, out, ctypes.byref(written), bytes(length), length) == 1
    crypto.EVP_CIPHER_CTX_free(context)
    assert written.value == length
    return out.raw


@pytest.mark.builds(*BUILDS, cipher="aes")
def test_aes_known_answers(implementation):
    block, counter = bytes(range(0, 0x100, 0x11)), bytes(range(0xF0, 0x100))
    cases = [(bytes(range(size)), block, answer) for size, answer in FIPS_197.items()]
    cases += [(bytes.fromhex(key), counter, answer) for key, answer in SP_800_38A.items()]
    implementation.assert_answers(
        [("keystream", key, iv, bytes.fromhex(answer)) for key, iv, answer in cases]
    )


@pytest.mark.builds(*BUILDS, cipher="aes")
def test_aes_agrees_with_openssl(implementation):
    rng = random.Random(1)
    cases = []
    for size in (16, 24, 32):
        for ones in [0] * 30 + [3, 7, 11, 15] * 5:
            key = rng.randbytes(size)
            iv = rng.randbytes(15 - ones) + b"\xff" * ones + rng.randbytes(1)
            stream = openssl_keystream(f"aes-{8 * size}-ctr", key, iv, rng.randrange(1, 5000))
            cases.append(("keystream", key, iv, stream))
    implementation.assert_answers(cases)


@pytest.mark.builds(*BUILDS, cipher="chacha20")
def test_chacha20_agrees_with_openssl(implementation):
    rng = random.Random(2)
    cases = []
    for _ in range(50):
        key, iv = rng.randbytes(32), rng.randbytes(16)
        stream = openssl_keystream("chacha20", key, iv, rng.randrange(1, 5000))
        cases.append(("keystream", key, iv, stream))
    implementation.assert_answers(cases)


@pytest.mark.builds(*BUILDS, cipher="chacha20")
def test_rfc_8439(implementation, vectors):
    cases = []
    for paragraph in (vectors / "chacha20/rfc8439.txt").read_text().split("\n\n")[1:]:
        if case := dict(line.split(" = ") for line in paragraph.splitlines()):
            counter = int(case["INITIAL_BLOCK_COUNTER"]).to_bytes(4, "little")
            key, nonce, stream = (bytes.fromhex(case[k]) for k in ("KEY", "NONCE", "KEYSTREAM"))
            cases.append(("keystream", key, counter + nonce, stream))
    assert len(cases) == 7
    implementation.assert_answers(cases)


@pytest.mark.builds(*BUILDS, "sanitized", cipher="blake3-portable")
def test_blake3_modes(implementation, vectors):
    published = json.loads((vectors / "blake3/test_vectors.json").read_text())
    key, context = published["key"].encode(), published["context_string"].encode()
    pattern = bytes(range(251)) * 500
    cases = [
        (mode, mode_key, pattern[: case["input_len"]], bytes.fromhex(case[mode]))
        for case in published["cases"]
        for mode, mode_key in (("hash", b""), ("keyed_hash", key), ("derive_key", context))
    ]
    assert len(cases) == 105
    implementation.assert_answers(cases)


@pytest.mark.builds(*BUILDS, "sanitized", cipher="blake3")
def test_blake3_keystream_is_the_keyed_hash_of_nothing(implementation, vectors):
    published = json.loads((vectors / "blake3/test_vectors.json").read_text())
    stream = bytes.fromhex(published["cases"][0]["keyed_hash"])
    implementation.assert_answers([("keystream", published["key"].encode(), bytes(16), stream)])
