"""The Python package in a made-up world, and its installation outside the checkout."""

import re
import shutil
import sys

import pytest

from tests.bindings.probes import LIBRARY_PARTS, VERSION, attempt, commit_sources, run
from tools.cache import cached_folder
from tools.cpython import cpython_tests
from tools.debian import on_debian
from tools.paths import BUILD, ROOT

PACKAGES = BUILD / "python"
pytestmark = pytest.mark.skipif(not (PACKAGES / "real").exists(), reason="no Python headers")
MOCKED = """
import ctypes, libfastrand
from tests.lib.binding import Mock
mock = Mock.in_dll(ctypes.CDLL(libfastrand._native.__file__), "mock")
"""
SHOW = "import libfastrand as f; print(f.__version__, f.Random('example').token_hex(4))"
SHOW_NATIVE = "import libfastrand as f; print(f._native.__file__)"
IN_A_SUB_INTERPRETER = """
import _interpreters, sys
isolated = _interpreters.create()
sys.exit(_interpreters.exec(isolated, "import libfastrand as f; f.uuid4(); f.token_hex()"))
"""
FREE_THREADED = ["python-freethreading", "pip"]


def python(script, package="mocked"):
    path = f"{PACKAGES / package}:{PACKAGES / 'numpy'}"
    return run(sys.executable, "-c", script, PYTHONPATH=path)


@pytest.mark.parametrize("witness", ["generation", "vmclock", "nanoseconds"])
def test_a_bit_generator_drops_its_reserve_when_a_witness_changes(witness):
    def second_draw(change):
        return python(f"""{MOCKED}
mock.entropy_byte = mock.seconds = mock.generation = mock.vmclock = 1
bits = libfastrand.BitGenerator()
bits.random_raw(20)
mock.{witness} += {change}
print(bits.random_raw())""")

    assert second_draw(0) == second_draw(0) != second_draw(1)


def test_without_entropy_every_call_raises():
    calls = ["token_bytes()", "token_hex()", "token_urlsafe()", "uuid4()", "uuid4_str()", "uuid7()"]
    calls += ["nanoid()", "randbelow(5)", "fill(bytearray(99999))", "Random().random()"]
    output = python(f"""{MOCKED}
mock.entropy_error = -1
for call in {[*calls, "BitGenerator()"]}:
    try:
        eval(f"libfastrand.{{call}}")
    except PermissionError as error:
        print(error)""")
    refusal = "[Errno 1] no entropy: the getrandom system call was refused\n"
    assert output == refusal * (len(calls) + 1)


@pytest.mark.skipif(not on_debian(), reason="CPython's tests are fetched only on Debian")
def test_cpythons_own_tests_of_secrets_and_system_random():
    report = python(
        f"""
import sys, unittest, libfastrand
sys.path.insert(0, "{cpython_tests()}")
sys.modules["secrets"] = libfastrand
from test import test_random, test_secrets
suite = unittest.defaultTestLoader.loadTestsFromModule(test_secrets)
for kind in (libfastrand.SystemRandom, libfastrand.Random):
    case = type("Ours", (test_random.SystemRandom_TestBasicOps,), {{"gen": kind()}})
    suite.addTests(unittest.defaultTestLoader.loadTestsFromTestCase(case))
unittest.TextTestRunner(sys.stdout).run(suite)""",
        "real",
    )
    assert re.search(r"Ran (\d\d\d|[89]\d) tests.*\n\nOK", report), report


def test_without_the_extension_it_uses_the_systems_generator(tmp_path):
    """As on macOS or Windows, where pip builds none."""
    source = shutil.copytree(ROOT / "bindings/python/libfastrand", tmp_path / "libfastrand")
    (tmp_path / "libfastrand-1.dist-info").mkdir()
    (tmp_path / "libfastrand-1.dist-info/METADATA").write_text("Name: libfastrand\nVersion: 1\n")
    check = ROOT / "tests/bindings/python/elsewhere.py"
    assert run(sys.executable, check, PYTHONPATH=str(source.parent)) == "ok\n"


def test_the_example():
    first, second = (python((ROOT / "examples/package.py").read_text(), "real") for _ in "12")
    assert re.fullmatch(r"[-\w]{43} [-0-9a-f]{36} [1-6]\n", first) and first != second


def install(folder, *requirements, interpreter=sys.executable):
    """Returns the Python of a new environment."""
    run(interpreter, "-m", "venv", folder / "venv")
    run(folder / "venv/bin/pip", "install", *requirements, cwd=folder)
    assert run(folder / "venv/bin/python", "-c", SHOW, cwd=folder) == f"{VERSION} 194f7ac0\n"
    return folder / "venv/bin/python"


@pytest.fixture(scope="module")
def packed():
    run("make", "wheel", f"BUILD={BUILD}")
    return PACKAGES / "dist"


@pytest.mark.slow
def test_it_installs_from_a_git_url(tmp_path):
    parts = ("bindings/python", *LIBRARY_PARTS, "LICENSES", "VERSION")
    url = commit_sources(tmp_path / "fastrand", *parts).as_uri()
    install(tmp_path, f"git+{url}#subdirectory=bindings/python")


@pytest.mark.slow
def test_the_wheel_is_on_the_stable_abi(tmp_path, packed):
    (wheel,) = packed.glob("*-cp311-abi3-*.whl")
    interpreter = install(tmp_path, wheel)
    without_numpy = attempt(interpreter, "-c", "from libfastrand import BitGenerator", cwd=tmp_path)
    assert "No module named 'numpy'" in without_numpy.stderr
    assert run(interpreter, "-c", SHOW_NATIVE, cwd=tmp_path).endswith(".abi3.so\n")


@pytest.mark.slow
def test_for_another_system_it_builds_with_no_compiler(tmp_path, packed):
    (sdist,) = packed.glob("*.tar.gz")
    run("tar", "-xf", sdist, "--strip-components=1", cwd=tmp_path)
    setup = tmp_path / "setup.py"
    setup.write_text(setup.read_text().replace("sys.platform", "'darwin'"))
    run(sys.executable, "-m", "pip", "install", "--target", tmp_path / "site", tmp_path, CC="false")
    check = ROOT / "tests/bindings/python/elsewhere.py"
    assert run(sys.executable, check, PYTHONPATH=str(tmp_path / "site")) == "ok\n"


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("micromamba"), reason="needs micromamba to fetch that Python")
def test_the_sdist_passes_on_a_free_threaded_python(tmp_path, packed):
    def fetch(folder):
        run("micromamba", "create", "-qyp", folder / "env", "-c", "conda-forge", *FREE_THREADED)

    base = cached_folder(PACKAGES / "free-threaded", str(FREE_THREADED), fetch) / "env/bin/python"
    (sdist,) = packed.glob("*.tar.gz")
    needs = ("pytest", "-r", ROOT / "tests/bindings/python/requirements.txt")
    interpreter = install(tmp_path, sdist, *needs, interpreter=base)
    run(interpreter, "-c", "import libfastrand, sys; assert not sys._is_gil_enabled()")
    run(interpreter, "-c", IN_A_SUB_INTERPRETER)
    assert " 0 failed" in run(interpreter, "-m", "pytest", "-q", "tests/bindings/python")
