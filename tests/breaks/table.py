"""Deliberate breaks: what goes wrong, the edit that causes it, and the test that must notice."""

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path


@dataclass(frozen=True)
class Break:
    name: str
    file: str
    old: str
    new: str
    test_file: str
    test: str

    def applies_to(self, tree):
        file = tree / self.file
        return file.is_file() and file.read_text().count(self.old) == 1


def all_breaks():
    """Those of every file in tables/."""
    names = sorted(file.stem for file in Path(__file__).with_name("tables").glob("*.py"))
    return [each for name in names for each in import_module(f"tests.breaks.tables.{name}").BREAKS]
