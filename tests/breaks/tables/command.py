"""Breaks in what keeps the command from losing data, or from weakening a secret."""

from tests.breaks.table import Break

# fmt: off
BREAKS = [
    Break("A password may lack a class", "cli/commands/secrets/password.c",
          "while (present != recipe->required)", "while (!present)",
          "cli/test_secrets.py", "every_class"),
    Break("A repeated word counts towards a passphrase", "cli/commands/secrets/word_list.c",
          "list.words[list.count - 1]) != 0", "list.words[list.count - 1]) >= 0",
          "cli/test_secrets.py", "each_word_once"),
    Break("A passphrase holds invisible characters", "cli/commands/secrets/word.c",
          "{ 0xad, 0xad },", "",
          "cli/test_secrets.py", "cannot_be_typed"),
    Break("An alphabet of 0-9 is three characters", "cli/commands/secrets/ids.c",
          "if (chars_look_like_a_set(literal))", "if (!*literal && chars_look_like_a_set(literal))",
          "cli/test_secrets.py", "looks_like_a_range"),
    Break("A failed token empties its file", "cli/output.c",
          "open(OUTPUT_TEXT, (double)count", "open(OUTPUT_ENDLESS_TEXT, (double)count",
          "cli/test_replacing.py", "keeps_the_old_secret"),
    Break("A doubled quote ends a CSV cell", "cli/commands/lines/lines.c",
          "at[1] == '\"'", "at[1] == 0",
          "cli/test_records.py", "as_python_reads_it"),
    Break("A record may end within a quote", "cli/commands/lines/lines.c",
          "if (!find_line())\n\t\t\trefuse_open_quote();", "if (!find_line())\n\t\t\treturn;",
          "cli/test_records.py", "never_closes"),
    Break("Tiny weights tie", "cli/commands/lines/sample.c",
          "batch_double(rng)), weight)", "batch_double(rng)) / weight, 1)",
          "cli/test_sample.py", "scale_of_the_weights"),
    Break("A replaced file loses its attributes", "cli/replace.c",
          "&& copy_attributes() &&", "&& (true || copy_attributes()) &&",
          "cli/test_replacing.py", "extended_attributes"),
    Break("An open log is replaced", "cli/output.c",
          "descriptor_named_by(path), shared;", "-1, shared;",
          "cli/test_replacing.py", "open_log"),
]
# fmt: on
