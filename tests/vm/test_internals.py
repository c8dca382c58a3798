"""Through the test build: the ciphers' known answers, reseeds, and what stays in memory."""

import mmap
import os
from pathlib import Path

import pytest

from tests.vm.helpers import (
    BACKENDS,
    NODES,
    RESTORE_PARAMETERS,
    SYSFS,
    cases,
    image_with,
    load,
    need_node,
    run_case,
    shown,
    unload,
)

MEMORY_MIB = 192


@pytest.fixture(scope="module")
def machine(target):
    programs = ("vectors", "differential", "mixing", "reseeding", "residue", "spender", "health")
    image = image_with(target, *programs, test_build=True)
    if vectors := os.environ.get("FASTRAND_VECTORS"):
        for name in ("ctr_drbg", "chacha20"):
            image.add_tree(f"/vectors/{name}", Path(vectors) / name)
    memory_mib = MEMORY_MIB + 16 * target.machine.cpus
    # With fast short string moves, the kernel's copies pass no secret through a register.
    with target.boot(image, memory_mib=memory_mib, cpu_features=["-fsrm"]) as guest:
        yield guest


@pytest.fixture(scope="module", params=BACKENDS)
def backend(request):
    return request.param


@pytest.fixture
def guest(machine, backend):
    if machine.attempt("cat /sys/module/fastrand/parameters/backend").output != backend:
        load(machine, f"backend={backend} reseed_interval=3600 stopped_jiffies=1", test_build=True)
    return machine


@pytest.mark.parametrize("case", cases("vectors"))
def test_public_vectors(guest, vectors, case):
    run_case(guest, case, "FASTRAND_VECTORS=/vectors")


@pytest.mark.parametrize("case", cases("differential"))
def test_against_openssl_and_libsodium(guest, case):
    run_case(guest, case)


@pytest.mark.parametrize("node", NODES)
@pytest.mark.parametrize("case", cases("mixing", "residue"))
def test_each_node(target, guest, node, case):
    need_node(target, node)
    run_case(guest, case, f"NODE=/dev/{node}")


@pytest.mark.parametrize("case", cases("reseeding"))
def test_reseeding(guest, case):
    try:
        run_case(guest, case)
    finally:
        guest.run(RESTORE_PARAMETERS)


@pytest.mark.parametrize("case", cases("health"))
def test_self_tests_on_demand(target, machine, case):
    if target.fips:
        pytest.skip("with fips=1 the kernel takes no untested driver")
    unload(machine)
    machine.run("insmod /test/fake_cipher.ko")
    try:
        load(machine, "algorithm=aes256")
        run_case(machine, case)
        load(machine, "algorithm=aes256")
        assert shown(machine, "selftest") == "passed"
    finally:
        unload(machine)
        machine.run("rmmod fake_cipher")


def test_each_node_names_the_builtin_cipher_that_it_would_run(machine):
    load(machine, "backend=builtin")
    builtin = machine.run(f"cat {SYSFS}-*/driver")
    load(machine, "backend=kernel")
    assert machine.run(f"cat {SYSFS}-*/builtin_driver") == builtin
    unload(machine)


def test_the_shipped_module_has_no_test_entry(target):
    assert b"fr_test" in target.kernel.module(test_build=True).read_bytes()
    assert b"fr_test" not in target.kernel.module().read_bytes()


def found_in_memory(guest, secrets):
    """The names of the secrets of which any aligned 16 bytes are in the guest's memory."""
    dump = guest.folder / "memory"
    guest.monitor("dump-guest-memory", paging=False, protocol=f"file:{dump}")
    with dump.open("rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as memory:
        found = {
            name
            for name, secret in secrets.items()
            if any(memory.find(secret[at : at + 16]) >= 0 for at in range(0, len(secret), 16))
        }
    dump.unlink()
    return found


def test_memory_holds_no_output_no_old_key_and_after_unload_no_key(target, guest):
    secrets = {}
    try:
        for node in NODES[:1] if target.fips else NODES:
            for length in (16, 50000, 49152):
                printed = guest.run(f"""
                    rm -f /tmp/report; mkfifo /tmp/report
                    NODE=/dev/{node} spender {length} >/tmp/report & echo $! >>/tmp/spenders
                    cat /tmp/report
                """)
                for name, value in map(str.split, printed.splitlines()):
                    secrets[node, length, name] = bytes.fromhex(value)
        # The keys in use must be found, or the search proves nothing.
        in_use = {key: value for key, value in secrets.items() if key[1:] == (49152, "new_key")}
        assert in_use and found_in_memory(guest, secrets) == set(in_use)
        unload(guest)
        assert found_in_memory(guest, in_use) == set()
    finally:
        guest.run("kill $(cat /tmp/spenders); rm /tmp/spenders")
