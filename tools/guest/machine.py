"""A running QEMU guest that takes shell commands. It fails if it hangs, dies or warns."""

import base64
import json
import os
import re
import shlex
import socket
import subprocess
import tempfile
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from tools.debian import on_debian
from tools.guest.emulator import INSTALLED_QEMU, hide_arm64_aes, kvm_usable, qemu_10_or_later
from tools.guest.image import Image
from tools.paths import BUILD

TROUBLE = re.compile(
    r"WARNING: (CPU|.*lock|suspicious)|BUG:|Oops|Kernel panic|UBSAN:|blocked for more|Call [Tt]race"
)
BOOT_TIMEOUT = 240
# Log everything; each CPU's stack; each task's. The last only prints help, once the rest is done.
SYSRQ_KEYS = "9lth"
SYSRQ_TIMEOUT = 60
# SeaBIOS resumes with its own memory write-protected, and so its other CPUs spin on a lock there
# that none can take. Emulated, that nearly stops the first. 0x59 is the "pc" chipset's PAM0.
UNPROTECT_BIOS = r"""
    printf '\x30' | dd of=/sys/bus/pci/devices/0000:00:00.0/config bs=1 seek=$((0x59)) conv=notrunc
"""


class GuestError(Exception):
    pass


class BrokenGuestError(GuestError):
    """The guest has hung, died or warned, and is of no use to another test."""


@dataclass(frozen=True)
class Machine:
    cpus: int = 2
    memory_mib: int = 512
    # Added to QEMU's "max" CPU, such as "-aes". On arm64 only that one has a meaning.
    cpu_features: Sequence[str] = ()
    kernel_arguments: Sequence[str] = ()
    qemu_arguments: Sequence[str] = ()
    # A program that takes over as process 1. Commands still run beside it.
    init: str = ""
    emulate: bool = False
    # Needs QEMU 10: 7.2 computes 256-bit VAES wrongly.
    vaes: bool = False
    # For what 7.2 lacks. A vmclock device among the arguments implies it.
    qemu_10: bool = False

    def has_device(self, name: str) -> bool:
        return any(argument.startswith(name) for argument in self.qemu_arguments)


DEFAULT_MACHINE = Machine()


@dataclass(frozen=True)
class Result:
    status: int
    output: str


class Guest:
    """Use it in a `with` statement. With `interactive`, the console is this process's terminal."""

    def __init__(
        self, image: Image, machine: Machine = DEFAULT_MACHINE, *, interactive: bool = False
    ) -> None:
        self.image = image
        self.machine = machine
        self._interactive = interactive
        self._log_checked = 0

    def _hardware(self) -> list[str]:
        """The emulator, its CPU, and serial ports for the console and the agent."""
        machine = self.machine
        if self.image.kernel.is_arm64:
            model = (
                "neoverse-n1" if self.image.kernel.has_option("ARM64_16K_PAGES") else "cortex-a72"
            )
            return [
                *("qemu-system-aarch64", "-machine", "virt", "-cpu", model),
                *("-serial", "chardev:console", "-device", "pci-serial,chardev=agent"),
            ]
        kvm = kvm_usable() and not machine.emulate and not machine.vaes
        needs_10 = machine.qemu_10 or machine.vaes or machine.has_device("vmclock")
        # When 7.2 emulates several CPUs, a kernel can hang as it patches its own code.
        needs_10 |= machine.cpus > 1 and not kvm and on_debian()
        # Five-level page tables are slow to emulate.
        cpu = ["max", "-la57", *([] if kvm or machine.vaes else ["-vaes"]), *machine.cpu_features]
        # "pc" routes PCI interrupts by an ACPI loop that times out under KASAN. "q35" does not,
        # but it suspends only once.
        uses_pci = any("virtio" in argument for argument in machine.qemu_arguments)
        board = "q35" if uses_pci and self.image.kernel.has_option("KASAN") else "pc"
        return [
            qemu_10_or_later() if needs_10 else INSTALLED_QEMU,
            *("-machine", board),
            *("-accel", "kvm" if kvm else "tcg", "-cpu", ",".join(cpu)),
            *("-serial", "chardev:console", "-serial", "chardev:agent"),
        ]

    def _kernel_image(self) -> Path:
        kernel = self.image.kernel
        if kernel.is_arm64 and "-aes" in self.machine.cpu_features:
            return hide_arm64_aes(kernel.image, self.folder / "kernel")
        return kernel.image

    def _kernel_command_line(self) -> str:
        machine = self.machine
        terminal = "ttyAMA0" if self.image.kernel.is_arm64 else "ttyS0,115200"
        append = [f"console={terminal}", "loglevel=5", "panic=-1", *machine.kernel_arguments]
        append.append("sysrq_always_enabled")
        # A busy host upsets the calibration of an emulated clock.
        append += ["no_timer_check", "tsc=unstable"]
        # Or the emulator translates libc anew for every process.
        append.append("norandmaps")
        if "fips=1" not in append:
            # The kernel's tests of its own ciphers are half of an emulated boot.
            append.append("cryptomgr.notests=1")
        if machine.init:
            append.append(f"next_init={machine.init}")
        return " ".join(append)

    def _command(self, agent: int, monitor: int) -> list[str]:
        machine = self.machine
        console = "stdio,signal=off" if self._interactive else f"pipe,path={self.folder}/keys"
        return [
            *self._hardware(),
            *("-nodefaults", "-no-user-config", "-no-reboot", "-display", "none"),
            *("-smp", str(machine.cpus), "-m", str(machine.memory_mib)),
            *("-kernel", str(self._kernel_image()), "-initrd", f"{self.folder}/initramfs"),
            *("-append", self._kernel_command_line()),
            *("-chardev", f"{console},id=console,logfile={self.folder}/console"),
            *("-chardev", f"socket,id=agent,fd={agent}"),
            *("-chardev", f"socket,id=monitor,fd={monitor}"),
            *("-mon", "monitor,mode=control"),
            *machine.qemu_arguments,
        ]

    def _start_emulator(self) -> None:
        """Starts the process, and connects to the agent's serial port."""
        os.mkfifo(self.folder / "keys.in")
        (self.folder / "keys.out").symlink_to(os.devnull)
        self._agent, agent = socket.socketpair()
        self._monitor, monitor = socket.socketpair()
        with agent, monitor, (self.folder / "emulator").open("w") as errors:
            self._resources.enter_context(self._agent)
            self._resources.enter_context(self._monitor)
            self._spawn(
                self._command(agent.fileno(), monitor.fileno()),
                stdin=None if self._interactive else subprocess.DEVNULL,
                stderr=errors,
                pass_fds=(agent.fileno(), monitor.fileno()),
            )
        self._events = self._resources.enter_context(self._monitor.makefile("rb"))
        self.monitor("qmp_capabilities")

    def _spawn(self, command: Sequence[str], **options: Any) -> None:
        self._emulator = subprocess.Popen(command, **options)
        self._resources.callback(self._end_emulator)

    def _end_emulator(self) -> None:
        self._emulator.terminate()
        try:
            self._emulator.wait(10)
        except subprocess.TimeoutExpired:
            self._emulator.kill()
            self._emulator.wait()

    def __enter__(self) -> Self:
        self._resources = ExitStack()
        try:
            temporary = tempfile.TemporaryDirectory(prefix="fastrand-guest-")
            self.folder = Path(self._resources.enter_context(temporary))
            self.image.write(self.folder / "initramfs")
            (self.folder / "console").touch()
            self._start_emulator()
            self._answers = self._resources.enter_context(self._agent.makefile("rb"))
            if "-incoming" in self.machine.qemu_arguments:
                self.wait_for_state("paused")
                self.monitor("cont")
            else:
                self.receive(BOOT_TIMEOUT)
        except BaseException:
            self._resources.close()
            raise
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        with self._resources:
            if error_type is None:
                self.check_at_end()

    def check_at_end(self) -> None:
        self._check_log()

    def console(self) -> str:
        return (self.folder / "console").read_text(errors="replace")

    def _failure(self, what: str) -> BrokenGuestError:
        errors = (self.folder / "emulator").read_text(errors="replace")[-3000:]
        log = self.console()
        # The first complaint is often the cause, and the last ones only its echo.
        shown = log if len(log) <= 8000 else f"{log[:3000]}\n[...]\n{log[-5000:]}"
        return BrokenGuestError(f"the guest {what}\n{errors}{shown}")

    def _send_sysrq(self, key: str) -> bool:
        """Returns once the kernel has taken it. On a serial console, SysRq is a break."""
        taken = self.console().count("sysrq: ")
        self.monitor("chardev-send-break", id="console")
        with (self.folder / "keys.in").open("r+b", buffering=0) as keys:
            keys.write(key.encode())
        deadline = time.monotonic() + SYSRQ_TIMEOUT
        while self.console().count("sysrq: ") == taken:
            if time.monotonic() > deadline:
                return False
            time.sleep(0.1)
        return True

    def _dump_state(self) -> str:
        """Has the kernel log its stacks. Returns the registers, which need no live kernel."""
        request = {"command-line": "info registers -a"}
        registers: str = self.monitor("human-monitor-command", **request)
        if not self._interactive:
            all(map(self._send_sysrq, SYSRQ_KEYS))
        return registers

    def _kill_hung(self, timeout: float | None) -> BrokenGuestError:
        record = BUILD / "hangs" / f"{self.folder.name}.log"
        failure = self._failure(f"hung for {timeout} s; the stacks of its tasks are in {record}")
        registers = ""
        with suppress(GuestError):
            registers = self._dump_state()
        self._emulator.kill()
        record.parent.mkdir(exist_ok=True)
        record.write_text(f"{self.console()}\n{registers}")
        # The dump's own call traces are no warning.
        self._log_checked = len(self.console())
        return failure

    def _check_log(self) -> None:
        log = self.console()
        trouble = TROUBLE.search(log, self._log_checked)
        self._log_checked = log.rfind("\n") + 1
        if trouble:
            raise BrokenGuestError(f"the guest's kernel warned:\n{log[trouble.start() :][:6000]}")

    def send(self, script: str) -> None:
        """Starts a script without waiting for it; `receive` gives its result."""
        try:
            self._agent.sendall(base64.b64encode(script.encode()) + b"\n")
        except OSError:
            raise self._failure("died") from None

    def receive(self, timeout: float | None = 180) -> Result:
        self._agent.settimeout(timeout)
        try:
            line = self._answers.readline()
        except TimeoutError:
            raise self._kill_hung(timeout) from None
        except OSError:
            line = b""
        if not line.endswith(b"\n"):
            raise self._failure("died")
        self._check_log()
        status, _, output = line.partition(b" ")
        return Result(int(status), base64.b64decode(output).decode(errors="replace").rstrip("\n"))

    def attempt(self, script: str, timeout: float | None = 180) -> Result:
        """Runs a script under `sh -e`, as root. The output includes standard error."""
        self.send(script)
        return self.receive(timeout)

    def run(self, script: str, timeout: float = 180) -> str:
        result = self.attempt(script, timeout)
        if result.status:
            raise GuestError(f"exit status {result.status} from: {script}\n{result.output}")
        return result.output

    def monitor(self, command: str, **arguments: object) -> Any:
        """Runs a QMP command."""
        request = json.dumps({"execute": command, "arguments": arguments})
        self._monitor.settimeout(BOOT_TIMEOUT)
        try:
            self._monitor.sendall(request.encode() + b"\n")
            for line in self._events:
                reply = json.loads(line)
                if "error" in reply:
                    raise self._failure(f"refused {command}: {reply['error']['desc']}")
                if "return" in reply:
                    return reply["return"]
        except OSError:
            pass
        raise self._failure("died")

    def wait_for_state(self, state: str) -> None:
        deadline = time.monotonic() + BOOT_TIMEOUT
        while self.monitor("query-status")["status"] != state:
            if time.monotonic() > deadline:
                raise self._failure(f"never became {state}")
            time.sleep(0.05)

    def suspend_and_wake(self) -> None:
        self.run(UNPROTECT_BIOS)
        self.send("echo deep >/sys/power/mem_sleep; echo mem >/sys/power/state")
        self.wait_for_state("suspended")
        self.monitor("system_wakeup")
        if self.receive().status:
            raise self._failure("did not resume cleanly")

    def snapshot(self, path: Path) -> None:
        """Saves the whole machine. This guest runs no further."""
        self.monitor("stop")
        self.monitor("migrate-set-parameters", **{"max-bandwidth": 1 << 40})
        self.monitor("migrate", uri=f"exec:cat >{shlex.quote(str(path))}")
        self.wait_for_state("postmigrate")

    def clone(self, snapshot: Path) -> Self:
        """A new guest that carries on from a snapshot of this one."""
        incoming = ("-incoming", f"exec:cat {shlex.quote(str(snapshot))}")
        arguments = (*self.machine.qemu_arguments, *incoming)
        return type(self)(self.image, replace(self.machine, qemu_arguments=arguments))
