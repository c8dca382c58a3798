"""Guests that are cloned: in the middle of a loop of draws, or between two bursts of them."""

import secrets

from tools.guest.clones import DRAW_PORTS, DRAWER

NO_RANDOM_INSTRUCTION = ["-rdrand", "-rdseed"]
# Time follows the instructions, so two clones read the same clocks, and those cannot save a seed.
SAME_CLOCKS = ["-icount", "shift=0,sleep=off"]


def boot_for_cloning(target, image, devices, cpus, cpu_features=(), kernel_arguments=()):
    image.add_program(DRAWER)
    return target.boot(
        image,
        qemu_arguments=[*devices, *DRAW_PORTS, *(SAME_CLOCKS if cpus == 1 else [])],
        cpus=cpus,
        cpu_features=list(cpu_features),
        kernel_arguments=list(kernel_arguments),
        emulate=True,
        memory_mib=256,
    )


BURST_DRAWS = 100
START_BURSTS = """
    {command} >/tmp/bursts/{name} 2>&1 &
    until [ -s /tmp/bursts/{name} ]; do usleep 20000; done
    read -r pid </tmp/bursts/{name}
    [ -d "/proc/$pid" ] || {{ cat /tmp/bursts/{name}; exit 1; }}
    until grep -q stopped /proc/$pid/status; do usleep 20000; done
"""
FINISH_BURSTS = """
    read -r pid </tmp/bursts/{name}; kill -CONT $pid
    while [ -e /proc/$pid/exe ]; do usleep 10000; done
    tail -n +2 /tmp/bursts/{name}
"""


def agents_reseed():
    return f"reseed_kernel {secrets.token_hex()}"


def shared_in_bursts(guest, commands, after_restore):
    """How many draws two clones share, for each named command line of `bursts`.

    Each clone first runs the script that `after_restore()` returns. The guest itself carries on.
    """
    guest.run("rm -rf /tmp/bursts; mkdir /tmp/bursts")
    for name, command in commands.items():
        guest.run(START_BURSTS.format(name=name, command=command))
    guest.snapshot(guest.folder / "snapshot")
    drawn = []
    for _ in range(2):
        with guest.clone(guest.folder / "snapshot") as clone:
            clone.run(after_restore())
            drawn.append({name: clone.run(FINISH_BURSTS.format(name=name)) for name in commands})
    guest.monitor("cont")
    guest.run("kill -KILL $(head -qn 1 /tmp/bursts/*)")

    first, second = ({name: set(text.split()) for name, text in each.items()} for each in drawn)
    assert {len(draws) for draws in [*first.values(), *second.values()]} == {BURST_DRAWS}, drawn
    return {name: len(first[name] & second[name]) for name in commands}
