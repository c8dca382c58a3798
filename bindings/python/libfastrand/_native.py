"""The calls of the extension, on the system's generator, for systems other than Linux.

Where the extension is built it has this module's name, and Python imports it instead.
"""

import base64
import importlib.metadata
import os
import random
import string
import sys
import threading
import time
from array import array
from operator import index
from typing import Any, Self, SupportsIndex, final
from uuid import UUID

_URL_SAFE = string.ascii_uppercase + string.ascii_lowercase + string.digits + "-_"
_NEEDS_LINUX = "the C library, which runs only on Linux"

version: str = importlib.metadata.version("libfastrand")

_system = random.SystemRandom()
_stamp_lock, _last_stamp = threading.Lock(), 0


def token_bytes(nbytes: SupportsIndex | None = None) -> bytes:
    return os.urandom(index(sys.modules[__package__].DEFAULT_ENTROPY if nbytes is None else nbytes))


def token_hex(nbytes: SupportsIndex | None = None) -> str:
    return token_bytes(nbytes).hex()


def token_urlsafe(nbytes: SupportsIndex | None = None) -> str:
    return base64.urlsafe_b64encode(token_bytes(nbytes)).rstrip(b"=").decode()


def uuid4() -> UUID:
    return UUID(bytes=os.urandom(16), version=4)


def uuid4_str() -> str:
    return str(uuid4())


def uuid7() -> UUID:
    global _last_stamp
    with _stamp_lock:
        now = time.time_ns() // 10**6
        fresh = now << 20 | _system.getrandbits(19)
        stamp = _last_stamp = fresh if now > _last_stamp >> 20 else _last_stamp + 1
    high = stamp >> 20 << 16 | 0x7000 | stamp >> 8 & 0xFFF
    return UUID(int=high << 64 | 1 << 63 | (stamp & 0xFF) << 54 | _system.getrandbits(54))


def _bytes_of(buffer: Any, codes: str = "") -> memoryview:
    view = memoryview(buffer)
    if "O" in view.format or (
        codes and (view.itemsize != 8 or view.format.lstrip("@=") not in codes)
    ):
        raise TypeError(f"this call cannot fill a buffer whose format is '{view.format}'")
    return view.cast("B") if view.nbytes else memoryview(bytearray())


def fill(buffer: Any, /) -> None:
    view = _bytes_of(buffer)
    view[:] = os.urandom(len(view))


def fill_below(buffer: Any, bound: SupportsIndex, /) -> None:
    view = _bytes_of(buffer, "lqnLQN")
    bits = 63 if memoryview(buffer).format.islower() else 64
    if not 0 < index(bound) <= min(2**bits, 2**64 - 1):
        raise ValueError(f"bound must be at least 1, and fit {bits} bits")
    view[:] = array("Q", (_system.randrange(index(bound)) for _ in view[::8])).tobytes()


def fill_double(buffer: Any, /) -> None:
    view = _bytes_of(buffer, "d")
    view[:] = array("d", (_system.random() for _ in view[::8])).tobytes()


def fill_uuid4(buffer: Any, /) -> None:
    view = _bytes_of(buffer)
    if len(view) % 16:
        raise ValueError(f"the buffer's {len(view)} bytes are not a multiple of 16")
    view[:] = b"".join(uuid4().bytes for _ in view[::16])


def alphabet(characters: str, /) -> Any:
    if len(characters) < 2 or len(set(characters)) < len(characters):
        raise ValueError("an alphabet needs two characters or more, and none twice")
    return characters


def nanoid(length: SupportsIndex, alphabet: Any, /) -> str:
    if index(length) < 0:
        raise ValueError("length must not be negative")
    return "".join(_system.choice(alphabet or _URL_SAFE) for _ in range(length))


@final
class Stream:
    token_bytes = staticmethod(token_bytes)
    token_hex = staticmethod(token_hex)
    token_urlsafe = staticmethod(token_urlsafe)
    uuid4 = staticmethod(uuid4)
    uuid4_str = staticmethod(uuid4_str)
    nanoid = staticmethod(nanoid)
    fill = staticmethod(fill)
    fill_below = staticmethod(fill_below)
    fill_double = staticmethod(fill_double)
    fill_uuid4 = staticmethod(fill_uuid4)

    def __new__(
        cls, seed: bytes | None, algorithm: str | None, personalization: bytes, position: int, /
    ) -> Self:
        if seed is not None or algorithm or personalization:
            raise NotImplementedError(f"seeds and options need {_NEEDS_LINUX}")
        return super().__new__(cls)

    def random(self) -> float:
        return _system.random()

    def below(self, bound: SupportsIndex, /) -> int:
        return _system.randrange(index(bound))

    def tell(self) -> int:
        return 0


@final
class Feed:
    def connect(self, stream: Stream, capsule: object, /) -> None:
        raise NotImplementedError(f"BitGenerator needs {_NEEDS_LINUX}")

    def tell(self) -> int:
        return 0
