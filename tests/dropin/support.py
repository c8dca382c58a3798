"""Running programs on the two parts, and reading the report of what served them."""

import re
import sys

from tests.lib.running import attempt
from tools.paths import BUILD

COMMAND = BUILD / "fastrand"
DROPIN = BUILD / "dropin"
PROGRAMS = BUILD / "tests/dropin"
RAND_STEPS = PROGRAMS / "rand_steps"
PYTHON = (sys.executable, "-S", "-c")


def served(report):
    """The calls and bytes of each route that served any."""
    lines = re.findall(r"^fastrand: ([\w ]+): (\d+) calls?, (\d+) bytes?$", report, re.MULTILINE)
    return {route: (int(calls), int(size)) for route, calls, size in lines}


def add_dropin(image):
    """Puts the command and both parts into a guest, where Debian's package has them."""
    for program in (COMMAND, RAND_STEPS):
        image.add_program(program)
    for file in DROPIN.iterdir():
        content = file.read_bytes().replace(b'"%s' % bytes(DROPIN), b'"/usr/lib/fastrand')
        image.add_file(f"/usr/lib/fastrand/{file.name}", content)
    image.add_file("/etc/ssl/openssl.cnf", b"openssl_conf = openssl_init\n[openssl_init]\n")


def succeed(*command, **options):
    result = attempt(*command, **options)
    assert result.returncode == 0, result.stderr
    return result


def reported(*words, **options):
    """A successful run's output, and what served it."""
    result = succeed(COMMAND, "run", "--report", *words, **options)
    return result.stdout, served(result.stderr)
