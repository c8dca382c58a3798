"""Under `fastrand run` OpenSSL keeps its configuration, its providers and its FIPS module."""

import os
import shutil
import tempfile

import pytest

from tests.dropin.support import COMMAND, DROPIN, RAND_STEPS, reported, succeed
from tests.dropin.test_provider import assert_distinct_draws, newer_openssl
from tools.openssl import system_openssl

SUITE = "TLS_AES_128_CCM_SHA256"
POLICY = f"""\
openssl_conf = own_name
[own_name]
ssl_conf = tls
[tls]
system_default = policy
[policy]
Ciphersuites = {SUITE}
"""
SHOW_POLICY = "openssl ciphers -s -tls1_3"


@pytest.fixture(params=["system", "3.5"])
def openssl(request):
    return system_openssl() if request.param == "system" else newer_openssl()


def configured(folder, init):
    (folder / "openssl.cnf").write_text(f"openssl_conf = init\n[init]\n{init}")
    return {"OPENSSL_CONF": str(folder / "openssl.cnf")}


def test_it_serves_each_version_in_threads_and_children(openssl):
    steps = ("bytes", "private", "thread", "child", "add=x", "bytes", "server")
    output, routes = reported(*openssl.loader, RAND_STEPS, *steps)
    *draws, server = output.splitlines()
    assert_distinct_draws(draws)
    assert (server, routes["OpenSSL"][0]) == ("fastrand", len(draws))


@pytest.mark.parametrize(
    "text", [POLICY, POLICY.replace("\n", "\r\n"), f"\ufeff{POLICY}"], ids=["plain", "crlf", "bom"]
)
def test_a_file_stays_in_force(tmp_path, text):
    (tmp_path / "my $own.cnf").write_text(text, newline="")
    script = f"{SHOW_POLICY}; {RAND_STEPS} bytes server | tail -1"
    output, _ = reported("sh", "-c", script, cwd=tmp_path, OPENSSL_CONF="my $own.cnf")
    assert output == f"{SUITE}\nfastrand\n"


@pytest.mark.parametrize(
    "script",
    [
        f'OPENSSL_CONF=<(echo "$TEXT") $RUN {SHOW_POLICY}',
        f"OPENSSL_CONF=later $RUN sh -c 'echo \"$TEXT\" >later; {SHOW_POLICY}'",
    ],
    ids=["pipe", "written-later"],
)
def test_so_does_one_that_cannot_be_read_in_advance(tmp_path, script):
    result = succeed("bash", "-c", script, cwd=tmp_path, TEXT=POLICY, RUN=f"{COMMAND} run")
    assert result.stdout == f"{SUITE}\n"


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can drop privileges")
def test_so_does_that_of_a_user_who_cannot_read_fastrand(tmp_path):
    shutil.copytree(DROPIN, tmp_path / "dropin", symlinks=True)
    command = shutil.copy(COMMAND, tmp_path)
    tmp_path.chmod(0o700)
    with tempfile.NamedTemporaryFile("w") as public:
        print(POLICY, file=public, flush=True)
        os.chmod(public.name, 0o644)
        user = ("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups")
        result = succeed(command, "run", *user, *SHOW_POLICY.split(), OPENSSL_CONF=public.name)
    assert result.stdout == f"{SUITE}\n"


@pytest.mark.parametrize("name", ["", "/nonexistent/openssl.cnf"])
def test_no_configuration_counts_as_an_empty_one(name):
    assert reported(RAND_STEPS, "bytes", OPENSSL_CONF=name)[1]["OpenSSL"] == (1, 16)


@pytest.mark.parametrize("included", [False, True])
def test_a_generator_that_the_configuration_chose_is_kept(tmp_path, openssl, included):
    init = "random = r\n[r]\nrandom = CTR-DRBG\n"
    if included:
        (tmp_path / "more").mkdir()
        (tmp_path / "more/random.cnf").write_text(init)
        init = f".include {tmp_path}/more\n"
    _, routes = reported(*openssl.loader, RAND_STEPS, "bytes", **configured(tmp_path, init))
    assert "OpenSSL" not in routes


def test_no_provider_is_added_to_a_list_without_the_default(tmp_path, openssl):
    variables = configured(tmp_path, "providers = p\n[p]\nbase = b\n[b]\nactivate = 1\n")
    program = (*openssl.loader, RAND_STEPS, "bytes", "available=default")
    assert reported(*program, **variables) == (succeed(*program, **variables).stdout, {})


@pytest.mark.parametrize("when", ["configured", "later", "after a draw"])
def test_nothing_is_served_beside_the_fips_provider(tmp_path, when):
    openssl = newer_openssl()
    module, installed = openssl.modules / "fips.so", tmp_path / "installed"
    succeed(openssl.command, "fipsinstall", "-module", module, "-out", installed)
    settings = installed.read_text() + f"module = {module}\n"
    steps = ["bytes", "private", "getrandom"]
    if when == "configured":
        variables = configured(tmp_path, f"providers = p\n[p]\nfips = fips_sect\n{settings}")
    else:
        # As a program does that names a file of its own.
        settings = settings.replace("activate = 1", "")
        path = configured(tmp_path, f"providers = p\n[p]\nfips = fips_sect\n{settings}")
        variables = {}
        steps = [f"configure={path['OPENSSL_CONF']}", "load=fips", "load=base", "fips", *steps]
    early = ["bytes"] if when == "after a draw" else []
    output, routes = reported(*openssl.loader, RAND_STEPS, *early, *steps, **variables)
    assert_distinct_draws(output.splitlines())
    assert routes == ({"OpenSSL": (1, 16)} if early else {})


@pytest.mark.parametrize("variable", ["OPENSSL_FORCE_FIPS_MODE", "GNUTLS_FORCE_FIPS_MODE"])
def test_nor_where_the_environment_forces_fips_mode(variable):
    assert reported(RAND_STEPS, "bytes", "getrandom", **{variable: "1"})[1] == {}


def test_a_service_needs_only_the_preload_and_works_without_its_file(tmp_path):
    preload = DROPIN / "libfastrand-preload.so"
    for path, server in ((preload, "fastrand"), (tmp_path / "gone.so", "default")):
        output = succeed(RAND_STEPS, "bytes", "server", LD_PRELOAD=str(path)).stdout
        assert output.split()[1] == server
