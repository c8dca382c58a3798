"""What `make rpm` builds. test_lifecycle.py installs it."""

import pytest

from tests.package.support import VERSION, run
from tools.paths import ROOT

pytestmark = pytest.mark.slow

PACKAGES = {"fastrand", "fastrand-dkms", "fastrandd", "libfastrand", "libfastrand-devel"}


def test_the_split_is_that_of_the_debian_packages(releases):
    listing = run("rpm", "-qp", "--qf", "%{NAME} %{VERSION}\n", *(releases / VERSION).glob("*.rpm"))
    assert set(listing.splitlines()) == {f"{name} {VERSION}" for name in PACKAGES}


def test_rpmlint_finds_nothing(releases):
    filters = ROOT / "packaging/fastrand.rpmlintrc"
    run("rpmlint", "--strict", "--rpmlintrc", filters, *(releases / VERSION).glob("*.rpm"))
