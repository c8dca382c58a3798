"""What only the debug kernel can show. The name of this file keeps it out of `make test`."""

import pytest

from tests.vm.helpers import LOUD, NODES, image_with, load, unload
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
    image = image_with(TARGET, test_build=True)
    with pytest.raises(GuestError, match=REPORTS[bug]), TARGET.boot(image) as guest:
        guest.run(f"insmod /test/planted_bug.ko bug={bug}")


# Only what a module's code asks for is failed. The slabs' own need for pages is left out: it
# differs from load to load, so it would shift the numbering, and some allocation would be missed.
# ACPI's search for a device is left out too: each of its hundreds of allocations would cost a load.
AIM_AT_MODULES = """
    mount -t debugfs debugfs /sys/kernel/debug; cd /sys/kernel/debug
    for file in fail*/ignore-gfp-* fail*/verbose fail*/min-order; do echo 0 >$file; done
    for file in fail*/stacktrace-depth; do echo 32 >$file; done
    for file in fail*/require-start; do echo 0xffffffffa0000000 >$file; done
    set -- $(grep -A1 ' ___slab_alloc$' /proc/kallsyms)
    echo 0x$1 >fail_page_alloc/reject-start; echo 0x$4 >fail_page_alloc/reject-end
    set -- $(grep -A1 ' acpi_get_devices$' /proc/kallsyms)
    echo 0x$1 >failslab/reject-start; echo 0x$4 >failslab/reject-end
"""


@pytest.fixture(scope="module")
def guest():
    with TARGET.boot(image_with(TARGET, "starve")) as guest:
        # This brings in the drivers, which later loads then need not ask modprobe for.
        load(guest)
        unload(guest)
        guest.run("echo >/proc/sys/kernel/modprobe")
        guest.run(AIM_AT_MODULES)
        yield guest


@pytest.mark.parametrize("task", ["cpuhp/0", "cpuhp/1", "loader"])
def test_each_allocation_of_a_load_may_fail(guest, task):
    """A CPU's memory is allocated by its hotplug thread. backend=builtin adds no allocation."""
    pid = "0" if task == "loader" else guest.run(f"grep -lx {task} /proc/*/comm").split("/")[2]
    nodes = " ".join(f"/dev/{node}" for node in ("fastrand", *NODES))
    output = guest.run(f"{LOUD} starve {pid} $(modinfo -n fastrand) {nodes}", timeout=1800)
    print(output)
    assert int(output.split()[0]) > len(NODES), "fewer refusals than a CPU has buffers"
