"""A whole Debian 12 with systemd and DKMS, put together natively, and booted from a disk."""

import os
import re
import subprocess
from contextlib import ExitStack

import pytest

from tests.package.support import run
from tools.cache import cached_folder
from tools.debian import Archive
from tools.guest.image import Image
from tools.guest.kernel import Kernel
from tools.guest.machine import Guest, GuestError, Machine
from tools.paths import BUILD, ROOT, system_program

FOLDER = BUILD / "lifecycle"
# The guest's second disk, in /mnt.
PAYLOAD = FOLDER / "payload"
TIMEOUT = 3600
BOOT_ARGUMENTS = [
    *("root=/dev/nvme0n1", "rootwait", "rw", "init=/init", "nvme_core.io_timeout=600"),
    "systemd.default_timeout_start_sec=600",
]
ARCHIVE = Archive("bookworm", "amd64")
PACKAGES = [
    *("systemd-sysv", "udev", "busybox", "sudo", "git", "dkms", "openssl", "ccache", "rpm"),
    *("linux-image-cloud-amd64", "linux-headers-cloud-amd64"),
    # Guests have no network, so what `make setup` would fetch is there already.
    *("gcc", "libc6-dev", "pkgconf", "scdoc", "libgmp-dev", "libjansson-dev", "liburing-dev"),
    *("libmicrohttpd-dev", "libsystemd-dev", "libssl-dev"),
    # And what `make test-host` would.
    *("libcmocka-dev", "dieharder"),
]
SECOND_FLAVOUR = "6.12-cloud-amd64"
PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin"
# Whatever is mounted or started inside ends with the command.
APART = ["unshare", "--mount", "--pid", "--uts", "--ipc", "--fork", "--kill-child"]

# These kernels have ext4 and NVMe built in, so they need no initramfs.
NO_INITRAMFS = """
chroot "$1" dpkg-divert --quiet --local /usr/sbin/update-initramfs
ln -s /bin/true "$1/usr/sbin/update-initramfs"
"""
CUSTOMIZE = f"""
set -e
cd "$1"
mkdir busybox .agent
chroot . useradd --create-home user
echo 'user ALL=NOPASSWD: ALL' >etc/sudoers.d/user
echo guest >etc/hostname
echo '127.0.0.1 localhost guest' >etc/hosts
echo 'LABEL=payload /mnt ext4 defaults 0 0' >etc/fstab
for unit in getty.target timers.target; do ln -s /dev/null etc/systemd/system/$unit; done
for compiler in cc gcc gcc-12 x86_64-linux-gnu-gcc-12; do
    ln -s /usr/bin/ccache usr/local/bin/$compiler
done
echo 'DPkg::Path "{PATH}";' >etc/apt/apt.conf.d/path
printf '%s\\n' 'cache_dir = /mnt/ccache' 'umask = 0' 'inode_cache = false' \\
    'sloppiness = include_file_mtime, include_file_ctime, locale' >etc/ccache.conf
"""


def _host_apt_options():
    settings = subprocess.check_output(["apt-config", "dump", "Acquire"], text=True)
    return [f"--aptopt={line}" for line in re.findall(r".*::(?:Check-|Proxy).*", settings)]


def _bootstrap(root):
    """The second kernel's two packages wait in /opt, with their dependencies installed."""
    image = ARCHIVE.dependencies(f"linux-image-{SECOND_FLAVOUR}")[0]
    headers = ARCHIVE.dependencies(f"linux-headers-{SECOND_FLAVOUR}")[0]
    parts = [name for name in ARCHIVE.dependencies(headers) if name != image]
    download = (
        f'cd "$1/opt" && APT_CONFIG=$MMDEBSTRAP_APT_CONFIG apt-get download {image} {headers}'
    )
    command = [
        *(*APART, "--mount-proc", "mmdebstrap", "--mode=root", "--variant=apt"),
        *("--skip=chroot/mount/dev,chroot/mount/sys", *_host_apt_options()),
        "--dpkgopt=force-unsafe-io",
        f"--include={','.join(PACKAGES + parts)}",
        f"--essential-hook={NO_INITRAMFS}",
        *(f"--customize-hook={hook}" for hook in (download, CUSTOMIZE)),
        *(ARCHIVE.suite, root, *ARCHIVE.sources().splitlines()),
    ]
    subprocess.run(command, check=True, env={**os.environ, "LC_ALL": "C"})


def debian_root():
    root = cached_folder(FOLDER / "root", f"{PACKAGES} {SECOND_FLAVOUR} {CUSTOMIZE}", _bootstrap)
    run("install", ROOT / "tools/guest/init.sh", root / "init")
    return root


def rehearse(script, scratch):
    """Runs a script natively, in a copy of the root that is thrown away, with PAYLOAD in /mnt."""
    enter = f"""
        cd "$1" && mkdir upper work root
        mount -t overlay -o "lowerdir=$2,upperdir=upper,workdir=work" overlay root
        mount -t proc -o ro proc root/proc
        mount --bind "$3" root/mnt
        exec setpriv --bounding-set=-sys_module,-sys_admin,-sys_boot \\
            env -i PATH={PATH} chroot root sh -ec "$4"
    """
    run(*APART, "--net", "sh", "-ec", enter, "sh", scratch, debian_root(), PAYLOAD, script)


class _NoInitramfs(Image):
    """With no /init in the initramfs, the kernel goes on to mount root=."""

    def __init__(self, kernel):
        self.kernel = kernel

    def write(self, path):
        path.write_bytes(bytes(512))


class System:
    """One installation, which keeps its disk from boot to boot."""

    def __init__(self, folder):
        root = debian_root()
        self._folder = folder
        self._running = ExitStack()
        self.guest = None
        for package in root.glob("opt/*.deb"):
            run("dpkg-deb", "-x", package, folder / "second")
        self.first, self.second = (_kernel_in(tree) for tree in (root, folder / "second"))
        self._kernel = self.first

    def make_disks(self):
        for label, tree in (("root", debian_root()), ("payload", PAYLOAD)):
            options = ("-q", "-t", "ext4", "-O", "^has_journal", "-L", label, "-d", tree)
            run(system_program("mke2fs"), *options, self._folder / f"{label}.disk", "3G")

    def boot(self, kernel=None, arguments=()):
        """Shuts down cleanly first, if it is running. By default, the kernel stays the same."""
        if self.guest:
            self.guest.send("systemctl poweroff; sleep 600")
            with pytest.raises(GuestError, match="died"):
                while True:
                    self.guest.receive(TIMEOUT)
        self.close()
        self._kernel = kernel or self._kernel
        # Only the root is NVMe: the kernel would number two such disks in either order.
        disks = []
        for label, device in (("root", "nvme,serial=guest"), ("payload", "virtio-blk-pci")):
            drive = f"if=none,id={label},format=raw,cache=unsafe,file={self._folder}/{label}.disk"
            disks += ["-drive", drive, "-device", f"{device},drive={label}"]
        machine = Machine(
            memory_mib=2048,
            init="/lib/systemd/systemd",
            kernel_arguments=[*BOOT_ARGUMENTS, *arguments],
            qemu_arguments=disks,
        )
        self.guest = self._running.enter_context(Guest(_NoInitramfs(self._kernel), machine))
        self.run("until [ -S /run/systemd/private ]; do sleep 1; done")
        self.attempt("systemctl is-system-running --wait")
        assert self.run("uname -r") == self._kernel.release

    def attempt(self, script):
        print(f"$ {script}", flush=True)
        result = self.guest.attempt(f"export PATH={PATH}\n{script}", TIMEOUT)
        print(result.output, flush=True)
        return result

    def run(self, script):
        result = self.attempt(script)
        assert result.status == 0, f"{script}\n{result.output}"
        return result.output

    def close(self):
        self.guest = None
        self._running.close()


def _kernel_in(tree):
    [image] = tree.glob("boot/vmlinuz-*")
    return Kernel(image, tree / "usr/src" / image.name.replace("vmlinuz", "linux-headers"), None)
