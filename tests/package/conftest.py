import hashlib
import shutil

import pytest

from tests.package.debian_root import PAYLOAD
from tests.package.support import NEXT_VERSION, VERSION, make, run, unpack_release, without_git
from tools.cache import cached_folder
from tools.debian import on_debian


@pytest.fixture(scope="session")
def releases(tmp_path_factory):
    """Folders of packages, named VERSION and NEXT_VERSION, and a git bundle of their source."""
    if not (
        on_debian()
        and all(map(shutil.which, ("dh", "dh_dkms", "lintian", "mmdebstrap", "rpmlint")))
    ):
        pytest.skip("needs Debian and the tools that `make test-lifecycle` installs")
    scratch = tmp_path_factory.mktemp("releases")
    source = unpack_release(scratch)

    def build(folder):
        git = ("git", f"--git-dir={scratch}/repository", "--work-tree=.")
        git += ("-c", "user.name=test", "-c", "user.email=test@example.org")
        for step in (["init"], ["add", "."], ["commit", "-m", "Release"]):
            run(*git, *step, cwd=source)
        run(*git, "bundle", "create", folder / "fastrand.bundle", "HEAD", cwd=source)
        path = without_git(scratch)
        for version in (VERSION, NEXT_VERSION):
            (source / "VERSION").write_text(f"{version}\n")
            make("deb", cwd=source, PATH=path)
            shutil.copytree(source / "build/deb", folder / version)
            make("rpm", cwd=source, PATH=path)
            shutil.copytree(source / "build/rpm", folder / version, dirs_exist_ok=True)

    digest = hashlib.sha256()
    for file in sorted(source.rglob("*")):
        if file.is_file() and file.relative_to(source).parts[0] != "tests":
            digest.update(file.read_bytes())
    return cached_folder(PAYLOAD / "releases", digest.hexdigest(), build)
