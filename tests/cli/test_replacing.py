"""-o never costs the user a file: shuffle stands for all that replace one."""

import contextlib
import errno
import os
import re
import resource
import signal
import struct
import subprocess
from pathlib import Path

import pytest

from tests.cli.command import (
    GENERATING,
    LINES,
    SANITIZED,
    SEED,
    UNPRIVILEGED,
    error,
    output,
    wait_until,
)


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


@pytest.mark.parametrize(
    "words",
    [*GENERATING, ["bytes", "2M", "--hex"], ["bits", "9", "--text"], ["shuffle", "-i", "1-9"]],
    ids=" ".join,
)
def test_a_failed_run_keeps_the_old_secret(file, words):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1, 1))

    assert "too large" in error(1, *words, "-o", file, input=LINES, preexec_fn=limit)
    assert file.read_bytes() == LINES


@pytest.mark.parametrize(
    "words", [["bytes", "2M"], ["bytes", "--hex"], ["shuffle", "-ri", "1-9"]], ids=" ".join
)
def test_bulk_and_endless_output_is_written_in_place(file, words):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    assert "too large" in error(1, *words, "-o", file, preexec_fn=limit)
    assert file.stat().st_size == 1000


def test_a_setting_in_proc_is_written_to():
    assert output("nanoid", "-l", "8", "-o", "/proc/self/comm") == b""


def has_begun_its_draft(process):
    with contextlib.suppress(OSError):
        return any(
            re.search(r"/#\d+|/\.fastrand-", os.readlink(link))
            for link in Path(f"/proc/{process.pid}/fd").iterdir()
        )


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGUSR1, signal.SIGKILL])
def test_a_signal_changes_nothing(file, number):
    with subprocess.Popen([SANITIZED, "shuffle", file, "-o", file, "-rn", "1T"]) as process:
        wait_until(lambda: has_begun_its_draft(process))
        process.send_signal(number)
    assert process.returncode == -number
    assert list(file.parent.iterdir()) == [file]
    assert file.read_bytes() == LINES


def test_standard_input_cannot_be_both_seed_and_lines(file):
    for name in ("-", "/dev/stdin", "/proc/self/fd/0"):
        assert "both" in error(2, "shuffle", "--seed-file", name, "-o", file, input=b"seed")
    assert file.read_bytes() == LINES


@pytest.mark.parametrize("words", [["shuffle"], ["sample"], ["shuffle", "/dev/stdin"]])
def test_a_closed_standard_input_is_no_empty_one(file, words):
    closing = ["sh", "-c", '"$@" <&-', "sh"]
    error(1, *words, "--seed-file", __file__, "-o", file, prefix=closing)
    assert file.read_bytes() == LINES


@pytest.mark.parametrize("folder", ["/proc/self/fd", "/dev/fd"])
@pytest.mark.parametrize("words", [["shuffle"], ["uuid"]])
def test_an_open_log_is_added_to(file, folder, words):
    with file.open("ab", buffering=0) as log:
        path = f"{folder}/{log.fileno()}"
        output(*words, *SEED, "-o", path, input=LINES, pass_fds=[log.fileno()])
        log.write(b"after")
    assert file.read_bytes() == LINES + output(*words, *SEED, input=LINES) + b"after"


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


def test_a_read_only_file_is_refused(file):
    file.chmod(0o400)
    assert "Permission denied" in error(1, "shuffle", file, "-o", file, prefix=UNPRIVILEGED)
    assert file.read_bytes() == LINES


def test_a_writable_file_in_a_read_only_folder(file, shuffled):
    file.parent.chmod(0o500)
    output("shuffle", file, "-o", file, *SEED, prefix=UNPRIVILEGED)
    file.parent.chmod(0o700)
    assert file.read_bytes() == shuffled


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
@pytest.mark.parametrize("prefix", [[], UNPRIVILEGED], ids=["root", "user"])
def test_owner_group_and_mode_are_kept(file, shuffled, prefix):
    os.chown(file, 0, 5678)
    file.chmod(0o664)
    output("shuffle", file, "-o", file, *SEED, prefix=prefix)
    after = file.stat()
    assert (after.st_uid, after.st_gid, after.st_mode & 0o777) == (0, 5678, 0o664)
    assert file.read_bytes() == shuffled and list(file.parent.iterdir()) == [file]


def set_attribute(file, name, value):
    try:
        os.setxattr(file, name, value)
    except OSError as refusal:
        if refusal.errno != errno.ENOTSUP:
            raise
        pytest.skip(f"this file system does not keep {name}")


def test_extended_attributes_are_kept(file):
    set_attribute(file, "user.origin", b"survey\0")
    output("shuffle", file, "-o", file)
    assert os.getxattr(file, "user.origin") == b"survey\0"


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
    set_attribute(file, "system.posix_acl_access", acl)
    output("shuffle", file, "-o", file)
    assert os.getxattr(file, "system.posix_acl_access") == acl
