// SPDX-License-Identifier: MIT
/* Checks that run under valgrind, whose report is the verdict. */
#include "check.h"

#if __has_include(<valgrind/memcheck.h>)
#include <valgrind/memcheck.h>

static const size_t lengths[] = { 1, 16, 48, 65, 2111 };
static u8 out[2111];

/* Memcheck reports any branch or address that depends on undefined bytes. */
static void make_secret(u8 *bytes, size_t len)
{
	fill(bytes, len, 1);
	VALGRIND_MAKE_MEM_UNDEFINED(bytes, len);
}

/* Shows that the marking reached the output, and so went through the cipher. */
static void demand_secret_output(void)
{
	u8 undefined_bits = 0;

	if (VALGRIND_GET_VBITS(out, &undefined_bits, 1) != 1 || !undefined_bits)
		errx(1, "valgrind does not see the output as secret");
	out[0] = 0;
}

void check_constant_time(const struct fr_builtin *builtin, const struct fr_algorithm *algorithm)
{
	static u8 secret[9 << 10];
	const struct fr_span seed = { secret, 48 }, message = { secret, sizeof(secret) };
	struct fr_generator gen;

	make_secret(secret, sizeof(secret));
	fr_generator_init(&gen, algorithm, builtin->ops, NULL);
	/* Through the generator, so that the key and the counter are both secret. */
	if (fr_generator_instantiate(&gen, seed, seed, seed) ||
	    fr_generator_reseed(&gen, seed, seed))
		errx(1, "cannot seed");
	for (size_t i = 0; i < FR_ARRAY_SIZE(lengths); i++) {
		if (fr_generator_generate(&gen, out, lengths[i], i % 2 ? seed : FR_NO_INPUT))
			errx(1, "cannot generate");
		demand_secret_output();
	}
	if (algorithm->cipher == FR_CIPHER_BLAKE3) {
		fr_blake3_keyed(secret, &message, 1, out, sizeof(out));
		demand_secret_output();
	}
}

/* Memcheck reports each access to the destination, and says whether it is a read or a write. */
void check_write_only(const struct fr_builtin *builtin, const struct fr_algorithm *algorithm)
{
	struct fr_cipher cipher = { .ops = builtin->ops };
	u8 key[FR_MAX_KEY_SIZE] = { 1 }, iv[FR_IV_SIZE] = { 1 };

	fr_cipher_set_key(&cipher, key, algorithm->key_len);
	VALGRIND_MAKE_MEM_NOACCESS(out, sizeof(out));
	for (size_t i = 0; i < FR_ARRAY_SIZE(lengths); i++)
		fr_cipher_keystream(&cipher, iv, out, lengths[i]);
}

#else
void check_constant_time(const struct fr_builtin *builtin, const struct fr_algorithm *algorithm)
{
	errx(2, "cannot check %s on %s without valgrind's headers", algorithm->name,
	     builtin->ops->name);
}

void check_write_only(const struct fr_builtin *builtin, const struct fr_algorithm *algorithm)
{
	check_constant_time(builtin, algorithm);
}
#endif
