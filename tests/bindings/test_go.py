"""The Go package's own tests, its example, and its installation outside the checkout."""

import re
import shutil

import pytest

from tests.bindings.probes import LIBRARY_PARTS, VERSION, attempt, commit_sources, run
from tools.paths import BUILD, ROOT

MODULE = "fastrand.example/fastrand"
PARTS = ("go.mod", "go.sum", "sources.go", "bindings/go", *LIBRARY_PARTS)
EXAMPLE_OUTPUT = "[0-9a-f]{32} [1-6]\n"
SLOW = pytest.mark.slow
OTHER_SYSTEMS = ["darwin/arm64", "windows/amd64", "freebsd/amd64", "openbsd/amd64", "js/wasm"]
OTHER_SYSTEMS += ["wasip1/wasm", "linux/arm64", "linux/386", "android/arm64"]


@pytest.mark.parametrize(
    ("cgo", "options", "backend"),
    [
        ("1", [], "libfastrand"),
        ("0", [], "ctr-drbg"),
        ("0", ["-tags=fastrand_system"], "crypto/rand"),
        # The detector's pointer checks move arguments to the heap.
        pytest.param("1", ["-race", "-skip=NothingIsAllocated"], "libfastrand", marks=SLOW),
    ],
    ids=["cgo", "without cgo", "as on other systems", "race"],
)
def test_its_own_tests(cgo, options, backend):
    report = run("go", "test", "-count=1", "-v", *options, "./bindings/go/...", CGO_ENABLED=cgo)
    assert ("PASS: TestSeededResultsArePinned" in report) == (cgo == "1")
    assert f"backend: {backend}\n" in report


def test_the_generator_in_go_passes_the_cavp_vectors(vectors):
    package = "./bindings/go/internal/drbg"
    assert "PASS: TestTheCAVP" in run("go", "test", "-count=1", "-v", package, CGO_ENABLED="0")


@pytest.mark.parametrize(
    ("cgo", "setting"),
    [("1", "fips140=on"), ("0", "fips140=on"), ("0", "fips140=only"), ("0", "cpu.aes=off")],
)
def test_it_is_crypto_rand_in_fips_mode_and_without_aes_instructions(cgo, setting):
    chosen = ("-v", "-run", "Backend|EveryByte|RandsReader", "./bindings/go")
    report = run("go", "test", *chosen, CGO_ENABLED=cgo, GODEBUG=setting)
    assert "backend: crypto/rand\n" in report


@SLOW
@pytest.mark.parametrize("platform", OTHER_SYSTEMS)
def test_it_builds_for(platform):
    system, cpu = platform.split("/")
    run("go", "vet", "./bindings/go/...", GOOS=system, GOARCH=cpu, CGO_ENABLED="0")


@SLOW
@pytest.mark.skipif(not shutil.which("musl-gcc"), reason="musl-gcc is not installed")
def test_it_builds_with_musl():
    assert re.fullmatch(EXAMPLE_OUTPUT, run("go", "run", "./examples/go", CC="musl-gcc"))


@SLOW
def test_two_copies_link_into_one_program(tmp_path):
    other = commit_sources(tmp_path / "other", *PARTS)
    for file in [other / "go.mod", *other.rglob("*.go")]:
        file.write_text(file.read_text().replace(MODULE, "other.example/copy"))
    (tmp_path / "main.go").write_text(f"""package main
        import (a "{MODULE}/bindings/go"; b "other.example/copy/bindings/go"; "fmt")
        func main() {{ fmt.Println(a.Backend(), b.Backend(), a.Text() == b.Text()) }}""")
    run("go", "mod", "init", "user", cwd=tmp_path)
    replacements = (f"-replace={MODULE}={ROOT}", f"-replace=other.example/copy={other}")
    run("go", "mod", "edit", *replacements, cwd=tmp_path)
    assert run("go", "run", "-mod=mod", ".", cwd=tmp_path) == "libfastrand libfastrand false\n"


def test_the_example():
    first, second = (run("go", "run", "./examples/go") for _ in "12")
    assert re.fullmatch(EXAMPLE_OUTPUT, first) and first != second


def install_as_the_manual_says(folder, containing, checkout):
    """In a new project, whose modules are kept apart since their versions are not final."""
    project = folder / "user"
    project.mkdir()
    (project / "main.go").write_text((ROOT / "examples/go/main.go").read_text())
    run("go", "mod", "init", "user", cwd=project)
    blocks = re.findall(r"(?s)```sh\n(.*?)```", (ROOT / "docs/go.md").read_text())
    (block,) = (block for block in blocks if containing in block)
    settings = {"GOMODCACHE": str(folder / "modules"), "GOFLAGS": "-modcacherw -trimpath"}
    output = run("sh", "-ec", f"{block}go run .", cwd=project, checkout=str(checkout), **settings)
    assert re.search(f"{EXAMPLE_OUTPUT}$", output)
    return project, settings


@pytest.mark.slow
def test_it_installs_from_a_clone_and_can_be_vendored(tmp_path):
    sources = commit_sources(tmp_path / "fastrand", *PARTS)
    project, settings = install_as_the_manual_says(tmp_path, '="$checkout"', sources)
    run("go", "mod", "vendor", cwd=project, **settings)
    assert re.fullmatch(EXAMPLE_OUTPUT, run("go", "run", "-mod=vendor", ".", cwd=project))


@pytest.mark.slow
def test_it_installs_from_a_module_zip(tmp_path):
    if BUILD != ROOT / "build":
        pytest.skip("the manual's command names the usual build folder")
    project, _ = install_as_the_manual_says(tmp_path, "go-module", ROOT)
    assert f"{MODULE} v{VERSION}" in (project / "go.mod").read_text()


@pytest.mark.slow
def test_a_change_to_the_c_sources_is_compiled(tmp_path):
    sources = commit_sources(tmp_path / "fastrand", *PARTS)
    project, settings = install_as_the_manual_says(tmp_path, '="$checkout"', sources)
    (sources / "core/platform.h").write_text("#error changed\n")
    assert "#error changed" in attempt("go", "build", cwd=project, **settings).stderr
