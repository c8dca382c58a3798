"""What the packages all promise, seen from outside a program."""

import re

import pytest

from tests.bindings.probes import JAVA_CLASSES, LANGUAGES, NODE_PROGRAMS, attempt, probe, run
from tests.cli.command import ALGORITHMS, LINES, RELEASE, output

SOURCES = ["shared", "instance", "infallible", "uuid"]
COMMANDS = {
    "bytes": ["bytes", "100000", "--hex"],
    "int": ["int", "1", "1000000"],
    "token": ["token"],
    "uuid": ["uuid"],
    "shuffle": ["shuffle"],
    "nanoid": ["nanoid"],
}
SEEDED_RESULTS = {
    "go": ["bytes", "int", "token", "uuid", "shuffle"],
    "rust": list(COMMANDS),
    "java": ["bytes", "int", "uuid"],
    "node": ["bytes", "int", "uuid", "nanoid"],
}
INTERPRETED = {
    "java": ["java", "-cp", JAVA_CLASSES, "Probe"],
    "node": ["node", NODE_PROGRAMS / "probe.js"],
}


@pytest.fixture(params=LANGUAGES)
def program(request):
    return probe(request.param)


def assert_two_fresh_draws(text):
    assert re.fullmatch("([0-9a-f]{32}\n){2}", text)
    assert len({*text.split(), "0" * 32}) == 3


@pytest.mark.parametrize("language", SEEDED_RESULTS)
@pytest.mark.parametrize("algorithm", ["auto", ALGORITHMS[-1]])
def test_seeded_results_are_the_commands(language, algorithm):
    command = INTERPRETED.get(language) or [probe(language)]
    options = ["--algorithm", algorithm, "--seed", "sé ed", "--personalization", "ours"]
    for result in SEEDED_RESULTS[language]:
        expected = output(*COMMANDS[result], *options, program=RELEASE, input=LINES).decode()
        words = ("seeded", result, algorithm, "sé ed", "ours")
        assert run(*command, *words, LC_ALL="C.UTF-8") == expected, result


@pytest.mark.parametrize("source", SOURCES)
def test_two_runs_differ(program, source):
    assert_two_fresh_draws("".join(run(program, "lines", source, input="\n") for _ in "12"))


@pytest.mark.parametrize("source", SOURCES)
def test_a_child_does_not_repeat_its_parent(program, source):
    assert_two_fresh_draws(run(program, "fork", source))


@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.parametrize("language", ["go", "rust"])
def test_without_entropy_there_is_an_error_and_no_output(language, source):
    program = probe(language)
    refuse = ("strace", "-fo/dev/null", "--trace=getrandom", "--inject=getrandom:error=EPERM")
    result = attempt(*refuse, program, "lines", source, input="\n")
    assert result.returncode != 0 and result.stdout == ""
    assert ("panic" in result.stderr) == (source in ("infallible", "uuid")), result.stderr
    # getrandom's errors hold only a number.
    assert re.search("getrandom system call was refused|Unknown Error: 131073", result.stderr)
