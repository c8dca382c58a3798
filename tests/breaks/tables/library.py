"""Breaks in the library."""

from tests.breaks.table import Break

PROCESS, SEEDING, WITNESSES = "lib/test_process.py", "lib/test_seeding.py", "lib/test_witnesses.py"
HOSTS, GUEST, CLONES = "lib/test_hosts.py", "vm/test_library.py", "vm/test_library_clones.py"

# fmt: off
BREAKS = [
    Break("Modulo bias", "lib/numbers.c",
          "while (is_rejected(word, bound));", "while (0);",
          "lib/test_api.py", "a_bound_that_shows_bias"),
    Break("No wipe on fork", "lib/memory.c",
          "MADV_WIPEONFORK))", "MADV_NORMAL))",
          PROCESS, "raw_clone_repeats_nothing"),
    Break("A fork in mid-request goes unnoticed", "lib/forks.c",
          "return begun != mark;", "return mark != mark + 0 * begun;",
          PROCESS, "a_fork_within_a_request"),
    Break("Bytes made during a fork are kept", "lib/request.c",
          "return err ? err : -EAGAIN;", "return err;",
          SEEDING, "made_during_a_fork"),
    Break("A thread's claim takes two steps", "lib/draw.h",
          "!fr_claim_locally(rng))", "fr_peek(rng->owner) || !(rng->owner = fr_frame()))",
          PROCESS, "switches_context"),
    Break("An instance's claim takes two steps", "lib/draw.h",
          "!fr_claim(rng, 0, fr_frame()))", "fr_peek(rng->owner) || !(rng->owner = fr_frame()))",
          PROCESS, "share_an_instance or shared_seeded"),
    Break("A deferred reseed loses its input", "lib/reseed.c",
          "rng->deferred_input[i] ^= digest[i];", ";",
          SEEDING, "cannot_reach_the_state"),
    Break("A failure leaves part of the output", "lib/draw.c",
          "fr_wipe(order.out, order.len);", ";",
          "lib/test_failures.py", "in_mid_call"),
    Break("The library locks all that it may", "lib/memory.c",
          "#define LOCK_SHARE 8", "#define LOCK_SHARE 1",
          PROCESS, "an_eighth_of_the_lock_limit"),
    Break("Other threads' states outlive a plug-in", "lib/thread.c",
          "if (others && !interrupt_other_threads())", "if (others || !interrupt_other_threads())",
          PROCESS, "plugin and after_dlclose"),
    Break("A sandboxed instance locks memory", "lib/memory.c",
          "!(settings->flags & FASTRAND_SANDBOXED)", "true",
          HOSTS, "keeps_its_promise"),
    Break("A longjmp leaks the device's descriptor", "lib/node.c",
          "is_listed ? O_ASYNC : 0", "0",
          GUEST, "jumps-alone"),
    Break("The library ignores vmclock", "lib/rng.h",
          "*witnesses->words[1] == state->noted[1]", "true",
          CLONES, "vmclock_from_the_module"),
    Break("The library ignores the kernel's reseeds", "lib/rng.h",
          "*witnesses->words[0] == state->noted[0]", "state->noted[0]",
          CLONES, "by_way_of_the_vdso"),
    Break("The library's seeds lack the CPU's bytes", "lib/seed.c",
          "fr_seed_extend(seed, FR_CPU_RANDOM_SIZE);", ";",
          WITNESSES, "a_change_drops_a_full_buffer"),
    Break("A seeded result changes", "lib/text.c",
          "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", "234567ABCDEFGHIJKLMNOPQRSTUVWXYZ",
          "released/test_promises.py", "library"),
]
# fmt: on
