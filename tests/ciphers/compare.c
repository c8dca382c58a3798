// SPDX-License-Identifier: MIT
/* An implementation against the portable one. */
#include "check.h"

#define MAX_LEN 2048
#define ALIGNMENTS 64
/* As long as the widest batch. */
#define GUARD 2048
/* Past the last lane of the widest batch, and into the second batch. */
#define CARRY_BLOCKS 72

static struct fr_cipher keyed(const struct fr_builtin *builtin,
			      const struct fr_algorithm *algorithm)
{
	struct fr_cipher cipher = { .ops = builtin->ops };
	u8 key[1 + FR_MAX_KEY_SIZE];

	fill(key, sizeof(key), algorithm->key_len);
	fr_cipher_set_key(&cipher, key + 1, algorithm->key_len);
	return cipher;
}

static bool writes_exactly(struct fr_cipher *cipher, const u8 *iv, const u8 *expected, size_t len,
			   size_t alignment)
{
	static _Alignas(ALIGNMENTS) u8 buffer[GUARD + ALIGNMENTS + FR_MAX_REQUEST + GUARD];
	static u8 guard[GUARD];
	u8 *out = buffer + GUARD + alignment;

	memset(guard, 0xa5, GUARD);
	memset(out - GUARD, 0xa5, GUARD + len + GUARD);
	return fr_cipher_keystream(cipher, iv, out, len) == 0 && memcmp(out, expected, len) == 0 &&
	       memcmp(out - GUARD, guard, GUARD) == 0 && memcmp(out + len, guard, GUARD) == 0;
}

/* Every length and every alignment, in one of each @stride of their combinations. */
static void compare_lengths(const struct fr_builtin *builtin, const struct fr_algorithm *algorithm,
			    size_t stride)
{
	struct fr_cipher cipher = keyed(builtin, algorithm);
	struct fr_cipher portable = keyed(portable_twin(builtin), algorithm);
	static u8 expected[FR_MAX_REQUEST];
	u8 iv[FR_IV_SIZE] = { 0 };

	fill(iv, algorithm->cipher == FR_CIPHER_BLAKE3 ? 8 : FR_IV_SIZE, 1);
	fr_cipher_keystream(&portable, iv, expected, sizeof(expected));
	for (size_t len = 0; len <= FR_MAX_REQUEST; len += len < MAX_LEN + 128 ? 1 : 7920)
		for (size_t at = (len + len / ALIGNMENTS) % stride; at < ALIGNMENTS; at += stride)
			if (!writes_exactly(&cipher, iv, expected, len, at))
				errx(1, "%s: wrong at length %zu, alignment %zu", algorithm->name,
				     len, at);
}

void check_lengths(const struct fr_builtin *builtin, const struct fr_algorithm *algorithm)
{
	compare_lengths(builtin, algorithm, ALIGNMENTS);
}

void check_all_lengths_at_all_alignments(const struct fr_builtin *builtin,
					 const struct fr_algorithm *algorithm)
{
	compare_lengths(builtin, algorithm, 1);
}

/* The counter's format, stated apart from the ciphers' own arithmetic. */
static const struct counter_format {
	size_t bytes, block_len;
	bool big_endian;
} formats[FR_CIPHER_KINDS] = {
	[FR_CIPHER_AES] = { 16, 16, true },
	[FR_CIPHER_CHACHA20] = { 4, 64, false },
	[FR_CIPHER_BLAKE3] = { 8, 64, false },
};

static u8 *digit(const struct counter_format *format, u8 *iv, size_t place)
{
	return iv + (format->big_endian ? format->bytes - 1 - place : place);
}

static void increment(const struct counter_format *format, u8 *iv)
{
	for (size_t place = 0; place < format->bytes && !++*digit(format, iv, place); place++)
		;
}

/* A carry out of each byte of the counter, at each block of a call, against single blocks. */
void check_carries(const struct fr_builtin *builtin, const struct fr_algorithm *algorithm)
{
	const struct counter_format *format = &formats[algorithm->cipher];
	struct fr_cipher cipher = keyed(builtin, algorithm);
	struct fr_cipher portable = keyed(portable_twin(builtin), algorithm);
	u8 expected[2 * CARRY_BLOCKS * 64], ivs[2 * CARRY_BLOCKS + 1][FR_IV_SIZE] = { 0 };
	size_t block_len = format->block_len;

	for (size_t bytes = 1; bytes <= format->bytes; bytes++) {
		fill(ivs[0], algorithm->cipher == FR_CIPHER_BLAKE3 ? 8 : FR_IV_SIZE, (u32)bytes);
		for (size_t place = 0; place < bytes; place++)
			*digit(format, ivs[0], place) = place ? 0xff : 0x100 - CARRY_BLOCKS;
		for (size_t i = 0; i < 2 * CARRY_BLOCKS; i++) {
			fr_cipher_keystream(&portable, ivs[i], expected + i * block_len, block_len);
			memcpy(ivs[i + 1], ivs[i], FR_IV_SIZE);
			increment(format, ivs[i + 1]);
		}
		for (size_t i = 0; i <= CARRY_BLOCKS; i++) {
			const u8 *from = expected + i * block_len;

			if (!writes_exactly(&cipher, ivs[i], from, CARRY_BLOCKS * block_len, 0) ||
			    !writes_exactly(&cipher, ivs[i], from, 4 * block_len, 0))
				errx(1, "%s: wrong carry out of bit %zu after %zu blocks",
				     algorithm->name, 8 * bytes, CARRY_BLOCKS - i);
		}
	}
}

static void compare_hash(size_t len, size_t cut, size_t out_len)
{
	static u8 message[1 + (66 << 10)];
	const struct fr_span whole = { message + 1, len };
	const struct fr_span pieces[] = {
		FR_NO_INPUT, { whole.data, cut }, FR_NO_INPUT, { whole.data + cut, len - cut }
	};
	u8 key[FR_BLAKE3_KEY_SIZE], expected[MAX_LEN + 1], out[MAX_LEN + 1];

	fill(key, sizeof(key), 1);
	fill(message, 1 + len, 2);
	memset(expected, 0xa5, sizeof(expected));
	memset(out, 0xa5, sizeof(out));
	fr_blake3_keyed(key, &whole, 1, expected, out_len);
	/* The output may overlap the key. */
	memcpy(out, key, fr_min(out_len, sizeof(key)));
	fr_blake3_keyed(out_len < sizeof(key) ? key : out, pieces, FR_ARRAY_SIZE(pieces), out,
			out_len);
	if (memcmp(out, expected, sizeof(out)) != 0)
		errx(1, "wrong hash of %zu bytes cut at %zu, to %zu bytes", len, cut, out_len);
}

void check_hashing(const struct fr_builtin *builtin, const struct fr_algorithm *algorithm)
{
	(void)builtin;
	(void)algorithm;
	for (size_t len = 0; len <= MAX_LEN; len++)
		compare_hash(len, len * 5 / 7, MAX_LEN - len);
	for (size_t chunks = 2; chunks <= 65; chunks++)
		for (size_t len = (chunks << 10) - 1; len <= (chunks << 10) + 1; len++)
			compare_hash(len, len % 2 ? len / 3 : 0, 32);
}
