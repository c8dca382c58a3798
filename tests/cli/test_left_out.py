"""A build on a machine that has neither GMP nor Jansson."""

import shutil

from tests.cli.command import SEED, error, output
from tests.package.support import run
from tools.paths import BUILD


def test_the_command_builds_without_its_libraries_and_says_what_is_left_out(tmp_path):
    for header in ("gmp.h", "jansson.h"):
        (tmp_path / header).write_text("#error not installed\n")
    library, program = shutil.copy(BUILD / "libfastrand.a", tmp_path), tmp_path / "fastrand"
    settings = [f"BUILD={tmp_path}", f"CPPFLAGS=-I{tmp_path}", "CFLAGS=-O0"]
    log = run("make", "-j2", f"--old-file={library}", *settings, program)
    assert "leaves out prime" in log and "leaves out status" in log
    assert "jansson" not in run("readelf", "-d", program)

    assert output("token", *SEED, program=program) == output("token", *SEED)
    assert output("--help", program=program).count(b"(Left out: built without") == 2
    assert "libgmp-dev" in error(1, "prime", "64", "--hex", program=program)
    assert "libjansson-dev" in error(1, "status", "--json", program=program)
    assert "libjansson-dev" in error(1, "help", "status", program=program)
    assert "libjansson-dev" in error(1, "verify", __file__, "--json", *SEED, program=program)
    assert b"OK" in output("fill", tmp_path / "f", "--size=1K", "--verify", *SEED, program=program)
