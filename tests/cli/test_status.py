"""`status --root` on made-up systems: folders, module files and a stand-in for the daemon."""

import contextlib
import json
import os
import platform
import re
import shutil
import socket
import struct
import subprocess
import threading
import time

import pytest

from tests.cli.command import RELEASE, TIMEOUT, UNPRIVILEGED, error, output, run

SYSFS = "sys/class/misc/fastrand"
SOCKET = "run/fastrand/fastrandd.sock"
MODULES = f"lib/modules/{platform.release()}"
LOCKDOWN = "sys/kernel/security/lockdown"
SIG_ENFORCE = "sys/module/module/parameters/sig_enforce"
SECURE_BOOT = "sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c"


class System:
    def __init__(self, root):
        self.root = root

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(f"{text}\n")

    def install(self, version, signer=None):
        name = "updates/dkms/fastrand.ko"
        self.write(f"{MODULES}/{name}", "")
        file = self.root / MODULES / name
        source = f'char info[] __attribute__((section(".modinfo"))) = "version={version}";'
        subprocess.run(["cc", "-c", "-xc", "-", "-o", file], input=source.encode(), check=True)
        if signer:
            self.sign(file, signer)
        depmod = shutil.which("depmod", path=f"{os.environ['PATH']}:/usr/sbin:/sbin")
        subprocess.run([depmod, "-b", self.root], check=True, capture_output=True)
        return file

    def sign(self, file, signer):
        def openssl(words, *more):
            command = ["openssl", *words.split(), *more]
            return subprocess.run(command, cwd=self.root, check=True, capture_output=True).stdout

        openssl(
            "req -x509 -newkey ec -pkeyopt group:P-256 -nodes -keyout key -out cert -subj",
            f"/CN={signer}",
        )
        signature = openssl(
            "cms -sign -binary -noattr -nocerts -outform DER -signer cert -inkey key -in", file
        )
        trailer = struct.pack(">2xB5xI", 2, len(signature)) + b"~Module signature appended~\n"
        file.write_bytes(file.read_bytes() + signature + trailer)

    def load(self, version="1.2.0", **changes):
        """A module as first released, unless the changes add files."""
        files = {
            "generator": "aes256",
            "driver": "ctr-aes-aesni",
            "backend": "kernel",
            "generation": 7,
            "clone_detection": 1,
            "dev": "1:3",
            "counters/bytes": 2**40,
            "counters/reads": 12,
            "counters/last_reseed": int(time.time()) - 3 * 3600,
            "counters/reseeds_future": 3,
        }
        for name, value in (files | changes).items():
            self.write(f"{SYSFS}/{name}", value)
        self.write("sys/module/fastrand/version", version)
        (self.root / "dev").mkdir()
        (self.root / "dev/fastrand").symlink_to(os.devnull)

    def listen(self):
        (self.root / SOCKET).parent.mkdir(parents=True, exist_ok=True)
        listener = socket.socket(socket.AF_UNIX)
        with contextlib.chdir(self.root):  # a socket's path must be short
            listener.bind(SOCKET)
        listener.listen(0)
        listener.settimeout(TIMEOUT)
        return listener

    @contextlib.contextmanager
    def daemon(self, pieces):
        """Answers one request."""

        def answer():
            with listener.accept()[0] as client, contextlib.suppress(ConnectionError):
                if client.recv(4096).startswith(b"GET /status HTTP/1."):
                    for piece in pieces:
                        client.sendall(piece)

        with self.listen() as listener:
            thread = threading.Thread(target=answer)
            thread.start()
            yield
            thread.join()
        (self.root / SOCKET).unlink()

    def text(self, *words, **options):
        return output(
            "status", "--root", ".", *words, cwd=self.root, prefix=UNPRIVILEGED, **options
        ).decode()

    def json(self, **options):
        return json.loads(self.text("--json", **options))

    def check(self):
        """The exit status of --check, for a library that has no problem of its own."""
        result = run("status", "--check", "--root", ".", cwd=self.root, prefix=UNPRIVILEGED)
        assert result.stdout.startswith(b"Module")
        assert result.stderr.count(b"\n") == bool(result.returncode), result.stderr
        return result.returncode

    def problems(self, *prefixes, member="problems", **options):
        found = self.json(**options)[member]
        for problem in found:
            subprocess.run(["bash", "-n", "-c", problem["fix"]], check=True)
        return {each["id"]: each for each in found if each["id"].startswith(prefixes)}

    def only_problem(self, name, **options):
        problems = self.problems(name.partition("-")[0], **options)
        assert list(problems) == [name]
        return problems[name]


@pytest.fixture
def system(tmp_path):
    return System(tmp_path)


def reply(status):
    return [
        b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\n\r",
        b"\n",
        json.dumps(status).encode(),
    ]


def test_a_bare_system(system):
    report = system.json()
    assert (report["module"]["loaded"], report["module"]["installed"]) == (False, False)
    assert report["daemon"] == {"state": "not installed", "status": None}
    assert report["library"]["generator"] in ("aes256", "chacha20")
    assert system.problems("") == {}
    assert list(system.problems("module", "daemon", member="notes")) == [
        "module-not-installed",
        "daemon-not-installed",
    ]
    text = system.text()
    assert all(note["fix"] in text for note in report["notes"])
    assert "Problem" not in text
    assert system.check() == 0


def test_a_working_system(system):
    system.install("1.2.0")
    system.load("1.2.0")
    source = {"name": "hwrng", "state": "ok", "bytes": 64, "failures": 2, "last_success": None}
    status = {"version": "1.2.0", "healthy": True, "module": {}, "sources": [source]}
    with system.daemon(reply(status)):
        report = system.json()
    assert report["daemon"] == {"state": "healthy", "status": status}
    assert [each for each in report["problems"] if not each["id"].startswith("library")] == []
    assert report["module"].pop("counters").items() >= {"bytes": 2**40, "reseeds_future": 3}.items()
    assert report["module"] == {
        "loaded": True,
        "installed": True,
        "installed_version": "1.2.0",
        "signature_enforcement": None,
        "clones": None,
        "kernel_protection": None,
        "version": "1.2.0",
        "generator": "aes256",
        "driver": "ctr-aes-aesni",
        "backend": "kernel",
        "generation": 7,
        "builtin_driver": None,
        "clone_detection": True,
        "clone_detection_level": "reported",
        "clone_detection_source": "kernel",
        "selftest": None,
        "last_selftest": None,
        "device_readable": True,
    }
    with system.daemon(reply(status)):
        text = " ".join(system.text().split())
    assert "Generator aes256 Driver ctr-aes-aesni (kernel backend)" in text
    assert "Clone detection on: once the kernel reports them (kernel) Last reseed 3 h ago" in text
    assert "Source hwrng: ok, 64 bytes, 2 failures, last success never" in text
    with system.daemon(reply(status)):
        assert system.check() == 0


@pytest.mark.parametrize(
    ("level", "source", "words"),
    [
        ("none", "none", "off: clones of a virtual machine are not detected"),
        ("reported", "kernel", "on: once the kernel reports them (kernel)"),
        ("immediate", "vmgenid vmclock", "on: at once (vmgenid vmclock)"),
    ],
)
def test_levels_of_clone_detection(system, level, source, words):
    files = {"clone_detection_level": level, "clone_detection_source": source}
    system.load(clone_detection=int(level != "none"), **files)
    assert system.json()["module"].items() >= {**files, "clone_detection": level != "none"}.items()
    assert f"Clone detection {words} Last reseed" in " ".join(system.text().split())
    assert system.check() == 0


@pytest.mark.parametrize("verdict", ["passed", "failed"])
def test_the_modules_selftests(system, verdict):
    system.load(selftest=verdict, last_selftest=int(time.time()) - 5 * 3600)
    assert f"Self-tests {verdict}, last run 5 h ago" in " ".join(system.text().split())
    assert list(system.problems("module")) == ["module-selftest-failed"] * (verdict == "failed")
    assert system.check() == (verdict == "failed")


@pytest.mark.parametrize(
    ("driver", "builtin", "widths"),
    [
        ("ctr-aes-aesni", "aes-vaes256", ["128", "256"]),
        ("ctr-aes-aesni-avx", "aes-vaes512", ["128", "512"]),
        ("ctr-aes-vaes-avx2", "aes-vaes512", ["256", "512"]),
        ("ctr(aes-generic)", "aes-armv8", ["32", "128"]),
        ("ctr-aes-vaes-avx2", "aes-vaes256", []),
        ("ctr-aes-vaes-avx512", "aes-vaes256", []),
        ("ctr-aes-aesni", "aes-aesni", []),
        ("aes-vaes512", "aes-vaes512", []),
        ("ctr-aes-lib", "aes-vaes512", []),
        ("ctr-aes-ce", "aes-armv8", []),
        ("chacha20-simd", "chacha20-avx512", []),
    ],
)
def test_a_note_where_builtin_aes_is_wider(system, driver, builtin, widths):
    system.load(driver=driver, builtin_driver=builtin)
    note = system.problems("module", member="notes").get("module-wider-aes", {"message": ""})
    assert re.findall(r"(\d+)-bit", note["message"]) == widths
    assert not widths or "backend=builtin" in note["fix"]
    assert system.check() == 0


@pytest.mark.parametrize(
    ("change", "problem", "words"),
    [
        ({"healthy": False, "problem": "no feed"}, "daemon-unhealthy", "no feed"),
        (
            {"sources": [{"state": "ok"}, {"name": "usb", "state": "failed", "detail": "stuck"}]},
            "daemon-source-failed",
            "usb has failed: stuck",
        ),
        ({"reload_failed": True}, "daemon-reload-failed", "configuration"),
        ({"selftest": "error"}, "daemon-selftest-error", "self-tests"),
    ],
)
def test_check_fails_for_what_the_daemon_reports(system, change, problem, words):
    with system.daemon(reply({"healthy": True} | change)):
        assert words in system.only_problem(problem)["message"]
    with system.daemon(reply({"healthy": True} | change)):
        assert system.check() == 1


def test_check_passes_absent_hardware_and_a_module_that_cannot_repeat_its_tests(system):
    sources = [{"state": state} for state in ("missing", "waiting", "exhausted")]
    with system.daemon(reply({"healthy": True, "selftest": "unsupported", "sources": sources})):
        assert system.check() == 0


@pytest.mark.parametrize(
    ("loaded", "older"), [("1.9.0", True), ("1.10.0", False), ("2.0.0", False)]
)
def test_a_loaded_module_older_than_the_installed_one(system, loaded, older):
    system.install("1.10.0")
    system.load(loaded)
    assert list(system.problems("module")) == ["module-outdated"] * older


def test_a_module_that_only_needs_loading(system):
    system.install("1.2.0")
    system.write(LOCKDOWN, "[none] integrity confidentiality")
    system.write(SIG_ENFORCE, "N")
    assert system.only_problem("module-not-loaded")["fix"] == "sudo modprobe fastrand"
    assert system.check() == 1


def test_a_module_file_that_has_gone_since_depmod(system):
    system.install("1.2.0").unlink()
    assert system.json()["module"]["installed"] is False


def test_a_module_not_built_for_this_kernel(system):
    system.write("var/lib/dkms/fastrand/1.2.0/source", "")
    assert "dkms autoinstall" in system.only_problem("module-not-built")["fix"]


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({SIG_ENFORCE: "Y"}, "module.sig_enforce"),
        (
            {LOCKDOWN: "none integrity [confidentiality]", SECURE_BOOT: "\6\0\0\0\0"},
            "kernel lockdown",
        ),
        (
            {LOCKDOWN: "none [integrity] confidentiality", SECURE_BOOT: "\6\0\0\0\1"},
            "Secure Boot lockdown",
        ),
    ],
)
def test_an_unsigned_module_where_signatures_are_enforced(system, files, reason):
    system.install("1.2.0")
    for name, text in files.items():
        system.write(name, text)
    problem = system.only_problem("module-unsigned")
    assert f"({reason})" in problem["message"]
    assert "dkms build --force fastrand/1.2.0" in problem["fix"]
    assert "mokutil --import /var/lib/dkms/mok.pub" in problem["fix"]


def test_a_signed_module_whose_key_may_not_be_enrolled(system):
    system.install("1.2.0", signer="DKMS module signing key")
    system.write(SIG_ENFORCE, "Y")
    system.write("var/lib/shim-signed/mok/MOK.der", "")
    problem = system.only_problem("module-key-not-enrolled")
    assert "signed by DKMS module signing key" in problem["message"]
    assert "mokutil --import /var/lib/shim-signed/mok/MOK.der" in problem["fix"]
    system.load()
    assert system.problems("module") == {}


def test_a_device_that_is_missing_or_is_something_else(system):
    system.load()
    system.write(f"{SYSFS}/dev", "10:99")
    system.only_problem("device-wrong")
    (system.root / "dev/fastrand").unlink()
    assert "mknod" in system.only_problem("device-missing")["fix"]
    system.write("dev/fastrand", "a plain file")
    system.only_problem("device-wrong")


def test_counters_and_a_daemon_that_refuse_this_user(system):
    system.load()
    (system.root / SYSFS / "counters/last_reseed").chmod(0)
    with system.listen():
        (system.root / SOCKET).chmod(0)
        problems = system.problems("counters", "daemon")
        assert system.check() == 3
        system.write(f"{SYSFS}/selftest", "failed")
        assert system.check() == 1
    assert list(problems) == ["counters-refused", "daemon-refused"]
    assert all("usermod -aG fastrand-stats " in problem["fix"] for problem in problems.values())
    assert "Last reseed unknown" in " ".join(system.text().split())


def test_counters_that_sysfs_refuses_come_from_the_daemon(system):
    system.load()
    counters = system.json()["module"]["counters"]
    for file in (system.root / SYSFS / "counters").iterdir():
        file.chmod(0)
    assert system.only_problem("counters-refused")["fix"] == "sudo fastrand status"
    assert system.check() == 0

    module = {name: counters[name] for name in ("bytes", "reads", "last_reseed")}
    with system.daemon(reply({"healthy": True, "module": module | {"reseeds": {"future": 3}}})):
        report = system.json()
    assert (report["module"]["counters"], report["problems"]) == (counters, [])


def test_a_daemon_that_is_not_running(system):
    system.write("lib/systemd/system/fastrandd.service", "")
    assert "systemctl enable --now" in system.only_problem("daemon-not-running")["fix"]
    assert system.check() == 1
    system.listen().close()
    system.only_problem("daemon-not-running")


@pytest.mark.parametrize(
    "file",
    ["usr/sbin/fastrandd", "usr/local/sbin/fastrandd", "run/systemd/system/fastrandd.service"],
)
def test_a_stopped_daemon_is_installed_with_or_without_a_unit(system, file):
    system.write(file, "")
    assert system.json()["daemon"]["state"] == "not running"
    assert ("systemctl" in system.only_problem("daemon-not-running")["fix"]) == ("systemd" in file)


def test_a_mask_left_by_a_removed_package_is_no_daemon(system):
    (system.root / "etc/systemd/system").mkdir(parents=True)
    (system.root / "etc/systemd/system/fastrandd.service").symlink_to(os.devnull)
    assert system.json()["daemon"]["state"] == "not installed"


def test_a_stuck_daemon(system):
    with system.listen():
        system.only_problem("daemon-not-answering")
        # The first connection is still queued, and the queue is now full.
        system.only_problem("daemon-not-answering")


def test_a_daemon_that_never_finishes_its_reply(system):
    def drip():
        while True:
            time.sleep(0.1)
            yield b" "

    with system.daemon(drip()):
        system.only_problem("daemon-not-answering")


@pytest.mark.parametrize(
    "pieces",
    [
        [],
        [b"\xff\0"],
        [b"HTTP/1.1 500 Error\r\n\r\n"],
        reply([]),
        reply({"healthy": 1}),
        [b"x" * 2**21],
    ],
    ids=["nothing", "not HTTP", "no body", "array", "wrong type", "huge"],
)
def test_a_reply_that_is_no_status(system, pieces):
    with system.daemon(pieces):
        system.only_problem("daemon-error")


def test_the_daemons_text_stays_text(system):
    status = {"healthy": False, "version": 3, "sources": [None, {"name": 'é"%n\n\x1b[2J'}]}
    with system.daemon(reply(status)):
        assert system.json()["daemon"] == {"state": "unhealthy", "status": status}
    with system.daemon(reply(status)):
        text = system.text()
    assert r'é"%n\x0a\x1b[2J: unknown' in text and "journalctl" in text


def test_the_librarys_environment(system):
    path = {"PATH": os.environ["PATH"]}
    assert (
        system.json(env={**path, "FASTRAND_ALGORITHM": "blake3"})["library"]["generator"]
        == "blake3"
    )
    assert system.problems("library-bad-environment", env={**path, "FASTRAND_ALGORITHM": "des"})


def test_turning_devices_off_is_a_choice_and_a_misspelling_a_problem(system):
    def environment(value):
        return {"PATH": os.environ["PATH"], "FASTRAND_DEVICE": value}

    report = system.json(env=environment("off"))
    assert report["problems"] == []
    assert "FASTRAND_DEVICE=off" in report["library"]["device_problem"]
    assert report["library"]["clone_detection_level"] in ("none", "reported")
    text = " ".join(system.text("--check", env=environment("off")).split())
    assert report["library"]["clone_detection_problem"] in text
    system.only_problem("library-bad-device-variable", env=environment("of"))


def test_a_library_that_cannot_be_seeded(system):
    strace = ["strace", "-o", os.devnull, "-e", "inject=getrandom:error=EPERM"]
    if not shutil.which("strace") or subprocess.run([*strace, "true"]).returncode:
        pytest.skip("strace cannot run here")
    words = ["status", "--check", "--json", "--root", system.root]
    result = run(*words, program=RELEASE, prefix=strace)
    [problem] = json.loads(result.stdout)["problems"]
    assert (result.returncode, problem["id"]) == (1, "library-unseeded")
    assert "getrandom" in problem["message"]


def test_a_root_that_does_not_exist(tmp_path):
    assert "No such file" in error(1, "status", "--root", tmp_path / "missing")


@pytest.mark.parametrize(
    ("protection", "level", "passes"),
    [
        ("module", "immediate", ["reported", "immediate"]),
        ("notice", "immediate", ["reported"]),
        ("notice", "reported", ["reported"]),
        ("clocks", "reported", []),
        ("none", "immediate", []),
        ("none", "none", []),
    ],
)
def test_a_required_level_goes_by_the_kernels_generator(system, protection, level, passes):
    system.load(kernel_protection=protection, clone_detection_level=level, clones=3)
    report = system.json()
    assert (report["kernel"], report["module"]["clones"]) == ({"protection": protection}, 3)
    for required in ("reported", "immediate"):
        result = run("status", "--check", "--require-clones", required, "--root", system.root)
        failed = required not in passes
        assert (result.returncode, b"must be detected" in result.stdout) == (failed, failed)


def test_without_the_module_the_kernels_driver_decides(system):
    assert system.json()["kernel"] == {"protection": "none"}
    system.write("sys/bus/acpi/drivers/vmgenid/QEMUVGID:00/driver", "")
    assert system.json()["kernel"] == {"protection": "notice"}
    assert run("status", "--require-clones=reported", "--root", system.root).returncode == 0
    assert run("status", "--require-clones=immediate", "--root", system.root).returncode == 1


def test_an_unknown_level_is_refused():
    result = run("status", "--require-clones", "none")
    assert result.returncode == 2 and b"reported or immediate" in result.stderr


def test_the_librarys_two_members_on_clones_agree(system):
    library = system.json()["library"]
    assert library["clone_detection"] == (library["clone_detection_level"] != "none")
