"""The programs that probes.py describes, in a guest that is cloned or checkpointed."""

import secrets
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import pytest

from tests.bindings.probes import JAVA_CLASSES, NODE_PROGRAMS, probe
from tools.cache import cached_folder
from tools.paths import BUILD

JAVA = "/java/bin/java -XX:-UsePerfData -XX:+UseSerialGC -Xint -Xmx32m -cp /classes"
NODE = "node --jitless --no-expose-wasm"
SCRIPTS = f"/node/{NODE_PROGRAMS.relative_to(BUILD / 'node')}"
START = """
    : >/tmp/{name}.out
    setsid sh -c 'echo $$ >/tmp/{name}.pid; exec {command}' </dev/null >/tmp/{name}.out 2>&1 &
    until [ -s /tmp/{name}.out ]; do usleep 50000; done
"""
FINISH = "while [ -e /proc/$(cat /tmp/{name}.pid)/exe ]; do usleep 50000; done; cat /tmp/{name}.out"
# CRIU fails if the program ends before it has let go of every thread.
RESTORE = """
    while [ -e /proc/$(cat /tmp/saved.pid) ]; do usleep 50000; done
    rm -f /tmp/go; echo ready >/tmp/saved.out
    criu restore -d -v1 -D /tmp/images && : >/tmp/go
"""


def need(program):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")


def add_java(image):
    def link(folder):
        subprocess.run(["jlink", "--add-modules=java.base", "--output", folder / "jre"], check=True)

    need("jlink")
    runtime = cached_folder(BUILD / "java/runtime", "java.base", link) / "jre"
    image.add_tree("/java", runtime)
    image.add_tree("/classes", JAVA_CLASSES)
    for library in ("libstdc++.so.6", "libz.so.1"):
        image.add_library(library)


def add_node(image):
    need("node")
    image.add_program(Path(shutil.which("node")))
    for folder in (
        "programs",
        "node_modules",
        "tools/node_modules/uuid",
        "tools/node_modules/nanoid",
    ):
        image.add_tree(f"/node/{folder}", BUILD / "node" / folder)


def add_probe(image, language):
    """Returns its command line."""
    if language == "java":
        add_java(image)
        return f"{JAVA} Probe burst"
    if language == "node":
        add_node(image)
        return f"{NODE} {SCRIPTS}/probe.js burst"
    image.add_program(probe(language), f"/usr/bin/probe-{language.replace(' ', '-')}")
    return f"probe-{language.replace(' ', '-')} burst"


def start(guest, name, command):
    guest.run(START.format(name=name, command=command), timeout=400)
    assert guest.run(f"cat /tmp/{name}.out") == "ready"


def finish(guest, name):
    draws = guest.run(FINISH.format(name=name), timeout=400).splitlines()[1:]
    assert draws and len(set(draws)) == len(draws) and len(draws) % 100 == 0, draws
    return set(draws)


def shared_by_clones(guest, commands):
    """By command and label, how many draws two clones share after an agent's reseed."""
    for name, command in commands.items():
        start(guest, name, command)
    guest.snapshot(guest.folder / "snapshot")
    drawn = []
    for _ in range(2):
        with guest.clone(guest.folder / "snapshot") as clone:
            clone.run(f"echo {secrets.token_hex()} | fastrand reseed --clone; : >/tmp/go")
            drawn.append({name: finish(clone, name) for name in commands})
    shared = {name: Counter() for name in commands}
    for name in commands:
        for draw in sorted(drawn[0][name]):
            shared[name][draw.rpartition(" ")[0]] += draw in drawn[1][name]
    return shared


def shared_by_restores(guest, command):
    guest.run("rm -rf /tmp/images /tmp/go; mkdir /tmp/images")
    start(guest, "saved", command)
    guest.run("criu dump -v1 -D /tmp/images -t $(cat /tmp/saved.pid)")
    drawn = []
    for _ in range(2):
        guest.run(RESTORE, timeout=400)
        drawn.append(finish(guest, "saved"))
    return drawn[0] & drawn[1]
