"""The module under stress and misuse. The name of this file keeps it out of `make test`."""

import os
import time
from collections import Counter
from contextlib import contextmanager

import pytest

from tests.lib.binding import PROGRAMS
from tests.vm.cloning import FINISH_BURSTS, START_BURSTS
from tests.vm.helpers import BACKENDS, LOUD, NODES, SYSFS, image_with, load, read_hex, unload
from tests.vm.targets import TARGETS

TARGET = TARGETS["6.12"]
STRESS_SECONDS = int(os.environ.get("STRESS_SECONDS", "600"))


@contextmanager
def checked_guest(program):
    arguments = ["rcupdate.rcu_expedited=1"]
    image = image_with(TARGET, program)
    image.add_program("setpriv")
    with TARGET.boot(image, kernel_arguments=arguments) as guest:
        yield guest
        unload(guest)


def test_readers_under_every_disturbance():
    with checked_guest("stress") as guest:
        load(guest)
        guest.run("""
            (set +e; stress $(modinfo -n fastrand); echo $? >/tmp/status) >/tmp/counts 2>&1 &
        """)
        counts, end = Counter(), time.monotonic() + STRESS_SECONDS
        while time.monotonic() < end and guest.attempt("[ -e /tmp/status ]").status:
            time.sleep(15)
            guest.suspend_and_wake()
            counts["suspends"] += 1
        output = guest.run("""
            touch /tmp/stop; until [ -s /tmp/status ]; do sleep 1; done
            cat /tmp/counts; exit $(cat /tmp/status)
        """)
    for name, count in map(str.split, output.splitlines()):
        counts[name] += int(count)
    print(dict(counts))
    assert all(counts.values())


def reseeds(guest):
    """Without those that a reader asks for, or earns by its bytes or by reading in a new tick."""
    causes = "requests clone resume feed forced hotplug"
    return guest.run(f"""
        cat {SYSFS}/generation; for cause in {causes}; do cat {SYSFS}/counters/reseeds_$cause; done
    """)


@pytest.fixture(scope="module")
def user_guest():
    with checked_guest("misuse") as guest:
        yield guest


@pytest.mark.parametrize("backend", BACKENDS)
def test_an_ordinary_users_random_calls(user_guest, backend):
    load(user_guest, f"backend={backend} reseed_interval=86400")
    before = reseeds(user_guest)
    for seed, node in enumerate(NODES, len(NODES) * BACKENDS.index(backend)):
        output = user_guest.run(f"{LOUD} NODE=/dev/{node} misuse {seed} 10000", timeout=900)
        for kind, succeeded, refused in map(str.split, output.splitlines()):
            assert int(succeeded) > 100 and int(refused) > 100, kind
    assert reseeds(user_guest) == before


def test_a_writer_costs_another_cpus_reader_no_reseed(user_guest):
    load(user_guest, "reseed_interval=86400")
    before = reseeds(user_guest)
    user_guest.run("""
        taskset 1 setpriv --reuid 1000 --regid 1000 --clear-groups \\
            sh -c 'until [ -e /tmp/done ]; do echo x >/dev/fastrand || exit; done' &
        taskset 2 dd if=/dev/fastrand of=/dev/null bs=64 count=20000 2>/dev/null
        touch /tmp/done; wait $!
    """)
    assert reseeds(user_guest) == before
    user_guest.run("echo x >/dev/fastrand-ctl")
    assert reseeds(user_guest) != before, "the control: a feed does count"


def test_two_resumes_of_one_hibernation_image_diverge(tmp_path):
    """The blind process cannot see the device. OpenSSL shows that the image is one and the same."""
    disk = tmp_path / "swap"
    with disk.open("wb") as file:
        file.truncate(1 << 30)
    image = TARGET.image()
    image.add_program(PROGRAMS / "steps")
    image.add_program(TARGET.programs / "bursts")
    image.add_modules("virtio_blk")

    def boot(drive_options):
        return TARGET.boot(
            image,
            kernel_arguments=["hibernate=nocompress", "vdso=0"],
            qemu_arguments=["-no-shutdown", "-drive", f"file={disk},format=raw,{drive_options}"],
        )

    with boot("if=virtio") as guest:
        load(guest, "reseed_interval=86400")
        guest.run("""
            modprobe virtio_blk; mkswap /dev/vda; swapon /dev/vda; mkdir /empty; cd /tmp
            steps draw await=/empty/go draw >thread &
            steps instance draw await=/empty/go draw >instance &
            steps chroot=/empty draw await=/go draw >blind &
            until [ -s thread -a -s instance -a -s blind ]; do sleep 0.1; done
            mkdir bursts
        """)
        for name in ("getrandom", "openssl"):
            guest.run(START_BURSTS.format(name=name, command=f"bursts {name}"))
        for node in NODES:
            read_hex(guest, node)
        guest.send("echo shutdown >/sys/power/disk; echo disk >/sys/power/state")
        guest.wait_for_state("shutdown")

    outputs = []
    for _ in range(2):
        with boot("if=virtio,snapshot=on") as guest:
            # The answer comes from the resumed guest, whose command above has then returned.
            guest.run("modprobe virtio_blk; echo /dev/vda >/sys/power/resume; false")
            drawn = {node: read_hex(guest, node) for node in NODES}
            for name in ("getrandom", "openssl"):
                drawn[name] = guest.run(FINISH_BURSTS.format(name=name))
            guest.run("""
                cd /tmp; : >/empty/go
                until [ $(cat thread instance blind | wc -l) = 6 ]; do sleep 0.1; done
            """)
            for name in ("thread", "instance", "blind"):
                drawn[name] = guest.run(f"tail -n 1 /tmp/{name}")
            outputs.append(drawn)
    first, second = outputs
    assert [name for name in first if first[name] == second[name]] == ["openssl"]
