"""The Java package, switched on by the security properties alone, and its jar."""

import re
import shutil

import pytest

from tests.bindings.probes import JAVA_CLASSES, LIBRARY_PARTS, VERSION, attempt, commit_sources, run
from tools.paths import BUILD, ROOT

MANUAL = (ROOT / "docs/java.md").read_text()
PROPERTIES = re.search(r"(?s)```properties\n(.*?)```", MANUAL)[1]


@pytest.fixture(scope="module")
def key_store(tmp_path_factory):
    run("java", "-version")
    path = tmp_path_factory.mktemp("java") / "keys.p12"
    options = "-genkeypair -keyalg EC -dname CN=localhost -storepass password -keystore"
    run("keytool", *options.split(), path)
    return path


@pytest.fixture
def checks(tmp_path, key_store):
    def run_checks(class_path=JAVA_CLASSES, more="", prefix=()):
        (tmp_path / "security").write_text(PROPERTIES + more)
        options = ("-ea", "-Xcheck:jni", f"-Djava.security.properties={tmp_path}/security")
        output = run(*prefix, "java", *options, "-cp", class_path, "Checks", key_store)
        algorithm, served_by = output.splitlines()
        assert algorithm == "Fastrand"
        return served_by

    return run_checks


def test_the_sources_have_the_projects_version():
    for name in ("pom.xml", "src/main/java/fastrand/FastrandProvider.java"):
        assert re.search(f'[">]{VERSION}["<]', (ROOT / "bindings/java" / name).read_text())


def test_it_serves_an_unchanged_program(checks):
    assert checks() == "native"


def test_without_the_native_part_it_uses_the_platforms_generator(checks, tmp_path):
    classes = shutil.copytree(JAVA_CLASSES, tmp_path / "c", ignore=shutil.ignore_patterns("*.so"))
    assert checks(classes).startswith("the jar has no Linux-")


def test_beside_a_fips_provider_it_uses_the_platforms_generator(checks):
    assert checks(more="security.provider.14=BCFIPS\n") == "FIPS mode is on"


@pytest.mark.slow
def test_it_loads_where_tmp_is_noexec(checks):
    script = 'mount --bind /tmp /tmp && mount -o remount,bind,noexec /tmp && exec "$@"'
    prefix = ("unshare", "-m", "sh", "-c", script, "sh")
    if attempt(*prefix, "true").returncode:
        pytest.skip("no mount namespace can be made here")
    assert checks(prefix=prefix) == "native"


@pytest.mark.slow
@pytest.mark.parametrize("way", ["git clone", "make"])
def test_the_jar_builds_as_the_manual_says(checks, tmp_path, way):
    run("mvn", "-version")
    parts = ("bindings/java", *LIBRARY_PARTS)
    checkout = commit_sources(tmp_path / "origin", *parts) if way != "make" else ROOT
    (block,) = (each for each in re.findall(r"(?s)```sh\n(.*?)```", MANUAL) if way in each)
    # `install` would write to the user's own repository.
    run("sh", "-ec", block.replace(" install", " package"), cwd=tmp_path, checkout=str(checkout))
    jar = (BUILD if way == "make" else tmp_path / "fastrand/build") / "java/libfastrand.jar"
    (tmp_path / "own").mkdir()
    for program in JAVA_CLASSES.glob("Checks*.class"):
        shutil.copy(program, tmp_path / "own")
    assert checks(f"{jar}:{tmp_path}/own") == "native"
