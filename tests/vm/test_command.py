"""The command with the real module, daemon and disks. The tests share one guest."""

import json
import re

import pytest

from tests.vm.helpers import need_option
from tests.vm.targets import TARGETS
from tools.paths import BUILD, ROOT

VERSION = (ROOT / "VERSION").read_text().strip()
DISK_SIZE = 5 << 20


@pytest.fixture(scope="module")
def disk(tmp_path_factory):
    path = tmp_path_factory.mktemp("disk") / "image"
    path.write_bytes(bytes(DISK_SIZE))
    return path


@pytest.fixture(scope="module")
def guest(disk):
    target = TARGETS["6.12"]
    image = target.image()
    for program in (BUILD / "fastrand", BUILD / "fastrandd", "setpriv"):
        image.add_program(program)
    for name in ("libgmp.so.10", "libjansson.so.4"):
        image.add_library(name)
    image.add_modules("virtio_pci", "virtio_blk")
    devices = ["-drive", f"file={disk},format=raw,if=virtio", "-device", "vmgenid,guid=auto"]
    with target.boot(image, qemu_arguments=devices) as running:
        running.run(
            "modprobe -a virtio_pci virtio_blk vmgenid; until [ -b /dev/vda ]; do sleep 0.1; done"
        )
        yield running


@pytest.fixture
def loaded(guest):
    guest.run("modprobe fastrand")
    return guest


def as_user(command):
    return f"setpriv --reuid=1000 --regid=1000 --clear-groups {command}"


def status(guest, run_as=str):
    report = json.loads(guest.run(run_as("fastrand status --json")))
    report["problems"] = {problem["id"]: problem for problem in report["problems"]}
    return report


def apply_fix(guest, problem):
    guest.run(problem["fix"].replace("sudo ", ""))


def assert_fails(guest, command, cause):
    result = guest.attempt(command)
    assert result.status == 1 and cause in result.output, result
    assert "\n" not in result.output


def test_the_fix_for_a_module_that_is_not_loaded(guest):
    guest.run("modprobe -r fastrand")
    assert_fails(guest, "fastrand reseed", "modprobe fastrand")
    before = status(guest, as_user)
    assert before["module"]["installed_version"] == VERSION
    assert not before["library"]["uses_device"]
    apply_fix(guest, before["problems"]["module-not-loaded"])

    after = status(guest)
    expected = {
        "version": VERSION,
        "generator": "aes256",
        "driver": "ctr-aes-aesni",
        "clone_detection": True,
        "clone_detection_level": "immediate",
        "clone_detection_source": "vmgenid kernel",
        "selftest": "passed",
        "device_readable": True,
    }
    assert after["module"].items() >= expected.items()
    assert after["library"]["uses_device"] and after["library"]["clone_detection"]
    assert after["library"]["clone_detection_level"] == "reported"
    assert after["library"]["clone_detection_source"] == "module"
    assert list(after["problems"]) == ["daemon-not-running"]


def test_check_asks_only_for_what_is_installed(loaded):
    daemon = loaded.run("command -v fastrandd")
    assert loaded.attempt("fastrand status --check").status == 1
    loaded.run(
        f"mkdir -p /opt/bin /opt/sbin; cp $(command -v fastrand) /opt/bin; mv {daemon} /opt/sbin"
    )
    try:
        assert "Problem" not in loaded.run("fastrand status --check")
        assert "The daemon is not running" in loaded.run("/opt/bin/fastrand status")
    finally:
        loaded.run(f"mv /opt/sbin/fastrandd {daemon}")


def test_without_modinfo_it_claims_nothing_of_the_installed_module(guest):
    guest.run("modprobe -r fastrand; mv /sbin/modinfo /sbin/aside")
    try:
        report = json.loads(guest.run("PATH=/none $(command -v fastrand) status --json"))
    finally:
        guest.run("mv /sbin/aside /sbin/modinfo")
    assert report["module"]["installed"] is None
    assert [note["id"] for note in report["notes"]] == ["modinfo-missing"]


def test_reseed_raises_the_generation_for_root_alone(loaded):
    read_generation = "cat /sys/class/misc/fastrand/generation"
    before = int(loaded.run(read_generation))
    assert_fails(loaded, as_user("fastrand reseed"), "sudo fastrand reseed")
    assert int(loaded.run(read_generation)) == before
    assert loaded.run("fastrand reseed") == ""
    assert int(loaded.run(read_generation)) == before + 1


def test_the_fix_for_a_missing_device(loaded):
    loaded.run("mv /dev/fastrand /dev/aside")
    try:
        apply_fix(loaded, status(loaded)["problems"]["device-missing"])
        assert status(loaded, as_user)["library"]["uses_device"]
    finally:
        loaded.run("mv /dev/aside /dev/fastrand")


def test_the_daemon_running_refusing_and_stopped(loaded):
    pid = loaded.run("fastrandd >/tmp/daemon.log 2>&1 & echo $!")
    try:
        loaded.run("until fastrand status | grep -q '^Daemon  *healthy'; do sleep 0.2; done")
        text = loaded.run("fastrand status")
        assert re.search(r"Source +getrandom: ok, [1-9]\d* bytes, 0 failures", text), text
        assert re.search(r"Last reseed +\d+ s ago", text), text
        assert list(status(loaded, as_user)["problems"]) == ["counters-refused", "daemon-refused"]
        assert loaded.attempt(as_user("fastrand status --check")).status == 3
        loaded.run(f"kill -STOP {pid}")
        assert status(loaded)["daemon"]["state"] == "not answering"
    finally:
        loaded.run(f"kill -KILL {pid}; rm -rf /run/fastrand")


def test_bench_times_the_device(loaded):
    table = loaded.run(as_user("fastrand bench"))
    assert re.search(r"^/dev/fastrand \(aes256\) +[\d.]+ ns", table, re.MULTILINE), table


def test_only_prime_needs_gmp(guest):
    assert guest.run("fastrand prime 64 --seed example") == "9578729380508654477"
    files = guest.run("find /usr/lib -name libgmp.so.10").split()
    guest.run("\n".join(f"mv {file} {file}.aside" for file in files))
    try:
        assert len(guest.run("fastrand uuid")) == 36
        assert_fails(guest, "fastrand prime 64", "apt install libgmp10")
    finally:
        guest.run("\n".join(f"mv {file}.aside {file}" for file in files))


def test_a_block_device_is_refused(guest, disk):
    before = disk.read_bytes()
    guest.run("ln -sf /dev/vda /tmp/link")
    for command in ("bytes 1M -o /dev/vda", "uuid -o /tmp/link", "shuffle /etc/passwd -o /dev/vda"):
        assert_fails(guest, f"fastrand {command}", "is a block device")
    guest.run("sync; [ -b /dev/vda ]")
    assert disk.read_bytes() == before


def test_threads_do_not_write_over_each_other_on_a_disk(guest):
    script = "exec 3>/dev/vda; fastrand bytes 5M --threads 8 >&3; grep pos: /proc/$$/fdinfo/3"
    assert guest.run(script).split() == ["pos:", str(5 << 20)]


def test_a_full_disk(guest):
    guest.run("mount -t tmpfs -o size=256k tmpfs /mnt; seq 30000 >/mnt/lines")
    assert_fails(guest, "fastrand shuffle /mnt/lines -o /mnt/lines", "No space left")
    assert guest.run("seq 30000 | cmp - /mnt/lines; ls -A /mnt") == "lines"
    assert_fails(guest, "fastrand bytes -o /mnt/fill", "No space left")
    guest.run("umount /mnt")


def test_a_bind_mounted_file_is_shuffled_in_place(guest):
    guest.run("cd /root; seq 1000 >real; touch bound; mount --bind real bound")
    shuffled = guest.run("cd /root; fastrand shuffle real --seed example")
    guest.run("cd /root; fastrand shuffle bound -o bound --seed example; umount bound")
    assert guest.run("cat /root/real") == shuffled
    assert guest.run("ls -A /root").split() == ["bound", "real"]


def test_without_proc_a_signal_still_removes_the_draft(guest):
    """Without /proc the draft has a name from the start, as it has on NFS."""
    script = """
        mkdir /tmp/drafts; cd /tmp/drafts; seq 9 >lines; mount -t tmpfs none /proc
        fastrand shuffle lines -o lines -rn 1T & until ls -A | grep -q fastrand; do :; done
        kill -USR1 $!; wait; umount /proc; seq 9 | cmp - lines
    """
    guest.run(script)
    assert guest.run("ls -A /tmp/drafts") == "lines"


def test_a_kernel_that_enforces_signatures(guest):
    """Last, since only a reboot ends a lockdown."""
    need_option(guest.image.kernel, "SECURITY_LOCKDOWN_LSM")
    guest.run("modprobe -r fastrand; mount -t securityfs none /sys/kernel/security")
    for switch, reason in [
        ("echo 1 >/sys/module/module/parameters/sig_enforce", "(module.sig_enforce)"),
        ("echo integrity >/sys/kernel/security/lockdown", "(kernel lockdown)"),
    ]:
        guest.run(switch)
        assert "Key was rejected" in guest.attempt("modprobe fastrand").output
        problem = status(guest, as_user)["problems"]["module-unsigned"]
        assert reason in problem["message"] and "mokutil --import" in problem["fix"]
