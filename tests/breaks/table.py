"""Deliberate breaks: what goes wrong, the edit that causes it, and the test that must notice."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Break:
    name: str
    file: str
    old: str
    new: str
    test_file: str
    test: str


DIFFERENTIAL = "unit/test_differential.c"
DEVICE, LOADING = "vm/test_device.py", "vm/test_loading.py"
BOOT, INTERNALS = "vm/test_boot.py", "vm/test_internals.py"
MEMORY_SEARCH = "memory_holds_no_output"

# fmt: off
BREAKS = [
    Break("No Update after a request", "core/ctr_drbg.c",
          "err = update(gen, additional.len ? seed : NULL);", "err = 0;",
          "unit/test_generator.c", "a_request_leaves_nothing_of_its_key"),
    Break("A lost counter carry", "core/ctr_drbg.c",
          "\tfr_store_be64(v, sum.high);\n", "",
          DIFFERENTIAL, "aes_counter_carries"),
    Break("No key erasure", "core/key_erasure.c",
          "err = fr_cipher_keystream(&gen->cipher, block_0, gen->key, KEY_SIZE);", "(void)block_0;",
          DIFFERENTIAL, "chacha20_at_odd_lengths"),
    Break("Output after a cipher error", "core/generator.c",
          "\t\tfr_generator_wipe(gen);\n", "\t\t(void)gen;\n",
          "unit/test_generator.c", "an_error_at_any_cipher_call_fails_closed"),
    Break("Modulo bias", "lib/numbers.c",
          "while (is_rejected(word, bound));", "while (0);",
          "lib/test_api.py", "a_bound_that_shows_bias"),
    Break("No wipe on fork", "lib/memory.c",
          "MADV_WIPEONFORK))", "MADV_NORMAL))",
          "lib/test_process.py", "raw_clone_repeats_nothing"),
    Break("A fork in mid-request goes unnoticed", "lib/forks.c",
          "return begun != mark;", "return mark != mark + 0 * begun;",
          "lib/test_process.py", "a_fork_within_a_request"),
    Break("A health test off", "daemon/health.c",
          "return HEALTH_PROPORTION;", "state->window_matches = 0;",
          "daemon/test_sources.py", "biased_source_fails_the_proportion_test"),
    Break("The buffer ignores the generation", "kmod/seed.h",
          "instance->generation == READ_ONCE(fr_page->generation) &&", "",
          DEVICE, "on_every_cpu_when_forced"),
    Break("Buffered bytes are given twice", "kmod/read.c",
          "(instance->buffered -= len);", "(instance->buffered - len);",
          DEVICE, "forked_readers_on_all_cpus_never_repeat"),
    Break("Prediction resistance reads the buffer", "kmod/read.c",
          "!wants_reseed_first(stream) && read_from_buffer", "read_from_buffer",
          DEVICE, "before_every_request_by_parameter"),
    Break("A signal cuts a short read", "kmod/read.c",
          "done >= PAGE_SIZE && task_sigpending", "task_sigpending",
          DEVICE, "signals_cut_only_reads_of_over_a_page"),
    Break("A huge read cannot be killed", "kmod/read.c",
          "done >= PAGE_SIZE && task_sigpending(current)", "false",
          DEVICE, "a_huge_read_shares_its_cpu"),
    Break("The generation page can be made writable", "kmod/generation.c",
          "VM_MAYWRITE | VM_MAYEXEC", "VM_MAYEXEC",
          DEVICE, "the_page_follows_the_generation"),
    Break("Hotplug is ignored", "kmod/cpus.c",
          "was_offline = true;", "was_offline = false;",
          DEVICE, "after_a_cpu_was_offline"),
    Break("One seed for two CPUs", "kmod/seed.c",
          "err = instantiate(gen, entropy, &input);",
          "err = instantiate(gen, entropy, &input) ?: fr_generator_instantiate(gen, "
          "(struct fr_span){ memset(random, 0, 32), 32 }, FR_NO_INPUT, FR_NO_INPUT);",
          LOADING, "starts_from_its_own_seed"),
    Break("A failed self-test is ignored", "core/selftest.c",
          "err = -EBADMSG;", "err = 0;",
          LOADING, "one_wrong_bit_in_the_self_test"),
    Break("A node opens during a load that fails", "kmod/drbgdev.c",
          "return !IS_ERR_OR_NULL(main_node->misc.this_device);", "return true;",
          LOADING, "no_node_opens_while_the_load"),
    Break("A load that fails frees the module under an open", "kmod/drbgdev.c",
          "module_refcount(THIS_MODULE) > 1", "false",
          LOADING, "outlasts_an_open_in_flight"),
    Break("Writes never reach a seed", "kmod/seed.c",
          "fr_pool_read(&input.pool);", "",
          INTERNALS, "a_reseed_mixes_the_old_state"),
    Break("Output is not wiped", "kmod/read.c",
          "\twipe(bytes, len);\n", "\twipe(bytes, 0);\n",
          INTERNALS, MEMORY_SEARCH),
    Break("A request's stack is not wiped", "core/generator.c",
          "fr_wipe_stack(stack_depth);", "(void)stack_depth;",
          "lib/test_residue.py", "secrets_are_gone"),
    Break("The kernel's stack is not wiped", "core/stack.h",
          "\tfr_zero_stack(depth);", "\tfr_zero_stack(0 * depth);",
          INTERNALS, "nothing_on_the_kernel_stack"),
    Break("A key stays in registers", "core/stack.h",
          "\tfr_clear_scratch_registers();\n", "",
          INTERNALS, "nothing_on_the_kernel_stack"),
    Break("A small read's copy can be interrupted", "kmod/read.c",
          "\t\tlocal_irq_disable();\n", "",
          INTERNALS, "nothing_on_the_kernel_stack"),
    Break("Keys outlive an unload", "kmod/cpus.c",
          "\t\trelease(per_cpu_ptr(fr_cpus, id));\n", "\t\t;\n",
          INTERNALS, MEMORY_SEARCH),
    Break("No wait for the kernel's RNG", "kmod/read.c",
          "unlikely(!rng_is_initialized())", "false",
          BOOT, "reads_wait_for_the_kernels_rng"),
    Break("A clone is ignored", "kmod/seed.c",
          "if (instance->generation != generation)", "if (false)",
          BOOT, "clones_differ"),
    Break("A late vmgenid driver is trusted at once", "kmod/clone.c",
          "\t\tfr_generation_raise(FR_CAUSE_CLONE);\n", "",
          BOOT, "binds_late"),
    Break("A resume is noticed late", "kmod/generation.c",
          "FR_DEFINE_RESUME_HOOK(resume_hook, resumed);",
          "static void nothing(void) {}\nFR_DEFINE_RESUME_HOOK(resume_hook, nothing);",
          BOOT, "a_resume_drops_buffered_bytes"),
    Break("Hibernation is ignored", "kmod/generation.c",
          "\tfr_generation_raise(FR_CAUSE_RESUME);\n", "",
          "debug/faults.py", "two_resumes"),
]
# fmt: on
