// SPDX-License-Identifier: MIT
/* What the generators refuse, how they fail, and what their self-test notices. */
#include "core/selftest.h"
#include "harness.h"
#include "support/native.h"

static const u8 entropy_bytes[32] = { 1 };
static const struct fr_span entropy = { entropy_bytes, sizeof(entropy_bytes) };
static u8 out[FR_MAX_REQUEST + 1];

/* A cipher that works until its countdown ends, and then fails once or spoils one byte. */
static struct {
	const struct fr_cipher_ops *real;
	struct fr_cipher_ops ops;
	int countdown;
	bool silently;
} faulty;

static int faulty_set_key(struct fr_cipher *cipher, const u8 *key, size_t len)
{
	if (!faulty.silently && faulty.countdown-- == 0)
		return -EIO;
	return faulty.real->set_key(cipher, key, len);
}

static int faulty_keystream(struct fr_cipher *cipher, const u8 *iv, u8 *stream, size_t len)
{
	faulty.real->keystream(cipher, iv, stream, len);
	if (faulty.countdown-- != 0)
		return 0;
	stream[len > 64 ? len - 1 : 0] ^= 1;
	return faulty.silently ? 0 : -EIO;
}

static void init_faulty(struct fr_generator *gen, int algorithm, int countdown, bool silently)
{
	native_init(gen, algorithm);
	faulty.real = gen->cipher.ops;
	faulty.ops = *faulty.real;
	faulty.ops.set_key = faulty_set_key;
	faulty.ops.keystream = faulty_keystream;
	faulty.countdown = countdown;
	faulty.silently = silently;
	gen->cipher.ops = &faulty.ops;
}

static int seed(struct fr_generator *gen)
{
	return fr_generator_instantiate(gen, entropy, FR_NO_INPUT, FR_NO_INPUT);
}

CASE(nothing_comes_before_a_seed_or_after_a_wipe)
{
	for (int algorithm = 0; algorithm < FR_ALGORITHMS; algorithm++) {
		static const u8 zeros[sizeof(struct fr_generator)];
		struct fr_generator gen;

		native_init(&gen, algorithm);
		assert_int_equal(fr_generator_generate(&gen, out, 16, FR_NO_INPUT), -ENOKEY);
		assert_int_equal(fr_generator_reseed(&gen, entropy, FR_NO_INPUT), -ENOKEY);
		assert_int_equal(seed(&gen), 0);
		fr_generator_wipe(&gen);
		assert_int_equal(fr_generator_generate(&gen, out, 16, FR_NO_INPUT), -ENOKEY);
		assert_memory_equal(gen.key, zeros, sizeof(gen.key));
		assert_memory_equal(gen.v, zeros, sizeof(gen.v));
		assert_memory_equal(gen.cipher.schedule, zeros, sizeof(gen.cipher.schedule));
	}
}

CASE(the_standards_limits_hold)
{
	for (int algorithm = 0; algorithm < FR_ALGORITHMS; algorithm++) {
		struct fr_span too_little = { entropy_bytes, fr_algorithms[algorithm].key_len - 1 };
		struct fr_span too_much = { out, 1ULL << 32 };
		struct fr_generator gen;

		native_init(&gen, algorithm);
		assert_int_equal(fr_generator_instantiate(&gen, too_little, entropy, entropy),
				 -EINVAL);
		assert_int_equal(fr_generator_instantiate(&gen, entropy, entropy, too_much),
				 -EINVAL);
		assert_int_equal(seed(&gen), 0);
		assert_int_equal(fr_generator_reseed(&gen, too_little, entropy), -EINVAL);
		assert_int_equal(fr_generator_generate(&gen, out, 16, too_much), -EINVAL);
		assert_int_equal(fr_generator_generate(&gen, out, sizeof(out), FR_NO_INPUT),
				 -EINVAL);

		gen.requests = FR_MAX_REQUESTS_PER_SEED - 1;
		assert_int_equal(fr_generator_generate(&gen, out, FR_MAX_REQUEST, FR_NO_INPUT), 0);
		assert_int_equal(fr_generator_generate(&gen, out, 16, FR_NO_INPUT), -ENOKEY);
		assert_int_equal(fr_generator_reseed(&gen, entropy, FR_NO_INPUT), 0);
		assert_int_equal(fr_generator_generate(&gen, out, 16, FR_NO_INPUT), 0);
	}
}

CASE(a_request_leaves_nothing_of_its_key)
{
	for (int algorithm = 0; algorithm < FR_ALGORITHMS; algorithm++) {
		struct fr_generator gen, before;

		native_init(&gen, algorithm);
		assert_int_equal(seed(&gen), 0);
		before = gen;
		assert_int_equal(fr_generator_generate(&gen, out, 100, FR_NO_INPUT), 0);
		assert_null(memmem(&gen, sizeof(gen), before.key, 8));
		assert_null(memmem(&gen, sizeof(gen), before.cipher.schedule, 8));
		assert_null(memmem(out, 100, gen.key, 8));
	}
}

CASE(an_error_at_any_cipher_call_fails_closed)
{
	for (int algorithm = 0; algorithm < FR_ALGORITHMS; algorithm++) {
		for (int call = 0;; call++) {
			static const u8 zeros[100];
			struct fr_generator gen;
			int err;

			memset(out, 0, sizeof(zeros));
			init_faulty(&gen, algorithm, call, false);
			err = seed(&gen);
			err = err ? err : fr_generator_reseed(&gen, entropy, entropy);
			err = err ? err : fr_generator_generate(&gen, out, sizeof(zeros), entropy);
			if (faulty.countdown >= 0) {
				assert_int_equal(err, 0);
				break;
			}
			assert_int_equal(err, -EIO);
			assert_memory_equal(out, zeros, sizeof(zeros));
			assert_int_equal(fr_generator_generate(&gen, out, 1, FR_NO_INPUT), -ENOKEY);
		}
	}
}

/* Only one call of the last request, which makes a key that is never used, can go wrong unseen. */
CASE(the_self_test_notices_one_wrong_bit)
{
	for (int algorithm = 0; algorithm < FR_ALGORITHMS; algorithm++) {
		struct fr_generator gen;
		int calls, unseen = 0;

		init_faulty(&gen, algorithm, 1000, true);
		assert_int_equal(fr_selftest(&gen, out), 0);
		assert_false(gen.seeded);
		calls = 1000 - faulty.countdown;
		for (int call = 0; call < calls; call++) {
			init_faulty(&gen, algorithm, call, true);
			if (fr_selftest(&gen, out) != -EBADMSG)
				assert_true(call >= calls - 3 && !unseen++);
		}
	}
}

CASE(names_are_read_as_people_type_them)
{
	assert_ptr_equal(fr_algorithm_find("AES-256"), &fr_algorithms[FR_AES256]);
	assert_ptr_equal(fr_algorithm_find("ChaCha20"), &fr_algorithms[FR_CHACHA20]);
	assert_ptr_equal(fr_algorithm_find("aes_128"), &fr_algorithms[FR_AES128]);
	assert_null(fr_algorithm_find(""));
	assert_null(fr_algorithm_find("aes"));
	assert_null(fr_algorithm_find("aes2560"));
}

int main(int argc, char **argv)
{
	const struct CMUnitTest cases[] = {
		cmocka_unit_test(nothing_comes_before_a_seed_or_after_a_wipe),
		cmocka_unit_test(the_standards_limits_hold),
		cmocka_unit_test(a_request_leaves_nothing_of_its_key),
		cmocka_unit_test(an_error_at_any_cipher_call_fails_closed),
		cmocka_unit_test(the_self_test_notices_one_wrong_bit),
		cmocka_unit_test(names_are_read_as_people_type_them),
	};

	return RUN_CASES(cases, argc, argv);
}
