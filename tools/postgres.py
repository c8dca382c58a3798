"""A PostgreSQL server in a temporary folder, which listens on a Unix socket alone."""

import os
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from tools.paths import BUILD

# The server refuses to run as root.
AS_USER = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"] * (os.geteuid() == 0)
TIMEOUT = 120


def find_programs() -> Path | None:
    return max(
        (path.parent for path in Path("/usr/lib/postgresql").glob("*/bin/psql")), default=None
    )


class Server:
    def __init__(self, programs: Path, folder: Path) -> None:
        self.programs, self.folder = programs, folder
        self.log = folder / "log"

    def client(self, query: str) -> list[str]:
        return [f"{self.programs}/psql", "-XAtq", f"-h{self.folder}", "-Upostgres", f"-c{query}"]

    def await_ready(self, process: subprocess.Popen[bytes]) -> None:
        deadline = time.monotonic() + TIMEOUT
        while subprocess.run(self.client("select"), capture_output=True).returncode:
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"PostgreSQL did not start:\n{self.log.read_text()}")
            time.sleep(0.05)

    @contextmanager
    def running(self, fastrand_words: Sequence[str] = ()) -> Iterator[None]:
        """With words such as ["run"], the server is started through the command."""
        through = [f"{self.folder}/fastrand", *fastrand_words] if fastrand_words else []
        server = [f"{self.programs}/postgres", "-Ddata", f"-k{self.folder}", "-h", "", "-F"]
        with self.log.open("wb") as log:
            process = subprocess.Popen([*AS_USER, *through, *server], cwd=self.folder, stderr=log)
        try:
            self.await_ready(process)
            yield
        finally:
            process.send_signal(signal.SIGINT)
            process.wait(TIMEOUT)


@contextmanager
def new_server(programs: Path) -> Iterator[Server]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # Copies, since the server's user may not be able to reach the build folder.
        shutil.copy(BUILD / "fastrand", folder)
        shutil.copytree(BUILD / "dropin", folder / "dropin")
        if AS_USER:
            shutil.chown(folder, 65534)
        initdb = [
            f"{programs}/initdb",
            "-Ddata",
            "-Upostgres",
            "-Atrust",
            "--no-sync",
            "--no-locale",
        ]
        subprocess.run([*AS_USER, *initdb], cwd=folder, check=True, stdout=subprocess.DEVNULL)
        yield Server(programs, folder)
