/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What the implementations of the builtin ciphers share. */
#ifndef FR_PRIMITIVES_H
#define FR_PRIMITIVES_H

#include "builtin.h"
#include "compiler.h"
#include "stack.h"

/* A table in a header, so that its values fold into the code. */
#define FR_TABLE static const __attribute__((__unused__))
/* Unrolls the next loop, so that the arrays it indexes can live in registers. */
#ifdef __clang__
#define FR_UNROLL _Pragma("clang loop unroll(full)")
#elif defined(FR_OLD_GCC)
#define FR_UNROLL
#else
#define FR_UNROLL _Pragma("GCC unroll 16")
#endif

#define FR_AES_BLOCK 16
/* The block of ChaCha20 and of BLAKE3. */
#define FR_ARX_BLOCK 64

/* "expand 32-byte k" */
FR_TABLE u32 fr_chacha20_constants[4] = { 0x61707865, 0x3320646e, 0x79622d32, 0x6b206574 };

FR_EXTERN const struct fr_cipher_ops fr_aes_vaes512, fr_aes_vaes256, fr_aes_aesni, fr_aes_armv8;
FR_EXTERN const struct fr_cipher_ops fr_chacha20_avx512, fr_chacha20_avx2, fr_chacha20_neon;
FR_EXTERN const struct fr_cipher_ops fr_blake3_avx512, fr_blake3_avx2, fr_blake3_neon;

/* For every implementation on AES instructions. */
FR_PRIVATE int fr_aes_vector_set_key(struct fr_cipher *cipher, const u8 *key, size_t key_len);
/* ChaCha20 and BLAKE3 keep the key as eight words. */
FR_PRIVATE int fr_arx_set_key(struct fr_cipher *cipher, const u8 *key, size_t key_len);

/* Hides a value from the optimiser, which then cannot branch on it or move it with vectors. */
FR_INLINE u64 fr_opaque(u64 value)
{
	__asm__("" : "+r"(value));
	return value;
}

/* For 32-bit x86, gcc would widen a word for fr_opaque() in a vector register, and leave it there. */
FR_INLINE u32 fr_opaque_word(u32 value)
{
	__asm__("" : "+r"(value));
	return value;
}

/* Makes the compiler read a key again where it lies, and not keep a copy on the stack. */
FR_INLINE void fr_reload_memory(void)
{
	__asm__ __volatile__("" : : : "memory");
}

FR_INLINE u32 fr_rotate_left(u32 word, unsigned int bits)
{
	return word << bits | word >> (32 - bits);
}

/* Stores @len little-endian bytes of @words. libc's memcpy would leave them in vector registers. */
FR_INLINE void fr_store_words(u8 *out, const u32 *words, size_t len)
{
	size_t i;

	for (i = 0; i + 4 <= len; i += 4)
		fr_store_le32(out + i, fr_opaque_word(words[i / 4]));
	for (; i < len; i++)
		out[i] = (u8)fr_opaque_word(words[i / 4] >> i % 4 * 8);
}

/* The same for at most a block, from words that are to stay in registers. */
FR_INLINE void fr_store_block(u8 *out, const u32 words[16], size_t len)
{
	u32 last = 0;

	FR_UNROLL
	for (size_t i = 0; i < 16; i++) {
		if (__builtin_expect(4 * i + 4 <= len, 1))
			fr_store_le32(out + 4 * i, words[i]);
		else if (4 * i < len)
			last = words[i];
	}
	if (len < FR_ARX_BLOCK)
		fr_store_words(out + len - len % 4, &last, len % 4);
}

/* Half of a quarter round of ChaCha20 or BLAKE3, on words or on vectors. */
#define FR_ARX_STEPS(rotate_left, a, b, c, d, d_bits, b_bits)          \
	((a) += (b), (d) = rotate_left((d) ^ (a), d_bits), (c) += (d), \
	 (b) = rotate_left((b) ^ (c), b_bits))
#define FR_WORD_STEPS(...) FR_ARX_STEPS(fr_rotate_left, __VA_ARGS__)

/* Applies @steps to quarter @i of a double round: four columns, then four diagonals. */
#define FR_ARX_WORD(x, i, row) (x)[4 * (size_t)(row) + ((i) + (i) / 4 * (row)) % 4]
#define FR_ARX_MIX(steps, x, i, d_bits, b_bits)                                 \
	steps(FR_ARX_WORD(x, i, 0), FR_ARX_WORD(x, i, 1), FR_ARX_WORD(x, i, 2), \
	      FR_ARX_WORD(x, i, 3), d_bits, b_bits)

/* The 128-bit counter of AES-CTR, which is a secret. */
struct fr_counter {
	u64 high, low;
};

FR_INLINE struct fr_counter fr_counter_load(const u8 iv[FR_IV_SIZE])
{
	return (struct fr_counter){ fr_load_be64(iv), fr_load_be64(iv + 8) };
}

/* The carry is computed and not branched on. @count is below 2^63. */
FR_INLINE struct fr_counter fr_counter_add(struct fr_counter counter, u64 count)
{
#ifdef __x86_64__
	__asm__("add %2, %0; adc $0, %1"
		: "+r"(counter.low), "+r"(counter.high)
		: "re"(count)
		: "cc");
	return counter;
#else
	u64 sum = fr_opaque(counter.low + count);

	return (struct fr_counter){ counter.high + ((counter.low & fr_opaque(~sum)) >> 63), sum };
#endif
}

/* KeyExpansion of FIPS 197, on little-endian words. */
FR_INLINE void fr_aes_expand_key(struct fr_cipher *cipher, const u8 *key, size_t key_len,
				 u32 (*sub_word)(u32))
{
	size_t key_words = key_len / 4, column = 0;
	u32 *words = cipher->schedule, word = 0, round_constant = 1;

	cipher->rounds = (u32)key_words + 6;
	for (size_t i = 0; i < key_words; i++)
		words[i] = word = fr_opaque_word(fr_load_le32(key + 4 * i));
	for (size_t i = key_words; i < 4 * (key_words + 7); i++) {
		if (column == 0) {
			word = fr_rotate_left(sub_word(word), 24) ^ round_constant;
			round_constant = round_constant << 1 ^ (round_constant >> 7) * 0x11b;
		} else if (column == 4 && key_words == 8) {
			word = sub_word(word);
		}
		words[i] = word ^= words[i - key_words];
		if (++column == key_words)
			column = 0;
	}
}

#endif
