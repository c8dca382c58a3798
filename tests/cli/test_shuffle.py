import os
import resource
from collections import Counter

import pytest

from tests.cli.command import LINES, RELEASE, SEED, error, output, run

BOM = b"\xef\xbb\xbf"


def tally(text, ending=b"\n"):
    return Counter(text.split(ending))


@pytest.mark.parametrize(
    "text",
    [
        b"",
        b"\n\n\n",
        b"same\nsame\n\nother\n \t\n",
        b"a\0b\n\0\n\0\0c\n",
        b"lf\ncrlf\r\nlone\rcr\n",
        "é\n日本\u2028語\n".encode() + "é\n".encode("latin-1") + "表\n".encode("shift_jis"),
        b"".join(bytes([byte]) * 3 + b"\n" for byte in range(256)),
        b"".join(b"x" * size + b"\n" for size in [*range(65532, 65538), 1, 131071, 3 << 20]),
    ],
    ids=["none", "empty", "repeated", "NULs", "mixed endings", "encodings", "every byte", "long"],
)
def test_every_line_is_kept(text, file):
    file.write_bytes(text)
    result = output("shuffle", file, *SEED)
    assert tally(result) == tally(text)
    assert output("shuffle", "-", *SEED, input=text) == result


@pytest.mark.parametrize("ending", [b"\n", b"\r\n"])
@pytest.mark.parametrize("mark", [b"", BOM])
def test_the_mark_stays_first_and_the_last_line_is_ended(ending, mark, shuffled):
    text = mark + LINES[:-1].replace(b"\n", ending)
    assert output("shuffle", *SEED, input=text) == mark + shuffled.replace(b"\n", ending)


def test_a_mark_alone_is_no_line():
    assert output("shuffle", input=BOM) == BOM


def test_a_count_beyond_the_lines_gives_them_all(shuffled):
    assert output("shuffle", "-n", "1M", *SEED, input=LINES) == shuffled


def test_zero_terminated_lines():
    result = output("shuffle", "-z", input=b"\xff\xfe\0two\nparts\0last")
    assert tally(result, b"\0") == tally(b"\xff\xfe\0two\nparts\0last\0", b"\0")


@pytest.mark.parametrize("encoding", ["UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"])
@pytest.mark.parametrize("text", ["\ufeff語", "\ufeffone\r\ntwo\r\n"])
def test_wide_encodings_are_refused_by_name(encoding, text, file):
    file.write_bytes(text.encode(encoding))
    assert f"is {encoding} text" in error(1, "shuffle", file, "-o", file)
    assert file.read_bytes() == text.encode(encoding)


def test_cr_endings_get_a_warning():
    result = run("shuffle", input=b"a\rb\rc")
    assert (result.returncode, result.stdout) == (0, b"a\rb\rc\n")
    assert b"one line" in result.stderr


def test_input_that_cannot_be_read(file, tmp_path):
    assert "No such file" in error(1, "shuffle", tmp_path / "missing", "-o", file)
    assert "Is a directory" in error(1, "shuffle", tmp_path, "-o", file)
    assert file.read_bytes() == LINES


def test_input_too_large_for_memory(file):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (64 << 20, 64 << 20))

    os.truncate(file, 1 << 30)
    assert "out of memory" in error(1, "shuffle", file, program=RELEASE, preexec_fn=limit)
