"""The shipped module's nodes, as programs use them."""

import pytest

from tests.vm.helpers import (
    BACKENDS,
    NODES,
    RESTORE_PARAMETERS,
    cases,
    image_with,
    load,
    need_node,
    run_case,
)

PROGRAMS = ["reading", "fairness", "uniqueness", "interface"]


@pytest.fixture(scope="module")
def machine(target):
    image = image_with(target, *PROGRAMS, *([] if target.kernel.is_arm64 else ["compat32"]))
    with target.boot(image) as guest:
        yield guest


@pytest.fixture(scope="module", params=BACKENDS)
def loaded(machine, request):
    load(machine, f"backend={request.param}")
    return machine


@pytest.fixture
def guest(loaded):
    loaded.run(RESTORE_PARAMETERS)
    return loaded


@pytest.mark.parametrize("case", cases("reading", "interface"))
def test_default_node(guest, case):
    run_case(guest, case)


@pytest.mark.parametrize(
    "case",
    [
        pytest.param(case, marks=[pytest.mark.slow] if "gibibyte" in case else [])
        for case in cases("fairness")
    ],
)
def test_fairness(guest, case):
    run_case(guest, case, timeout=900)


@pytest.mark.parametrize("node", NODES)
@pytest.mark.parametrize("case", [*cases("uniqueness"), cases("reading")[0]])
def test_each_generator(target, guest, node, case):
    need_node(target, node)
    run_case(guest, case, f"NODE=/dev/{node}")


def test_a_32_bit_caller(target, guest):
    if target.kernel.is_arm64:
        pytest.skip("the 32-bit program is for x86")
    assert guest.attempt("compat32").status == 0


def test_cat(guest):
    assert int(guest.run("cat /dev/fastrand | head -c 300000 | gzip | wc -c")) > 300000


def test_reads_allocate_nothing(guest):
    def allocations(reads):
        return guest.run(f"""
            mount | grep -q tracefs || mount -t tracefs tracefs /sys/kernel/tracing
            cd /sys/kernel/tracing
            echo 'comm == "dd"' >events/kmem/kmalloc/filter; echo 1 >events/kmem/kmalloc/enable
            echo >trace
            for size in 16 5000 70000; do
                dd if=/dev/fastrand of=/dev/null bs=$size count={reads} 2>/dev/null
            done
            echo 0 >events/kmem/kmalloc/enable
            grep -c kmalloc: trace || true
        """)

    guest.run("echo 1 >/sys/module/fastrand/parameters/reseed_requests")
    assert int(allocations(100)) < int(allocations(1)) + 50
