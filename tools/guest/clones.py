"""Restores one snapshot twice, in the middle of a loop of draws, and finds what the clones share.

The guest must be x86, have DRAWER in its image, and have DRAW_PORTS among its QEMU arguments.
"""

import base64
import time
from collections.abc import Sequence
from dataclasses import dataclass

from tools.guest.machine import Guest, GuestError
from tools.paths import BUILD

DRAWER = BUILD / "guest/drawer"
VMGENID = ["-device", "vmgenid,guid=auto"]
VMCLOCK = ["-device", "vmclock"]

PORTS = range(0x500, 0x504)
# Each holds far more than a guest can send between two looks.
PORT_BUFFER_SIZE = 64 << 20
DRAW_PORTS = [
    argument
    for port in PORTS
    for argument in (
        *("-chardev", f"ringbuf,id=port{port},size={PORT_BUFFER_SIZE}"),
        *("-device", f"isa-debugcon,iobase={port},chardev=port{port}"),
    )
]
# A draw's last 16 bytes, then whether the kernel had reported the clone.
RECORD_SIZE = 17
# By then a drawer is past its start-up.
WARM_UP_RECORDS = 500
TIMEOUT = 180


@dataclass(frozen=True)
class Drawer:
    """One process. Give each a CPU to itself, or it may be asleep just after the restore."""

    # One of the sources in drawer.c. "probe" is the program that $PROBE names.
    source: str
    cpu: int = 0
    uid: int = 0
    # Assignments for the shell, such as "NAME=value".
    environment: str = ""
    # Each 16 KiB of a longer draw counts as a draw.
    size: int = 16


@dataclass(frozen=True)
class Shared:
    """Of the draws that one drawer finished in the first clone."""

    # Those that the second clone made too. The one in flight at the snapshot is among them.
    draws: list[bytes]
    # How many began after the kernel had reported the clone, and how many of those are shared.
    reported: int
    shared_though_reported: int


def _receive(guest: Guest, streams: Sequence[bytearray]) -> None:
    for port, stream in zip(PORTS, streams, strict=False):
        arguments = {"device": f"port{port}", "size": PORT_BUFFER_SIZE, "format": "base64"}
        stream += base64.b64decode(guest.monitor("ringbuf-read", **arguments))


def _records(stream: bytearray) -> list[tuple[bytes, bool]]:
    ends = range(RECORD_SIZE, len(stream) + 1, RECORD_SIZE)
    return [(bytes(stream[end - RECORD_SIZE : end - 1]), bool(stream[end - 1])) for end in ends]


def _await_records(
    guest: Guest, streams: Sequence[bytearray], count: int, *, reported: bool = False
) -> None:
    def records_in(stream: bytearray) -> int:
        marks = stream[RECORD_SIZE - 1 :: RECORD_SIZE]
        return sum(marks) if reported else len(marks)

    deadline = time.monotonic() + TIMEOUT
    while min(map(records_in, streams)) < count:
        if time.monotonic() > deadline:
            raise GuestError(f"too few draws arrived\n{guest.run('cat /tmp/drawer-errors')}")
        time.sleep(0.02)
        _receive(guest, streams)


def _start_drawers(guest: Guest, drawers: Sequence[Drawer]) -> None:
    if len(drawers) > len(PORTS):
        raise ValueError(f"there are ports for only {len(PORTS)} drawers")
    for port, drawer in zip(PORTS, drawers, strict=False):
        guest.run(f"""
            {drawer.environment} taskset {1 << drawer.cpu:x} \\
                drawer {drawer.source} {drawer.size} {port} {drawer.uid} 2>>/tmp/drawer-errors &
            echo $! >>/tmp/drawer-pids
        """)


def _stop_drawers(guest: Guest, count: int) -> None:
    guest.run("""
        for pid in $(cat /tmp/drawer-pids); do
            kill $pid; while [ -e /proc/$pid/exe ]; do usleep 10000; done
        done
        rm /tmp/drawer-pids
    """)
    _receive(guest, [bytearray() for _ in range(count)])


def find_shared_draws(
    guest: Guest, drawers: Sequence[Drawer], draws: int = 3000, *, await_report: bool = False
) -> list[Shared]:
    """Runs each clone until each drawer has made so many draws, and compares those.

    With `await_report`, at least so many follow the kernel's report, and all are compared. The
    guest itself carries on afterwards, and the snapshot stays in its folder, as "snapshot".
    """
    snapshot = guest.folder / "snapshot"
    before = [bytearray() for _ in drawers]
    _start_drawers(guest, drawers)
    _await_records(guest, before, WARM_UP_RECORDS)
    guest.snapshot(snapshot)
    _receive(guest, before)

    clones = []
    for _ in range(2):
        # The snapshot may have cut a record in two.
        streams = [stream[len(stream) - len(stream) % RECORD_SIZE :] for stream in before]
        with guest.clone(snapshot) as clone:
            _await_records(clone, streams, draws, reported=await_report)
        clones.append([_records(stream)[: None if await_report else draws] for stream in streams])
    guest.monitor("cont")
    _stop_drawers(guest, len(drawers))

    first, second = clones
    in_second = {draw for records in second for draw, _ in records}
    return [
        Shared(
            [draw for draw, _ in records if draw in in_second],
            sum(reported for _, reported in records),
            sum(reported and draw in in_second for draw, reported in records),
        )
        for records in first
    ]
