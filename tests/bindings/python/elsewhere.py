"""Run by test_python.py on the package as other systems than Linux get it."""

from array import array

import libfastrand
import pytest

assert libfastrand._native.__file__.endswith(".py")
for source in (libfastrand, libfastrand.Random(), libfastrand.SystemRandom()):
    assert (len(source.token_bytes()), len(source.token_hex(5))) == (32, 10)
    assert len(source.token_urlsafe(32)) == 43 and source.uuid4_str() != source.uuid4_str()
    assert set(source.nanoid(200, "añ€")) == set("añ€") and len(source.nanoid()) == 21
    rolls, floats, uuids = array("q", [9] * 300), array("d", [9] * 9), bytearray(32)
    source.fill_below(rolls, 6)
    source.fill_double(floats)
    source.fill_uuid4(uuids)
    assert set(rolls) == set(range(6)) and max(floats) < 1 and uuids[22] >> 4 == 4
    source.fill(floats)
    with pytest.raises(TypeError, match="format is 'q'"):
        source.fill_double(rolls)
assert {libfastrand.randbelow(3) for _ in range(200)} == {0, 1, 2}
ordered = [libfastrand.uuid7() for _ in range(2000)]
assert ordered == sorted(set(ordered)) and {each.version for each in ordered} == {7}
with pytest.raises(NotImplementedError, match="only on Linux"):
    libfastrand.Random("seed")
print("ok")
