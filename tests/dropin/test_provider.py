"""The provider's side of OpenSSL's contract, as a RAND algorithm and as the random_provider."""

import platform
import re

import pytest

from tests.dropin.support import DROPIN, PROGRAMS, RAND_STEPS, reported, succeed
from tests.lib.running import attempt
from tools.debian import on_debian
from tools.openssl import openssl_3_5, system_openssl

SYSTEM = """\
config_diagnostics = 1
openssl_conf = openssl_init
[openssl_init]
ssl_conf = tls
{init}
[tls]
system_default = policy
[policy]
Ciphersuites = TLS_AES_128_CCM_SHA256
"""
MOCK = PROGRAMS / "fastrand-mock.so"


class Host:
    """A version of OpenSSL, whose configuration includes a shipped file as the manual says."""

    def __init__(self, openssl, shipped, folder):
        self.openssl, self.shipped, self.folder = openssl, shipped, folder
        self.configure()

    def configure(self, module=None, init="", sections=""):
        text = SYSTEM.format(init=init) + f"{sections}\n.include {DROPIN / self.shipped}\n"
        if module:
            text += f"[fastrand_provider]\nmodule = {module}\n"
        (self.folder / "openssl.cnf").write_text(text)
        self.variables = {"OPENSSL_CONF": str(self.folder / "openssl.cnf")}

    def steps(self, *steps, **variables):
        command = (*self.openssl.loader, RAND_STEPS, *steps)
        return succeed(*command, **self.variables, **variables).stdout.splitlines()

    def calls_served(self, *steps):
        """Each line of output, and how many draws the provider made."""
        words = ("--no-openssl", "--no-preload", *self.openssl.loader, RAND_STEPS, *steps)
        output, routes = reported(*words, **self.variables)
        return output.splitlines(), routes.get("OpenSSL", (0, 0))[0]


def newer_openssl():
    if not on_debian() or platform.machine() != "x86_64":
        pytest.skip("OpenSSL 3.5 is fetched only on Debian for x86-64")
    return openssl_3_5()


@pytest.fixture(params=["system", "3.5", "3.5 random_provider"])
def host(request, tmp_path):
    openssl = system_openssl() if request.param == "system" else newer_openssl()
    shipped = "provider-3.5.cnf" if "random_provider" in request.param else "provider.cnf"
    return Host(openssl, shipped, tmp_path)


def assert_distinct_draws(lines):
    assert all(re.fullmatch("[0-9a-f]{32}", line) for line in lines), lines
    assert len(set(lines)) == len(lines) and "0" * 32 not in lines


def test_it_serves_public_and_private_bytes_in_threads_and_children(host):
    lines, calls = host.calls_served("bytes", "private", "thread", "child", "child", "bytes")
    assert_distinct_draws(lines)
    assert calls == len(lines) == 6


def test_the_systems_settings_and_the_default_provider_stay(host):
    ciphers = succeed(host.openssl.command, "ciphers", "-s", "-tls1_3", **host.variables)
    assert ciphers.stdout == "TLS_AES_128_CCM_SHA256\n"
    assert host.steps("server", "fetch=CTR-DRBG", "fetch=FASTRAND") == [
        *("fastrand", "default", "fastrand")
    ]


def test_openssl_works_when_the_module_is_missing(host):
    host.configure(module=host.folder / "gone.so")
    server, *draws = host.steps("server", "bytes", "private")
    assert server == "default"
    assert_distinct_draws(draws)
    assert succeed(host.openssl.command, "rand", "-hex", "4", **host.variables).stderr == ""


@pytest.mark.parametrize("draw", ["bytes", "private", "thread", "child"])
@pytest.mark.parametrize("step", ["add", "reseed", "personalize"])
def test_input_reaches_every_later_draw(host, step, draw):
    host.configure(module=MOCK)
    one, same, other = (host.steps(draw, f"{step}={text}", draw) for text in ("a", "a", "b"))
    assert one == same and one[0] == other[0] and one[1] != other[1]


@pytest.mark.parametrize(
    "steps", [("additional=a", "additional=b"), ("resistance=0", "resistance=1")]
)
def test_a_request_heeds_its_options(host, steps):
    host.configure(module=MOCK)
    one, same, other = (host.steps("bytes", step) for step in (steps[0], *steps))
    assert one == same and one[1] != other[1]


@pytest.mark.parametrize(("algorithm", "most"), [("aes128", 128), ("aes192", 192), ("blake3", 256)])
def test_it_claims_only_the_strength_that_it_has(host, algorithm, most):
    met, refused = host.steps(
        f"strength={most}", f"strength={most + 1}", FASTRAND_ALGORITHM=algorithm
    )
    assert_distinct_draws([met])
    assert refused == "failed: the generator is weaker than the strength asked for"


def test_another_drbg_can_take_its_seed_from_it(host):
    lines, calls = host.calls_served("chained", "chained")
    assert_distinct_draws(lines)
    assert calls >= 2


def test_without_entropy_it_fails_and_does_not_abort(host):
    assert host.steps("refuse", "bytes", "private") == 2 * [
        "failed: the getrandom system call is missing or refused"
    ]


def test_it_offers_nothing_where_fips_is_required(host):
    host.configure(init="alg_section = rules", sections="[rules]\ndefault_properties = fips=yes")
    (line,), calls = host.calls_served("bytes")
    assert line.startswith("failed") and calls == 0


@pytest.mark.parametrize("shipped", ["provider.cnf", "provider-3.5.cnf"])
@pytest.mark.parametrize("when", ["configured", "later"])
def test_beside_the_fips_provider_openssl_works_and_it_serves_nothing(tmp_path, shipped, when):
    host = Host(newer_openssl(), shipped, tmp_path)
    module, installed = host.openssl.modules / "fips.so", tmp_path / "fips.cnf"
    succeed(host.openssl.command, "fipsinstall", "-module", module, "-out", installed)
    settings = installed.read_text() + f"module = {module}\n"
    if when == "later":
        settings = settings.replace("activate = 1", "")
    host.configure(init="providers = loaded", sections=f"[loaded]\nfips = fips_sect\n{settings}")
    steps = ["load=fips", "fips"] if when == "later" else []
    (*draws, server), calls = host.calls_served(*steps, "bytes", "private", "server")
    assert_distinct_draws(draws)
    assert server != "fastrand" and calls == 0


def test_the_module_needs_only_libc_and_exports_one_name():
    module = DROPIN / "fastrand.so"
    needed = re.findall(r"NEEDED.*\[(\w+)", succeed("readelf", "-d", module).stdout)
    assert "libc" in needed and "libcrypto" not in needed
    exported = succeed("nm", "-D", "--defined-only", "--format=just-symbols", module).stdout
    assert exported.split() == ["OSSL_provider_init"]


def test_nothing_changes_without_a_configuration():
    assert attempt(RAND_STEPS, "server", OPENSSL_MODULES=str(DROPIN)).stdout == "default\n"
