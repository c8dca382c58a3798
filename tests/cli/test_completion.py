"""Presses Tab in an interactive bash, and reads back the line."""

import os
import re
import subprocess

import pytest

from tests.cli.command import RELEASE, Terminal, output, wait_until
from tools.paths import ROOT

# Ctrl-T prints the line between markers, and clears it.
STARTUP = r"""
source "$COMPLETION"
bind -x '"\C-t": printf "<<%s>>\n" "$READLINE_LINE"; READLINE_LINE='
PS1='ready$ '
"""


@pytest.fixture(scope="module")
def type_keys(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    (home / "startup").write_text(STARTUP)
    (home / "my list.txt").touch()
    (home / "mounts").mkdir()
    environment = {
        "PATH": f"{RELEASE.parent}:{os.environ['PATH']}",
        "HOME": home,
        "TERM": "dumb",
        "INPUTRC": os.devnull,
        "COMPLETION": ROOT / "cli" / "fastrand.bash",
    }
    with Terminal() as terminal:
        streams = dict.fromkeys(["stdin", "stdout", "stderr"], terminal.device)
        command = ["bash", "--rcfile", "startup", "-i"]
        bash = subprocess.Popen(
            command, cwd=home, env=environment, start_new_session=True, **streams
        )

        def type_and_read(keys):
            wait_until(lambda: terminal.shows(b"ready$ "))
            terminal.screen = b""
            os.write(terminal.keyboard, keys.encode() + b"\x14")
            wait_until(lambda: terminal.shows(b">>"))
            terminal.screen = terminal.screen[terminal.screen.index(b"<<") :]
            return re.match(rb"<<(.*)>>", terminal.screen)[1].decode()

        yield type_and_read
        bash.kill()
        bash.wait()


@pytest.mark.parametrize(
    ("typed", "completed"),
    [
        ("fastrand by", "tes "),
        ("fastrand --v", "ersion "),
        ("fastrand help sh", "uffle "),
        ("fastrand bytes 1G --base3", "2 "),
        ("fastrand uuid --b", ""),
        ("fastrand uuid --algorithm ch", "acha20 "),
        ("fastrand uuid --algorithm=bl", "ake3 "),
        ("fastrand uuid -a au", "to "),
        ("fastrand uuid -o my", r"\ list.txt "),
        ("fastrand uuid --seed-file=my", r"\ list.txt "),
        ("fastrand uuid --seed my", ""),
        ("fastrand bytes 1G >my", r"\ list.txt "),
        ("fastrand bytes 1G > my", r"\ list.txt "),
        ("fastrand shuffle my", r"\ list.txt "),
        (r"fastrand shuffle my\ l", "ist.txt "),
        ("fastrand shuffle -z mo", "unts/"),
        ("fastrand status --ch", "eck "),
        ("fastrand status --root m", "ounts/"),
        ("fastrand nonsense --", ""),
    ],
)
def test_tab(type_keys, typed, completed):
    assert type_keys(typed + "\t") == typed + completed


def test_every_option_is_offered(type_keys):
    insert_all = "\x1b*"
    offered = type_keys(f"fastrand nanoid -{insert_all}").split()[2:]
    assert set(offered) == set(re.findall(r"--[-a-z0-9]+", output("nanoid", "--help").decode()))
