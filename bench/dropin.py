"""Installed programs, each against itself without fastrand. A time is the best of several runs."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from bench.report import Row, cpu_name, print_table, progress, write_csv
from tools import postgres
from tools.openssl import openssl_3_5, system_openssl
from tools.paths import BUILD

RUNS = 3
COMMAND = str(BUILD / "fastrand")
RUN = [COMMAND, "run", "--"]
TIMER = str(BUILD / "bench/dropin_timer")
UUIDS = "select count(gen_random_uuid()) from generate_series(1, 1000000)"
HANDSHAKES = """
import contextlib, ssl
server, client = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
server.load_cert_chain("certificate", "key")
client.load_verify_locations("certificate")
for _ in range(500):
    up, down = ssl.MemoryBIO(), ssl.MemoryBIO()
    ends = client.wrap_bio(down, up, server_hostname="here"), server.wrap_bio(up, down, True)
    for end in 2 * ends:
        with contextlib.suppress(ssl.SSLWantReadError):
            end.do_handshake()
    assert all(end.version() for end in ends)
"""
JAVA = """
class Draw {
    public static void main(String[] words) {
        var random = new java.security.SecureRandom();
        for (int i = 0; i < 1000000; i++) random.nextBytes(new byte[16]);
    }
}
"""
PYTHON = [sys.executable, "-c"]
NODE = ["node", "-e"]
FIO = "fio --name=x --ioengine=null --rw=write --size=8g --refill_buffers"
# The work, the route that serves it, and the command.
PROGRAMS = [
    ("`openssl rand`, 1 GB", "provider", ["openssl", "rand", "1000000000"]),
    ("Python `os.urandom(16)`", "preload",
     [*PYTHON, "import os\nfor _ in range(3000000): os.urandom(16)"]),
    ("Python `uuid.uuid4()`", "preload",
     [*PYTHON, "import uuid\nfor _ in range(500000): uuid.uuid4()"]),
    ("Node `randomBytes(16)`", "provider",
     [*NODE, "for (let i = 5e5; i--;) crypto.randomBytes(16)"]),
    ("Node `randomUUID()`", "provider", [*NODE, "for (let i = 5e6; i--;) crypto.randomUUID()"]),
    ("TLS handshakes", "provider", [*PYTHON, HANDSHAKES]),
    ("`shuf -i 1-10000000`", "preload", ["shuf", "-i", "1-10000000"]),
    ("fio `--refill_buffers`", "none", FIO.split()),
    ("Java `SecureRandom`", "none", ["java", "Draw.java"]),
]  # fmt: skip


def row(work: str, route: str, without: float, served: float, unit: str, target: str = "") -> Row:
    return {
        "Work": work,
        "Route": route,
        "Without": f"{without:,.4g} {unit}",
        "With": f"{served:,.4g} {unit}",
        "Gain": f"{without / served:.1f}x",
        "Target": target,
    }


def best_seconds(command: Sequence[str], folder: Path | None = None) -> float:
    times = []
    for _ in range(RUNS):
        start = time.perf_counter()
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        times.append(time.perf_counter() - start)
    return min(times)


def nanoseconds(*command: str, **variables: str) -> float:
    return min(
        float(subprocess.check_output(command, env=os.environ | variables)) for _ in range(RUNS)
    )


def time_calls(folder: Path) -> Iterator[Row]:
    newer = openssl_3_5()
    for openssl, shipped, target in (
        (system_openssl(), "provider.cnf", "8x"),
        (newer, "provider.cnf", ""),
        (newer, "provider-3.5.cnf", "15x"),
    ):
        configuration = folder / "openssl.cnf"
        configuration.write_text(f"openssl_conf=openssl_init\n.include {BUILD}/dropin/{shipped}\n")
        timer = (*openssl.loader, TIMER, "openssl")
        costs = (nanoseconds(*timer, OPENSSL_CONF=str(file)) for file in ("", configuration))
        work = f"`RAND_bytes`, 16 B, OpenSSL {openssl.version}"
        yield row(work, shipped, next(costs), next(costs), "ns", target)
    system_call, served = nanoseconds(TIMER, "syscall"), nanoseconds(*RUN, TIMER, "getrandom")
    yield row("`getrandom` system call, 16 B", "preload", system_call, served, "ns", "30x")


def time_postgres(programs: Path) -> Row:
    times = []
    with postgres.new_server(programs) as server:
        for words in ([], ["run"]):
            with server.running(words):
                times.append(best_seconds(server.client(UUIDS)))
    return row(
        "PostgreSQL, a million `gen_random_uuid()`", "provider", times[0], times[1], "s", "2x"
    )


def time_java_on_a_fifo(folder: Path) -> Row:
    fifo = folder / "fifo"
    os.mkfifo(fifo)
    # Open for reading too, so that the writer outlives each reader.
    with (
        fifo.open("r+b", buffering=0) as end,
        subprocess.Popen([COMMAND, "bytes", "1E"], stdout=end) as writer,
    ):
        served = best_seconds(["java", f"-Djava.security.egd=file:{fifo}", "Draw.java"], folder)
        writer.terminate()
    without = best_seconds(["java", "Draw.java"], folder)
    return row("Java `SecureRandom`", "`java.security.egd` at a FIFO", without, served, "s")


def time_programs(folder: Path) -> Iterator[Row]:
    (folder / "Draw.java").write_text(JAVA)
    request = "req -x509 -noenc -subj /CN=here -newkey ed25519 -keyout key -out certificate"
    subprocess.run(["openssl", *request.split()], cwd=folder, check=True, capture_output=True)
    if programs := postgres.find_programs():
        yield time_postgres(programs)
    else:
        progress("PostgreSQL is not installed, and is left out")
    for work, route, command in PROGRAMS:
        if shutil.which(command[0]):
            times = [best_seconds([*through, *command], folder) for through in ([], RUN)]
            yield row(work, route, times[0], times[1], "s")
        else:
            progress(f"{command[0]} is not installed, and is left out")
    if shutil.which("java"):
        yield time_java_on_a_fifo(folder)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        rows = [*time_calls(Path(folder)), *time_programs(Path(folder))]
    write_csv("dropin", rows)
    print_table(f"Installed programs on {cpu_name()}", rows)


if __name__ == "__main__":
    main()
