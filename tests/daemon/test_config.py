"""The configuration file, the command line, and reloading."""

import re
import subprocess

import pytest

from tests.daemon.sandbox import SANITIZED
from tools.paths import ROOT

SAMPLE = """\
[daemon]
interval = 5min
max_backoff = 2h
[source usb]
path = /srv/noise
min_entropy = 0.5
[source cpu]
enabled = no
"""


def check(daemon, content):
    daemon.config.write_bytes(content if isinstance(content, bytes) else content.encode())
    command = [*SANITIZED, "--check-config", daemon.config]
    return subprocess.run(command, capture_output=True, text=True)


def settings(daemon, content):
    result = check(daemon, content)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


def test_effective_settings_are_printed(daemon):
    printed = settings(daemon, SAMPLE)
    assert printed.startswith("[daemon]\ninterval = 5min\nmax_backoff = 2h\n")
    assert "[source cpu]\nenabled = no\n" in printed
    assert "path = /srv/noise\nsample_bits = 8\nmin_entropy = 0.5\n" in printed


def test_shipped_example_shows_the_defaults(daemon):
    example = (ROOT / "systemd/fastrandd.conf").read_text()
    defaults = settings(daemon, "")
    assert "interval = 30s" in defaults
    assert settings(daemon, example) == defaults
    uncommented = settings(daemon, re.sub(r"(?m)^#(?=\S)", "", example))
    assert uncommented.startswith(f"{defaults}\n[source usb]")


SPELLINGS = {
    "crlf and bom": "\ufeff" + SAMPLE.replace("\n", "\r\n"),
    "joined files": "\ufeff\ufeff" + SAMPLE.replace("[source", "\ufeff[source"),
    "cr": SAMPLE.replace("\n", "\r"),
    "no last newline": SAMPLE.rstrip(),
    "case": SAMPLE.upper().replace("USB", "usb").replace("/SRV/NOISE", "/srv/noise"),
    "indented": SAMPLE.replace("\n", " \t\n    "),
    "padded headings": SAMPLE.replace("[", "[ ").replace("]", " ]"),
    "no-break spaces": SAMPLE.replace(" ", "\xa0"),
    "form feeds and vertical tabs": SAMPLE.replace("\n", "\v # why\n\f"),
    "hash comments": SAMPLE.replace("\n", " # why\n"),
    "semicolon comments": SAMPLE.replace("\n", " ; why\n"),
    "long comment": f"# {'x' * 5000} interval = 1s\n{SAMPLE}",
    "quotes": re.sub("= (.*)", r'= "\1"', SAMPLE).replace("usb", '"usb"'),
    "hyphens and colons": SAMPLE.replace("_", "-").replace(" =", ":"),
    "units": SAMPLE.replace("5min", "300").replace("2h", "1 hour 60 Minutes"),
    "no daemon heading": SAMPLE.removeprefix("[daemon]\n"),
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_spellings_mean_the_same(daemon, name):
    assert settings(daemon, SPELLINGS[name]) == settings(daemon, SAMPLE)


@pytest.mark.parametrize(
    ("written", "path"),
    [
        ("path = /a;b#c", "/a;b#c"),
        ("path = /a\t;b", "/a"),
        ("path: /a=b:c", "/a=b:c"),
        ("path = '/a #b' ; why", '"/a #b"'),
        (f"path = /{'x' * 189}   ", f"/{'x' * 189}"),
    ],
)
def test_where_a_value_ends(daemon, written, path):
    printed = settings(daemon, f"[source a]\n{written}")
    assert re.findall("(?m)^path ?= ?(.*)", printed)[-1] == path


def test_long_names_stay_distinct(daemon):
    names = ["n" * 80 + end for end in "ab"]
    printed = settings(daemon, "".join(f"[source {name}]\npath = /x\n" for name in names))
    assert all(f"[source {name}]" in printed for name in names)


MISTAKES = [
    ("\n\nintervall = 5s", 3, 'unknown key "intervall"'),
    ("\r\ninterval = soon\r\n", 2, "interval = soon: expected a duration"),
    ("interval =", 1, "expected a duration"),
    ("interval = 0", 1, "from 1ms to 7d"),
    ("interval = 5s\ninterval = 6s", 2, "already set on line 1"),
    ("interval = 5\n  min\nbogus = 1", 2, "expected KEY = VALUE"),
    ("interval ; = 5s", 1, "a [heading] or a # comment"),
    ("[deamon]", 1, "unknown section [deamon]"),
    ("[daemon", 1, "no closing ]"),
    ("[daemon] interval = 5s", 1, "text after the heading"),
    ("[source]", 1, "needs a name"),
    ("\n[source usb]\n", 2, "usb needs a path"),
    ("[source a]\npath = /x\n[source A]", 3, "already defined on line 1"),
    ("[source a]\npath = noise", 2, "absolute path"),
    ('[source a]\npath = "/a ;b"', 2, "no closing quote"),
    (f"[source a]\npath = /{'x' * 190}", 2, "line is longer than 197"),
    (f"[source {'x' * 150}]", 1, "name is longer than"),
    ("[source cpu]\npath = /x", 2, "has no path"),
    ("[source cpu]\ninterval = 5s", 2, "belongs under [daemon]"),
    ("path = /x", 1, "belongs under [source NAME]"),
    ("[source cpu]\nenabled = maybe", 2, "yes or no"),
    ("[source cpu]\nmin_entropy = 0,5", 2, "such as 4 or 0.5"),
    ("[source cpu]\nsample_bits = 9", 2, "1 to 8"),
    ("[source cpu]\nmin_entropy = 2\nsample_bits = 1", 2, "more than sample_bits"),
    ("".join(f"[source s{i}]\npath = /x\n" for i in range(30)), 59, "more than 32 sources"),
    (SAMPLE.encode("utf-16"), 1, "UTF-16"),
    (b"\x1b[2J\xff = 1", 1, 'unknown key "\\x1b[2J\\xff"'),
]


@pytest.mark.parametrize(("content", "line", "cause"), MISTAKES, ids=[m[2] for m in MISTAKES])
def test_mistakes_name_file_line_and_cause(daemon, content, line, cause):
    result = check(daemon, content)
    assert (result.returncode, result.stdout) == (2, "")
    assert result.stderr.startswith(f"fastrandd: {daemon.config}:{line}: ")
    assert cause in result.stderr


@pytest.mark.parametrize(
    ("argument", "status", "message"),
    [
        ("--bogus", 2, "bad option --bogus"),
        ("--listen", 2, "--listen needs a value"),
        ("--listen=9746", 2, "expected a numeric ADDRESS:PORT"),
        ("--selftest-interval=often", 2, "often: expected a duration"),
        ("--stats-group=no such", 2, "no such: there is no such group"),
        ("stray", 2, "unexpected argument stray"),
        ("--config={}/none", 2, "none: No such file"),
        ("--config={}", 2, "not a regular file"),
        ("--config={}/two\nlines", 2, "two\\x0alines: No such file"),
        ("--control={}/none", 3, "load the module with 'sudo modprobe fastrand'"),
        ("--socket={}/control", 1, "exists and is not a socket"),
        ("--socket={}/" + "x" * 110, 1, "1 to 107 bytes"),
    ],
)
def test_refusals_to_start(daemon, argument, status, message):
    command = daemon.arguments(argument.format(daemon.folder))
    result = subprocess.run(command, capture_output=True, text=True, timeout=30)
    assert result.returncode == status
    assert message in result.stderr
    assert daemon.control.is_file()


def test_no_source_at_all_is_refused(daemon):
    daemon.configure("")
    assert "every source is disabled" in check(daemon, daemon.config.read_bytes()).stderr


def test_bad_reload_keeps_the_running_configuration(daemon):
    daemon.start()
    daemon.configure(daemon.file("extra", b"") + "min_entropy = lots", interval="1h")
    daemon.reload()
    daemon.wait_for_feeds(3)
    status = daemon.status()
    assert (status["reload_failed"], status["interval"]) == (True, 0.01)
    assert [source["name"] for source in status["sources"]] == ["getrandom"]
    assert f"{daemon.config}:4: min_entropy = lots" in daemon.log()

    daemon.configure(daemon.file("extra"), built_in=["getrandom"], interval="1h")
    daemon.reload()
    daemon.wait_for_source("extra", state="exhausted")
    assert not daemon.status()["reload_failed"]
    assert daemon.source("getrandom")["bytes"] > status["sources"][0]["bytes"]
