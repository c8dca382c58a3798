// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * AES-CTR in constant time, bitsliced over four blocks. Plane b holds bit b of all 64 bytes, at
 * position 16 * row + 4 * column + block.
 */
#include "../scrub.h"

#define BLOCKS 4

/*
 * The circuit of Boyar and Peralta, "A new combinational logic minimization technique with
 * applications to cryptology", with their names for the wires.
 */
static FR_NOINLINE void sub_bytes(u64 planes[8])
{
	u64 x0 = planes[7], x1 = planes[6], x2 = planes[5], x3 = planes[4];
	u64 x4 = planes[3], x5 = planes[2], x6 = planes[1], x7 = planes[0];
	/* Into the tower field. */
	u64 y14 = x3 ^ x5, y13 = x0 ^ x6, y9 = x0 ^ x3, y8 = x0 ^ x5, t0 = x1 ^ x2, y1 = t0 ^ x7;
	u64 y4 = y1 ^ x3, y12 = y13 ^ y14, y2 = y1 ^ x0, y5 = y1 ^ x6, y3 = y5 ^ y8, t1 = x4 ^ y12;
	u64 y15 = t1 ^ x5, y20 = t1 ^ x1, y6 = y15 ^ x7, y10 = y15 ^ t0, y11 = y20 ^ y9;
	u64 y7 = x7 ^ y11, y17 = y10 ^ y11, y19 = y10 ^ y8, y16 = t0 ^ y11, y21 = y13 ^ y16;
	u64 y18 = x0 ^ y16;
	/* Inversion. */
	u64 t2 = y12 & y15, t4 = (y3 & y6) ^ t2, t6 = (y4 & x7) ^ t2, t7 = y13 & y16;
	u64 t9 = (y5 & y1) ^ t7, t11 = (y2 & y7) ^ t7, t12 = y9 & y11, t14 = (y14 & y17) ^ t12;
	u64 t16 = (y8 & y10) ^ t12, t21 = t4 ^ t14 ^ y20, t22 = t6 ^ t16 ^ y19;
	u64 t23 = t9 ^ t14 ^ y21, t24 = t11 ^ t16 ^ y18;
	u64 t25 = t21 ^ t22, t26 = t21 & t23, t27 = t24 ^ t26, t29 = (t25 & t27) ^ t22;
	u64 t33 = ((t22 ^ t26) & (t23 ^ t24)) ^ t24, t36 = t24 & (t27 ^ t33);
	u64 t37 = t36 ^ t23 ^ t33, t40 = t25 ^ (t29 & (t27 ^ t36)), t41 = t40 ^ t37;
	u64 t42 = t29 ^ t33, t43 = t29 ^ t40, t44 = t33 ^ t37, t45 = t42 ^ t41;
	u64 z0 = t44 & y15, z1 = t37 & y6, z2 = t33 & x7, z3 = t43 & y16, z4 = t40 & y1;
	u64 z5 = t29 & y7, z6 = t42 & y11, z7 = t45 & y17, z8 = t41 & y10, z9 = t44 & y12;
	u64 z10 = t37 & y3, z11 = t33 & y4, z12 = t43 & y13, z13 = t40 & y5, z14 = t29 & y2;
	u64 z15 = t42 & y9, z16 = t45 & y14, z17 = t41 & y8;
	/* Back again, with the affine map. */
	u64 t46 = z15 ^ z16, t48 = z5 ^ z13, t49 = z9 ^ z10, t50 = z2 ^ z12, t52 = z7 ^ z8;
	u64 t53 = z0 ^ z3, t54 = z6 ^ z7, t55 = z16 ^ z17, t57 = t50 ^ t53, t58 = z4 ^ t46;
	u64 t59 = z3 ^ t54, t61 = z14 ^ t57, t62 = t52 ^ t58, t63 = t49 ^ t58, t64 = z4 ^ t59;
	u64 t65 = t61 ^ t62, t66 = z1 ^ t63, t67 = t64 ^ t65;

	planes[7] = fr_opaque(t59 ^ t63);
	planes[6] = fr_opaque(~(t64 ^ t53 ^ t66));
	planes[5] = fr_opaque(~(t55 ^ t67));
	planes[4] = fr_opaque(t53 ^ t66);
	planes[3] = fr_opaque(z2 ^ z5 ^ t66);
	planes[2] = fr_opaque(z10 ^ z11 ^ t65);
	planes[1] = fr_opaque(~(z12 ^ t48 ^ t62));
	planes[0] = fr_opaque(~(t48 ^ t46 ^ t57));
}

FR_INLINE u64 shift_rows(u64 plane)
{
	/* Rows 2 and 3 turn by two columns, then rows 1 and 3 by one. */
	u64 swapped = (plane ^ plane >> 8) & 0x00ff00ff00000000ULL;

	plane ^= swapped | swapped << 8;
	return (plane & 0x0000ffff0000ffffULL) | (plane >> 4 & 0x0fff00000fff0000ULL) |
	       (plane << 12 & 0xf0000000f0000000ULL);
}

FR_INLINE u64 rows_up(u64 plane, unsigned int rows)
{
	return plane >> 16 * rows | plane << (64 - 16 * rows);
}

/* Each byte becomes 2 * (itself + the next) + the next + the two after that. */
FR_INLINE void mix_columns(u64 planes[8])
{
	u64 overflow = planes[7] ^ rows_up(planes[7], 1), pair_below = 0;

	FR_UNROLL
	for (int bit = 0; bit < 8; bit++) {
		u64 next = rows_up(planes[bit], 1), pair = planes[bit] ^ next;
		u64 doubled = pair_below ^ (0x1b >> bit & 1 ? overflow : 0);

		planes[bit] = fr_opaque(doubled ^ next ^ rows_up(pair, 2));
		pair_below = pair;
	}
}

/* A round key is the same for all blocks, so it is stored with four planes in their places. */
FR_INLINE void add_round_key(u64 planes[8], const u32 *key)
{
	FR_UNROLL
	for (int bit = 0; bit < 8; bit++) {
		u64 packed = fr_load_le64((const u8 *)key + bit / 4 * 8);
		u64 plane = packed >> bit % 4 & 0x1111111111111111ULL;

		/* Times 15, without a multiplier, whose time can depend on its operands. */
		planes[bit] = fr_opaque(planes[bit] ^ (fr_opaque(plane << 4) - plane));
	}
}

FR_INLINE void swap_bits(u64 *low, u64 *high, unsigned int distance, u64 mask)
{
	u64 differing = fr_opaque((*low >> distance ^ *high) & mask);

	*high ^= differing;
	*low ^= differing << distance;
}

/* Exchanges the index of a word with the index of a bit within its byte. */
static FR_NOINLINE void transpose(u64 words[8])
{
	FR_UNROLL
	for (int i = 0; i < 4; i++)
		swap_bits(&words[2 * i], &words[2 * i + 1], 1, 0x5555555555555555ULL);
	FR_UNROLL
	for (int i = 0; i < 4; i++)
		swap_bits(&words[i + (i & 2)], &words[i + (i & 2) + 2], 2, 0x3333333333333333ULL);
	FR_UNROLL
	for (int i = 0; i < 4; i++)
		swap_bits(&words[i], &words[i + 4], 4, 0x0f0f0f0f0f0f0f0fULL);
}

/* Alternates the bytes of two columns. */
FR_INLINE u64 interleave(u32 first, u32 second)
{
	u64 word = first | (u64)second << 32;

	swap_bits(&word, &word, 16, 0x00000000ffff0000ULL);
	swap_bits(&word, &word, 8, 0x0000ff000000ff00ULL);
	return word;
}

FR_INLINE void deinterleave(u64 word, u32 *first, u32 *second)
{
	swap_bits(&word, &word, 8, 0x0000ff000000ff00ULL);
	swap_bits(&word, &word, 16, 0x00000000ffff0000ULL);
	*first = (u32)word;
	*second = (u32)(word >> 32);
}

static u32 sub_word(u32 word)
{
	u64 planes[8];

	for (int bit = 0; bit < 8; bit++)
		planes[bit] = fr_opaque(word >> bit);
	sub_bytes(planes);
	word = 0;
	for (int bit = 0; bit < 8; bit++)
		word |= (fr_opaque_word(planes[bit]) & 0x01010101) << bit;
	return word;
}

static FR_NOINLINE void expand_key(struct fr_cipher *cipher, const u8 *key, size_t key_len)
{
	fr_aes_expand_key(cipher, key, key_len, sub_word);
	for (size_t round = 0; round <= cipher->rounds; round++) {
		u32 *columns = cipher->schedule + 4 * round;
		u64 low = interleave(columns[0], columns[2]);
		u64 high = interleave(columns[1], columns[3]);

		swap_bits(&low, &high, 4, 0x0f0f0f0f0f0f0f0fULL);
		fr_store_le64((u8 *)columns, fr_opaque(low));
		fr_store_le64((u8 *)columns + 8, fr_opaque(high));
	}
}

static int set_key(struct fr_cipher *cipher, const u8 *key, size_t key_len)
{
	expand_key(cipher, key, key_len);
	FR_SCRUB();
	return 0;
}

static FR_NOINLINE void encrypt_planes(const struct fr_cipher *cipher, u64 planes[8])
{
	add_round_key(planes, cipher->schedule);
	for (size_t round = 1; round <= cipher->rounds; round++) {
		sub_bytes(planes);
		FR_UNROLL
		for (int bit = 0; bit < 8; bit++)
			planes[bit] = shift_rows(fr_opaque(planes[bit]));
		if (round < cipher->rounds)
			mix_columns(planes);
		add_round_key(planes, cipher->schedule + 4 * round);
	}
}

static FR_NOINLINE void write_batches(const struct fr_cipher *cipher, const u8 *iv, u8 *out,
				      size_t len)
{
	struct fr_counter counter = fr_counter_load(iv);
	u32 columns[4 * BLOCKS];
	u64 planes[8];

	for (size_t done = 0; done < len; done += sizeof(columns)) {
		for (size_t i = 0; i < BLOCKS; i++) {
			u64 left = __builtin_bswap64(counter.high);
			u64 right = __builtin_bswap64(counter.low);

			planes[i] = interleave((u32)left, (u32)right);
			planes[BLOCKS + i] = interleave((u32)(left >> 32), (u32)(right >> 32));
			counter = fr_counter_add(counter, 1);
		}
		transpose(planes);
		encrypt_planes(cipher, planes);
		transpose(planes);
		for (size_t i = 0; i < BLOCKS; i++) {
			deinterleave(planes[i], &columns[4 * i], &columns[4 * i + 2]);
			deinterleave(planes[BLOCKS + i], &columns[4 * i + 1], &columns[4 * i + 3]);
		}
		fr_store_words(out + done, columns, fr_min(len - done, sizeof(columns)));
	}
}

static int aes_portable_keystream(struct fr_cipher *cipher, const u8 iv[FR_IV_SIZE], u8 *out,
				  size_t len)
{
	write_batches(cipher, iv, out, len);
	FR_SCRUB();
	return 0;
}

FR_DATA const struct fr_cipher_ops fr_aes_portable = {
	.name = "aes-portable",
	.kind = FR_CIPHER_AES,
	.stack_depth = FR_STACK_DEPTH(832),
	.set_key = set_key,
	.keystream = aes_portable_keystream,
};
