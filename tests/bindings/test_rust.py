"""The crate's own tests, its examples, and its installation outside the checkout."""

import re
import tomllib
from pathlib import Path

import pytest

from tests.bindings.probes import (
    AS_BACKEND,
    BACKEND_FLAG,
    CRATE,
    LIBRARY_PARTS,
    VERSION,
    attempt,
    commit_sources,
    run,
    rust_program,
)
from tools.paths import BUILD, ROOT

UUID4 = "[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}\n"
FIRST_SEEDED_BYTES = "[19, 4f, 7a, c0]\n"
SEEDED_PROGRAM = """
    fn main() {
        let mut bytes = [0; 4];
        libfastrand::Rng::seeded("example").unwrap().fill(&mut bytes).unwrap();
        println!("{bytes:02x?}");
    }
"""
# Draws through two releases of getrandom.
BACKEND_PROGRAM = """
    libfastrand::getrandom_backend!();
    fn main() {
        for _ in 0..1000 {
            assert_ne!(old::u64().unwrap(), new::u64().unwrap());
        }
    }
"""


def test_the_manifest_has_the_projects_version():
    manifest = tomllib.loads((CRATE / "Cargo.toml").read_text())
    locked = tomllib.loads((CRATE / "Cargo.lock").read_text())["package"]
    crates = [manifest["package"], *(each for each in locked if each["name"] == "libfastrand")]
    assert [each["version"] for each in crates] == [VERSION] * 2, "run make sync-bindings"


def test_its_own_tests_and_doc_tests():
    report = run("cargo", "test", "--locked", cwd=CRATE, RUSTDOCFLAGS=BACKEND_FLAG, **AS_BACKEND)
    assert len(re.findall(r"result: ok\. [1-9]", report)) == 3, report


def test_as_on_other_systems_it_uses_the_systems_generator():
    settings = {
        "CARGO_TARGET_DIR": str(BUILD / "rust/system"),
        "RUSTFLAGS": "--cfg libfastrand_system",
    }
    report = run("cargo", "test", "--locked", "--test=unseeded", cwd=CRATE, **settings)
    assert "6 passed" in report


@pytest.mark.slow
@pytest.mark.parametrize(
    "target",
    ["aarch64-apple-darwin", "x86_64-pc-windows-gnu", "x86_64-unknown-freebsd", "wasm32-wasip1"],
)
def test_it_builds_for(target):
    run("cargo", "--version")
    if not Path(run("rustc", "--print=target-libdir", "--target", target).strip()).exists():
        pytest.skip(f"run `rustup target add {target}`")
    folder = str(BUILD / "rust/system")
    # Building getrandom for Windows would take MinGW's dlltool.
    run(
        "cargo",
        "check" if "windows" in target else "build",
        "--locked",
        "--all-features",
        "--target",
        target,
        cwd=CRATE,
        CARGO_TARGET_DIR=folder,
    )


@pytest.mark.slow
def test_it_serves_older_releases_of_rand_and_ed25519_dalek():
    command = ("run", "--locked", "--package=programs", "--features=older", "--bin=older")
    assert run("cargo", *command, cwd=CRATE, CARGO_TARGET_DIR=str(BUILD / "rust/plain")) == "ok\n"


@pytest.mark.parametrize(
    ("name", "pattern"), [("library", r"\[(\w\w, ){15}\w\w\] [1-6]\n"), ("getrandom", UUID4)]
)
def test_the_examples(name, pattern):
    first, second = (run(rust_program(f"example-{name}")) for _ in "12")
    assert re.fullmatch(pattern, first) and first != second


def new_project(folder, source, *dependency):
    project = folder / "user"
    run("cargo", "new", "--vcs=none", project)
    (project / "src/main.rs").write_text(source)
    run("cargo", "add", *dependency, cwd=project)
    return project


def copy_of_the_sources(folder):
    return commit_sources(folder / "fastrand", "bindings/rust", *LIBRARY_PARTS, "LICENSES")


@pytest.mark.slow
def test_it_installs_from_a_git_url(tmp_path):
    url = copy_of_the_sources(tmp_path).as_uri()
    project = new_project(tmp_path, SEEDED_PROGRAM, "libfastrand", "--git", url)
    assert run("cargo", "run", cwd=project) == FIRST_SEEDED_BYTES


@pytest.mark.slow
def test_it_installs_from_a_crate_file(tmp_path):
    run("cargo", "--version")
    run("make", "crate", f"BUILD={BUILD}")
    run("tar", "-xf", BUILD / f"rust/plain/package/libfastrand-{VERSION}.crate", cwd=tmp_path)
    unpacked = tmp_path / f"libfastrand-{VERSION}"
    assert not any(path.is_symlink() for path in unpacked.rglob("*"))
    assert (unpacked / "LICENSE").read_text() == (ROOT / "LICENSES/MIT.txt").read_text()
    project = new_project(tmp_path, SEEDED_PROGRAM, "--path", unpacked)
    assert run("cargo", "run", cwd=project) == FIRST_SEEDED_BYTES


@pytest.mark.slow
def test_two_copies_link_into_one_program(tmp_path):
    other = copy_of_the_sources(tmp_path) / "bindings/rust"
    manifest = other / "Cargo.toml"
    manifest.write_text(manifest.read_text().replace(f'"{VERSION}"', '"9.0.0"'))
    source = SEEDED_PROGRAM.replace("let mut", "other::fill(&mut [0]).unwrap(); let mut")
    project = new_project(tmp_path, source, "--path", CRATE)
    run("cargo", "add", "--path", other, "--rename=other", cwd=project)
    assert run("cargo", "run", cwd=project) == FIRST_SEEDED_BYTES


@pytest.mark.slow
def test_a_change_to_the_c_sources_is_compiled(tmp_path):
    sources = copy_of_the_sources(tmp_path)
    project = new_project(tmp_path, SEEDED_PROGRAM, "--path", sources / "bindings/rust")
    run("cargo", "build", cwd=project)
    (sources / "core/platform.h").write_text("#error changed\n")
    assert "#error changed" in attempt("cargo", "build", cwd=project).stderr


@pytest.mark.slow
def test_the_back_end_serves_both_releases_of_getrandom_or_says_why_not(tmp_path):
    project = new_project(tmp_path, BACKEND_PROGRAM, "--path", CRATE)
    run("cargo", "add", "getrandom@0.3", "--rename=old", cwd=project)
    run("cargo", "add", "getrandom@0.4", "--rename=new", cwd=project)
    assert "getrandom would not use libfastrand" in attempt("cargo", "build", cwd=project).stderr

    manual = (ROOT / "docs/rust.md").read_text()
    (project / ".cargo").mkdir()
    (project / ".cargo/config.toml").write_text(re.search("```toml\n(.*?)```", manual, re.S)[1])
    run("cargo", "build", cwd=project)
    calls = attempt("strace", "--trace=getrandom", project / "target/debug/user")
    assert calls.returncode == 0 and calls.stderr.count("getrandom(") < 100
