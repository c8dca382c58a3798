import re

import pytest

from tests.vm.renewal import pytest_exception_interact  # noqa: F401 (a hook)
from tests.vm.targets import CHOSEN, IS_DEFAULT_CHOICE, TARGETS

# Where 6.1 differs most: its reads and splices, and clones with no vmgenid driver.
QUICK_ON_6_1 = re.compile(r"/test_device.py::(?!.*builtin)|/test_clones.py::TestVmgenid")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Unless the user names the machines, the rest waits for `make test-slow` on 6.1."""
    for item in items:
        on_6_1 = hasattr(item, "callspec") and item.callspec.params.get("target") == "6.1"
        if IS_DEFAULT_CHOICE and on_6_1 and not QUICK_ON_6_1.search(item.nodeid):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="module", params=CHOSEN)
def target(request):
    """Runs a test on each chosen machine. For one kernel alone, use TARGETS["6.12"]."""
    return TARGETS[request.param]
