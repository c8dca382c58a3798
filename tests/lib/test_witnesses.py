"""What each witness brings about, and what status claims for it. Guests restore real snapshots."""

import ctypes
import errno

import pytest

from tests.lib.binding import IMMEDIATE, NO_DEVICE, REPORTED, UNDETECTED, Flag, Witnesses
from tests.lib.mocked import BULK, DEVICE, entropy, instantiated, seeds_after
from tests.lib.running import steps

CLONES_DETECTED, UNLOADED, READS_DIFFER_AT_ONCE = 1, 2, 8
CPU = b"\x07" * 32


def set_world(mocked, **fields):
    for name, value in fields.items():
        setattr(mocked.mock, name, value)


@pytest.mark.parametrize("size", [16, 300])
@pytest.mark.parametrize(
    ("word", "world", "more"),
    [
        ("vmclock", {}, CPU),
        ("vmclock", {"generation": 1}, CPU + DEVICE),
        ("vmclock", {"vdso_generation": 1}, CPU),
        ("vdso_generation", {}, b""),
        ("vdso_generation", {"vmclock": 1}, CPU),
    ],
)
def test_a_change_drops_a_full_buffer(mocked, word, world, more, size):
    set_world(mocked, cpu_byte=7, **world, **{word: 5})
    rng, expected = mocked.new(algorithm="aes256"), instantiated("aes256", device=more)
    assert rng.read(size) + rng.read(size) == expected.generate(7168)[: 2 * size]
    set_world(mocked, **{word: 6})
    expected.reseed(entropy(2, more), b"")
    assert rng.read(size) == expected.generate(7168)[:size]


def test_the_kernels_word_is_confirmed_at_every_tick(mocked):
    set_world(mocked, vdso_generation=5)
    assert mocked.thread.status().clone_detection_source == b"vdso"
    set_world(mocked, vdso_generation=0)
    mocked.mock.wait(4)
    assert mocked.thread.status().clone_detection_source == b"getrandom"


@pytest.mark.parametrize(
    ("world", "level", "source"),
    [
        ({}, UNDETECTED, b"getrandom"),
        ({"generation": 1}, UNDETECTED, b"module"),
        ({"generation": 1, "page_flags": CLONES_DETECTED, "cpu_byte": 7}, REPORTED, b"module"),
        ({"vmclock": 1}, UNDETECTED, b"vmclock getrandom"),
        ({"vmclock": 1, "cpu_byte": 7}, IMMEDIATE, b"vmclock getrandom"),
        ({"vmclock": 1, "cpu_byte": 7, "vdso_generation": 1}, IMMEDIATE, b"vmclock vdso"),
        ({"vdso_generation": 1}, UNDETECTED, b"vdso"),
        ({"vdso_generation": 1, "vmgenid": 1}, REPORTED, b"vdso"),
        ({"fork_cannot_wipe": 1, "vmgenid": 1}, REPORTED, b"getrandom"),
        ({"vmgenid": 1}, REPORTED, b"getrandom"),
        ({"generation": 1, "page_flags": CLONES_DETECTED, "vmgenid": 1}, REPORTED, b"module"),
        ({"vmclock": 1, "generation": 1, "page_flags": 1}, UNDETECTED, b"vmclock module"),
        (
            {"vmclock": 1, "generation": 1, "page_flags": READS_DIFFER_AT_ONCE},
            IMMEDIATE,
            b"vmclock module",
        ),
    ],
)
def test_status_claims_no_more_than_holds(mocked, world, level, source):
    set_world(mocked, **world)
    status = mocked.thread.status()
    assert (status.clone_detection, status.clone_detection_source) == (level, source)
    assert (status.clone_detection_problem is None) == (level == IMMEDIATE)
    assert (b"Clones" in status.caveats) == (level != IMMEDIATE)
    assert Flag(status.flags) & (Flag.FOLLOWS_KERNEL | Flag.BEHIND_KERNEL) == Flag.FOLLOWS_KERNEL


def test_an_unload_brings_a_seed_and_the_next_best_witness(mocked):
    set_world(mocked, generation=5, page_flags=CLONES_DETECTED, vdso_generation=6)
    assert seeds_after(mocked.thread, 16) == 1
    set_world(mocked, generation=6, page_flags=UNLOADED)
    assert seeds_after(mocked.thread, 16) == 2
    status = mocked.thread.status()
    assert status.clone_detection_source == b"vdso"
    assert not status.flags & (Flag.DEVICE | Flag.GENERATION_PAGE | Flag.CLONES_DETECTED)


@pytest.mark.parametrize("how", ["flag", "off", "OFF"])
def test_devices_can_be_turned_off(mocked, monkeypatch, how):
    set_world(mocked, generation=5, vmclock=5, cpu_byte=7)
    monkeypatch.setenv("FASTRAND_DEVICE", "on" if how == "flag" else how)
    rng = mocked.new(algorithm="aes256", flags=NO_DEVICE * (how == "flag"))
    assert rng.read(BULK) == instantiated("aes256").generate(BULK)
    status = rng.status()
    assert (status.device_error, status.clone_detection_source) == (-errno.ECANCELED, b"getrandom")
    assert bool(mocked.thread.status().flags & Flag.DEVICE) == (how == "flag")


def test_a_mistyped_variable_is_reported_and_ignored(mocked, monkeypatch):
    set_world(mocked, generation=5)
    monkeypatch.setenv("FASTRAND_DEVICE", "0")
    assert Flag.DEVICE | Flag.BAD_DEVICE_VARIABLE in Flag(mocked.thread.status().flags)


@pytest.mark.parametrize(
    ("word", "other"),
    [
        ("generation", "cpu_byte"),
        ("vmclock", "generation"),
        ("nanoseconds", "vmclock"),
        ("vdso_generation", "cpu_byte"),
        ("nanoseconds", "generation"),
        ("seconds", "cpu_byte"),
    ],
)
def test_a_binding_can_watch_the_same_words(mocked, word, other):
    set_world(mocked, **{word: 5, other: 9})
    witnesses = mocked.thread.witnesses()
    mocked.thread.read(BULK)
    assert witnesses.hold()
    set_world(mocked, **{word: 6})
    assert not witnesses.hold() and mocked.thread.witnesses().hold()


def test_witnesses_where_there_are_none(mocked):
    assert mocked.new().witnesses().hold() and mocked.new(seed="x").witnesses().hold()
    assert mocked.get_witnesses(ctypes.byref(Witnesses(8))) == -errno.EINVAL


@pytest.mark.parametrize("lack", ["fork_cannot_wipe", "tick_is_hidden"])
def test_a_binding_is_told_when_it_may_keep_no_buffer(mocked, lack):
    set_world(mocked, **{lack: True})
    with pytest.raises(OSError) as refusal:
        mocked.thread.witnesses()
    assert refusal.value.errno == errno.ENOTSUP


def test_a_time_namespace_does_no_harm():
    *draws, status = steps("draw", "time-namespace", "draw", "draw", "status")
    assert len(set(draws)) == 3 and not status["flags"] & Flag.STATELESS
