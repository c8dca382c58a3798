"""Times the Python package and its rivals in turns, and prints what bench/packages.py reads."""

import math
import secrets
import time
import uuid
from timeit import Timer

import libfastrand
import numpy as np
import randomgen
import uuid_utils

TURNS = 10
CALLS = 1000
# Few enough for the array to stay in the cache.
VALUES = 20_000
OURS = "fastrand"

STATEMENTS = {
    "uuid4()": {OURS: "libfastrand.uuid4()", "uuid": "uuid.uuid4()"},
    "UUID as text": {
        OURS: "libfastrand.uuid4_str()",
        "uuid": "str(uuid.uuid4())",
        "uuid_utils": "str(uuid_utils.uuid4())",
    },
    **{
        call: {OURS: f"libfastrand.{call}", "secrets": f"secrets.{call}"}
        for call in ("token_urlsafe(32)", "token_hex(32)", "token_bytes(16)", "randbelow(1000)")
    },
}
BIT_GENERATORS = {
    OURS: libfastrand.BitGenerator,
    "PCG64": np.random.PCG64,
    "randomgen ChaCha": randomgen.ChaCha,
    "randomgen AESCounter": randomgen.AESCounter,
}


def prepare_timers() -> dict[tuple[str, str], tuple[Timer, int, int]]:
    """For each work and subject: its timer, the calls in a turn, and the results that they give."""
    names = {module.__name__: module for module in (libfastrand, secrets, uuid, uuid_utils)}
    timers = {
        (work, subject): (Timer(statement, timer=time.thread_time, globals=names), CALLS, CALLS)
        for work, statements in STATEMENTS.items()
        for subject, statement in statements.items()
    }

    def time_array(work: str, subject: str, statement: str, rng: object) -> None:
        names = {"rng": rng, "out": np.empty(VALUES)}
        timers[work, subject] = Timer(statement, timer=time.thread_time, globals=names), 1, VALUES

    for subject, bit_generator in BIT_GENERATORS.items():
        rng = np.random.Generator(bit_generator())
        time_array("numpy, a normal", subject, "rng.standard_normal(out=out)", rng)
    time_array("A double in an array", OURS, "rng.fill_double(out)", libfastrand)
    time_array("A double in an array", "PCG64", "rng.random(out=out)", np.random.default_rng())
    return timers


def main() -> None:
    timers = prepare_timers()
    best = dict.fromkeys(timers, math.inf)
    for _ in range(TURNS):
        for key, (timer, calls, results) in timers.items():
            best[key] = min(best[key], timer.timeit(calls) / results * 1e9)
    for (work, subject), nanoseconds in best.items():
        print(work, subject, nanoseconds, sep="\t")


if __name__ == "__main__":
    main()
