"""These test the package in the build folder, unless this Python has one installed."""

import sys
from importlib.util import find_spec

from tools.paths import BUILD

if not find_spec("libfastrand"):
    sys.path[:0] = [str(BUILD / "python/real"), str(BUILD / "python/numpy")]
