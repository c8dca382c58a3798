"""sample, and shuffle and int where they choose among things. Seeds keep the counts fixed."""

import itertools
import os
import subprocess
from collections import Counter

import pytest

from tests.cli.command import (
    LINES,
    RELEASE,
    SANITIZED,
    SEED,
    TIMEOUT,
    assert_even,
    error,
    lines,
    output,
    peak_mib,
)

BOM = b"\xef\xbb\xbf"
TOWNS = b'name,people\n"Ash, Upper",1\nBirch,"3"\nCedar,0\nDale,4e0\n'
BY_PEOPLE = ["--header", "-d", ",", "--weight-field", "2"]


def outcomes(*words, runs=600, **options):
    return Counter(
        output(*words, "--seed", str(seed), program=RELEASE, **options).decode().replace("\n", "")
        for seed in range(runs)
    )


@pytest.mark.parametrize(
    "words",
    [["sample"], ["sample", "-w", "1"], ["shuffle", "-i", "1-4"], ["int", "1", "4", "--distinct"]],
    ids=" ".join,
)
def test_every_ordered_pair_is_equally_likely(words):
    weight = "1\t" * ("-w" in words)
    text = "".join(f"{weight}{n}\n" for n in range(1, 5))
    pairs = {weight + weight.join(pair) for pair in itertools.permutations("1234", 2)}
    assert_even(outcomes(*words, "-n", "2", input=text.encode()), pairs)


def test_weights_are_in_proportion():
    header, *drawn = lines("sample", *BY_PEOPLE, "-r", "-n", "80000", *SEED, input=TOWNS)
    assert header == "name,people"
    assert_even(Counter(drawn), {'"Ash, Upper",1': 1, 'Birch,"3"': 3, "Dale,4e0": 4})
    assert_even(outcomes("sample", "-w1", input=b"1\n3\n0\n4\n"), {"1": 1, "3": 3, "4": 4})


@pytest.mark.parametrize("unit", [5e-324, 1e-308, 2e307])
def test_the_scale_of_the_weights_does_not_matter(unit):
    def chosen(unit, *options):
        text = "".join(f"{n}\t{unit * weight}\n" for n, weight in enumerate([1, 2, 4, 1]))
        return [line[0] for line in lines("sample", "-w2", *options, input=text.encode())]

    for options in (["-rn1000", *SEED], *(["-n4", "--seed", seed] for seed in "abcde")):
        assert chosen(unit, *options) == chosen(1, *options)


@pytest.mark.parametrize(("count", "unit"), [(30_000, 1), (30_000, 5e-324), (3000, 1)])
def test_repeats_without_a_seed_are_in_proportion(count, unit):
    """With more slots than lines, and with fewer. The margin is over 7 standard deviations."""
    weights = {"a": 1, "b": 0, "c": 5, "d": 2}
    text = "".join(f"{name}\t{unit * weight}\n" * 2000 for name, weight in weights.items())
    drawn = Counter(line[0] for line in lines("sample", "-w2", f"-rn{count}", input=text.encode()))
    assert drawn.keys() == set("acd") and drawn.total() == count
    assert all(abs(drawn[name] - count * weights[name] / 8) < 3.6 * count**0.5 for name in drawn)


def test_many_repeats_of_few_lines_take_little_memory():
    assert set(lines("sample", "-rn999", input=b"a\nb\nc\n")) == set("abc")
    options = {"input": b"a\nb\n" + b"c" * 999, "stdout": subprocess.DEVNULL}
    assert peak_mib(RELEASE, "sample", "-rn", "1M", **options) < 8
    assert peak_mib(RELEASE, "sample", "-rn", "1M", *SEED, **options) < 32


@pytest.mark.parametrize("name", ["shuffle", "sample"])
def test_counts_and_outputs_as_shuf_takes_them(name, tmp_path):
    for counts, expected in [
        ((5, 2, 9), 2),
        ((" 3",), 3),
        (("+4", "9" * 30), 4),
        (("9" * 30,), 100),
    ]:
        assert len(lines(name, *(f"-n{count}" for count in counts), input=LINES)) == expected
    output(name, "-o", "out", "-o", "out", input=b"a\n", cwd=tmp_path)
    assert (tmp_path / "out").read_text() == "a\n"


@pytest.mark.parametrize("name", ["shuffle", "sample"])
def test_a_count_of_zero_reads_no_more_than_the_header(name, tmp_path):
    assert output(name, "-n0", tmp_path / "missing") == output(name, "-rn0", input=BOM) == b""
    reader, writer = os.pipe()
    with open(reader, "rb") as unended, open(writer, "wb", buffering=0) as pipe:
        pipe.write(TOWNS)
        assert output(name, "-Hn0", stdin=unended) == b"name,people\n"


@pytest.mark.parametrize(
    "words", [["sample"], ["shuffle"], ["shuffle", "-i", "0-99"]], ids=" ".join
)
def test_with_replacement(words):
    drawn = lines(*words, "-r", "-n", "50000", *SEED, input=LINES)
    assert_even(Counter(drawn), set(LINES.decode().split()))


@pytest.mark.parametrize("options", [[], ["-r"], BY_PEOPLE, [*BY_PEOPLE, "-r"]], ids=" ".join)
def test_a_file_as_windows_saves_it_gives_the_same_lines(options):
    words = ["sample", "-n", "3", *options, *SEED]
    clean = output(*words, input=TOWNS)
    saved = BOM + TOWNS[:-1].replace(b"\n", b"\r\n")
    assert output(*words, input=saved) == BOM + clean.replace(b"\n", b"\r\n")


def test_blank_lines_have_no_weight_and_counts_from_uniq_are_weights():
    words = ["sample", "-n", "9", "-d", " ", "-w", "1", *SEED]
    assert sorted(lines(*words, input=b"\n      7 a\n \r\n     12 b c\n\n")) == [
        "      7 a",
        "     12 b c",
    ]
    assert output("sample", "-n9", "-d,", "-w2", input=b",,\r\na,1,\r\n") == b"a,1,\r\n"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (b"name\tweight\n", "give --header"),
        (b"a\t1\nb\t-1\n", "line 2 of 'standard input' has the weight '-1'"),
        (b"a\t1,5\n", "'1,5'"),
        (b"a\tnan\n", "'nan'"),
        (b"a\t0e-9\nb\t0.1e-400\n", "'0.1e-400', which is too small"),
        (b"a\t\n", "weight ''"),
        (b"a,1\n", "has no field 2; fields end at a tab"),
        ("a\t1\n".encode("utf-16"), "UTF-16"),
    ],
)
def test_a_bad_weight_is_named_and_the_output_kept(text, cause, tmp_path):
    (tmp_path / "out").write_text("precious")
    assert cause in error(1, "sample", "-w", "2", "-o", tmp_path / "out", input=text)
    assert (tmp_path / "out").read_text() == "precious"


def test_a_count_beyond_the_lines_gives_them_all_whatever_they_hold():
    kept = [b"x" * size + b"\0\xff\n" for size in (0, 1, 65533, 131069, 131070, 3 << 20, 5)]
    result = output("sample", "-n", "1E", input=b"".join(kept))
    assert sorted(result.splitlines(keepends=True)) == sorted(kept)
    assert output("sample", "-n", "3", "--header") == b""
    assert "no lines" in error(1, "sample", "-r")
    assert output("sample", "-zH", input=b"a\nb\0c") == b"a\nb\0c\0"


def test_the_output_may_be_the_input(tmp_path):
    (tmp_path / "lines").write_bytes(LINES)
    output("sample", "lines", "-o", "lines", "-n", "5", *SEED, cwd=tmp_path)
    assert (tmp_path / "lines").read_bytes() == output("sample", "-n", "5", *SEED, input=LINES)


def test_memory_does_not_grow_with_the_input_or_the_range():
    with subprocess.Popen([RELEASE, "uuid", "-n", "3e6"], stdout=subprocess.PIPE) as source:
        assert peak_mib(RELEASE, "sample", "-n", "10", stdin=source.stdout) < 8
    assert peak_mib(RELEASE, "shuffle", "-i", "1-1e18", "-n", "1000") < 8


def test_ranges_and_operands_as_shuf_takes_them():
    assert sorted(map(int, lines("shuffle", "-i", "-5-1000"))) == list(range(-5, 1001))
    assert output("shuffle", "-i", "1-0") == output("shuffle", "-e") == b""
    assert sorted(output("shuffle", "-ez", "a\nb", "", "c").split(b"\0")) == [
        b"",
        b"",
        b"a\nb",
        b"c",
    ]
    assert "no lines" in error(1, "shuffle", "-r")
    assert "no lines" in error(1, "shuffle", "-ri", "1-0")


def test_repeating_has_no_end_but_its_reader():
    with subprocess.Popen([SANITIZED, "shuffle", "-re", "a"], stdout=subprocess.PIPE) as process:
        assert process.stdout.read(200_000) == b"a\n" * 100_000
        process.stdout.close()
        assert process.wait(TIMEOUT) == 0
