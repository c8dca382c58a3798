"""Breaks in what keeps the command from losing data, or from weakening a secret."""

from tests.breaks.table import Break

DISK = "cli/commands/disk"

# fmt: off
BREAKS = [
    Break("fill opens a disk that is in use", f"{DISK}/target.c",
          "(target->is_disk ? O_EXCL : 0)", "0",
          "vm/test_disks.py", "partition_in_use"),
    Break("verify reads from the cache", f"{DISK}/target.c",
          "direct ? O_DIRECT : 0", "direct ? O_NOATIME : 0",
          "vm/test_disks.py", "not_the_cache"),
    Break("fill takes any answer for consent", f"{DISK}/consent.c",
          "if (!agreed && !read_yes())", "if (!agreed && !read_yes() && agreed)",
          "cli/test_disk.py", "needs_consent"),
    Break("fill goes on without a saved seed", f"{DISK}/fill.c",
          "error = new_seed_save(seed_path);", "error = new_seed_save(seed_path) > 0;",
          "cli/test_disk.py", "unless_the_seed_is_saved"),
    Break("fill resumes on another disk", f"{DISK}/fill.c",
          "require_earlier_fill(&job, began);", "(void)began;",
          "cli/test_disk.py", "runs_out_of_room"),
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
    Break("A replaced file loses its attributes", "cli/replace.c",
          "&& copy_attributes() &&", "&& (true || copy_attributes()) &&",
          "cli/test_replacing.py", "extended_attributes"),
    Break("An open log is replaced", "cli/output.c",
          "descriptor_named_by(path), shared;", "-1, shared;",
          "cli/test_replacing.py", "open_log"),
]
# fmt: on
