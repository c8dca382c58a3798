"""The build's own machinery, with the variables, tools and paths that packagers have."""

import os
import shutil

import pytest

from tests.package.support import VERSION, files, make, run, unpack_release
from tools.debian import Archive, on_debian
from tools.guest.kernel import find_kernel
from tools.guest.userland import Userland
from tools.paths import ROOT

# Stands in for the kernel's own Makefile, and its module holds what the real one would go by.
FAKE_KBUILD = """
CC = the-kernels-compiler
modules:
\tcat $(M)/Kbuild $(M)/kmod/compat.h $(M)/core/portable/aes.c >/dev/null
\t$(if $(FAIL),echo "compat.h: error: $(FAIL)"; false)
\techo "$(CC)$(LLVM:%=,LLVM=%)" $$(cd $(M)/kmod && echo *.c) >$(M)/fastrand.ko
"""


def check(need, status=0, **variables):
    return run(ROOT / "tools/deps.sh", "--check", *need.split(), status=status, **variables)


@pytest.fixture
def headers(tmp_path):
    folder = tmp_path / "kernel headers"
    (folder / "include/generated").mkdir(parents=True)
    (folder / "include/generated/utsrelease.h").write_text('#define UTS_RELEASE "9.9"\n')
    (folder / "Makefile").write_text(FAKE_KBUILD)
    return folder


@pytest.fixture(scope="module")
def busybox_path(tmp_path_factory):
    """BusyBox's tools come first. `make dist` needs GNU's tar, and gzips differ."""
    folder, busybox = tmp_path_factory.mktemp("busybox"), Userland().busybox()
    for name in set(run(busybox, "--list").split()) - {"tar", "gzip", "ar"}:
        (folder / name).symlink_to(busybox)
    return f"{folder}:{os.environ['PATH']}"


@pytest.mark.parametrize("compiler", ["env cc", "cc -DGREETING='\"two words\"'", "LC_ALL=C cc"])
def test_the_compiler_may_be_several_words(tmp_path, compiler):
    assert check("gcc:cc libc6-dev:stdio.h", CC=compiler) == ""
    make(f"BUILD={tmp_path}", f"CC={compiler}", tmp_path / "obj/library/core/stack.o")


@pytest.mark.parametrize("variable", ["CPPFLAGS", "CFLAGS"])
def test_a_probe_looks_where_the_build_will(tmp_path, variable):
    (tmp_path / "elsewhere.h").touch()
    output = check("libelsewhere-dev:elsewhere.h", status=1)
    assert "elsewhere.h: No such file" in output and "libelsewhere-dev" in output
    make("all", "MAKE=true", "NEEDS_build=a:elsewhere.h", f"{variable}=-I{tmp_path}")


@pytest.mark.parametrize("name", ["absent.h", "absent.pc", "absent"])
def test_a_missing_path_names_its_package_whatever_its_ending(tmp_path, name):
    assert check(f"libelsewhere-dev:{tmp_path / name}", status=1).startswith("Missing: libelse")


def test_pkg_config_may_be_another_program(tmp_path):
    (tmp_path / "elsewhere.pc").write_text("Name: a\nDescription: a\nVersion: 1\n")
    assert "libelsewhere-dev" in check("libelsewhere-dev:elsewhere.pc", status=1)
    other = f"env PKG_CONFIG_PATH={tmp_path} pkg-config"
    check("pkgconf:pkg-config libelsewhere-dev:elsewhere.pc", PKG_CONFIG=other)
    plan = make("-n", f"BUILD={tmp_path}", f"PKG_CONFIG={other}", tmp_path / "fastrandd")
    assert plan.count("pkg-config") == plan.count(other) > 0


@pytest.mark.parametrize(
    ("need", "variables", "cause"),
    [
        ("gcc:cc", {"CC": "absent-cc"}, "absent-cc: not found"),
        ("gcc:cc", {"CFLAGS": "-fno-such-flag"}, "error: unrecognized command-line option"),
        ("libc6-dev:stdio.h", {"CFLAGS": "-fno-such-flag"}, "-fno-such-flag'"),
        ("liba-dev:a.h", {"CPPFLAGS": "-I."}, "fatal error: inner.h: No such file"),
        ("liba-dev:a.pc", {"PKG_CONFIG_PATH": "."}, "'inner', required by 'a'"),
    ],
)
def test_a_failed_probe_shows_the_error_and_blames_no_package(tmp_path, need, variables, cause):
    (tmp_path / "a.h").write_text("#include <inner.h>\n")
    (tmp_path / "a.pc").write_text("Name: a\nDescription: a\nVersion: 1\nRequires: inner\n")
    output = check(need, status=1, cwd=tmp_path, **variables)
    assert cause in output
    assert need.split(":")[0] not in output


def test_a_build_folder_with_a_space_is_refused_before_anything_is_removed(tmp_path):
    (tmp_path / "my").mkdir()
    assert "space" in make("clean", f"BUILD={tmp_path}/my {tmp_path}/build", status=2)
    assert (tmp_path / "my").exists()


@pytest.mark.parametrize("name", ["my code", "it's (v1,2): $x #3"])
def test_the_module_builds_in_any_folder(tmp_path, headers, name):
    source = unpack_release(tmp_path).rename(tmp_path / name)
    (tmp_path / "tmp").mkdir()
    make("host-kmod", f"KDIR={headers}", cwd=source, TMPDIR=tmp_path / "tmp")
    assert "read.c" in (source / "build/kmod/9.9/fastrand.ko").read_text()
    assert not os.listdir(tmp_path / "tmp")
    assert "space" in make("kmod", f"KDIR={headers}", cwd=source, TMPDIR=headers, status=2)


@pytest.mark.slow
def test_everything_builds_and_installs_in_a_folder_with_a_space(tmp_path):
    source, kernel = unpack_release(tmp_path).rename(tmp_path / "my code"), find_kernel("6.12")
    make("-j2", f"KDIR={kernel.headers}", "CC=env cc", "CFLAGS=-O1", cwd=source)
    make("install", "dist", "DESTDIR=my stage", cwd=source)
    assert VERSION in run(source / "my stage/usr/local/bin/fastrand", "--version")
    module = source / "build/kmod" / kernel.release / "fastrand.ko"
    assert f"vermagic={kernel.release}".encode() in module.read_bytes()


@pytest.mark.parametrize(
    ("target", "used"), [("host-kmod", "the-kernels-compiler"), ("kmod", "mine")]
)
def test_the_compiler_for_userspace_is_not_the_modules(tmp_path, headers, target, used):
    make(target, f"BUILD={tmp_path}", f"KDIR={headers}", "CC=mine")
    assert (tmp_path / "kmod/9.9/fastrand.ko").read_text().split()[0] == used


@pytest.mark.parametrize(
    ("options", "command", "used"),
    [
        ("CC_IS_GCC", "kmod", "the-kernels-compiler"),
        ("CC_IS_CLANG", "kmod", "clang"),
        ("CC_IS_CLANG", "host-kmod CC=mine", "clang"),
        ("CC_IS_CLANG", "kmod CC=mine", "mine"),
        ("CC_IS_CLANG LD_IS_LLD", "kmod", "the-kernels-compiler,LLVM=1"),
        ("CC_IS_CLANG LD_IS_LLD", "kmod CC=mine", "mine,LLVM=1"),
        ("CC_IS_CLANG LD_IS_LLD", "kmod LLVM=-19", "the-kernels-compiler,LLVM=-19"),
    ],
)
def test_the_kernels_configuration_chooses_the_tools(tmp_path, headers, options, command, used):
    (headers / "include/config").mkdir()
    lines = [f"CONFIG_{option}=y\n" for option in options.split()]
    (headers / "include/config/auto.conf").write_text("".join(lines))
    make(*command.split(), f"BUILD={tmp_path}", f"KDIR={headers}")
    assert (tmp_path / "kmod/9.9/fastrand.ko").read_text().split()[0] == used


@pytest.mark.slow
def test_the_command_of_dkms_builds_for_a_clang_kernel(tmp_path):
    """The kernel is only prepared, so modpost knows none of its symbols."""
    if not (
        on_debian() and all(map(shutil.which, ("clang", "ld.lld", "llvm-nm", "flex", "bison")))
    ):
        pytest.skip("needs Debian and the tools that `make test-builds` installs")
    Archive("bookworm", "amd64").extract(["linux-source-6.1"], tmp_path)
    run("tar", "-xf", "usr/src/linux-source-6.1.tar.xz", "--exclude=*/drivers/*.[ch]", cwd=tmp_path)
    kernel = tmp_path / "linux-source-6.1"
    make("-s", "-j2", "LLVM=1", "defconfig", "modules_prepare", cwd=kernel)
    make("install", f"DESTDIR={tmp_path}")
    source = tmp_path / f"usr/src/fastrand-{VERSION}"
    settings = {"kernelver": "6.1", "kernel_source_dir": kernel, "KBUILD_MODPOST_WARN": "1"}
    run("bash", "-ec", ". ./dkms.conf; ${MAKE[0]} -j2 KCFLAGS=-Werror", cwd=source, **settings)
    assert b"clang version" in (source / "build/kmod/6.1/fastrand.ko").read_bytes()
    shutil.rmtree(kernel)


def test_a_failed_module_build_fails_with_its_error(tmp_path, headers):
    make("kmod", f"BUILD={tmp_path}", f"KDIR={headers}")
    output = make("kmod", f"BUILD={tmp_path}", f"KDIR={headers}", "FAIL=planted", status=2)
    assert "error: planted" in output


def test_with_busybox_the_installed_source_builds_and_forgets_removed_files(
    tmp_path, headers, busybox_path
):
    make("install", f"DESTDIR={tmp_path}/gnu")
    make("install", f"DESTDIR={tmp_path}/busybox", PATH=busybox_path)
    run("diff", "-r", "--no-dereference", tmp_path / "gnu", tmp_path / "busybox")
    source = tmp_path / f"busybox/usr/src/fastrand-{VERSION}"
    (source / "kmod/gone.c").touch()
    for expected in (True, False):
        make("kmod", f"KDIR={headers}", cwd=source, PATH=busybox_path)
        assert ("gone.c" in (source / "build/kmod/9.9/fastrand.ko").read_text()) == expected
        (source / "kmod/gone.c").unlink(missing_ok=True)
    conf = ("bash", "-c", '. "$0"; echo "${BUILD_EXCLUSIVE_KERNEL:-taken}"', source / "dkms.conf")
    assert run(*conf, kernelver="6.12.0", arch="x86_64", PATH=busybox_path) == "taken\n"
    make("uninstall", f"DESTDIR={tmp_path}/busybox", PATH=busybox_path)
    assert not files(tmp_path / "busybox")


def test_with_busybox_the_tarball_is_the_same(tmp_path, busybox_path):
    source = unpack_release(tmp_path)
    (source / "out").mkdir()
    (source / "out/leftover").touch()
    make("dist", f"BUILD={source}/out", cwd=source, PATH=busybox_path)
    assert (source / "out/dist/SHA256SUMS").read_text() == (
        tmp_path / "dist/SHA256SUMS"
    ).read_text()
