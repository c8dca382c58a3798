"""What the Go and Rust packages both promise, seen from outside a program."""

import re

import pytest

from tests.bindings.probes import LANGUAGES, attempt, probe, run
from tests.cli.command import ALGORITHMS, LINES, RELEASE, output

SOURCES = ["shared", "instance", "infallible", "uuid"]
COMMANDS = {
    "bytes": ["bytes", "100000", "--hex"],
    "int": ["int", "1", "1000000"],
    "token": ["token"],
    "uuid": ["uuid"],
    "shuffle": ["shuffle"],
}


@pytest.fixture(params=LANGUAGES)
def program(request):
    return probe(request.param)


def assert_two_fresh_draws(text):
    assert re.fullmatch("([0-9a-f]{32}\n){2}", text)
    assert len({*text.split(), "0" * 32}) == 3


@pytest.mark.parametrize("result", COMMANDS)
def test_seeded_results_are_the_commands(program, result):
    for algorithm in ["auto", *ALGORITHMS]:
        options = ["--algorithm", algorithm, "--seed", "sé ed", "--personalization", "ours"]
        expected = output(*COMMANDS[result], *options, program=RELEASE, input=LINES).decode()
        assert run(program, "seeded", result, algorithm, "sé ed", "ours") == expected


@pytest.mark.parametrize("source", SOURCES)
def test_two_runs_differ(program, source):
    assert_two_fresh_draws("".join(run(program, "lines", source, input="\n") for _ in "12"))


@pytest.mark.parametrize("source", SOURCES)
def test_a_child_does_not_repeat_its_parent(program, source):
    assert_two_fresh_draws(run(program, "fork", source))


@pytest.mark.parametrize("source", SOURCES)
def test_without_entropy_there_is_an_error_and_no_output(program, source):
    refuse = ("strace", "-fo/dev/null", "--trace=getrandom", "--inject=getrandom:error=EPERM")
    result = attempt(*refuse, program, "lines", source, input="\n")
    assert result.returncode != 0 and result.stdout == ""
    assert ("panic" in result.stderr) == (source in ("infallible", "uuid")), result.stderr
    # getrandom's errors hold only a number.
    assert re.search("getrandom system call was refused|Unknown Error: 131073", result.stderr)
