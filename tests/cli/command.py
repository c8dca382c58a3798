"""Running the command, and what the tests ask of any run."""

import os
import pty
import select
import subprocess
import time

from tools.paths import BUILD

RELEASE = BUILD / "fastrand"
SANITIZED = BUILD / "tests" / "cli" / "fastrand"
TIMEOUT = 120
ALGORITHMS = ["aes128", "aes192", "aes256", "chacha20", "blake3"]
SEED = ["--seed", "example"]
GENERATING = [
    ["bytes", "32"],
    ["bits", "256"],
    ["int", "0", "18446744073709551615"],
    ["float"],
    ["uuid"],
    ["nanoid"],
    ["token"],
    ["password"],
    ["passphrase", "--word-list", "/usr/share/dict/words"],
    ["shuffle"],
    ["sample", "-n", "20"],
    ["prime", "128"],
]
LINES = b"".join(b"%d\n" % n for n in range(100))
# Root without its capabilities meets file permissions as anybody does.
UNPRIVILEGED = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] if os.geteuid() == 0 else []


def run(*words, program=SANITIZED, prefix=(), **options):
    options.setdefault("stdout", subprocess.PIPE)
    if "stdin" not in options:
        options.setdefault("input", b"")
    command = [*prefix, program, *words]
    return subprocess.run(command, stderr=subprocess.PIPE, timeout=TIMEOUT, **options)


def output(*words, **options):
    """Standard output of a run that must succeed in silence."""
    result = run(*words, **options)
    assert (result.returncode, result.stderr) == (0, b"")
    return result.stdout


def lines(*words, **options):
    text = output(*words, **options).decode()
    assert text.endswith("\n")
    return text[:-1].split("\n")


def error(status, *words, **options):
    """The one line of a run that must fail with this status and print nothing else."""
    result = run(*words, **options)
    message = result.stderr.decode(errors="replace")
    assert result.returncode == status, message
    assert message.startswith("fastrand: ") and message.count("\n") == 1, message
    assert not result.stdout
    return message


def peak_mib(*command, **options):
    """Python's own figure for a child would include the memory of Python."""
    result = run(*command, program="--format=%M", prefix=["/usr/bin/time"], **options)
    return int(result.stderr.split()[-1]) / 1024


def assert_even(counts, weights):
    """All of these and nothing else came up, in proportion. A set has equal weights."""
    weights = weights if isinstance(weights, dict) else dict.fromkeys(weights, 1)
    assert counts.keys() == weights.keys()
    unit, freedom = counts.total() / sum(weights.values()), len(weights) - 1
    chi_square = sum((counts[key] - unit * w) ** 2 / (unit * w) for key, w in weights.items())
    assert chi_square < freedom + 5 * (2 * freedom) ** 0.5


def wait_until(condition):
    deadline = time.monotonic() + TIMEOUT
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


class Terminal:
    """A pseudo-terminal. `device` is the program's end."""

    def __enter__(self):
        self.keyboard, self.device = pty.openpty()
        self.screen = b""
        return self

    def __exit__(self, *_):
        os.close(self.keyboard)
        os.close(self.device)

    def shows(self, text):
        while select.select([self.keyboard], [], [], 0)[0]:
            self.screen += os.read(self.keyboard, 65536)
        return text in self.screen

    def contents(self):
        """All that a program which has ended wrote."""
        os.write(self.device, b"<end>")
        wait_until(lambda: self.shows(b"<end>"))
        return self.screen.removesuffix(b"<end>")
