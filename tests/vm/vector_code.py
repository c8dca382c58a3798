"""The module's vector code: its width, and the caller's registers.

The name of this file keeps it out of `make test`. `make test-matrix` runs it.
"""

import pytest

from tests.vm.helpers import (
    BACKENDS,
    NODES,
    SYSFS,
    cases,
    image_with,
    load,
    need_node,
    run_case,
    unload,
)


@pytest.fixture(scope="module")
def guest(target):
    with target.boot(image_with(target, "registers")) as guest:
        yield guest


@pytest.mark.parametrize(
    ("command", "drivers"),
    [
        ("insmod $(modinfo -n fastrand)", ["aes-vaes256", "blake3-avx2", "chacha20-avx2"]),
        ("modprobe fastrand", ["aes-vaes512", "blake3-avx512", "chacha20-avx512"]),
    ],
)
def test_ice_lake_runs_512_bit_code_only_on_request(target, guest, command, drivers):
    """The request is on this machine's kernel command line, which insmod does not read."""
    if not target.bochs:
        pytest.skip("only Bochs emulates AVX-512")
    unload(guest)
    guest.run(f"{command} backend=builtin")
    assert guest.run(f"cat {SYSFS}-*/driver").split() == drivers


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("node", NODES)
@pytest.mark.parametrize("case", cases("registers"))
def test_registers(target, guest, backend, node, case):
    need_node(target, node)
    load(guest, f"backend={backend}")
    run_case(guest, case, f"NODE=/dev/{node}")
