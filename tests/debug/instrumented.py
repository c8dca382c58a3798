"""What only the debug kernel can show. The name of this file keeps it out of `make test`."""

import pytest

from tests.vm.helpers import BACKENDS, NODES, image_with, load, unload
from tests.vm.targets import TARGETS
from tools.guest.machine import GuestError

TARGET = TARGETS["6.12"]

REPORTS = {
    "overrun": "KASAN: slab-out-of-bounds",
    "shift": "UBSAN: shift-out-of-bounds",
    "lock-order": "circular locking dependency",
    "atomic-sleep": "sleeping function called from invalid context",
    "leak": r'unreferenced object .*size 64.*\s+comm "insmod"',
}


@pytest.mark.parametrize("bug", REPORTS)
def test_a_planted_bug_fails_its_guest(bug):
    image = TARGET.image()
    image.add_file("/bug.ko", TARGET.kernel.module(test_build=True).with_name("planted_bug.ko"))
    with pytest.raises(GuestError, match=REPORTS[bug]), TARGET.boot(image) as guest:
        guest.run(f"insmod /bug.ko bug={bug}")


@pytest.fixture(scope="module")
def guest():
    with TARGET.boot(image_with(TARGET, "starve")) as guest:
        # That brings in the drivers, which later loads then need not ask modprobe for.
        load(guest)
        unload(guest)
        guest.run("""
            echo >/proc/sys/kernel/modprobe
            mount -t debugfs debugfs /sys/kernel/debug; cd /sys/kernel/debug
            echo 0 >failslab/verbose; echo 0 >fail_page_alloc/verbose
            echo N >fail_page_alloc/ignore-gfp-highmem; echo 0 >fail_page_alloc/min-order
        """)
        yield guest


@pytest.mark.parametrize("task", ["loader", "cpuhp/0", "cpuhp/1"])
@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("allocator", ["failslab", "fail_page_alloc"])
def test_each_allocation_of_a_load_may_fail(guest, allocator, backend, task):
    """Each CPU's memory is allocated by its hotplug thread."""
    # One allocator at a time, since the slabs' own need for pages would shift the numbering.
    guest.run(f"""
        cd /sys/kernel/debug; for each in fail*/ignore-gfp-wait; do echo Y >$each; done
        echo N >{allocator}/ignore-gfp-wait
    """)
    pid = "0" if task == "loader" else guest.run(f"grep -lx {task} /proc/*/comm").split("/")[2]
    nodes = " ".join(f"/dev/{node}" for node in ("fastrand", *NODES))
    output = guest.run(
        f"CMOCKA_TEST_ABORT=1 starve {pid} $(modinfo -n fastrand) backend={backend} {nodes}",
        timeout=1800,
    )
    print(output)
    assert int(output.split()[0]) >= (len(NODES) if allocator == "failslab" else 1)
