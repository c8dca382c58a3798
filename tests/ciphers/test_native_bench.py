"""The benchmark's timer gives a figure for each subject, and none for a call that fails."""

import subprocess

from bench import native


def test_every_subject_that_needs_no_special_support_is_timed():
    special = ("crate", "getrandom-vdso", "ThreadRng", "abseil")
    always = [name for name in native.SUBJECTS if not name.startswith(special)]
    results = native.compare("bytes", 16, [*always, "no-such-subject"])
    assert [result.subject for result in results] == always
    assert all(result.ns_per_call > 0 for result in results)


def test_threads_and_processes_are_both_timed():
    assert [line[0] for line in native.timer("scale", 16, "fastrand", 3)] == [
        "threads",
        "processes",
    ]


def test_a_refused_call_ends_the_run():
    too_long_for_its_buffer = [native.RESULTS / "native", "compare", "100", "fastrand:nanoid"]
    result = subprocess.run(too_long_for_its_buffer, capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (1, "")
    assert "fastrand:nanoid failed to give 100 bytes" in result.stderr
