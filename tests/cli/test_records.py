"""CSV records stay whole in shuffle and sample. Python's csv module says what a record is."""

import csv
import io
import random

import pytest

from tests.cli.command import SEED, error, output, run

BOM = b"\xef\xbb\xbf"
HEADER = b'id,"long\nnote"\r\n'
RECORDS = [b'1,"first\nsecond"\r\n', b"2,plain\r\n", b'3,"one\r\n\r\n""two""\n"\r\n']
TABLE = HEADER + b"".join(RECORDS)
EVERY_LINE = [["shuffle"], ["sample", "-n", "1M"]]
each_command = pytest.mark.parametrize("words", EVERY_LINE, ids=lambda words: words[0])


def in_seeded_order(words, records):
    """Where the command puts as many plain lines."""
    numbers = b"".join(b"%d\n" % n for n in range(len(records)))
    return b"".join(records[int(n)] for n in output(*words, *SEED, input=numbers).split())


def records_by_python(text, delimiter):
    lines = io.StringIO(text, newline="").readlines()
    reader, start = csv.reader(lines, delimiter=delimiter), 0
    for _ in reader:
        yield "".join(lines[start : reader.line_num]).encode()
        start = reader.line_num


@each_command
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL], ids=["minimal", "all"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"], ids=["LF", "CRLF"])
@pytest.mark.parametrize("delimiter", ",;\t", ids=ascii)
def test_what_python_writes_is_split_as_python_reads_it(words, quoting, ending, delimiter):
    """The file is several times the size that sample reads at once."""
    choose, text = random.Random(delimiter + ending), io.StringIO()
    pieces = ['"', '"', ",", ";", "\t", "\n", "\r\n", " ", "\\", "é", "text" * 9]
    writer = csv.writer(text, delimiter=delimiter, lineterminator=ending, quoting=quoting)
    for _ in range(8000):
        cells = range(choose.randrange(5))
        writer.writerow("".join(choose.choices(pieces, k=choose.randrange(8))) for _ in cells)
    records = list(records_by_python(text.getvalue(), delimiter))
    assert len(records) == 8000
    result = output(*words, "--csv", *SEED, input=b"".join(records))
    assert result == in_seeded_order(words, records)


@pytest.mark.parametrize("delimiter", ",|")
def test_stray_quotes_are_text_as_in_python(delimiter):
    choose = random.Random(1)
    cells = ['5" nail', '"a" b', '"a"b"', 'a;"b', ' "a', '""', '"a\nb"', '"a\n""b" ', ""]
    text = "".join(delimiter.join(choose.choices(cells, k=3)) + "\n" for _ in range(2000))
    result = output(*EVERY_LINE[1], "-d", delimiter, *SEED, input=text.encode())
    assert result == in_seeded_order(EVERY_LINE[1], list(records_by_python(text, delimiter)))


@each_command
@pytest.mark.parametrize("mark", [b"", BOM], ids=["plain", "mark"])
def test_the_header_stays_first_and_the_last_record_is_ended(words, mark, file):
    file.write_bytes(mark + TABLE[:-2])
    output(*words, "--header", *SEED, file, "-o", file)
    assert file.read_bytes() == mark + HEADER + in_seeded_order(words, RECORDS)


@each_command
@pytest.mark.parametrize(
    ("name", "options", "is_csv"),
    [
        ("t.csv", [], True),
        ("T.CSV", [], True),
        ("t.txt", ["--csv"], True),
        ("t.csv.txt", [], False),
        ("t.csv", ["--lines"], False),
        ("t.txt", ["--lines", "--csv"], False),
    ],
)
def test_what_is_read_as_csv(words, name, options, is_csv, tmp_path):
    (tmp_path / name).write_bytes(TABLE)
    units = [HEADER, *RECORDS] if is_csv else TABLE.splitlines(keepends=True)
    assert output(*words, *options, *SEED, tmp_path / name) == in_seeded_order(words, units)


def test_a_quote_means_nothing_in_counts_from_uniq_or_with_nul_endings():
    assert output("sample", "-d", " ", "-w1", input=b'  0 "a\n  1 b"\n') == b'  1 b"\n'
    assert output("shuffle", "-zH", input=b'"a\0b\0') == b'"a\0b\0'


@each_command
def test_a_record_may_be_of_any_length(words):
    records = [b'"' + b"a\n" * size + b'"\n' for size in (1, 32765, 32766, 32767, 400_000, 2)]
    result = output(*words, "--csv", *SEED, input=b"".join(records))
    assert result == in_seeded_order(words, records)


@each_command
@pytest.mark.parametrize("rest", [b"", b"\n", b'""\n5,a\n', b'\n5,"a"\n6,"b\nc"\n'])
def test_a_quote_that_never_closes_is_named_and_changes_no_file(words, rest, file):
    file.write_bytes(TABLE + b'4,"open' + rest)
    assert "the quote on line 10 of" in error(1, *words, "-H", file, "-o", file)
    assert file.read_bytes() == TABLE + b'4,"open' + rest


@each_command
def test_cr_endings_splice_no_record(words):
    result = run(*words, "--csv", input=b'a\r"b\nc"\rd\r')
    assert result.stdout == b'a\r"b\nc"\rd\r\n' and b"CR alone" in result.stderr


@pytest.mark.parametrize("delimiter", ",\t", ids=ascii)
def test_weights_follow_quoted_cells(delimiter):
    words = ["sample", "-n9", "-w2", *(["-d", ","] if delimiter == "," else ["--csv"])]
    chosen, text = f'"a{delimiter}0\nb"{delimiter}1\n'.encode(), f'"c\n"{delimiter}0\n'.encode()
    assert output(*words, input=chosen + text) == chosen
    assert "line 5 of" in error(1, *words, input=chosen + text + b'"d\ne"\n')
