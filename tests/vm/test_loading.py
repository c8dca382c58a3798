"""Loading and unloading: parameters, the choice of drivers, self-tests and memory."""

import re

import pytest

from tests.vm.helpers import (
    BACKENDS,
    SYSFS,
    TEST_MODULE,
    assert_no_trace,
    cases,
    image_with,
    load,
    need_node,
    read_hex,
    refused_load,
    run_case,
    shown,
    unload,
)
from tools.paths import ROOT

FAST_AES = r"ctr-aes-(aesni.*|vaes.*|ce)"
AES_MODULES = "aesni_intel aes_neon_bs aes_neon_blk aes_ce_blk aes_ce_cipher"


@pytest.fixture(scope="module")
def guest(target):
    with target.boot(image_with(target, "uniqueness", test_build=True)) as guest:
        yield guest


@pytest.fixture
def fast_aes(target):
    if not target.aes_instructions:
        pytest.skip("this CPU has no AES instructions")


@pytest.fixture
def fake_cipher(target, guest):
    """Loads a faulty driver."""
    if target.fips:
        pytest.skip("with fips=1 the kernel takes no untested driver")

    def load_fake(parameters):
        unload(guest)
        guest.run(f"insmod /test/fake_cipher.ko {parameters}")

    yield load_fake
    unload(guest)
    guest.run("rmmod fake_cipher")


def test_the_log_and_sysfs_name_the_vectorised_drivers(target, guest, fast_aes):
    log = load(guest)
    assert shown(guest, "generator") == "aes256"
    assert shown(guest, "backend") == "kernel"
    assert re.fullmatch(FAST_AES, shown(guest, "driver"))
    assert f"/dev/fastrand: aes256 on {shown(guest, 'driver')}" in log
    assert "timing" not in log
    assert guest.run("cat /sys/module/fastrand/version") == (ROOT / "VERSION").read_text().strip()
    if not target.fips:
        assert re.match("chacha20-(simd|neon|lib)", guest.run(f"cat {SYSFS}-chacha20/driver"))


def test_the_builtin_back_end_runs_vector_code(target, guest, fast_aes):
    load(guest, "backend=builtin")
    assert shown(guest, "backend") == "builtin"
    assert "portable" not in guest.run(f"cat {SYSFS}*/driver")
    if target.machine.vaes:
        assert shown(guest, "driver") == "aes-vaes256"


def test_a_builtin_cipher_that_fails_its_self_test_is_passed_over(guest, fast_aes):
    load(guest, "backend=builtin algorithm=aes256")
    best = shown(guest, "driver")
    log = load(guest, f"backend=builtin algorithm=aes256 spoil={best}", test_build=True)
    assert f"self-test of aes256 on {best} failed: wrong answer" in log
    assert shown(guest, "driver") != best
    assert len(read_hex(guest)) == 32


@pytest.mark.parametrize("command", ["modprobe fastrand", "insmod $(modinfo -n fastrand)"])
def test_the_fast_driver_is_bound_though_it_was_not_loaded(guest, fast_aes, command):
    unload(guest)
    guest.run("for name in aesni_intel aes_ce_blk; do rmmod $name 2>/dev/null || true; done")
    assert not re.search(f": {FAST_AES}", guest.run("cat /proc/crypto"))
    guest.run(command)
    assert re.fullmatch(FAST_AES, shown(guest, "driver"))


def test_an_offload_engine_is_passed_over(guest, fast_aes, fake_cipher):
    fake_cipher("name=ctr-aes-fake offload=1")
    assert "passing over ctr-aes-fake" in load(guest)
    assert re.fullmatch(FAST_AES, shown(guest, "driver"))


@pytest.mark.parametrize("name", ["ctr-aes-fake", "ctr-aes-aesni-fake"])
def test_a_driver_that_may_sleep_gives_way_to_the_builtin_cipher(guest, fake_cipher, name):
    """The guest fails if the kernel reports a sleep under the lock."""
    fake_cipher(f"name={name} sleeping=1")
    log = load(guest, "algorithm=aes256")
    assert read_hex(guest) != read_hex(guest)
    assert f"passing over {name}, which may sleep" in log
    assert f"aes256 will run on the builtin {shown(guest, 'driver')} instead" in log
    assert shown(guest, "backend") == "builtin"
    assert shown(guest, "../fastrand-chacha20/backend") == "kernel"


def test_arm64_without_aes_instructions_never_runs_neonbs(target, guest):
    if not target.kernel.is_arm64 or target.aes_instructions:
        pytest.skip("ctr-aes-neonbs is the best driver only on arm64 without AES instructions")
    unload(guest)
    guest.run("modprobe aes_neon_bs")
    assert "passing over ctr-aes-neonbs, which may sleep" in load(guest)
    assert shown(guest, "generator") == "chacha20"
    assert shown(guest, "../fastrand-aes/driver") == "aes-portable"
    assert read_hex(guest, "fastrand-aes") != read_hex(guest, "fastrand-aes")


def load_without(guest, modules):
    """Loads the module while the kernel has none of these, and can load none."""
    unload(guest)
    return guest.run(f"""
        for name in {modules}; do rmmod $name 2>/dev/null || true; done
        echo >/proc/sys/kernel/modprobe; trap 'echo /sbin/modprobe >/proc/sys/kernel/modprobe' EXIT
        insmod $(modinfo -n fastrand); dmesg
    """)


def test_a_cipher_that_the_kernel_lacks_runs_on_the_builtin_one(target, guest):
    need_node(target, "fastrand-chacha20")
    load(guest)
    log = load_without(guest, "chacha_x86_64 chacha_neon chacha_generic chacha")
    driver = shown(guest, "../fastrand-chacha20/driver")
    assert "the kernel has no usable chacha20" in log
    assert f"chacha20 will run on the builtin {driver} instead" in log
    assert shown(guest, "../fastrand-chacha20/backend") == "builtin"
    assert read_hex(guest, "fastrand-chacha20") != read_hex(guest, "fastrand-chacha20")


def test_the_library_driver_has_aes_instructions_if_the_cpu_has(target, guest, request):
    """Its name is the same either way. A fake stands in where the kernel is too old for it."""
    if "ctr-aes-lib" not in guest.run("cat /proc/crypto"):
        request.getfixturevalue("fake_cipher")("name=ctr-aes-lib")
    log = load_without(guest, AES_MODULES)
    assert shown(guest, "../fastrand-aes/driver") == "ctr-aes-lib"
    assert shown(guest, "generator") == ("aes256" if target.aes_instructions else "chacha20")
    assert "timing" not in log
    read_hex(guest, "fastrand-aes")
    assert ("timing" in guest.run("dmesg")) != target.aes_instructions


def test_a_table_based_driver_has_no_aes_instructions_whatever_the_cpu_has(target, guest):
    need_node(target, "fastrand-chacha20")
    if "aes-generic" not in guest.run("cat /proc/crypto"):
        pytest.skip("this kernel has no driver that is always table-based")
    guest.run("modprobe ctr")
    load_without(guest, AES_MODULES)
    assert shown(guest, "../fastrand-aes/driver") == "ctr(aes-generic)"
    assert shown(guest, "generator") == "chacha20"


def test_modprobe_sees_every_soft_dependency(guest):
    """It heeds only a module's first."""
    (names,) = guest.run("modinfo -F softdep fastrand").splitlines()
    assert re.fullmatch(r"pre: aes\S+ chacha\S+ vmgenid", names)


def test_one_wrong_bit_in_the_self_test_rules_a_driver_out(guest, fake_cipher):
    fake_cipher("wrong=1")
    assert re.search(r"self-test of aes256 on ctr-aes-\S+ failed: wrong answer", load(guest))
    assert shown(guest, "../fastrand-aes/backend") == "builtin"


def test_a_cipher_that_starts_failing_gives_errors_and_no_bytes(guest, fake_cipher):
    fake_cipher("")
    load(guest, "algorithm=aes256")
    assert len(read_hex(guest)) == 32
    guest.run("echo 1 >/sys/module/fake_cipher/parameters/failing")
    for size in (8192, 16):
        result = guest.attempt(f"taskset 1 dd if=/dev/fastrand of=/tmp/out bs={size} count=1")
        assert "Input/output error" in result.output
        assert guest.run("wc -c </tmp/out") == "0"
    guest.run("echo 0 >/sys/module/fake_cipher/parameters/failing")
    assert len(read_hex(guest)) == 32


@pytest.mark.parametrize(
    ("typed", "generator", "aes"),
    [
        ("aes128", "aes128", "aes128"),
        ("AES-192", "aes192", "aes192"),
        ("chacha20", "chacha20", "aes256"),
        ("blake3", "blake3", "aes256"),
    ],
)
def test_algorithm(target, guest, typed, generator, aes):
    need_node(target, f"fastrand-{generator}")
    load(guest, f"algorithm={typed} personalization=rack-7")
    assert guest.run(f"cat {SYSFS}/generator {SYSFS}-aes/generator").split() == [generator, aes]
    assert read_hex(guest) != read_hex(guest)


@pytest.mark.parametrize("backend", ["kernel", "builtin"])
def test_fastest_follows_the_drivers(target, guest, backend):
    load(guest, f"algorithm=Fastest backend={backend}")
    assert guest.run("cat /sys/module/fastrand/parameters/algorithm") == "fastest"
    aes = shown(guest, "../fastrand-aes/driver")
    blake3 = guest.attempt(f"cat {SYSFS}-blake3/driver")
    is_outrun = not target.aes_instructions or ("avx512" in blake3.output and "vaes" not in aes)
    is_offered = blake3.status == 0
    assert shown(guest, "generator") == ("blake3" if is_offered and is_outrun else "aes256")
    assert read_hex(guest) != read_hex(guest)


def test_each_cpu_and_each_load_starts_from_its_own_seed(target, guest):
    """The reads are long, since a short one would have the kernel's bytes XORed over it."""
    read = "dd if=/dev/fastrand bs=4096 count=1 2>/dev/null | md5sum"
    first_reads = []
    for _ in range(2):
        load(guest)
        first_reads += [guest.run(f"taskset {1 << n:x} {read}") for n in range(target.machine.cpus)]
    assert len(set(first_reads)) == len(first_reads)


@pytest.mark.parametrize("size", [0, 64, 8192])
def test_no_repeats_at_any_buffer_size(guest, size):
    load(guest, f"buffer_size={size}")
    run_case(guest, cases("uniqueness")[0])


@pytest.mark.parametrize(
    ("parameter", "cause"),
    [
        ("algorithm=des", "algorithm must be aes128"),
        ("backend=gpu", "backend must be kernel or builtin"),
        ("reseed_interval=0", "reseed_interval must be a whole number from 1 to 86400"),
        ("reseed_interval=5min", "reseed_interval must be a whole number"),
        ("reseed_bytes=-1", "reseed_bytes must be a whole number from 65536"),
        ("reseed_requests=281474976710657", "reseed_requests must be a whole number from 1 to"),
        ("buffer_size=16384", "buffer_size must be a whole number from 0 to 8192"),
        ("buffer_size=100", "buffer_size must be a multiple of 64"),
        ("prediction_resistance=maybe", "invalid for parameter `prediction_resistance'"),
        (f"personalization={'x' * 129}", "personalization: string doesn't fit in 128"),
    ],
    ids=lambda value: value[:24],
)
def test_a_bad_parameter_refuses_the_load(guest, parameter, cause):
    assert cause in refused_load(guest, parameter)


def test_no_per_cpu_memory_refuses_the_load(guest):
    assert "cannot start (error -12)" in refused_load(guest, "no_percpu_memory=1", test_build=True)


def test_no_node_opens_while_the_load_can_still_fail(guest):
    unload(guest)
    output = guest.run(f"""
        insmod {TEST_MODULE} stall_last_node=1 2>/dev/null &
        until [ -e /dev/fastrand-aes ]; do sleep 0.1; done
        for node in ctl aes; do dd if=/dev/fastrand-$node count=0 || true; done
        echo 0 >/sys/module/fastrand/parameters/stall_last_node
        ! wait $!
    """)
    assert_no_trace(guest)
    assert [line.split(": ")[-1] for line in output.splitlines()] == ["No such device"] * 2


def test_a_load_that_fails_outlasts_an_open_in_flight(guest):
    unload(guest)
    state = guest.run(f"""
        insmod {TEST_MODULE} stall_last_node=1 open_in_flight=1 2>/dev/null &
        until [ -e /dev/fastrand-aes ]; do sleep 0.1; done
        echo 0 >/sys/module/fastrand/parameters/stall_last_node
        while [ -e /dev/fastrand-ctl ]; do sleep 0.1; done
        sleep 1; cat /sys/module/fastrand/initstate
        echo 0 >/sys/module/fastrand/parameters/open_in_flight
        ! wait $!
    """)
    assert state == "coming"
    assert_no_trace(guest)


def test_a_bad_value_at_run_time_keeps_the_old_one(guest):
    load(guest)
    file = "/sys/module/fastrand/parameters/reseed_interval"
    assert guest.attempt(f"echo 0 >{file}").status != 0
    assert guest.run(f"cat {file}") == "60"


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_cpu_takes_at_most_64_kib_with_the_largest_buffers(guest, backend):
    """Each CPU's memory is allocated by its hotplug thread, and by one per-CPU allocation."""
    if guest.image.kernel.has_option("KASAN"):
        pytest.skip("KASAN's red zones swell every allocation")
    load(guest, f"backend={backend}")
    unload(guest)
    trace = guest.run(f"""
        mount | grep -q tracefs || mount -t tracefs tracefs /sys/kernel/tracing
        cd /sys/kernel/tracing
        echo 'comm == "cpuhp/0"' >events/kmem/kmalloc/filter
        echo 'kmem:kmalloc percpu:percpu_alloc_percpu' >set_event; echo >trace
        modprobe fastrand backend={backend} buffer_size=8192
        echo >set_event; grep -e kmalloc: -e percpu_alloc_percpu: trace
    """)
    sizes = [int(a or b) for a, b in re.findall(r"kmalloc:.*bytes_alloc=(\d+)| size=(\d+)", trace)]
    assert "percpu_alloc_percpu" in trace
    assert 24 * 1024 < sum(sizes) <= 64 * 1024


@pytest.mark.parametrize("rounds", [10, pytest.param(100, marks=pytest.mark.slow)])
def test_loads_and_unloads_among_readers(guest, rounds):
    load(guest)
    unload(guest)
    output = guest.run(
        f"""
        rm -f /tmp/stop /tmp/served-*
        # The drivers are loaded, and asking modprobe for them is most of an emulated load.
        echo >/proc/sys/kernel/modprobe; trap 'echo /sbin/modprobe >/proc/sys/kernel/modprobe' EXIT
        module=$(modinfo -n fastrand); PATH=/busybox
        for size in 16 40000; do
            while [ ! -e /tmp/stop ]; do
                dd if=/dev/fastrand bs=$size count=2 2>/dev/null && : >/tmp/served-$size || true
                usleep 50000
            done | wc -c >/tmp/total-$size &
        done
        for round in $(seq {rounds}); do
            insmod $module
            # Readers can miss every short stay, so the first lasts until both have read.
            until [ -e /tmp/served-16 ] && [ -e /tmp/served-40000 ]; do usleep 50000; done
            until rmmod fastrand 2>/dev/null; do :; done
        done
        touch /tmp/stop; wait; cat /tmp/total-*
        """,
        timeout=900,
    )
    small, large = map(int, output.split())
    assert small >= 2 * 16 and large >= 2 * 40000
    assert guest.run("dmesg | grep -c 'self-tests passed'") == str(rounds)
