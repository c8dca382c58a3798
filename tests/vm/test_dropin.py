"""The provider and the preloaded library on a machine that can be cloned, and under sshd."""

import subprocess

import pytest

from tests.dropin.support import PROGRAMS, add_dropin, served
from tests.vm.cloning import boot_for_cloning
from tests.vm.helpers import load, unload
from tests.vm.targets import TARGETS
from tools.debian import on_debian, unpack
from tools.guest.clones import VMGENID, Drawer, find_shared_draws
from tools.paths import BUILD

SSHD_CONFIG = b"""\
HostKey /root/key
AuthorizedKeysFile /root/key.pub
PasswordAuthentication no
StrictModes no
"""


def add_ssh(image, folder):
    """Unpacked, since installing the server would start it."""
    root = unpack(["openssh-server", "libwrap0"], BUILD / "debian/sshd")
    for program in [root / "usr/sbin/sshd", *root.glob("usr/lib/openssh/sshd-*")]:
        image.add_unpacked_program(root, program)
    image.add_program("ssh")
    subprocess.run(["ssh-keygen", "-qt", "ecdsa", "-N", "", "-f", folder / "key"], check=True)
    for name in ("key", "key.pub"):
        image.add_file(f"/root/{name}", folder / name, 0o600)
    image.add_file("/etc/ssh/sshd_config", SSHD_CONFIG)


@pytest.fixture(scope="module")
def guest(tmp_path_factory):
    target = TARGETS["6.12"]
    image = target.image()
    add_dropin(image)
    image.add_program(PROGRAMS / "libc_calls")
    if on_debian():
        add_ssh(image, tmp_path_factory.mktemp("ssh"))
    with boot_for_cloning(target, image, VMGENID, 2, (), ["vdso=0"]) as guest:
        guest.run("modprobe vmgenid")
        yield guest


def test_it_serves_without_the_module_or_a_vdso(guest):
    unload(guest)
    report = guest.run("fastrand run --report libc_calls 2>&1 >/tmp/output")
    assert set(served(report)) == {"getrandom", "getentropy", "arc4random"}, report
    guest.run("libc_calls | cmp - /tmp/output")


def test_nothing_is_served_in_the_kernels_fips_mode(guest):
    inside = """mount -t tmpfs none /proc/sys; mkdir /proc/sys/crypto
        echo 1 >/proc/sys/crypto/fips_enabled; fastrand run --report rand_steps bytes getrandom"""
    report = guest.run(f"unshare -m sh -ec '{inside}'")
    assert not served(report) and "it is in FIPS mode" in report


def test_two_clones_share_openssls_own_bytes_and_not_the_providers(guest):
    load(guest)
    configured = "OPENSSL_CONF=/usr/lib/fastrand/openssl.cnf"
    drawers = [Drawer("openssl", 0, environment=configured), Drawer("openssl", 1)]
    provider, own = find_shared_draws(guest, drawers, draws=1000, await_report=True)
    assert provider.reported >= 1000 and provider.shared_though_reported == 0
    assert own.shared_though_reported > 100


def test_the_device_can_stand_in_for_urandom_in_a_container(guest):
    load(guest)
    device, kernels = guest.run("stat -c %t:%T /dev/fastrand /dev/urandom").split()
    inside = "mount --bind /dev/fastrand /dev/urandom; stat -c %t:%T /dev/urandom"
    output = guest.run(f"unshare -m sh -ec '{inside}; head -c 99 /dev/urandom | wc -c'")
    assert output.split() == [device, "99"]
    assert guest.run("stat -c %t:%T /dev/urandom") == kernels


@pytest.mark.skipif(not on_debian(), reason="sshd is fetched only on Debian")
def test_an_sshd_login(guest):
    """The key exchange draws inside sshd's sandbox, which kills on an unexpected system call."""
    load(guest)
    server = "fastrand run --report /usr/sbin/sshd -i -E /tmp/sshd.log -o LogLevel=DEBUG3"
    output = guest.run(f"""
        echo sshd:x:100:100::/run/sshd:/bin/false >>/etc/passwd; mkdir -p /run/sshd
        printf '#!/bin/sh\\ntrap "" HUP; exec {server} 2>/tmp/report\\n' >/tmp/server
        chmod +x /tmp/server
        ssh -i /root/key -o StrictHostKeyChecking=no -o KexAlgorithms=ecdh-sha2-nistp256 \\
            -o ProxyCommand=/tmp/server -q server echo logged in || cat /tmp/sshd.log
        for try in $(seq 100); do grep -q OpenSSL /tmp/report || sleep 0.2; done
    """)
    assert output == "logged in"
    assert "attaching seccomp filter" in guest.run("cat /tmp/sshd.log")
    routes = served(guest.run("cat /tmp/report"))
    assert routes["OpenSSL"][0] >= 2 and routes["arc4random"][0] >= 2
