"""NAME.fill.json: what it says, what verify makes of it, and resuming from it."""

import json
import os
import re
import shutil
import signal
from pathlib import Path

import pytest

from tests.cli.command import RELEASE, SEED, UNPRIVILEGED, error, output, run
from tests.cli.disk.support import MIB, injected, overwrite, report, run_printed_command, spans

RECORD = Path("target.fill.json")
SAVED_SEED = ["--seed-file", "target.seed"]
# As the first release with records wrote it. Every later one must read it.
FORMAT_1 = """{
  "format": 1, "version": "0.3.0",
  "target": {"path": "/dev/sdb", "kind": "disk", "size": 8192, "model": "M", "serial": "S"},
  "seed_id": "0b1c9f9f47834064", "algorithm": "chacha20", "personalization": "disk 1",
  "offset": 512, "size": 4096, "written": 4096, "failed": 0,
  "started": "2026-01-01T00:00:00Z", "updated": "2026-01-01T00:00:01Z",
  "finished": "2026-01-01T00:00:01Z"
}
"""


def fill(*words, **options):
    result = run("fill", *words, **options)
    assert result.returncode == 0, result.stderr
    return result


def record(path=RECORD):
    return json.loads(Path(path).read_text())


@pytest.fixture
def killed(target):
    """A fill of 64 MiB that was killed at its second flush, with 16 MiB on record."""
    command = ["fill", target.name, "--size", "64M", "--algorithm", "chacha20", "--yes"]
    # On one thread, so that the count of flushes is the whole run's.
    faults = injected("fdatasync:signal=KILL:when=2", "--inject=clone,clone3:error=EAGAIN")
    assert run(*command, **faults).returncode == -signal.SIGKILL
    assert (record()["written"], record()["finished"]) == (16 * MIB, None)
    return command


def test_the_record_says_what_was_written_and_holds_no_secret(target):
    fill(target.name, "--offset=5", "--size=1M", "-a", "ChaCha-20", "--personalization", 'a "é"')
    found = record()
    seed_id = output(
        "bytes", "8", "--hex", *SAVED_SEED, "-achacha20", "--personalization=fill.json"
    )
    for name in ("started", "updated", "finished"):
        assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", found.pop(name))
    assert found.pop("target").items() >= {"path": str(target), "kind": "file"}.items()
    assert found == {
        "format": 1,
        "version": output("--version").split()[1].decode(),
        "seed_id": seed_id.decode().strip(),
        "algorithm": "chacha20",
        "personalization": 'a "é"',
        "offset": 5,
        "size": MIB,
        "written": MIB,
        "failed": 0,
    }
    assert Path("target.seed").read_text() not in RECORD.read_text()
    assert b"OK: every byte is right.\n" in output("verify", target)


@pytest.mark.parametrize("seed", [[], SEED], ids=["new", "given"])
@pytest.mark.parametrize("kept", [0, 3 * MIB])
def test_a_file_that_has_lost_its_end_is_damaged(target, seed, kept):
    fill(target, "--size", "8M", *seed)
    os.truncate(target, kept)
    found = report(target, "--quiet", *seed)
    assert (found["verdict"], found["written"]) == ("damaged", 8 * MIB)
    assert spans(found["missing"]) == [(kept, 8 * MIB - kept)]


def test_only_what_was_filled_is_judged(target):
    target.write_bytes(b"x" * 4 * MIB)
    fill(target, "--yes", "--offset", "1M", "--size", "2M")
    assert f"Only bytes {MIB} to {3 * MIB - 1}".encode() in output("verify", target)
    assert report(target, "--offset", "2M")["checked"] == MIB
    assert report(target, "--size", "4M")["bytes"]["corrupted"] == 2 * MIB


def test_without_a_record_the_size_written_is_unknown(filled):
    Path("target.seed").write_text("example")
    assert re.search(b"OK: every byte is right.*size written is unknown", output("verify", filled))
    found = report(filled)
    assert (found["verdict"], found["written"], found["record"]) == ("intact", None, None)


def test_a_target_that_holds_nothing_of_its_record_is_not_blamed_on_the_seed(target):
    fill(target, "--size", "1M")
    target.write_bytes(b"x" * MIB)
    assert report(target, *SAVED_SEED)["verdict"] == "damaged"


def test_a_record_of_another_stream_is_not_used(target):
    fill(target, "--size", "1M")
    with open("target.seed", "a") as seed:
        seed.write("\n")
    edited = run("verify", target)
    assert b"seed has been edited" in edited.stderr and b"WRONG SEED" in edited.stdout

    fill(target, "--yes", *SEED)
    target.write_bytes(output("bytes", "2M", *SEED, "-a", "blake3"))
    assert report(target, *SEED, "-a", "blake3")["checked"] == 2 * MIB


def test_a_killed_fill_is_unfinished_and_the_same_command_resumes_it(target, killed):
    for options in (SAVED_SEED, ["--size", "64M"]):
        found = report(target, *options)
        assert (found["verdict"], found["checked"]) == ("unfinished", 16 * MIB)
    started = record()["started"]
    assert "never replaced" in error(1, "fill", target, "--size", "32M", "--yes")
    resumed = fill(*killed[1:], "--verify")
    assert b"Wrote 48.0 MiB" in resumed.stdout and b"Read 64.0 MiB" in resumed.stdout
    assert target.read_bytes() == output("bytes", "64M", *SAVED_SEED, "-a", "chacha20")
    assert (record()["written"], record()["started"]) == (64 * MIB, started)
    assert "never replaced" in error(1, *killed)


def test_verify_prints_how_to_resume_a_killed_fill(target, killed):
    os.truncate(target, 16 * MIB)
    assert b"OK" in run_printed_command(run("verify", target).stderr, cwd="/").stdout
    assert report(target, *SAVED_SEED)["checked"] == 64 * MIB


@pytest.mark.parametrize("offset", [512, 16 * MIB - 512])
def test_a_target_that_was_used_after_the_kill_is_not_resumed(target, killed, offset):
    overwrite(target, offset, b"secret")
    before = target.read_bytes()
    assert "has been changed" in error(1, *killed)
    assert target.read_bytes() == before
    fill(*killed[1:], *SAVED_SEED)
    assert report(target, *SAVED_SEED)["verdict"] == "intact"


def test_the_record_never_runs_ahead_of_the_medium(target, tmp_path):
    """A power cut keeps only what was flushed, so the order of the calls decides."""
    tracer = [
        "strace",
        "-fqqy",
        "-s999",
        "-otrace",
        "--trace=pwrite64,write,fsync,fdatasync,/rename",
    ]
    fill(target, "--size", "50M", *SEED, prefix=tracer, program=RELEASE)
    written = flushed = 0
    claims, draft = [], None
    for call in Path("trace").read_text().splitlines():
        if found := re.search(r"pwrite64\(.*, (\d+), (\d+)[ )]", call):
            assert claims, "a record of an earlier fill may still be in place"
            written = int(found[1]) + int(found[2])
        elif f"<{target}>" in call and "sync(" in call:
            flushed = written
        elif found := re.search(r'\\"written\\": (\d+)', call):
            draft = {"claim": int(found[1]), "synced": False}
        elif draft and "fsync(" in call and f"<{tmp_path}>" not in call:
            draft["synced"] = True
        elif re.search(r" rename\w*\(", call):
            assert draft["synced"] and draft["claim"] <= flushed
            claims.append(draft["claim"])
    assert claims == [0, 16 * MIB, 48 * MIB, 50 * MIB]


def test_what_could_not_be_flushed_is_on_record(target):
    assert run("fill", target, "--size", "2M", **injected("fdatasync:error=EIO")).returncode == 1
    assert record()["failed"] == 2 * MIB


def test_one_seed_serves_many_targets():
    os.mkdir("other")
    sizes = {"target": MIB, "second": 3 * MIB, "other/target": 2 * MIB}
    fill("target", "--size", "1M")
    for name in list(sizes)[1:]:
        fill(name, "--size", str(sizes[name]), *SAVED_SEED)
    shutil.copy("second", "other/second")
    for name, size in (sizes | {"other/second": 3 * MIB}).items():
        found = report(name, *SAVED_SEED)
        assert (found["verdict"], found["written"]) == ("intact", size)


def test_the_record_lies_beside_the_seed_and_follows_a_renamed_target(target):
    os.mkdir("seeds")
    fill(target, "--size", "1M", "--save-seed", "seeds/one.seed")
    target.rename("renamed")
    assert report("renamed", "--seed-file", "seeds/one.seed")["record"] == "seeds/one.fill.json"


def test_the_record_of_an_earlier_wipe_is_kept(target):
    fill(target, "--size", "1M")
    earlier = RECORD.read_text()
    os.remove("target.seed")
    fill(target, "--yes")
    assert Path(f"{RECORD}.~1~").read_text() == earlier != RECORD.read_text()


def test_writing_a_part_again_or_adding_one_keeps_the_whole_on_record(target):
    fill(target, "--size", "4M")
    for offset, whole in ((2, 4), (4, 5)):
        fill(target, "--yes", *SAVED_SEED, "--offset", f"{offset}M", "--size", "1M")
        found = report(target, *SAVED_SEED)
        assert (found["verdict"], found["checked"]) == ("intact", whole * MIB)


def test_a_fill_goes_on_where_no_record_can_be_kept(target):
    os.mkdir("locked", 0o555)
    result = fill(target, "--size", "1M", "--verify", *SEED, cwd="locked", prefix=UNPRIVILEGED)
    assert b"cannot keep a record" in result.stderr and b"OK" in result.stdout


def test_the_record_never_takes_the_place_of_the_target_or_the_seed(target):
    assert b"cannot keep" in fill("a.fill.json", "--size", "1K", "--save-seed", "a.seed").stderr
    assert b"OK" in output("verify", "a.fill.json", "--seed-file", "a.seed")
    RECORD.write_text("seed")
    assert b"cannot keep" in fill(target, "--size", "1K", "--seed-file", RECORD).stderr
    assert RECORD.read_text() == "seed"


def test_a_personalization_that_is_not_utf_8_must_be_given_again(target):
    fill(target, "--size", "1K", "--personalization", b"\xff")
    assert record()["personalization"] is None
    assert report(target, *SAVED_SEED)["verdict"] == "wrong-seed"
    assert report(target, "--personalization", b"\xff")["verdict"] == "intact"


@pytest.mark.parametrize(
    "text",
    [FORMAT_1, "\ufeff" + FORMAT_1.replace("\n", "\r\n"), FORMAT_1.replace("{", '{"later": 1,')],
    ids=["clean", "from-windows", "more-members"],
)
def test_format_1_is_read(target, text):
    RECORD.write_text(text)
    target.write_bytes(output("bytes", "8K", *SEED, "-achacha20", "--personalization=disk 1"))
    found = report(target)
    assert (found["verdict"], found["offset"], found["checked"]) == ("intact", 512, 4096)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("}\n", "", "line"),
        ('"format": 1', '"format": 2', "later fastrand"),
        ('"written": 4096,', "", "written"),
        ('"written": 4096', '"written": 4097', "does not fit"),
        ('"size": 4096', '"size": "4K"', "its size"),
        ('"offset": 512', '"offset": -1', "its offset"),
        ('"offset": 512', f'"offset": {2**63 - 1}', "its size"),
        ("chacha20", "rot13", "algorithm"),
        ('"disk 1"', "1", "personalization"),
    ],
)
def test_a_broken_record_gives_no_verdict_and_stops_no_fill(filled, old, new, cause):
    RECORD.write_text(FORMAT_1.replace(old, new))
    message = error(1, "verify", filled, *SEED)
    assert str(RECORD) in message and cause in message
    fill(filled, "--yes", *SEED)
    assert report(filled)["verdict"] == "intact"
