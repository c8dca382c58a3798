"""Programs, configuration files and seeds of every release still get what they got from it."""

import pytest

from tests.released.observe import HERE, observations

RECORDS = sorted(HERE.glob("*/*.txt"))


@pytest.mark.parametrize("record", RECORDS, ids=lambda file: f"{file.parent.name}-{file.stem}")
def test_nothing_is_lost_or_changed(record, tmp_path):
    recorded = record.read_text().splitlines()
    observed = observations(record.parent.name, tmp_path)[record.stem]()
    if record.stem in ("library", "seeded"):
        assert observed == recorded
    else:
        assert len(recorded) > 5 and set(recorded) - set(observed) == set()
