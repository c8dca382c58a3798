"""The Go package's own tests, its example, and its installation outside the checkout."""

import re

import pytest

from tests.bindings.probes import LIBRARY_PARTS, VERSION, attempt, commit_sources, run
from tools.paths import BUILD, ROOT

MODULE = "fastrand.example/fastrand"
PARTS = ("go.mod", "go.sum", "sources.go", "bindings/go", *LIBRARY_PARTS)
EXAMPLE_OUTPUT = "[0-9a-f]{32} [1-6]\n"


@pytest.mark.parametrize(
    ("cgo", "options"),
    [("1", []), ("0", []), pytest.param("1", ["-race"], marks=pytest.mark.slow)],
    ids=["cgo", "without cgo", "race"],
)
def test_its_own_tests(cgo, options):
    report = run("go", "test", "-count=1", "-v", *options, "./bindings/go", CGO_ENABLED=cgo)
    assert ("PASS: TestSeededResultsArePinned" in report) == (cgo == "1")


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
def test_it_installs_from_a_git_url_and_can_be_vendored(tmp_path):
    sources = commit_sources(tmp_path / "fastrand", *PARTS)
    project, settings = install_as_the_manual_says(tmp_path, "insteadOf", sources)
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
