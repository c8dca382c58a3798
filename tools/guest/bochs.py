"""A guest under Bochs, which is slow and has no monitor, but emulates AVX-512 and 512-bit VAES."""

import os
import shutil
import socket
import subprocess
from typing import NoReturn
from unittest import SkipTest

from tools.guest.machine import Guest

LOADER_FILES = ("/usr/lib/ISOLINUX/isolinux.bin", "/usr/lib/syslinux/modules/bios/ldlinux.c32")
BOOTABLE = ("-b", "isolinux.bin", "-no-emul-boot", "-boot-load-size", "4", "-boot-info-table")
KERNEL_ARGUMENTS = (
    # Bochs announces these features of Ice Lake, and Linux cannot use its version of them.
    "clearcpuid=xsaves,xsavec,pku,fsrm,ibt,ht",
    # Nor can the dynamic linker: it crashes if it saves live AVX-512 registers with XSAVEC.
    "GLIBC_TUNABLES=glibc.cpu.hwcaps=-XSAVEC",
    # Linux takes the speed of the APIC timer from the model, so ticks would come too seldom.
    "noapictimer",
    "mitigations=off",
)
# The guest's clock follows its instructions, however busy the host is.
INSTRUCTIONS_A_SECOND = 200_000_000
SETTINGS = """
cpu: model=corei7_icelake_u, count=1, ips={ips}, reset_on_triple_fault=0
memory: guest={memory_mib}, host={memory_mib}
clock: sync=none, time0=utc
romimage: file=/usr/share/bochs/BIOS-bochs-latest, options=fastboot
vgaromimage: file=/usr/share/vgabios/vgabios.bin
ata0-master: type=cdrom, path=cd.iso, status=inserted
boot: cdrom
com1: enabled=1, mode=file, dev=console
com2: enabled=1, mode=socket-client, dev=127.0.0.1:{port}
display_library: term
plugin_ctrl: speaker=0
sound: driver=dummy
info: action=ignore
error: action=ignore
panic: action=fatal
"""


class BochsGuest(Guest):
    """One Ice Lake CPU. Of a Machine it takes the memory, the kernel's arguments and `init`."""

    def monitor(self, command: str, **arguments: object) -> NoReturn:
        raise SkipTest(f"Bochs has no monitor for {command}")

    def _dump_state(self) -> str:
        return "Bochs has no monitor, so no stacks can be asked for."

    def _end_emulator(self) -> None:
        """Its debugger does not heed SIGTERM."""
        self._emulator.kill()
        self._emulator.wait()

    def _write_boot_cd(self) -> None:
        cd = self.folder / "cd"
        cd.mkdir()
        for file in LOADER_FILES:
            shutil.copy(file, cd)
        shutil.copy(self.image.kernel.image, cd / "kernel")
        (self.folder / "initramfs").rename(cd / "initrd")
        arguments = " ".join([self._kernel_command_line(), *KERNEL_ARGUMENTS])
        (cd / "isolinux.cfg").write_text(f"default kernel initrd=initrd {arguments}\n")
        subprocess.run(["genisoimage", "-quiet", *BOOTABLE, "-o", f"{cd}.iso", cd], check=True)

    def _start_emulator(self) -> None:
        self._write_boot_cd()
        with (
            socket.create_server(("127.0.0.1", 0)) as listener,
            (self.folder / "emulator").open("w") as errors,
        ):
            port = listener.getsockname()[1]
            settings = SETTINGS.format(
                ips=INSTRUCTIONS_A_SECOND, memory_mib=self.machine.memory_mib, port=port
            )
            (self.folder / "settings").write_text(settings)
            # Debian's Bochs starts in its debugger.
            (self.folder / "commands").write_text("continue\nquit\n")
            self._spawn(
                ["bochs", "-f", "settings", "-rc", "commands"],
                cwd=self.folder,
                env={**os.environ, "TERM": "vt100"},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=errors,
            )
            listener.settimeout(60)
            try:
                self._agent = self._resources.enter_context(listener.accept()[0])
            except TimeoutError:
                raise self._failure("did not start") from None
