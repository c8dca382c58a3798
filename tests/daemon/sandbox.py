"""Runs fastrandd in a folder that stands in for the module, for tests and benchmarks."""

import http.client
import json
import os
import re
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from tools.paths import BUILD

RELEASE = [BUILD / "fastrandd"]
SANITIZED = [BUILD / "tests/daemon/fastrandd"]
WITHOUT_IO_URING = [BUILD / "tests/daemon/without_io_uring"]
MOCK_SYSTEM = BUILD / "tests/daemon/mock_system.so"
BATCH = 1024
BUILT_IN = ("getrandom", "cpu", "hwrng")
SYSFS = {
    "module/fastrand/version": "9.8.7",
    "class/misc/fastrand/generator": "aes256",
    "class/misc/fastrand/driver": "ctr-aes-aesni",
    "class/misc/fastrand/backend": "kernel",
    "class/misc/fastrand/generation": "7",
    "class/misc/fastrand/clones": "2",
    "class/misc/fastrand/kernel_protection": "module",
    "class/misc/fastrand/clone_detection": "1",
    "class/misc/fastrand/clone_detection_level": "immediate",
    "class/misc/fastrand/clone_detection_source": "vmgenid kernel",
    "class/misc/fastrand/builtin_driver": "aes-vaes256",
    "class/misc/fastrand/selftest": "passed",
    "class/misc/fastrand/last_selftest": "1700000001",
    "class/misc/fastrand/counters/bytes": str(2**60 + 1),
    "class/misc/fastrand/counters/reads": "42",
    "class/misc/fastrand/counters/last_reseed": "1700000000",
    "class/misc/fastrand/counters/reseeds_feed": "5",
    "class/misc/fastrand/counters/reseeds_time": "0",
}

T = TypeVar("T")


def wait_for(condition: Callable[[], T], timeout: float = 30) -> T:
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"still false after {timeout} s")
        time.sleep(0.005)
    return result


class Sandbox:
    """The control node is a regular file, so it keeps all that was fed."""

    def __init__(self, folder: Path, command: Sequence[Path] = SANITIZED) -> None:
        self.folder = folder
        self.command = command
        self.control = folder / "control"
        self.config = folder / "fastrandd.conf"
        self.socket = folder / "run/socket"
        self.sysfs = folder / "sys"
        self.running = False
        self.control.touch()
        (folder / "log").touch()
        for name, value in SYSFS.items():
            (self.sysfs / name).parent.mkdir(parents=True, exist_ok=True)
            (self.sysfs / name).write_text(f"{value}\n")
        self.configure("", built_in=["getrandom"])

    def configure(self, text: str, built_in: Sequence[str] = (), interval: str = "10ms") -> None:
        """Of the built-in sources, only those named are enabled."""
        text = f"interval = {interval}\n{text}\n"
        for name in BUILT_IN:
            text += f"[source {name}]\nenabled = {name in built_in}\n"
        self.config.write_bytes(os.fsencode(f"{text}path = {self.folder}/hwrng\n"))

    def file(self, name: str, content: bytes | None = None) -> str:
        """The section for a source of that name, and its file if there is content."""
        if content is not None:
            (self.folder / name).write_bytes(content)
        return f"[source {name}]\npath = {self.folder / name}\n"

    def fifo(self, name: str) -> str:
        os.mkfifo(self.folder / name)
        return self.file(name)

    def arguments(self, *more: str) -> list[str | Path]:
        paths = {"config": self.config, "control": self.control}
        paths |= {"sysfs": self.sysfs, "socket": self.socket}
        return [*self.command, *(f"--{name}={path}" for name, path in paths.items()), *more]

    def start(
        self, *more: str, environment: Mapping[str, str] | None = None, stderr: int | None = None
    ) -> None:
        inherited = {k: v for k, v in os.environ.items() if k != "NOTIFY_SOCKET"}
        with (self.folder / "log").open("w") as log:
            self.process = subprocess.Popen(
                self.arguments(*more),
                stderr=stderr or log,
                env={**inherited, **(environment or {})},
            )
        self.running = True
        wait_for(self._answers)

    def start_on_mock_system(self, *more: str) -> None:
        """See mock_system.c. The sanitizers let no library come before theirs."""
        self.command = RELEASE
        mock = {"LD_PRELOAD": MOCK_SYSTEM.name, "LD_LIBRARY_PATH": str(MOCK_SYSTEM.parent)}
        self.start(*more, environment={**mock, "MOCK_FOLDER": str(self.folder)})

    def _answers(self) -> bool:
        if self.process.poll() is not None:
            raise RuntimeError(f"fastrandd exited with {self.process.returncode}:\n{self.log()}")
        try:
            return bool(self.status())
        except (FileNotFoundError, ConnectionError):
            return False

    def stop(self, how: signal.Signals = signal.SIGTERM) -> int:
        self.running = False
        self.process.send_signal(how)
        try:
            return self.process.wait(30)
        finally:
            self.process.kill()

    def reload(self) -> None:
        def outcomes() -> int:
            return len(re.findall("configuration reloaded|keeping the running", self.log()))

        before = outcomes()
        self.process.send_signal(signal.SIGHUP)
        wait_for(lambda: outcomes() > before)

    def log(self) -> str:
        return (self.folder / "log").read_text()

    def wait_for_log(self, text: str) -> str:
        """A thread writes the log, which may thus lag behind the status."""
        wait_for(lambda: text in self.log())
        return self.log()

    def fed(self) -> bytes:
        return self.control.read_bytes()

    def port(self) -> int:
        return int(re.findall(r"listening on 127.0.0.1:(\d+)", self.wait_for_log("listening"))[0])

    def connect(self, *, tcp: bool = False) -> socket.socket:
        if tcp:
            return socket.create_connection(("127.0.0.1", self.port()), timeout=30)
        client = socket.socket(socket.AF_UNIX)
        try:
            client.connect(str(self.socket))
        except OSError:
            client.close()
            raise
        client.settimeout(30)
        return client

    def request(self, path: str, method: str = "GET", *, tcp: bool = False) -> tuple[int, str]:
        connection = http.client.HTTPConnection("localhost")
        with self.connect(tcp=tcp) as connection.sock:
            connection.request(method, path)
            response = connection.getresponse()
            return response.status, response.read().decode()

    def status(self) -> Any:
        return json.loads(self.request("/status")[1])

    def source(self, name: str) -> Any:
        return next((s for s in self.status()["sources"] if s["name"] == name), {})

    def wait_for_source(self, name: str, **expected: object) -> Any:
        def matching() -> Any:
            source = self.source(name)
            return expected.items() <= source.items() and source

        try:
            return wait_for(matching)
        except TimeoutError:
            raise TimeoutError(f"wanted {expected}, have {self.source(name)}") from None

    def wait_for_feeds(self, count: int) -> None:
        target = self.status()["feeds"] + count
        wait_for(lambda: self.status()["feeds"] >= target)

    def cpu_seconds(self) -> float:
        """Of all its threads, those that have ended included."""
        return time.clock_gettime(~self.process.pid << 3 | 2)

    def cpu_share(self, seconds: float = 0.5) -> float:
        """How much of one processor it uses over that time."""
        cpu, wall = self.cpu_seconds(), time.monotonic()
        time.sleep(seconds)
        return (self.cpu_seconds() - cpu) / (time.monotonic() - wall)

    def open_files(self) -> list[str]:
        names = []
        for link in Path(f"/proc/{self.process.pid}/fd").iterdir():
            with suppress(FileNotFoundError):
                names.append(os.readlink(link))
        return names
