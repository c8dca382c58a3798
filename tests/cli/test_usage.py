"""Arguments, help, and the subcommands that take no data."""

import re
import subprocess

import pytest

from tests.cli.command import ALGORITHMS, GENERATING, RELEASE, SEED, TIMEOUT, error, lines, output
from tools.paths import ROOT

GENERATING_NAMES = [words[0] for words in GENERATING]
SUBCOMMANDS = [*GENERATING_NAMES, "fill", "verify", "run", "status", "reseed", "selftest", "bench"]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("", "subcommand is needed"),
        ("byte", "unknown subcommand 'byte'"),
        ("help byte", "unknown subcommand 'byte'"),
        ("--hex bytes", "must come before '--hex'"),
        ("bytes 1 --he", "no option '--he'"),
        ("bytes 1 -x", "no option '-x'"),
        ("bytes 1 2", "too many operands"),
        ("bytes 16E", "overflows"),
        ("bytes -1", "negative"),
        ("bytes 1.1K", "does not come to a whole number"),
        ("bytes -n 2", "needs a size"),
        ("bytes 1 --hex --base64", "only one of"),
        ("bytes 1 --hex=yes", "takes no value"),
        ("bytes 1 --threads 0", "from 1 to 256"),
        ("bytes 1 --threads 257", "from 1 to 256"),
        ("bytes 1 --algorithm des", "unknown algorithm 'des'"),
        ("bytes 1 --algorithm=", "unknown algorithm ''"),
        ("bytes 1 --output=", "empty file name"),
        ("bits", "too few operands"),
        ("int 1", "too few operands"),
        ("int 2 1", "greater than"),
        ("int 0 -1", "greater than"),
        ("int -1 -2", "greater than"),
        ("int 1 six", "HIGH 'six' is not"),
        ("int -9223372036854775809 0", "overflows"),
        ("int -1 9223372036854775808", "neither signed nor unsigned"),
        ("uuid -n", "needs a value"),
        ("uuid -n -1", "negative"),
        ("uuid --seed=", "seed is empty"),
        ("uuid --seed-hex=", "seed is empty"),
        ("uuid --seed-hex 0x", "seed is empty"),
        ("uuid --seed-hex abc", "odd number"),
        ("uuid --seed a --seed b", "given twice"),
        ("uuid --seed a --seed-hex 61", "only one of"),
        ("nanoid --alphabet aébé", "'é'"),
        ("nanoid --alphabet a", "at least two"),
        ("nanoid --alphabet=", "at least two"),
        ("nanoid --alphabet a\udcff", "UTF-8"),
        ("nanoid --length 0", "from 1 to"),
        ("token --length 25", "from 26 to"),
        ("shuffle --seed-file -", "both the seed file and the lines"),
        ("shuffle a b", "too many operands"),
        ("shuffle -i 5", "not of the form LO-HI"),
        ("shuffle -i 5-1", "greater than"),
        ("shuffle -i 1-5 file", "takes the place of a file"),
        ("shuffle -i 1-5 -i 1-6", "given twice"),
        ("shuffle -o a -o b", "given twice"),
        ("shuffle -n x -n 1", "count 'x'"),
        ("shuffle -He a b", "are for a file"),
        ("sample --csv -z", "only one of"),
        ("uuid -n 1 -n 2", "given twice"),
        ("sample -w 1 -d ab", "not one byte"),
        ("bytes 1 --offset 1", "needs a seed"),
        ("int 1 6 -n 7 --distinct", "has only 6"),
        ("float 1", "both LOW and HIGH"),
        ("float 1 1", "less than"),
        ("float 0 inf", "not a finite"),
        ("float -1e308 1e308", "too wide"),
        ("float 0 0.125 --decimals 2", "more than 2 decimals"),
        ("password -l 2", "from 3 to"),
        ("password -l 9 --bits 9", "only one of"),
        ("password --chars aé", "only ASCII"),
        ("passphrase --seed a", "needs --word-list"),
        ("prime 1", "from 2 to"),
        ("selftest --seed a", "no option"),
    ],
)
def test_wrong_usage(command, cause):
    assert cause in error(2, *command.split())


@pytest.mark.parametrize(
    "command", ["bytes 1 --seed=", "bits x", "int 2 1", "uuid -n x", "prime 1"]
)
def test_wrong_usage_leaves_the_output_file_alone(command, tmp_path):
    (tmp_path / "file").write_text("precious")
    error(2, *command.split(), "-o", tmp_path / "file")
    assert (tmp_path / "file").read_text() == "precious"


@pytest.mark.parametrize(
    ("command", "meant"),
    [
        ("btyes", "bytes"),
        ("shuf", "shuffle"),
        ("UUID", "uuid"),
        ("integer", "int"),
        ("hlep", "help"),
        ("help nanid", "nanoid"),
        ("bytes 1 -hex", "--hex"),
        ("bytes 1 -base46", "--base64"),
        ("bytes 1 --base64ur", "--base64url"),
        ("bytes 1 --algo=aes128", "--algorithm"),
        ("bytes 1 -output=file", "--output"),
        ("uuid -v7", "--v7"),
        ("xyzzy", None),
        ("uuid --xyzzy", None),
        ("uuid -x", None),
    ],
)
def test_a_slip_gets_the_nearest_spelling(command, meant, tmp_path):
    advice = error(2, *command.split(), cwd=tmp_path).partition("; ")[2]
    assert advice == f"did you mean '{meant}'?\n" if meant else advice.startswith("see ")


def test_messages_stay_on_one_line():
    assert r"'a\x0a\x1b[2J\xc2\x9bé'" in error(2, "a\n\x1b[2J\x9bé")
    assert r"'a\xff\xe2\x80\xa8'" in error(2, "a\udcff\u2028")
    assert "line ending" in error(2, "nanoid", "--alphabet", "ab\n")


@pytest.mark.parametrize(
    "command",
    [
        "uuid --sed=hunter2",
        "--seed=hunter2 uuid",
        "uuid --seed-hex hunter2",
        "uuid -shunter2",
        "uuid -seed=hunter2",
    ],
)
def test_messages_do_not_repeat_a_seed(command):
    assert "hunter2" not in error(2, *command.split())


def test_options_may_stand_anywhere_in_any_form():
    expected = output("int", "-9", "-1", "-n", "30", *SEED)
    for command in ("-n30 -9 -1", "-9 --count=30 -1", "-qn 30 -- -9 -1", "-9 -1 -qn30 -o -"):
        assert output("int", *SEED, *command.split()) == expected
    assert output("token", "--seed", "--help") == output("token", "--seed=--help")


@pytest.mark.parametrize("words", GENERATING, ids=GENERATING_NAMES)
def test_a_count_of_zero_prints_nothing(words):
    words = words[: words.index("-n")] if "-n" in words else words
    assert output(*words, "-n", "0", input=b"line\n") == b""


@pytest.mark.parametrize("name", ["bytes", "bits"])
def test_nothing_many_times_over_ends(name):
    assert output(name, "0", "-n", "1E") == b""


@pytest.mark.parametrize("words", GENERATING[2:], ids=GENERATING_NAMES[2:])
def test_lines_may_end_in_nul(words):
    expected = output(*words, *SEED, input=b"a\nb\n").replace(b"\n", b"\0")
    assert output(*words, *SEED, "-z", input=b"a\0b\0") == expected


def test_version():
    assert lines("--version") == [f"fastrand {(ROOT / 'VERSION').read_text().strip()}"]


def test_the_overview_lists_every_subcommand():
    assert re.findall(r"^  ([a-z]+)  +[A-Z]", output("--help").decode(), re.M) == SUBCOMMANDS


@pytest.mark.parametrize("name", SUBCOMMANDS)
def test_help_fits_a_terminal_and_agrees_with_the_manual(name):
    text = output(name, "--help").decode()
    manual = "".join(page.read_text() for page in (ROOT / "man").glob("*.1.scd"))
    assert text == output("help", name).decode()
    assert max(map(len, text.splitlines())) <= 80
    assert f"fastrand {name}" in text.partition("Examples:")[2]
    assert ("a guessable seed gives guessable output" in text) == ("--seed " in text)
    assert f"\n## {name}" in manual
    for option in re.findall(r"^  .{4}(--[-a-z0-9]+)", text, re.M):
        assert f"*{option}*" in manual


@pytest.mark.parametrize("name", GENERATING_NAMES)
def test_the_examples_in_the_help_run(name, tmp_path):
    for file in ("names.txt", "huge.log", "eff_large_wordlist.txt"):
        (tmp_path / file).write_text("a\nb\nc\nd\n")
    (tmp_path / "towns.csv").write_text("town,county,people\na,b,1\n")
    examples = output(name, "--help").decode().partition("Examples:")[2].replace("1G", "1M")
    script = f'fastrand() {{ "$0" "$@"; }}; {examples}'
    shell = ["bash", "-e", "-o", "pipefail", "-c", script, RELEASE]
    result = subprocess.run(shell, cwd=tmp_path, capture_output=True, timeout=TIMEOUT)
    assert result.returncode == 0 and result.stdout
    assert result.stderr.count(b"\n") == examples.count("--show-bits")


def test_selftest_covers_every_generator():
    *results, totals = lines("selftest")
    passed = [line.split()[0] for line in results if line.endswith(" ok")]
    assert set(passed) == set(ALGORITHMS)
    assert totals == f"{len(passed)} passed, 0 failed, {len(results) - len(passed)} skipped"


def test_bench_measures_every_source():
    table = output("bench", program=RELEASE).decode()
    for name in [*(f"library {each}" for each in ALGORITHMS), "/dev/urandom", "getrandom"]:
        row = re.search(rf"^{name} .* ([\d.]+) ns +([\d.]+) GB/s +([\d.]+) GB/s$", table, re.M)
        assert row and all(float(figure) > 0 for figure in row.groups()), table
    assert "\n/dev/fastrand " in table


@pytest.mark.parametrize("subcommand", ["token", "nanoid", "bench"])
@pytest.mark.parametrize(("errno", "cause"), [("ENOSYS", "is missing"), ("EPERM", "was refused")])
def test_a_failed_draw_names_its_cause(tmp_path, subcommand, errno, cause):
    strace = ["strace", "-o", tmp_path / "log", "-e", f"inject=getrandom:error={errno}"]
    if subprocess.run([*strace, "true"]).returncode:
        pytest.skip("strace cannot run here")
    options = {"program": RELEASE, "prefix": strace, "stdout": subprocess.DEVNULL}
    assert f"the getrandom system call {cause}" in error(1, subcommand, **options)
