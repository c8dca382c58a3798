"""What verify makes of each kind of damage."""

import os
import re

from tests.cli.command import SEED, Terminal, run
from tests.cli.disk.support import MIB, SIZE, overwrite, report, spans


def test_damage_is_told_apart_and_merged(filled, stream):
    overwrite(filled, 1024, bytes(2048))
    overwrite(filled, 3072 + 511, bytes([stream[3072 + 511] ^ 1]))
    overwrite(filled, MIB - 512, bytes(MIB))
    overwrite(filled, SIZE - 1, bytes([stream[-1] ^ 0x80]))
    found = report(filled)
    assert found["verdict"] == "damaged"
    assert spans(found["zeroed"]) == [(1024, 2048), (MIB - 512, MIB)]
    assert spans(found["corrupted"]) == [(3072, 512), (4 * MIB + 512, 512)]
    assert spans(found["damaged"]) == [(1024, 2560), (MIB - 512, MIB), (4 * MIB + 512, 512)]
    assert sum(found["bytes"].values()) == found["checked"] == SIZE

    text = run("verify", filled, *SEED).stdout.decode()
    assert re.search(r"^ +1024 +2560  zeroed, corrupted$", text, re.M), text
    assert "in 3 ranges" in text


def test_the_summary_stays_short_and_json_has_everything(filled):
    starts = range(0, 4 * MIB, 4096)
    for start in starts:
        overwrite(filled, start, bytes(512))
    assert len(run("verify", filled, *SEED).stdout.splitlines()) <= 25
    assert spans(report(filled)["damaged"]) == [(start, 512) for start in starts]


def test_a_terminal_gets_a_map(filled):
    overwrite(filled, 2 * MIB + 49152, bytes(512))
    with Terminal() as terminal:
        run("verify", filled, *SEED, stdout=terminal.device)
        rows = re.findall(rb"B  ([.0]{64})\r", terminal.contents())
    assert rows == [b"." * 64, b".0" + b"." * 62]
    assert b"...." not in run("verify", filled, *SEED).stdout


def test_a_wrong_seed_is_not_called_damage(filled):
    for options in (["--seed", "other"], [*SEED, "--algorithm", "chacha20"]):
        assert report(filled, *options)["verdict"] == "wrong-seed"
    assert b"WRONG SEED" in run("verify", filled, "--seed", "other").stdout


def test_a_target_that_is_blank_short_or_smaller_than_it_says(filled, stream):
    os.truncate(filled, 3 * MIB)
    assert spans(report(filled, *SEED, "--size", "4M")["missing"]) == [(3 * MIB, MIB)]
    filled.write_bytes(stream[:MIB] + bytes(3 * MIB))
    assert report(filled)["verdict"] == "ends-early"
    filled.write_bytes(bytes(MIB))
    assert report(filled)["verdict"] == "blank"
    filled.write_bytes(stream[3 * MIB : 4 * MIB] * 4)
    found = report(filled)
    assert (found["verdict"], found["misplaced"]) == ("wraps", {"offset": 0, "written_to": 3 * MIB})
