"""Runs fastrand-clonecheck in a guest as its manual says to: one snapshot, and two clones."""

import base64
import re
import subprocess

from tools.guest.image import Image
from tools.guest.machine import Guest
from tools.paths import BUILD

CLONECHECK = BUILD / "fastrand-clonecheck"
START = """
    rm -f /tmp/log /tmp/started
    /usr/bin/setpriv --reuid=1000 fastrand-clonecheck record /tmp/log 2>/tmp/started &
    echo $! >/tmp/pid
    until [ -s /tmp/started ]; do usleep 10000; done
"""
STOP = "pid=$(cat /tmp/pid); kill $pid; while [ -e /proc/$pid/exe ]; do usleep 10000; done"


def add_clonecheck(image: Image) -> None:
    image.add_program(CLONECHECK)
    image.add_program("setpriv")


def check_clones(guest: Guest, milliseconds: int = 500) -> dict[str, str]:
    """For how long each source repeated. The guest itself carries on."""
    guest.run(START)
    guest.snapshot(guest.folder / "snapshot")
    logs = [guest.folder / "first.log", guest.folder / "second.log"]
    for log in logs:
        with guest.clone(guest.folder / "snapshot") as clone:
            text = clone.run(f"usleep {milliseconds}000; {STOP}; base64 /tmp/log")
            log.write_bytes(base64.b64decode(text))
    guest.monitor("cont")
    guest.run(STOP)
    table = subprocess.check_output([CLONECHECK, "compare", *logs], text=True)
    return dict(re.findall(r"(?m)^(\S.*?) +\d+   (.*)$", table))
