// SPDX-License-Identifier: MIT
/* When a seed is due, where additional input goes, and which implementation is chosen. */
#include "core/choice.h"
#include "core/policy.h"
#include "harness.h"
#include "support/native.h"

static const struct fr_span extra = { (const u8 *)"extra", 5 };
static const struct fr_span mine = { (const u8 *)"mine", 4 };
static const u8 source[FR_NONCE_SIZE + FR_ENTROPY_SIZE] = { 1, 2, [20] = 3 };

static struct world {
	enum fr_cause cause;
	int error;
} world;

static int gather(void *context, enum fr_cause cause, struct fr_seed *seed)
{
	size_t len = fr_seed_random_len(cause);

	assert_ptr_equal(context, &world);
	memcpy(fr_seed_extend(seed, len), source, len);
	seed->personalization = mine;
	world.cause = cause;
	return world.error;
}

static const struct fr_policy usual = { .limits = { .age = 10, .bytes = 100, .requests = 5 },
					.event = FR_CAUSE_NONE,
					.gather = gather,
					.context = &world };

static enum fr_cause cause_of_request(const struct fr_policy *policy, struct fr_generator *gen,
				      size_t len)
{
	u8 out[100];

	world = (struct world){ .cause = FR_CAUSE_NONE };
	assert_int_equal(fr_policy_generate(policy, gen, out, len, FR_NO_INPUT), 0);
	return world.cause;
}

CASE(each_limit_and_event_brings_a_seed)
{
	struct fr_policy policy = usual;
	struct fr_generator gen;

	native_init(&gen, FR_AES256);
	assert_int_equal(cause_of_request(&policy, &gen, 60), FR_CAUSE_INITIAL);
	assert_int_equal(cause_of_request(&policy, &gen, 40), FR_CAUSE_NONE);
	assert_int_equal(cause_of_request(&policy, &gen, 1), FR_CAUSE_BYTES);
	assert_int_equal(cause_of_request(&policy, &gen, 100), FR_CAUSE_BYTES);
	assert_int_equal(cause_of_request(&policy, &gen, 1), FR_CAUSE_BYTES);
	policy.age = 9;
	for (int i = 0; i < 4; i++)
		assert_int_equal(cause_of_request(&policy, &gen, 1), FR_CAUSE_NONE);
	assert_int_equal(cause_of_request(&policy, &gen, 1), FR_CAUSE_REQUESTS);
	policy.prediction_resistance = true;
	assert_int_equal(cause_of_request(&policy, &gen, 1), FR_CAUSE_PREDICTION_RESISTANCE);
	policy.age = 10;
	assert_int_equal(cause_of_request(&policy, &gen, 1), FR_CAUSE_TIME);
	policy.event = FR_CAUSE_CLONE;
	assert_int_equal(cause_of_request(&policy, &gen, 1), FR_CAUSE_CLONE);
	assert_int_equal(fr_request_len(&policy.limits, 101), 100);
}

static void assert_request(const struct fr_policy *policy, struct fr_generator *gen,
			   struct fr_generator *twin, struct fr_span twins_input)
{
	u8 out[16], expected[16];

	assert_int_equal(fr_policy_generate(policy, gen, out, sizeof(out), extra), 0);
	assert_int_equal(fr_generator_generate(twin, expected, sizeof(expected), twins_input), 0);
	assert_memory_equal(out, expected, sizeof(out));
}

CASE(a_reseed_takes_the_additional_input_and_a_first_seed_does_not)
{
	const struct fr_span nonce = { source, 16 }, first = { source + 16, 32 };

	world.error = 0;
	for (int algorithm = 0; algorithm < FR_ALGORITHMS; algorithm++) {
		struct fr_policy policy = usual;
		struct fr_generator gen, twin;

		native_init(&gen, algorithm);
		native_init(&twin, algorithm);
		assert_int_equal(fr_generator_instantiate(&twin, first, nonce, mine), 0);
		assert_request(&policy, &gen, &twin, extra);
		assert_request(&policy, &gen, &twin, extra);
		policy.prediction_resistance = true;
		assert_int_equal(fr_generator_reseed(&twin, (struct fr_span){ source, 32 }, extra),
				 0);
		assert_request(&policy, &gen, &twin, FR_NO_INPUT);
	}
}

CASE(a_seed_that_failed_is_still_due)
{
	struct fr_policy policy = usual;
	struct fr_generator gen;
	u8 out[16];

	native_init(&gen, FR_CHACHA20);
	cause_of_request(&policy, &gen, 1);
	world.error = -EPERM;
	policy.event = FR_CAUSE_CLONE;
	assert_int_equal(fr_policy_generate(&policy, &gen, out, 16, FR_NO_INPUT), -EPERM);
	assert_int_equal(cause_of_request(&usual, &gen, 1), FR_CAUSE_INITIAL);
}

CASE(a_skip_leaves_the_state_that_a_request_does)
{
	static u8 out[FR_MAX_REQUEST];

	for (int algorithm = 0; algorithm < FR_ALGORITHMS; algorithm++) {
		struct fr_generator gen, twin;

		native_init(&gen, algorithm);
		cause_of_request(&usual, &gen, 1);
		twin = gen;
		for (size_t len = 0; len <= FR_MAX_REQUEST; len = 3 * len + 1) {
			assert_int_equal(fr_generator_generate(&twin, out, len, FR_NO_INPUT), 0);
			assert_int_equal(fr_generator_skip(&gen, len), 0);
			assert_memory_equal(&gen, &twin, sizeof(gen));
		}
	}
}

struct trial {
	int failures, error, tests;
	const struct fr_builtin *last;
};

static int fail_at_first(const struct fr_builtin *builtin, void *context)
{
	struct trial *trial = context;

	trial->last = builtin;
	return trial->tests++ < trial->failures ? trial->error : 0;
}

CASE(only_a_wrong_answer_passes_an_implementation_over)
{
	struct trial all_wrong = { .failures = 99, .error = -EBADMSG }, all_but_one = all_wrong;
	struct trial no_memory = { .failures = 99, .error = -ENOMEM }, plain_cpu = { 0 };

	assert_int_equal(fr_choose_builtin(FR_CIPHER_AES, ~0U, fail_at_first, &all_wrong),
			 -EBADMSG);
	all_but_one.failures = all_wrong.tests - 1;
	assert_int_equal(fr_choose_builtin(FR_CIPHER_AES, ~0U, fail_at_first, &all_but_one), 0);
	assert_ptr_equal(all_but_one.last->ops, &fr_aes_portable);
	assert_int_equal(fr_choose_builtin(FR_CIPHER_AES, ~0U, fail_at_first, &no_memory), -ENOMEM);
	assert_int_equal(no_memory.tests, 1);
	assert_int_equal(fr_choose_builtin(FR_CIPHER_BLAKE3, 0, fail_at_first, &plain_cpu), 0);
	assert_ptr_equal(plain_cpu.last->ops, &fr_blake3_portable);
}

CASE(the_list_of_names_has_every_generator)
{
	for (int algorithm = 0; algorithm < FR_ALGORITHMS; algorithm++)
		assert_non_null(strstr(FR_ALGORITHM_NAMES, fr_algorithms[algorithm].name));
}

CASE(each_rule_follows_the_instructions_in_use)
{
	const u32 vaes = FR_CPU_AESNI | FR_CPU_VAES, avx512 = FR_CPU_AVX2 | FR_CPU_AVX512;
	const struct {
		u32 aes, blake3;
		const char *automatic, *fastest;
	} machines[] = {
		{ vaes, avx512, "aes256", "aes256" },
		{ vaes, FR_CPU_AVX2, "aes256", "aes256" },
		{ FR_CPU_AESNI, avx512, "aes256", "blake3" },
		{ FR_CPU_AESNI, FR_CPU_AVX2, "aes256", "aes256" },
		{ FR_CPU_ARM_AES, FR_CPU_NEON, "aes256", "aes256" },
		{ 0, FR_CPU_NEON, "chacha20", "blake3" },
		{ 0, 0, "chacha20", "blake3" },
	};

	for (size_t i = 0; i < FR_ARRAY_SIZE(machines); i++) {
		u32 aes = machines[i].aes, blake3 = machines[i].blake3;

		assert_string_equal(fr_algorithm_by_rule(FR_RULE_AUTO, aes, blake3, false)->name,
				    machines[i].automatic);
		assert_string_equal(fr_algorithm_by_rule(FR_RULE_FASTEST, aes, blake3, false)->name,
				    machines[i].fastest);
		for (enum fr_rule rule = 0; rule < FR_NO_RULE; rule++)
			assert_string_equal(fr_algorithm_by_rule(rule, aes, blake3, true)->name,
					    "aes256");
	}
}

int main(int argc, char **argv)
{
	const struct CMUnitTest cases[] = {
		cmocka_unit_test(each_limit_and_event_brings_a_seed),
		cmocka_unit_test(a_reseed_takes_the_additional_input_and_a_first_seed_does_not),
		cmocka_unit_test(a_seed_that_failed_is_still_due),
		cmocka_unit_test(a_skip_leaves_the_state_that_a_request_does),
		cmocka_unit_test(only_a_wrong_answer_passes_an_implementation_over),
		cmocka_unit_test(the_list_of_names_has_every_generator),
		cmocka_unit_test(each_rule_follows_the_instructions_in_use),
	};

	return RUN_CASES(cases, argc, argv);
}
