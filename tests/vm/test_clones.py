"""One snapshot, restored twice: what the clones share, and what the module says it can promise."""

from tests.vm.helpers import need_option
from tests.vm.targets import TARGETS
from tools.guest.clones import DRAW_PORTS, DRAWER, VMGENID, Drawer, find_shared_draws


def test_the_count_sees_a_source_that_repeats_and_the_kernels_report():
    target = TARGETS["6.12"]
    need_option(target.kernel, "VMGENID")
    image = target.image()
    image.add_program(DRAWER)
    drawers = [Drawer("openssl", cpu=0), Drawer("getrandom", cpu=1, uid=1000)]
    with target.boot(image, qemu_arguments=[*VMGENID, *DRAW_PORTS], memory_mib=256) as guest:
        openssl, getrandom = find_shared_draws(guest, drawers, await_report=True)
    assert openssl.shared_though_reported > 100
    assert getrandom.reported >= 3000 and getrandom.shared_though_reported == 0
