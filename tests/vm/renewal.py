"""A pytest hook, so that a broken guest fails one test and the next test boots a new one."""

from collections import Counter
from contextlib import suppress

import pytest

from tools.guest.machine import BrokenGuestError

# A fault that hangs every guest would otherwise cost a timeout for each test.
MAX_RENEWALS_A_FILE = 3
renewals = Counter()


@pytest.hookimpl(trylast=True)
def pytest_exception_interact(node, call):
    """Ends the fixtures of the test's class and file, which pytest then sets up again."""
    if call.excinfo.errisinstance(BrokenGuestError) and renewals[node.path] < MAX_RENEWALS_A_FILE:
        renewals[node.path] += 1
        # Their own clean-up fails on such a guest. pytest has no public call for this.
        with suppress(Exception):
            node.session._setupstate.teardown_exact(node.session)
