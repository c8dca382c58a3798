import errno
import os
import resource
import signal
import struct
import subprocess
from collections import Counter

import pytest

from tests.cli.command import (
    LINES,
    RELEASE,
    SANITIZED,
    SEED,
    UNPRIVILEGED,
    error,
    output,
    run,
    wait_until,
)

BOM = b"\xef\xbb\xbf"


def tally(text, ending=b"\n"):
    return Counter(text.split(ending))


@pytest.fixture
def file(tmp_path):
    (tmp_path / "lines").write_bytes(LINES)
    return tmp_path / "lines"


@pytest.fixture(scope="module")
def shuffled():
    return output("shuffle", *SEED, input=LINES)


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


def test_the_input_is_replaced_in_one_step(file, shuffled):
    file.chmod(0o654)
    with file.open("rb") as reader:
        output("shuffle", file.name, "-o", file.name, *SEED, cwd=file.parent)
        assert reader.read() == LINES
    assert file.read_bytes() == shuffled
    assert file.stat().st_mode & 0o7777 == 0o654
    assert list(file.parent.iterdir()) == [file]


@pytest.mark.parametrize("name", ["lines", "new"])
def test_a_failed_write_changes_nothing(file, name):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    assert "too large" in error(1, "shuffle", file, "-o", file.parent / name, preexec_fn=limit)
    assert file.read_bytes() == LINES
    assert list(file.parent.iterdir()) == [file]


def test_a_signal_changes_nothing(file):
    text = b"a\nb\n" * 2_000_000
    file.write_bytes(text)
    inode = file.stat().st_ino
    with subprocess.Popen([SANITIZED, "shuffle", file, "-o", file]) as process:
        wait_until(lambda: len(os.listdir(file.parent)) > 1 or process.poll() is not None)
        process.terminate()
    assert list(file.parent.iterdir()) == [file]
    if file.stat().st_ino != inode:
        pytest.skip("the shuffle was over before the signal came")
    assert process.returncode == -signal.SIGTERM
    assert file.read_bytes() == text


def test_a_symbolic_link_is_followed(file, shuffled, tmp_path):
    link = tmp_path / "link"
    link.symlink_to(file.name)
    output("shuffle", link, "-o", link, *SEED)
    assert link.is_symlink() and file.read_bytes() == shuffled
    file.unlink()
    assert "symbolic link" in error(1, "shuffle", "-o", link, input=LINES)
    assert link.is_symlink()


def test_a_link_to_standard_output_appends_as_it_does(file, shuffled, tmp_path):
    (tmp_path / "stdout").symlink_to("/proc/self/fd/1")
    with file.open("ab") as log:
        output("shuffle", "-o", tmp_path / "stdout", *SEED, input=LINES, stdout=log)
    assert file.read_bytes() == LINES + shuffled


def test_a_fifo_is_written_to_and_not_replaced(file, shuffled, tmp_path):
    fifo = tmp_path / "fifo"
    os.mkfifo(fifo)
    with open(os.open(fifo, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        output("shuffle", file, "-o", fifo, *SEED)
        assert reader.read() == shuffled
    assert fifo.is_fifo()


@pytest.mark.parametrize("protected", ["file", "folder"])
def test_permissions_are_respected(file, protected):
    (file if protected == "file" else file.parent).chmod(0o500)
    message = error(1, "shuffle", file, "-o", file, prefix=UNPRIVILEGED)
    file.parent.chmod(0o700)
    assert "Permission denied" in message
    assert file.read_bytes() == LINES


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_the_owner_is_kept_and_no_other_group_gains_access(file):
    os.chown(file, 1234, 5678)
    file.chmod(0o662)
    output("shuffle", file, "-o", file)
    assert (file.stat().st_uid, file.stat().st_gid) == (1234, 5678)
    output("shuffle", "-o", file, input=LINES, prefix=UNPRIVILEGED)
    assert file.stat().st_mode & 0o777 == 0o602


def test_an_access_control_list_is_kept(file):
    anyone = 2**32 - 1
    owner, user, group, mask, other = 1, 2, 4, 16, 32
    entries = [
        (owner, 6, anyone),
        (user, 6, os.getuid()),
        (group, 0, anyone),
        (mask, 6, anyone),
        (other, 0, anyone),
    ]
    acl = struct.pack("<I", 2) + b"".join(struct.pack("<HHI", *entry) for entry in entries)
    try:
        os.setxattr(file, "system.posix_acl_access", acl)
    except OSError as refusal:
        if refusal.errno != errno.ENOTSUP:
            raise
        pytest.skip("this file system has no access control lists")
    output("shuffle", file, "-o", file)
    assert os.getxattr(file, "system.posix_acl_access") == acl
