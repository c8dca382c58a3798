"""A guest that, on a kernel with kmemleak, also fails if it ends with memory leaked."""

from tools.guest.machine import Guest, GuestError

# kmemleak reports a block that is five seconds old and that two scans found unchanged.
SCAN = """
    rmmod fastrand 2>/dev/null || true
    mount | grep -q debugfs || mount -t debugfs debugfs /sys/kernel/debug
    echo scan >/sys/kernel/debug/kmemleak; sleep 5; echo scan >/sys/kernel/debug/kmemleak
    cat /sys/kernel/debug/kmemleak
"""


class LeakCheckedGuest(Guest):
    def check_at_end(self):
        checked = self.image.kernel.has_option("DEBUG_KMEMLEAK")
        if checked and self.monitor("query-status")["running"] and (leaks := self.run(SCAN)):
            raise GuestError(f"the guest's kernel leaked:\n{leaks[:6000]}")
        super().check_at_end()
