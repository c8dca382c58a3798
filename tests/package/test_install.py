"""`make install` and its relatives, always into a scratch folder."""

import os
import re
import subprocess

import pytest

from tests.package.support import VERSION, files, make, run
from tools.paths import BUILD, ROOT

CONFIG = "etc/fastrand/fastrandd.conf"
SOURCE = f"src/fastrand-{VERSION}"
FOR_USERS = {
    *("bin/fastrand", "share/bash-completion/completions/fastrand", "lib/pkgconfig/fastrand.pc"),
    *(f"lib/cmake/fastrand/fastrand-config{suffix}.cmake" for suffix in ("", "-version")),
    *(f"lib/libfastrand.{suffix}" for suffix in ("a", "so", "so.0")),
    *(f"include/fastrand{suffix}.h" for suffix in ("", "_dropin", "_ioctl")),
    "include/fastrand.hpp",
    *(f"lib/fastrand/{name}.so" for name in ("fastrand", "libfastrand-preload")),
    *(f"lib/fastrand/{file.name}" for file in BUILD.glob("dropin/preload-*.so")),
    *(f"lib/fastrand/{name}.cnf" for name in ("openssl", "provider", "provider-3.5")),
}
FOR_SYSTEMS = {
    *("sbin/fastrandd", "lib/systemd/system/fastrandd.service"),
    *("lib/udev/rules.d/60-fastrand.rules", "lib/modules-load.d/fastrand.conf"),
    "lib/sysusers.d/fastrand.conf",
}


@pytest.fixture(scope="module")
def staged(tmp_path_factory):
    folder = tmp_path_factory.mktemp("staged") / "it's here"
    make("install", f"DESTDIR={folder}", umask=0o077)
    return folder


def test_everything_is_installed(staged):
    pages = {f"share/man/man{page.stem[-1]}/{page.stem}" for page in ROOT.glob("man/*.scd")}
    assert pages
    assert files(staged / "usr/local") >= FOR_USERS | FOR_SYSTEMS | pages
    assert {CONFIG, f"usr/{SOURCE}/dkms.conf"} <= files(staged)
    assert "libfastrand" in (staged / "usr/local/share/man/man3/fastrand_bytes.3").read_text()
    assert VERSION in run(staged / "usr/local/bin/fastrand", "--version")


def test_everyone_can_read_it_whatever_the_umask(staged):
    assert {path.stat().st_mode & 0o7777 for path in staged.rglob("*")} == {0o644, 0o755}


def test_destdir_is_in_no_file(staged):
    unit = (staged / "usr/local/lib/systemd/system/fastrandd.service").read_text()
    assert "\nExecStart=/usr/local/sbin/fastrandd\n" in unit
    assert subprocess.run(["grep", "-rqF", staged, staged]).returncode == 1


def test_destdir_runs_nothing_that_changes_the_system(tmp_path):
    tools = tmp_path / "tools"
    tools.mkdir()
    for name in ("ldconfig", "systemctl", "udevadm", "dkms", "depmod", "systemd-sysusers", "sudo"):
        (tools / name).write_text(f"#!/bin/sh\necho $0 >>{tmp_path}/ran\n")
        (tools / name).chmod(0o755)
    for target in ("install", "uninstall"):
        make(target, f"DESTDIR={tmp_path}/root", PATH=f"{tools}:{os.environ['PATH']}")
    assert not (tmp_path / "ran").exists()


def test_another_prefix_holds_everything_and_is_followed(tmp_path):
    make("install", f"DESTDIR={tmp_path}", "PREFIX=/opt/rng/", "LIBDIR=/opt/rng/lib64")
    assert all(name.startswith("opt/rng/") for name in files(tmp_path))
    unit = (tmp_path / "opt/rng/lib/systemd/system/fastrandd.service").read_text()
    assert re.findall(r"^Exec\w+=(.*fastrandd.*)", unit, re.MULTILINE) == [
        f"/opt/rng/sbin/fastrandd --config /opt/rng/{CONFIG}",
        f"/opt/rng/sbin/fastrandd --check-config /opt/rng/{CONFIG}",
    ]
    run(tmp_path / "opt/rng/sbin/fastrandd", "--check-config", tmp_path / "opt/rng" / CONFIG)
    flags = run(
        "pkg-config", "--cflags", "--libs", tmp_path / "opt/rng/lib64/pkgconfig/fastrand.pc"
    )
    assert flags.split() == ["-I/opt/rng/include", "-L/opt/rng/lib64", "-lfastrand"]


def test_uninstall_leaves_only_what_is_not_ours(tmp_path):
    make("install", f"DESTDIR={tmp_path}")
    (tmp_path / "usr/local/bin/other").touch()
    make("uninstall", f"DESTDIR={tmp_path}")
    assert files(tmp_path) == {"usr/local/bin/other"}
    assert not list(tmp_path.rglob("*fastrand*"))


def test_reinstalling_keeps_an_edited_configuration_but_no_stale_source(tmp_path):
    stale = tmp_path / "usr" / SOURCE / "kmod/gone.c"
    for path in (tmp_path / CONFIG, stale):
        path.parent.mkdir(parents=True)
        path.write_text("interval = 7s\n")
    assert "Keeping" in make("install", f"DESTDIR={tmp_path}")
    assert not stale.exists()
    make("uninstall", f"DESTDIR={tmp_path}")
    assert files(tmp_path) == {CONFIG}
    assert (tmp_path / CONFIG).read_text() == "interval = 7s\n"


@pytest.mark.parametrize(
    ("prefix", "reason"), [("relative", "absolute path"), ("/a b", "cannot hold"), ("/a&b", "hold")]
)
def test_an_unusable_prefix_is_refused(tmp_path, prefix, reason):
    assert reason in make("install", f"DESTDIR={tmp_path}/", f"PREFIX={prefix}", status=2)
    assert not files(tmp_path)


@pytest.mark.parametrize("prefix", [[], ["PREFIX=~/.local"]])
def test_a_user_can_install_and_link_without_the_daemon(tmp_path, prefix):
    home = tmp_path / "home"
    # The daemon's libraries are found only through pkg-config.
    make("install-user", *prefix, HOME=home, PKG_CONFIG_LIBDIR=tmp_path)
    local = home / ".local"
    assert {name for name in files(local) if not name.startswith("share/man")} == FOR_USERS
    flags = run("pkg-config", "--cflags", "--libs", local / "lib/pkgconfig/fastrand.pc").split()
    run("cc", ROOT / "examples/library.c", *flags, f"-Wl,-rpath,{local}/lib", "-o", tmp_path / "a")
    assert run(tmp_path / "a")
    make("uninstall-user", *prefix, HOME=home)
    assert not files(home)


def test_a_user_install_builds_nothing_of_the_daemon(tmp_path):
    plan = make("-n", "install-user", f"BUILD={tmp_path}", f"PREFIX={tmp_path}/prefix")
    assert "cli/main.c" in plan
    assert "daemon/" not in plan


def dkms_reads(staged, kernel, arch):
    """From 3.1 on, DKMS warns of a CLEAN."""
    script = """. "$0"; echo "$PACKAGE_VERSION${CLEAN+ and CLEAN}"
        [[ $kernelver =~ ${BUILD_EXCLUSIVE_KERNEL:-.} && $arch =~ $BUILD_EXCLUSIVE_ARCH ]] ||
            echo excluded"""
    conf = staged / "usr" / SOURCE / "dkms.conf"
    return run("bash", "-c", script, conf, kernelver=kernel, arch=arch).splitlines()


@pytest.mark.parametrize(
    ("kernel", "arch"),
    [
        ("5.10.0-9-amd64", "x86_64"),
        ("5.14.0-503.el9.aarch64", "aarch64"),
        ("5.15.0-91-generic", "amd64"),
        ("6.0.19", "arm64"),
        ("6.12.0-55.el10.x86_64_v2", "x86_64_v2"),
        ("6.12.122+deb12-amd64", "x86_64"),
        ("10.0.0", "x86_64"),
    ],
)
def test_dkms_takes_a_supported_kernel(staged, kernel, arch):
    assert dkms_reads(staged, kernel, arch) == [VERSION]


@pytest.mark.parametrize(
    ("kernel", "arch", "need"),
    [
        ("4.18.0-553.el8.x86_64", "x86_64", "Linux 5.10 or later"),
        ("5.9.16", "aarch64", "Linux 5.10 or later"),
        ("6.12.0", "i686", "an x86-64 or arm64 kernel"),
        ("6.12.0", "riscv64", "an x86-64 or arm64 kernel"),
    ],
)
def test_dkms_says_why_it_skips_a_kernel(staged, kernel, arch, need):
    message, *rest = dkms_reads(staged, kernel, arch)
    assert message.startswith(f"fastrand needs {need}")
    assert rest == [VERSION, "excluded"]


def test_the_installed_source_includes_only_what_it_holds(staged):
    """The slow tests compile it."""
    source = staged / "usr" / SOURCE
    includes = [
        (file, name)
        for file in source.rglob("*.[ch]")
        for name in re.findall(r'#include "(.*)"', file.read_text())
    ]
    assert includes
    for file, name in includes:
        folders = (file.parent, source, source / "include", source / "core/x86")
        assert any((folder / name).exists() for folder in folders), f"{file} needs {name}"
    assert "No kernel headers" in make("kmod", f"KDIR={BUILD}/absent", cwd=source, status=2)
