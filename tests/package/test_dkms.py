"""Older and newer DKMS than the lifecycle's, in a copy of its root that cannot load a module."""

import os
import re
import shutil

import pytest

from tests.package.debian_root import PAYLOAD, rehearse
from tests.package.support import VERSION, make, run
from tools.debian import Archive, on_debian, unpack
from tools.paths import ROOT

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(os.geteuid() != 0, reason="only root can put a Debian system together"),
]

SCRIPT = f"""
    exec >/mnt/dkms/log 2>&1
    tar -c -C /mnt/dkms/$SUITE . | tar -x --keep-directory-symlink -C /
    cp -r /mnt/dkms/staged/usr/src/. /usr/src
    dkms --version
    release=$(ls /lib/modules)
    build() {{ /mnt/dkms/build-module.sh {VERSION} $release; }}

    # Whatever DKMS's own `make clean` says, it goes on.
    make -C /lib/modules/$release/build M=/usr/src/fastrand-{VERSION} clean
    build
    echo 'MODULE_INFO(edition, "second");' >>/usr/src/fastrand-{VERSION}/kmod/drbgdev.c
    build
    echo "installed edition: $(modinfo -k $release -F edition fastrand)"

    dkms build fastrand/{VERSION} -k $release -a x86_64_v2
    dkms status
    dkms remove fastrand/{VERSION} --all
    echo "left: [$(find /lib/modules -name 'fastrand*')]"
"""


@pytest.mark.parametrize(
    ("suite", "version"), [("bullseye", "2.8"), ("bookworm", "3.0"), ("trixie", "3.2")]
)
def test_a_changed_source_of_the_same_version_is_built_again(tmp_path, suite, version):
    if not (on_debian() and shutil.which("mmdebstrap")):
        pytest.skip("needs Debian and the tools that `make test-lifecycle` installs")
    folder = PAYLOAD / "dkms"
    unpack(["dkms"], folder / suite, Archive(suite, "amd64"))
    make("install", f"DESTDIR={folder}/staged")
    run("install", ROOT / "packaging/build-module.sh", folder)
    try:
        rehearse(f"SUITE={suite}\n{SCRIPT}", tmp_path)
    finally:
        print(log := (folder / "log").read_text())
    assert re.match(rf"dkms.{version}\b", log)
    assert "installed edition: second" in log
    assert "x86_64_v2: built" in log
    assert "left: []" in log
    assert "eprecated" not in log and "bad exit status" not in log
