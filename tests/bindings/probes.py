"""Builds the probes: in each language, a program that uses the package as any program would.

    probe seeded RESULT ALGORITHM SEED PERSONALIZATION   prints what the command would
    probe burst              draws until it has bytes buffered, prints "ready", waits for the file
                             /tmp/go, and prints 100 draws

Go and Rust also have these:

    probe lines SOURCE       prints 16 bytes in hexadecimal for each line of its input
    probe fork SOURCE        draws, forks, and prints one draw from each process

SOURCE is "shared" (the generator that needs no set-up), "instance", "infallible" (the call that
cannot return an error) or "uuid" (the language's usual UUID package, with the library under it).
"""

import os
import shutil
import subprocess
from functools import cache

import pytest

from tools.paths import BUILD, ROOT

VERSION = (ROOT / "VERSION").read_text().strip()
LANGUAGES = ["go", "go without cgo", "rust"]
NODE_PROGRAMS = BUILD / "node/programs/tests/bindings/node"
JAVA_CLASSES = BUILD / "java/direct"
LIBRARY_PARTS = ("bindings/amalgamation.c", "bindings/compile.sh", "core", "include", "lib")
CRATE = ROOT / "bindings/rust"
BACKEND_FLAG = '--cfg getrandom_backend="custom"'
# The folder and the flag of CARGO_BACKEND in bindings/rust/build.mk, so the builds are shared.
AS_BACKEND = {"CARGO_TARGET_DIR": str(BUILD / "rust/backend"), "RUSTFLAGS": BACKEND_FLAG}


def attempt(*command, cwd=ROOT, input="", **variables):
    if command[0] in ("cargo", "go", "java", "mvn", "node", "npm") and not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not installed")
    environment = os.environ | {"MAKEFLAGS": ""} | variables
    return subprocess.run(
        command, cwd=cwd, env=environment, input=input, capture_output=True, text=True, timeout=900
    )


def run(*command, **options):
    result = attempt(*command, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def commit_sources(repository, *paths):
    """A git repository of these parts of the tree as they are now, committed or not."""
    repository.mkdir(exist_ok=True)
    run("cp", "--archive", "--parents", *paths, repository)
    run("git", "init", "--quiet", "--initial-branch=main", cwd=repository)
    run("git", "add", ".", cwd=repository)
    author = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid")
    run("git", *author, "commit", "--quiet", "--message=Sources", cwd=repository)
    return repository


@cache
def rust_program(name):
    build = ("build", "--locked", "--package=programs", "--features=backend", f"--bin={name}")
    run("cargo", *build, cwd=CRATE, **AS_BACKEND)
    return BUILD / "rust/backend/debug" / name


@cache
def probe(language):
    """One of LANGUAGES."""
    if language == "rust":
        return rust_program("probe")
    program = BUILD / "go" / language.replace(" ", "-")
    run("go", "build", "-o", program, "./tests/bindings/go", CGO_ENABLED=str(int(language == "go")))
    return program
