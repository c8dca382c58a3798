"""A 32-bit library, command and daemon on a 64-bit kernel with the module."""

import json
import re
from pathlib import Path

from tests.builds.toolchains import each_of
from tests.package.support import VERSION, run
from tests.vm.daemon_support import eventually
from tests.vm.helpers import load, number
from tests.vm.targets import TARGETS


def add_with_libraries(image, tools, product):
    *runner, program = tools.command(product)
    image.add_file(f"/usr/bin/{product}", program, 0o755)
    image.add_file("/lib/ld-linux.so.2", runner[0], 0o755)
    for name, path in re.findall(r"(lib\S+) => (\S+)", run(*runner, "--list", program)):
        image.add_file(f"/lib/{name}", Path(path), 0o755)


@each_of("i386")
def test_the_daemon_feeds_it_and_the_library_follows_it(tools):
    target = TARGETS["6.12"]
    image = target.image()
    # The daemon brings Jansson, which the command opens at run time.
    for product in ("fastrand", "fastrandd"):
        add_with_libraries(image, tools, product)
    with target.boot(image, cpus=1) as guest:
        load(guest)
        guest.run("echo 'interval = 100ms' >/tmp/config; fastrandd -c /tmp/config 2>/tmp/log &")
        eventually(lambda: guest.run("fastrand uuid") and number(guest, "counters/reseeds_feed"))
        report = json.loads(guest.attempt("fastrand status --json").output)
        daemon = report["daemon"]["status"]
        assert (daemon["healthy"], daemon["io"]) == (True, "io_uring")
        assert report["module"]["version"] == VERSION
        guest.run("fastrand reseed")
        guest.run("""
            fastrand bytes >/dev/null &
            until grep -q /dev/fastrand /proc/$!/maps; do kill -0 $!; sleep 0.2; done
            kill $!""")
