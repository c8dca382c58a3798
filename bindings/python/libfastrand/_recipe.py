"""What defines a stream. How a seed becomes bytes is a stored format, and must not change."""

from operator import index
from typing import NamedTuple, SupportsIndex

from ._native import Stream

Text = str | bytes | bytearray | memoryview
Seed = SupportsIndex | float | Text


def encode_text(text: Text) -> bytes:
    """An undecodable argument of sys.argv gives the bytes that the command would have got."""
    if isinstance(text, str):
        return text.encode(errors="surrogateescape")
    if isinstance(text, bytes | bytearray | memoryview):
        return bytes(text)
    raise TypeError(f"expected str or bytes, not {type(text).__name__}")


def encode_seed(seed: Seed | None) -> bytes | None:
    """A number stands for its decimal text, so 42 is the command's `--seed 42`."""
    if seed is None:
        return None
    if isinstance(seed, Text):
        return encode_text(seed)
    if isinstance(seed, float):
        return repr(float(seed)).encode()
    if isinstance(seed, SupportsIndex):
        return b"%d" % index(seed)
    raise TypeError(f"a seed is an int, a float, str or bytes, not {type(seed).__name__}")


class Recipe(NamedTuple):
    seed: bytes | None
    algorithm: str | None
    personalization: bytes

    def open(self, position: int = 0) -> Stream:
        if not 0 <= position < 2**64:
            raise ValueError("a position is from 0 to 2**64 - 1")
        return Stream(self.seed, self.algorithm, self.personalization, position)
