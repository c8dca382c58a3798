"""Passwords, passphrases and sets of characters."""

import itertools
import math
import re
import string
from collections import Counter

import pytest

from tests.cli.command import SEED, assert_even, error, lines, output, run

WORDS = ["abacus", "café", "drop-down", "zoom", "1984"]
CLEAN = "".join(f"{word}\n" for word in WORDS)


def stated_bits(*words, **options):
    result = run(*words, "--show-bits", **options)
    return float(re.search(rb"([\d.]+) bits", result.stderr)[1]), result.stdout.decode()[:-1]


def drawn_characters(*words):
    return set("".join(lines(*words, "-l", "4000", *SEED)))


@pytest.mark.parametrize(
    ("chars", "meant"),
    [
        ("0-9", string.digits),
        ("a-f0-9a-c", "abcdef0123456789"),
        ("[:upper:][:digit:]_", string.ascii_uppercase + string.digits + "_"),
        ("-a-c-", "-abc"),
        (r"a\-z\\", "a-z\\"),
        ("α-γ😀", "αβγ😀"),  # noqa: RUF001
        ("\ud7ff-\ue000\U0010ffff", "\ud7ff\ue000\U0010ffff"),
    ],
)
def test_chars_takes_ranges_and_classes(chars, meant):
    assert drawn_characters("nanoid", f"--chars={chars}") == set(meant)


@pytest.mark.parametrize(
    ("chars", "cause"),
    [
        ("z-a", "runs backwards"),
        ("[a-z]", "no brackets"),
        ("[:vowel:]", "unknown class"),
        (r"\d", "backslash"),
        ("ab\\", "backslash"),
        ("a\tb", "U+0009"),
        ("a\udcff", "UTF-8"),
        ("a\udcf4\udc90\udc80\udc80", "UTF-8"),
        ("a\udced\udca0\udc80", "UTF-8"),
        ("aa", "at least two"),
        ("", "at least two"),
    ],
)
def test_a_bad_set(chars, cause):
    assert cause in error(2, "nanoid", "--chars", chars)


@pytest.mark.parametrize(
    "alphabet", ["0-9", "0-1", "9-0", "a-z", "xA-F", "01-9", "0-z", "!-~", "é-ü", "[:digit:]"]
)
def test_an_alphabet_that_looks_like_a_range_is_refused(alphabet):
    assert "use --chars" in error(2, "nanoid", "--alphabet", alphabet)


@pytest.mark.parametrize(
    "alphabet", ["abc-", "abc-def", "a-dbc", "_-.", "+-=", "0123456789-abcdef", "XYZ-abc", "m-2"]
)
def test_an_alphabet_that_only_holds_a_hyphen_equals_the_escaped_set(alphabet):
    assert drawn_characters("nanoid", "--alphabet", alphabet) == set(alphabet)
    escaped = alphabet.replace("-", r"\-")
    assert output("nanoid", "--alphabet", alphabet, *SEED) == output(
        "nanoid", "--chars", escaped, *SEED
    )


def test_a_password_has_every_class():
    for options, classes in [([], "A-Z a-z 0-9"), (["--symbols"], "A-Z a-z 0-9 ^A-Za-z0-9")]:
        for password in lines("password", "-l", "4", "-n", "2000", *options):
            assert all(re.search(f"[{each}]", password) for each in classes.split())


def test_a_passwords_alphabets():
    usual = set(string.ascii_letters + string.digits)
    assert drawn_characters("password") == usual
    assert drawn_characters("password", "--symbols") == usual | set(string.punctuation)
    assert drawn_characters("password", "--no-look-alikes") == usual - set("0Oo1Il2Z5S8B")


def test_every_password_that_qualifies_is_equally_likely_and_counted():
    qualifying = {
        "".join(each)
        for each in itertools.product("ABCab1", repeat=4)
        if all(set(each) & set(group) for group in ("ABC", "ab", "1"))
    }
    words = ["password", "--chars", "A-Cab1", "-l", "4"]
    assert_even(Counter(lines(*words, "-n", "100000", *SEED)), qualifying)
    assert stated_bits(*words)[0] == math.floor(10 * math.log2(len(qualifying))) / 10


@pytest.mark.parametrize("bits", [None, 20, 64, 256])
def test_a_password_is_just_long_enough_for_its_bits(bits):
    reached, password = stated_bits("password", *(["--bits", str(bits)] if bits else []))
    assert stated_bits("password", "-l", str(len(password) - 1))[0] < (bits or 128) <= reached


@pytest.mark.parametrize(
    "text",
    [
        CLEAN[:-1],
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\ufeff" + CLEAN,
        "\n" + CLEAN.replace("\n", " \t\n\n  "),
        CLEAN + "zoom\n" * 9,
        "\n".join(reversed(WORDS)),
        "\ufeff" + "".join(f"1111{n + 1}\t{word}\r\n" for n, word in enumerate(WORDS)),
        "".join(f"1-{n + 1} {word}\n" for n, word in enumerate(WORDS)),
        *(
            "".join(row.format(roll=11111 + n, word=word) for n, word in enumerate(WORDS))
            for row in [
                "{roll},{word}\r\n",
                "{roll};{word};;\r\n;;;\r\n",
                "{roll}, {word}\n",
                '"{roll}","{word}"\n',
                '{roll}\t"{word}"\n',
                '"{word}"\n',
                "7,{roll},{word}\n",
            ]
        ),
        "# my own list\n" + CLEAN,
        f"-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA1\n\n{CLEAN}"
        "-----BEGIN PGP SIGNATURE-----\nVersion: 1\n\niQCV\n",
    ],
)
def test_a_word_list_reads_as_a_clean_one(text):
    words = ["passphrase", "--word-list", "-", "-n", "5", *SEED]
    assert output(*words, input=text.encode()) == output(*words, input=CLEAN.encode())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (b"", "fewer than two"),
        (b"same\nsame\r\n", "fewer than two"),
        (CLEAN.encode("latin-1"), "line 2"),
        (CLEAN.encode("utf-16"), "UTF-16"),
        (CLEAN.encode("utf-16-le"), "NUL"),
    ],
)
def test_a_bad_word_list(text, cause):
    assert cause in error(1, "passphrase", "--word-list", "-", input=text)


def drawn_words(text):
    """Every word that the list gives, and what was said about it."""
    words = ["passphrase", "--word-list", "-", "-w1", "-n500", "--show-bits", *SEED]
    result = run(*words, input=text.encode())
    assert result.returncode == 0
    return set(result.stdout.decode().split("\n")[:-1]), result.stderr.decode()


@pytest.mark.parametrize(
    "mark", " \t\x1b\x85\xa0\xad\u0301\u200b\u200e\u2028\u3164\ufeff\ufffd\U000e0041", ids=ascii
)
def test_words_that_cannot_be_typed_are_left_out_and_counted(mark):
    words, said = drawn_words(f"{CLEAN}\nwolken{mark}bruch\nzoo{mark}m\n")
    assert words == set(WORDS)
    assert "left out 2 of the 7 entries of 'standard input', the first on line 7" in said
    assert "2.3 bits: 1 words from 5" in said


def test_other_scripts_and_a_plain_lists_punctuation_are_kept():
    kept = {*WORDS, "हिंदी", "น้ำ", "ёж", "語", "1,000", '""', ";"}
    words, said = drawn_words("\n".join(kept))
    assert words == kept and "left out" not in said


def test_a_spreadsheets_header_is_left_out_and_its_quoting_undone():
    words, said = drawn_words('roll,word\n11,"a,b"\n12,""""\n13,;-)\nzoom,14\n15,\n')
    assert words == {"a,b", '"', ";-)", "zoom"}
    assert "left out 1 of the 5 entries" in said


def test_a_passphrases_strength_counts_each_word_once():
    text = b"".join(b"w%d\n" % (n % 1024) for n in range(3000))
    for options, count in [([], 8), (["--bits", "100"], 10), (["-b", "101"], 11), (["-w2"], 2)]:
        bits, phrase = stated_bits("passphrase", "--word-list", "-", *options, input=text)
        assert (bits, len(phrase.split())) == (10 * count, count)


def test_a_separator_that_hides_where_words_end_gets_a_warning():
    words = ["passphrase", "--word-list", "-", "--bits", "10", "--separator"]
    assert b"may be a little lower" in run(*words, "-", input=CLEAN.encode()).stderr
    assert output(*words, "+", input=CLEAN.encode()).count(b"+") == 4


def test_the_systems_list():
    bits, phrase = stated_bits("passphrase")
    assert bits >= 77 and re.fullmatch("[-a-z]+( [-a-z]+){4,}", phrase)


def test_the_output_cannot_overwrite_the_word_list(tmp_path):
    (tmp_path / "list").write_text(CLEAN)
    words = ["passphrase", "--word-list", "list", "-o", "./list"]
    assert "overwrite the word list" in error(2, *words, cwd=tmp_path)
    assert (tmp_path / "list").read_text() == CLEAN
