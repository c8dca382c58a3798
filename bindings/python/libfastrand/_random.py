"""random.Random on the library."""

import random
from functools import lru_cache
from operator import index
from typing import Any, SupportsIndex
from uuid import UUID

from . import _native
from ._recipe import Recipe, Seed, Text, encode_seed, encode_text

NANOID_LENGTH = 21
STATE_TAG = "libfastrand 1"
EMPTY_SEED = b"\0empty"

prepare_alphabet = lru_cache(_native.alphabet)


def encode_any_seed(seed: Seed | None) -> bytes | None:
    """random.Random takes an empty seed, which the library refuses."""
    encoded = encode_seed(seed)
    return EMPTY_SEED if encoded == b"" else encoded


class Random(random.Random):
    """A secure random.Random.

    Without a seed it behaves as random.SystemRandom does: it has no state to get or set, and seed()
    does nothing. With one, it repeats, and whoever knows the seed knows all its output.
    """

    __module__ = "libfastrand"

    # For a subclass that does not call __init__.
    _takes_seeds = False
    _recipe = Recipe(None, None, b"")
    _stream = _recipe.open()
    gauss_next = None

    def __init__(
        self,
        seed: Seed | None = None,
        *,
        x: Seed | None = None,
        algorithm: str | None = None,
        personalization: Text = b"",
    ) -> None:
        """`x` is random.Random's name for the seed."""
        if seed is not None and x is not None:
            raise TypeError("seed and x are one argument")
        seed = x if seed is None else seed
        self._takes_seeds = seed is not None
        self._start(Recipe(encode_any_seed(seed), algorithm, encode_text(personalization)))

    def _start(self, recipe: Recipe, position: int = 0) -> None:
        self._stream, self._recipe = recipe.open(position), recipe

    def seed(self, a: Seed | None = None, version: int = 2) -> None:  # type: ignore[override]
        """Start again from a seed. Ignored by a generator made without one, so it stays secret."""
        if self._takes_seeds:
            self._start(self._recipe._replace(seed=encode_any_seed(a)))

    def getstate(self) -> tuple[Any, ...]:
        """Return the state of a seeded generator. It holds the seed."""
        if self._recipe.seed is None:
            raise NotImplementedError("an unseeded generator has no state to copy")
        return STATE_TAG, *self._recipe, self._stream.tell()

    def setstate(self, state: tuple[Any, ...]) -> None:
        """Go back to what getstate() returned."""
        if not self._takes_seeds:
            raise NotImplementedError("an unseeded generator has no state to set")
        match state:
            case (tag, bytes(seed), algorithm, personalization, position) if tag == STATE_TAG:
                self._start(Recipe(seed, algorithm, personalization), position)
            case _:
                raise ValueError("this is not a state of libfastrand.Random")

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._recipe.seed,), self.getstate()

    def random(self) -> float:
        """Return a multiple of 2**-53 from [0, 1)."""
        return self._stream.random()

    def randbytes(self, n: int) -> bytes:
        """Return n random bytes."""
        return self._stream.token_bytes(index(n))

    def getrandbits(self, k: int) -> int:
        """Return an integer of k random bits."""
        k = index(k)
        if k < 0:
            raise ValueError("the number of bits must not be negative")
        return int.from_bytes(self._stream.token_bytes((k + 7) // 8)) >> (-k % 8)

    def _randbelow(self, n: int) -> int:
        """What randrange, choice, shuffle and sample draw through."""
        if n < 2**64:
            return self._stream.below(n)
        return self._pick(n, ((n - 1).bit_length() + 63) // 64 * 8)

    def _pick(self, bound: int, word_size: int) -> int:
        """The pick of libfastrand(3), with words of any number of bytes."""
        words = 1 << 8 * word_size
        while True:
            word = int.from_bytes(self._stream.token_bytes(word_size), "little")
            picked, rest = divmod(word * bound, words)
            if rest >= words % bound:
                return picked

    def gauss(self, mu: float = 0.0, sigma: float = 1.0) -> float:
        """As normalvariate. The inherited method keeps a value, which a fork would repeat."""
        return self.normalvariate(mu, sigma)

    def nanoid(self, length: SupportsIndex = NANOID_LENGTH, alphabet: str | None = None) -> str:
        """As libfastrand.nanoid, from this generator."""
        return self._stream.nanoid(length, None if alphabet is None else prepare_alphabet(alphabet))

    def token_bytes(self, nbytes: SupportsIndex | None = None) -> bytes:
        """As libfastrand.token_bytes, from this generator."""
        return self._stream.token_bytes(nbytes)

    def token_hex(self, nbytes: SupportsIndex | None = None) -> str:
        """As libfastrand.token_hex, from this generator."""
        return self._stream.token_hex(nbytes)

    def token_urlsafe(self, nbytes: SupportsIndex | None = None) -> str:
        """As libfastrand.token_urlsafe, from this generator."""
        return self._stream.token_urlsafe(nbytes)

    def uuid4(self) -> UUID:
        """As libfastrand.uuid4, from this generator."""
        return self._stream.uuid4()

    def uuid4_str(self) -> str:
        """As libfastrand.uuid4_str, from this generator."""
        return self._stream.uuid4_str()

    def fill(self, buffer: Any, /) -> None:
        """As libfastrand.fill, from this generator."""
        self._stream.fill(buffer)

    def fill_below(self, buffer: Any, bound: SupportsIndex, /) -> None:
        """As libfastrand.fill_below, from this generator."""
        self._stream.fill_below(buffer, bound)

    def fill_double(self, buffer: Any, /) -> None:
        """As libfastrand.fill_double, from this generator."""
        self._stream.fill_double(buffer)

    def fill_uuid4(self, buffer: Any, /) -> None:
        """As libfastrand.fill_uuid4, from this generator."""
        self._stream.fill_uuid4(buffer)


class SystemRandom(Random, random.SystemRandom):  # type: ignore[misc]
    """As secrets.SystemRandom: a Random that ignores even the seed that it is made with."""

    __module__ = "libfastrand"

    def __init__(self, x: object = None) -> None:
        super().__init__()
