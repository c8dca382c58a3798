"""A guest that is ready to be cloned in the middle of a loop of draws."""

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
