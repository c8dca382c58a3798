/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * AES key expansion on 128-bit vectors; it runs after every request. With one word in all four
 * columns ShiftRows changes nothing, which leaves SubWord. Include ops.h first.
 */
#ifndef FR_VECTOR_AES_KEY_H
#define FR_VECTOR_AES_KEY_H

/* Byte indices of the last word, as it is and after RotWord. */
#define LAST_WORD 0x0f0e0d0cU
#define LAST_WORD_ROTATED 0x0c0f0e0dU
#define NO_WORD 0x80808080U

static const u32 round_constants[] = { 0x01, 0x02, 0x04, 0x08, 0x10, 0x20, 0x40, 0x80, 0x1b, 0x36 };

/* @base is the round key one key length back. Only @latest is on the critical path. */
VECTOR_INLINE vec next_round_key(vec base, vec latest, u32 word_indices, u32 round_constant)
{
	static const u32 up_one[4] = { NO_WORD, 0x03020100, 0x07060504, 0x0b0a0908 };
	static const u32 up_two[4] = { NO_WORD, NO_WORD, 0x03020100, 0x07060504 };

	base ^= pick_bytes(base, load(up_one));
	base = (base ^ round_constant) ^ pick_bytes(base, load(up_two));
	return aes_substitute(pick_bytes(latest, splat(word_indices)), base);
}

/* In halves, as the key was just written: a wider load would wait for the stores to retire. */
VECTOR_INLINE vec load_key(const u8 *key)
{
	return join_in_every_quad(fr_load_le64(key), fr_load_le64(key + 8));
}

static FR_NOINLINE VECTOR_CODE void expand_128(struct fr_cipher *cipher, const u8 *key)
{
	vec latest = load_key(key);

	cipher->rounds = 10;
	store(cipher->schedule, latest);
	FR_UNROLL
	for (size_t i = 0; i < 10; i++) {
		latest = next_round_key(latest, latest, LAST_WORD_ROTATED, round_constants[i]);
		store(cipher->schedule + 4 * (i + 1), latest);
	}
}

VECTOR_INLINE u32 sub_word(u32 word)
{
	u32 words[LANES];

	store(words, aes_substitute(splat(word), splat(0)));
	return words[0];
}

/* Six words do not fit vectors. */
static FR_NOINLINE VECTOR_CODE void expand_192(struct fr_cipher *cipher, const u8 *key)
{
	fr_aes_expand_key(cipher, key, 24, sub_word);
}

static FR_NOINLINE VECTOR_CODE void expand_256(struct fr_cipher *cipher, const u8 *key)
{
	vec even = load_key(key), odd = load_key(key + 16);

	cipher->rounds = 14;
	store(cipher->schedule, even);
	FR_UNROLL
	for (size_t i = 0; i < 7; i++) {
		store(cipher->schedule + 8 * i + 4, odd);
		even = next_round_key(even, odd, LAST_WORD_ROTATED, round_constants[i]);
		store(cipher->schedule + 8 * i + 8, even);
		odd = next_round_key(odd, even, LAST_WORD, 0);
	}
}

VECTOR_CODE int fr_aes_vector_set_key(struct fr_cipher *cipher, const u8 *key, size_t key_len)
{
	if (key_len == 32)
		expand_256(cipher, key);
	else if (key_len == 24)
		expand_192(cipher, key);
	else
		expand_128(cipher, key);
	FR_SCRUB();
	return 0;
}

#endif
