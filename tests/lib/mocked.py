"""The library in a made-up world, and what a model expects of it there. See programs/mock.h."""

from tests.lib import model
from tests.lib.binding import Library

BULK = 4096
DEVICE = b"\xdd" * 32
NOW_MS = 1_000_000


def mocked_library(folder):
    """With known entropy, still clocks, and neither module nor vDSO."""
    library = Library.mocked(folder)
    library.mock.entropy_byte = 1
    library.mock.wait(NOW_MS)
    return library


def entropy(number, device=b"", later_ms=0):
    """The entropy input of the seed with this number."""
    return bytes([number]) * 32 + device + ((NOW_MS + later_ms) * 1_000_000).to_bytes(8, "little")


def instantiated(algorithm, personalization=b"", device=b""):
    expected = model.generator(algorithm)
    expected.instantiate(entropy(1, device), b"\1" * 16, personalization)
    return expected


def seeds_after(rng, size):
    rng.read(size)
    return rng.status().seeds
