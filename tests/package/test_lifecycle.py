"""The life of one Debian system, in order: each test starts where the one before left off."""

import json
import os
import shlex
import shutil

import pytest

from tests.package.debian_root import PATH, PAYLOAD, System, rehearse
from tests.package.support import NEXT_VERSION, VERSION
from tools.guest.emulator import kvm_usable

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(os.geteuid() != 0, reason="only root can put a Debian system together"),
]

CONFIG = "/etc/fastrand/fastrandd.conf"
APT = "DEBIAN_FRONTEND=noninteractive apt-get -qq -y -o Dpkg::Use-Pty=0 --no-install-recommends"
# rpm knows nothing of Debian's packages, so it checks no dependency. The path is for ccache.
RPM = f"rpm --nodeps -D '_install_script_path {PATH}'"
CLONE = "git clone -q /mnt/releases/fastrand.bundle fastrand && cd fastrand"
MAPPER = """
#include <fastrand.h>
#include <unistd.h>
int main(void) { fastrand_u64(); return pause(); }
"""


def as_user(script):
    return f"runuser -u user -- sh -ec {shlex.quote(f'cd ~user; {script}')}"


def fill_compiler_cache(system, scratch):
    """The guest still runs every build, but emulation is spared the compiling itself."""
    first, second = system.first.release, system.second.release
    script = f"""
        for package in /opt/linux-headers-* /mnt/releases/*/fastrand-dkms_*; do
            dpkg-deb --fsys-tarfile $package | tar -x --keep-directory-symlink -C /
        done
        dkms build fastrand/{VERSION} -k {first}
        dkms build fastrand/{VERSION} -k {second}
        dkms build fastrand/{NEXT_VERSION} -k {second}
        {as_user(f"{CLONE} && make -j2 products")}
    """
    rehearse(script, scratch)


@pytest.fixture(scope="module")
def system(releases, tmp_path_factory):
    folder = tmp_path_factory.mktemp("system")
    system = System(folder)
    try:
        (PAYLOAD / "ccache").mkdir(exist_ok=True)
        (PAYLOAD / "ccache").chmod(0o777)
        if not kvm_usable():
            fill_compiler_cache(system, folder)
        system.make_disks()
        system.boot()
        yield system
    finally:
        system.close()
        shutil.rmtree(folder)


def status(system):
    return json.loads(system.attempt("fastrand status --json").output)


def assert_user_reads(system):
    assert system.run(as_user("head -c 4096 /dev/fastrand | wc -c")) == "4096"


def assert_working(system, version):
    assert_user_reads(system)
    assert system.run("cat /sys/module/fastrand/version") == version
    assert system.run("systemctl is-active fastrandd || journalctl -n 40") == "active"
    report = status(system)
    assert report["problems"] == []
    daemon = report["daemon"]["status"]
    assert (daemon["healthy"], daemon["version"]) == (True, version)
    assert system.run("stat -c %G /dev/fastrand-ctl") == "fastrand"


def assert_nothing_left(system):
    assert system.run("find /dev /run /sys/module -maxdepth 1 -name '*fastrand*'") == ""
    assert system.run("find / -xdev -path /home -prune -o -name '*fastrand*' -print") == ""
    indexes = "/etc/passwd /etc/group /etc/shadow /etc/ld.so.cache /lib/modules/*/modules.dep"
    assert system.attempt(f"grep -l fastrand {indexes} /var/lib/dpkg/status").status == 1
    assert system.run("dkms status") == ""


def test_installing_starts_everything(system):
    system.run(f"{APT} install /mnt/releases/{VERSION}/*.deb")
    assert_working(system, VERSION)


def test_dkms_signed_the_module(system):
    assert system.run("modinfo -F signer fastrand") == "DKMS module signing key"
    serial = system.run("openssl x509 -inform DER -in /var/lib/dkms/mok.pub -noout -serial")
    assert f"serial={system.run('modinfo -F sig_key fastrand').replace(':', '')}" == serial


def test_dkms_stops_at_an_old_kernel(system):
    result = system.attempt(f"dkms build fastrand/{VERSION} -k 4.19.0-27-amd64")
    assert "fastrand needs Linux 5.10 or later" in result.output
    assert result.status == 77  # which DKMS's hooks take for "skipped"


def test_it_works_after_a_reboot(system):
    system.boot()
    assert "fastrand" in system.run("systemd-analyze cat-config modules-load.d").splitlines()
    assert_working(system, VERSION)


def test_it_works_on_a_second_kernel(system):
    system.run("dpkg -i /opt/linux-*.deb")
    system.boot(system.second)
    assert_working(system, VERSION)


def test_an_upgrade_leaves_programs_running(system):
    system.run(f"""
        echo 'interval = 7s' >{CONFIG}
        echo '{MAPPER}' | cc -x c - $(pkg-config --cflags --libs fastrand) -o /run/mapper
        /run/mapper & echo $! >/run/mapper.pid
        until grep -q /dev/fastrand /proc/$!/maps; do kill -0 $!; sleep 1; done
        mkfifo /run/go /run/count
        (read -r _ </run/go; head -c 100 <&3 | wc -c >/run/count) 3</dev/fastrand &""")
    output = system.run(f"{APT} install /mnt/releases/{NEXT_VERSION}/*.deb")
    assert "takes over at the next boot" in output
    assert system.run("echo >/run/go; cat /run/count") == "100"
    system.run("grep /dev/fastrand /proc/$(cat /run/mapper.pid)/maps")
    assert_user_reads(system)
    report = status(system)
    assert report["module"]["version"] == VERSION
    assert report["daemon"]["status"]["version"] == NEXT_VERSION
    assert [problem["id"] for problem in report["problems"]] == ["module-outdated"]
    held = "systemctl stop fastrandd; rmmod fastrand </dev/fastrand"
    assert "is in use" in system.attempt(held).output
    system.run("rmmod fastrand; kill -0 $(cat /run/mapper.pid)")


def test_status_explains_a_kernel_that_enforces_signatures(system):
    system.boot(arguments=["module.sig_enforce=1"])
    assert "Key was rejected" in system.attempt("modprobe fastrand").output
    text = system.attempt(as_user("fastrand status")).output
    for part in ("module.sig_enforce", "DKMS module signing key", "import /var/lib/dkms/mok.pub"):
        assert part in " ".join(text.split())


def test_the_new_module_takes_over_with_the_edited_configuration(system):
    system.boot()
    assert_working(system, NEXT_VERSION)
    assert system.run(f"cat {CONFIG}") == "interval = 7s"
    assert status(system)["daemon"]["status"]["interval"] == 7


def test_setup_does_not_install_over_the_packages(system):
    result = system.attempt(as_user(f"{CLONE} && make setup"))
    assert result.status != 0
    assert "installed from packages" in result.output


def test_purging_leaves_nothing(system):
    system.run(f"{APT} purge fastrand fastrandd fastrand-dkms libfastrand0 libfastrand-dev")
    assert_nothing_left(system)


def test_the_rpms_install_upgrade_and_erase(system):
    system.run(f"{RPM} -i /mnt/releases/{VERSION}/*.rpm; systemctl enable --now fastrandd")
    assert_working(system, VERSION)
    system.run(f"echo 'interval = 7s' >{CONFIG}; {RPM} -U /mnt/releases/{NEXT_VERSION}/*.rpm")
    assert status(system)["daemon"]["status"]["version"] == NEXT_VERSION
    system.run("systemctl stop fastrandd; rmmod fastrand; systemctl start fastrandd")
    assert_working(system, NEXT_VERSION)
    assert status(system)["daemon"]["status"]["interval"] == 7
    assert system.run("dkms status 2>/dev/null | cut -d, -f1") == f"fastrand/{NEXT_VERSION}"
    system.run(f"{RPM} -e fastrand fastrandd fastrand-dkms libfastrand libfastrand-devel")
    # As RPM systems expect, an edited configuration and the accounts stay.
    system.run(
        f"rm {CONFIG}.rpmsave; rmdir /etc/fastrand; userdel fastrand; groupdel fastrand-stats"
    )
    assert_nothing_left(system)


def test_setup_goes_from_a_clone_to_a_running_service(system):
    assert "Using sudo to" in system.run(as_user("cd fastrand && make setup"))
    assert_working(system, VERSION)
    assert system.run("dkms status 2>/dev/null | grep -c installed") == "2"
    assert system.run("find ~user -user root") == ""
    system.boot()
    assert_working(system, VERSION)


def test_the_machine_qualifies(system):
    system.run(as_user("cd fastrand && make test-host"))
    assert " passed, 0 failed, 0 skipped" in system.run("cat ~user/fastrand/build/host-report.txt")


def test_teardown_leaves_nothing(system):
    assert "make teardown" in system.attempt(as_user("cd fastrand && sudo make uninstall")).output
    system.run(as_user("cd fastrand && make teardown"))
    assert_nothing_left(system)
