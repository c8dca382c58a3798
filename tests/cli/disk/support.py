"""What the tests of fill and verify share."""

import json
import subprocess

from tests.cli.command import RELEASE, SEED, TIMEOUT, run

MIB, GIB = 1 << 20, 1 << 30
SIZE = 4 * MIB + 777


def overwrite(file, offset, data):
    with file.open("r+b") as opened:
        opened.seek(offset)
        opened.write(data)


def report(target, *options):
    result = run("verify", target, "--json", *(options or SEED))
    found = json.loads(result.stdout)
    assert result.returncode == (found["verdict"] != "intact"), result.stderr
    return found


def spans(entries):
    return [(entry["offset"], entry["length"]) for entry in entries]


def run_printed_command(text, **options):
    command = text.decode().splitlines()[-1]
    return subprocess.run(["bash", "-c", command], capture_output=True, timeout=TIMEOUT, **options)


def injected(fault, *options):
    """Options of `run` under which a system call meets a fault. Each thread counts its own calls.

    LeakSanitizer does not work under strace.
    """
    prefix = ["strace", "-fqq", "-o/dev/null", f"--inject={fault}", *options]
    return {"prefix": prefix, "program": RELEASE}
