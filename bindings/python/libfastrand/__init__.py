"""Fast, cryptographically secure tokens, UUIDs and random numbers.

`import libfastrand as secrets` stands in for the standard module. Every call is safe across threads
and forks, and raises OSError if the system gives no entropy.
"""

from hmac import compare_digest
from operator import index
from typing import TYPE_CHECKING, SupportsIndex

from . import _native
from ._native import (
    fill,
    fill_below,
    fill_double,
    fill_uuid4,
    token_bytes,
    token_hex,
    token_urlsafe,
    uuid4,
    uuid4_str,
    uuid7,
)
from ._random import NANOID_LENGTH, Random, SystemRandom, prepare_alphabet

# BitGenerator is left out, so that `import *` does not need numpy.
__all__ = [
    "Random",
    "SystemRandom",
    "choice",
    "compare_digest",
    "fill",
    "fill_below",
    "fill_double",
    "fill_uuid4",
    "nanoid",
    "randbelow",
    "randbits",
    "token_bytes",
    "token_hex",
    "token_urlsafe",
    "uuid4",
    "uuid4_str",
    "uuid7",
]
__version__ = _native.version

DEFAULT_ENTROPY = 32

_shared = Random()
choice = _shared.choice
randbits = _shared.getrandbits


def randbelow(exclusive_upper_bound: int) -> int:
    """Return an unbiased integer from 0 to exclusive_upper_bound - 1."""
    if exclusive_upper_bound <= 0:
        raise ValueError("the upper bound must be positive")
    return _shared._randbelow(index(exclusive_upper_bound))


def nanoid(length: SupportsIndex = NANOID_LENGTH, alphabet: str | None = None) -> str:
    """Return random characters of the alphabet, by default A-Z, a-z, 0-9, '-' and '_'."""
    return _native.nanoid(length, None if alphabet is None else prepare_alphabet(alphabet))


if TYPE_CHECKING:
    from ._numpy import BitGenerator as BitGenerator
else:

    def __getattr__(name: str) -> type:
        """numpy is optional and slow to import, so BitGenerator is loaded at its first use."""
        if name != "BitGenerator":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from ._numpy import BitGenerator

        return BitGenerator
