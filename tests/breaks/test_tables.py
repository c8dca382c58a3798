"""That each deliberate break can still be made. `make test-breaks` makes them."""

from tests.breaks.table import all_breaks
from tools.paths import ROOT


def test_each_break_still_applies():
    assert [change.name for change in all_breaks() if not change.applies_to(ROOT)] == []


def test_each_break_names_a_file_of_tests():
    missing = [each for each in all_breaks() if not (ROOT / "tests" / each.test_file).exists()]
    assert [change.name for change in missing] == []
