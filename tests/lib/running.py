"""Running the programs of programs/."""

import json
import re
import subprocess

import pytest

from tests.lib.binding import PLAIN_ENVIRONMENT, PROGRAMS
from tools.paths import ROOT

EXIT_SKIPPED = 77


def scenarios(program):
    return subprocess.check_output([PROGRAMS / program, "--list"], text=True).split()


def attempt(*command, before=None, cwd=None, **variables):
    result = subprocess.run(
        command,
        env=PLAIN_ENVIRONMENT | variables,
        preexec_fn=before,
        cwd=cwd,
        capture_output=True,
        text=True,
        timeout=300,
    )
    if result.returncode == EXIT_SKIPPED:
        pytest.skip(result.stderr.strip())
    return result


def run(*command, **options):
    result = attempt(*command, **options)
    assert result.returncode == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


def steps(*names, **options):
    return run(PROGRAMS / "steps", *names, **options)


def fixed_addresses():
    """Older sanitizers cannot start where addresses have more than 28 random bits."""
    return ["setarch", "-R"] if attempt("setarch", "-R", "true").returncode == 0 else []


def system_calls_in_manual():
    manual = (ROOT / "man/libfastrand.3.scd").read_text()
    sentence = re.search(r"filter must allow (.*?)\.", manual, re.DOTALL)[1]
    return " ".join(re.findall(r"\*(\w+)\*", sentence))
