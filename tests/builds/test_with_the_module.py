"""Other toolchains' builds in a guest."""

import json
import re
from pathlib import Path

from tests.builds.toolchains import each_of
from tests.package.support import VERSION, make, run
from tests.vm.daemon_support import eventually
from tests.vm.helpers import NODES, load, number
from tests.vm.targets import TARGETS


def add_with_libraries(image, tools, product):
    *runner, program = tools.command(product)
    image.add_file(f"/usr/bin/{product}", program, 0o755)
    image.add_file("/lib/ld-linux.so.2", runner[0], 0o755)
    for name, path in re.findall(r"(lib\S+) => (\S+)", run(*runner, "--list", program)):
        image.add_file(f"/lib/{name}", Path(path), 0o755)


@each_of("i386")
def test_32_bit_programs_feed_and_follow_the_64_bit_module(tools):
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


@each_of("gcc-7")
def test_the_module_passes_its_self_tests_on_the_oldest_kernel(tools):
    target = TARGETS["5.10"]
    settings = (f"BUILD={tools.folder}", f"KDIR={target.kernel.headers}", f"CC={tools.compiler}")
    make("-j2", "kmod", *settings, "KCFLAGS=-Werror")
    image = target.image()
    image.add_file("/built.ko", tools.folder / "kmod" / target.kernel.release / "fastrand.ko")
    with target.boot(image, cpus=1) as guest:
        guest.run("insmod /built.ko backend=builtin")
        drivers = [guest.run(f"cat /sys/class/misc/{node}/driver") for node in NODES]
        assert drivers == ["aes-aesni", "chacha20-avx2", "blake3-avx2"]
        for node in NODES:
            assert int(guest.run(f"head -c 100000 /dev/{node} | gzip | wc -c")) > 100000
