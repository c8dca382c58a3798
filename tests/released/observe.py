"""What a release's programs, files and seeds get from this build.

`python -m tests.released.observe VERSION` records that for a new release, once its folder has the
headers, the two programs and the configuration files. A record is never changed afterwards.
"""

import hashlib
import json
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.vm.targets import TARGETS
from tools.paths import BUILD

HERE = Path(__file__).parent
# By the release that added them.
SEEDED_COMMANDS = {
    "0.1.0": [
        "bytes 300000",
        "bytes 1M --threads 2 --algorithm chacha20",
        "bytes 100 --hex --algorithm blake3",
        "bytes 100 --base64 --algorithm aes128",
        "bits 77",
        "int -5 1000000007 -n 50",
        "uuid -n 5",
        "nanoid -n 5 --alphabet 0-9xyz",
        "token -n 5",
        "shuffle",
        "prime 200",
    ],
    "0.2.0": [
        "bytes 100 --base32 --offset 1G",
        "bytes 100 --base64url",
        "int -5 1000000007 -n 50 --distinct",
        "float -2 7 -n 50",
        "float -2 7 -n 50 --decimals 3",
        "nanoid -n 5 --chars x-z[:digit:]",
        "password -n 5",
        "password -n 5 --symbols --no-look-alikes --bits 80",
        "passphrase -n 5 --word-list -",
        "shuffle -i 1-1000",
        "shuffle -rn 50",
        "sample -n 20 --header",
        "sample -n 20 -w 1",
        "sample -rn 20 -w 1",
    ],
    "0.3.0": [
        "shuffle --csv",
        "shuffle --header",
        "sample -n 20 --csv",
        "sample -n 20 --header --lines",
        "sample -rn 100000",
        r"nanoid -n 5 --chars '0\-9'",
    ],
}
# The changelog's upgrade steps, each of which must give the recorded result.
UPGRADED = {"nanoid -n 5 --alphabet 0-9xyz": r"nanoid -n 5 --chars '0\-9xyz'"}
NAMES_IN_GUEST = """
    ls /dev/fastrand*
    find /sys/class/misc/fastrand*/ /sys/module/fastrand/parameters -type f | grep -v /power/
"""


def output_of(*command, **options):
    return subprocess.check_output(command, text=True, **options)


def compiled(release, name, folder, *libraries):
    source, headers = HERE / release / f"{name}.c", HERE / release / "include"
    output_of("cc", "-D_GNU_SOURCE", f"-I{headers}", source, *libraries, "-o", folder / name)
    return folder / name


def library_results(release, folder):
    """The second half is the symbols that the program needs, each with its version."""
    shared = (f"-L{BUILD}", "-lfastrand", f"-Wl,-rpath,{BUILD}")
    program = compiled(release, "library", folder, *shared)
    needed = sorted(re.findall(r"fastrand_\w+@\S+", output_of("nm", "-D", program)))
    return output_of(program).splitlines() + needed


def command_results(release):
    def digest(command):
        upgraded = UPGRADED.get(command, command)
        words = [BUILD / "fastrand", *shlex.split(upgraded), "--seed", "stored"]
        lines = b"".join(b"%d\n" % number for number in range(100))
        return hashlib.sha256(subprocess.check_output(words, input=lines)).hexdigest()

    return [f"{command}: {digest(command)}" for command in SEEDED_COMMANDS[release]]


def settings(release):
    """Each as "FILE [SECTION] KEY = VALUE"."""
    found, section = [], ""
    for file in sorted((HERE / release).glob("*.conf")):
        for line in output_of(BUILD / "fastrandd", "--check-config", file).splitlines():
            if line.startswith("["):
                section = line
            elif re.match(r"\w+ =", line):
                found.append(f"{file.name} {section} {line}")
    return found


def flags():
    overview = output_of(BUILD / "fastrand", "--help").partition("Options:")[0]
    commands = [["fastrand", name] for name in re.findall(r"^  (\w+) ", overview, re.MULTILINE)]
    return [
        f"{' '.join(command)} {flag}"
        for command in [*commands, ["fastrand"], ["fastrandd"]]
        for line in output_of(BUILD / command[0], *command[1:], "--help").splitlines()
        for flag in re.findall(r"-[\w-]+", re.match(r"( +(-\w, )?-[\w-]+)?", line)[0])
    ]


def members(value, path):
    """Every member of a JSON value, with its type unless that is null."""
    if isinstance(value, dict):
        return {each for key, inner in value.items() for each in members(inner, f"{path}.{key}")}
    if isinstance(value, list):
        return {each for inner in value for each in members(inner, f"{path}[]")}
    kind = "number" if type(value) in (int, float) else type(value).__name__
    return {path} if value is None else {path, f"{path}: {kind}"}


def guest_results(release, folder):
    target = TARGETS["6.12"]
    image = target.image()
    image.add_program(compiled(release, "device", folder))
    image.add_program(BUILD / "fastrand")
    image.add_program(BUILD / "fastrandd")
    image.add_library("libjansson.so.4")
    with target.boot(image, memory_mib=256) as guest:
        requests = guest.run("modprobe fastrand; device").splitlines()
        guest.run("""
            mkdir /run/fastrand
            fastrandd --listen 127.0.0.1:9000 2>/dev/null &
            until wget -qO- 127.0.0.1:9000/metrics | grep -q 'feeds_total.* [1-9]'
            do sleep 0.1; done
        """)
        metrics = guest.run("wget -qO- 127.0.0.1:9000/metrics")
        status = json.loads(guest.run("fastrand status --json"))
        names = guest.run(NAMES_IN_GUEST).splitlines()
    # Which problems a machine has is no interface, but their members are tested with the command.
    del status["problems"]
    series = re.findall(r"^fastrand\S+", re.sub(r'="[^"]*"', "", metrics), re.MULTILINE)
    types = re.findall(r"^# TYPE (.*)", metrics, re.MULTILINE)
    return requests + sorted({*names, *series, *types, *members(status, "status")})


def observations(release, folder):
    """By the name of their record. A later build may add lines, but must keep each one."""
    return {
        "library": lambda: library_results(release, folder),
        "seeded": lambda: command_results(release),
        "settings": lambda: settings(release),
        "flags": flags,
        "guest": lambda: guest_results(release, folder),
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for name, observe in observations(sys.argv[1], Path(scratch)).items():
            with (HERE / sys.argv[1] / f"{name}.txt").open("x") as record:
                print(*observe(), sep="\n", file=record)
