"""Each implementation against the portable one, and what it does with secrets."""

import pytest

OPTIMISED = ("release", "clang-O2", "arm64-gcc-O2", "kernel-6.12")
OTHER_BUILDS = (
    *("gcc-O1", "gcc-Og", "gcc-Os", "gcc-O3", "clang-O0", "clang-O1", "clang-Os", "clang-O3"),
    *("native-gcc-O3", "native-clang-O3", "arm64-gcc-O0", "arm64-gcc-Os", "arm64-clang-O2"),
    *("kernel-6.1", "kernel-newest"),
)
VALGRIND = ("valgrind", "-q")


@pytest.mark.builds(*OPTIMISED, "gcc-O0", "sanitized")
def test_selftest(implementation):
    implementation.check("selftest")


@pytest.mark.builds(*OPTIMISED, "sanitized")
def test_every_length_and_every_alignment(implementation):
    in_full = implementation.build == "release" and "portable" not in implementation.name
    implementation.check("all-lengths-at-all-alignments" if in_full else "lengths")


@pytest.mark.builds(*OPTIMISED)
def test_every_counter_carry_in_every_lane(implementation):
    implementation.check("carries")


@pytest.mark.builds(*OPTIMISED, "sanitized", cipher="blake3-portable")
def test_hash_of_any_length_in_pieces(implementation):
    implementation.check("hashing")


@pytest.mark.builds(*OPTIMISED, "gcc-O0")
def test_no_secret_in_registers_or_below_the_declared_depth(implementation):
    implementation.check("residue")


@pytest.mark.builds("release", "clang-O2", "arm64-gcc-O2")
def test_a_generator_leaves_no_secret_on_the_stack(implementation):
    implementation.check("generator-residue")


@pytest.mark.builds("release", "arm64-gcc-O2")
def test_a_new_key_replaces_the_whole_schedule(implementation):
    implementation.check("old-key")


@pytest.mark.builds("release", "clang-O2", "kernel-6.12")
def test_no_branch_or_address_depends_on_a_secret(implementation):
    assert implementation.check("constant-time", VALGRIND) == ""


@pytest.mark.builds("release")
def test_the_destination_is_never_read(implementation):
    report = implementation.check("write-only", VALGRIND)
    assert "Invalid write" in report
    assert "Invalid read" not in report


@pytest.mark.slow
@pytest.mark.builds(*OTHER_BUILDS)
def test_other_compiler_settings(implementation):
    implementation.check("selftest")
    implementation.check("residue")
