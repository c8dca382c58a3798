// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * CTR_DRBG of SP 800-90A revision 1, with AES and a 128-bit counter. Section numbers are the
 * standard's. One block of CTR keystream at IV x is the encryption of x, so the derivation
 * function needs nothing more from the cipher than the output path does.
 */
#include "construction.h"
#include "primitives.h"

#define BLOCK 16
#define MAX_SEED_LEN (FR_MAX_KEY_SIZE + BLOCK)

static size_t seed_len(const struct fr_generator *gen)
{
	return gen->algorithm->key_len + BLOCK;
}

static size_t blocks_in(size_t len)
{
	return (len + BLOCK - 1) / BLOCK;
}

static int load_key(struct fr_generator *gen)
{
	return fr_cipher_set_key(&gen->cipher, gen->key, gen->algorithm->key_len);
}

FR_INLINE void add_to_counter(u8 result[BLOCK], const u8 v[BLOCK], u64 count)
{
	struct fr_counter sum = fr_counter_add(fr_counter_load(v), count);

	fr_store_be64(result, sum.high);
	fr_store_be64(result + 8, sum.low);
}

/*
 * @len bytes of output from V+1 on, and then the Update of 10.2.1.2, where NULL stands for all-zero
 * provided data. Update's blocks follow the output's, but are computed first. The CPU can then
 * expand the next key while it is still busy with the output.
 */
static int output_and_update(struct fr_generator *gen, u8 *out, size_t len, const u8 *provided)
{
	size_t key_len = gen->algorithm->key_len;
	u8 next[MAX_SEED_LEN], after_output[BLOCK];
	int err;

	add_to_counter(after_output, gen->v, blocks_in(len) + 1);
	add_to_counter(gen->v, gen->v, 1);
	err = fr_cipher_keystream(&gen->cipher, after_output, next, sizeof(next));
	if (!err && len)
		err = fr_cipher_keystream(&gen->cipher, gen->v, out, len);
	if (!err) {
		for (size_t i = 0; provided && i < sizeof(next); i++)
			next[i] ^= provided[i];
		/* Word by word, so that the copy is inlined for every key size. */
		FR_UNROLL
		for (size_t i = 0; i < FR_MAX_KEY_SIZE; i += 8)
			if (i < key_len)
				fr_store_le64(gen->key + i, fr_load_le64(next + i));
		memcpy(gen->v, next + key_len, BLOCK);
		err = load_key(gen);
	}
	fr_wipe(next, sizeof(next));
	fr_wipe(after_output, sizeof(after_output));
	return err;
}

/* 10.3.3. The chains differ only in their first block, so all of them absorb the input at once. */
struct bcc {
	struct fr_cipher *cipher;
	size_t chains;
	size_t filled;
	int err;
	u8 chain[MAX_SEED_LEN];
	u8 block[BLOCK];
	u8 cipher_input[BLOCK];
};

static void bcc_step(struct bcc *bcc)
{
	for (size_t n = 0; n < bcc->chains && !bcc->err; n++) {
		u8 *chain = bcc->chain + n * BLOCK;

		for (size_t i = 0; i < BLOCK; i++)
			bcc->cipher_input[i] = chain[i] ^ bcc->block[i];
		bcc->err = fr_cipher_keystream(bcc->cipher, bcc->cipher_input, chain, BLOCK);
	}
	memset(bcc->block, 0, BLOCK);
	bcc->filled = 0;
}

static void bcc_absorb(struct bcc *bcc, const u8 *data, size_t len)
{
	while (len) {
		size_t take = fr_min(len, BLOCK - bcc->filled);

		memcpy(bcc->block + bcc->filled, data, take);
		bcc->filled += take;
		data += take;
		len -= take;
		if (bcc->filled == BLOCK)
			bcc_step(bcc);
	}
}

/* Steps 2 to 9 of 10.3.2: chain n covers n, the two lengths, the inputs and the padding. */
static void bcc_run(struct bcc *bcc, const struct fr_span *inputs, size_t count, size_t out_len)
{
	static const u8 end_mark = 0x80;
	size_t input_len = 0;
	u8 lengths[8];

	for (size_t n = 0; n < bcc->chains; n++)
		fr_store_be32(bcc->chain + n * BLOCK, (u32)n);
	bcc_step(bcc);

	for (size_t i = 0; i < count; i++)
		input_len += inputs[i].len;
	fr_store_be32(lengths, (u32)input_len);
	fr_store_be32(lengths + 4, (u32)out_len);
	bcc_absorb(bcc, lengths, sizeof(lengths));
	for (size_t i = 0; i < count; i++)
		bcc_absorb(bcc, inputs[i].data, inputs[i].len);
	bcc_absorb(bcc, &end_mark, 1);
	if (bcc->filled)
		bcc_step(bcc);
}

/* Block_Cipher_df, 10.3.2. Leaves one of its own keys in the cipher. */
static int derive(struct fr_generator *gen, const struct fr_span *inputs, size_t count,
		  u8 seed[MAX_SEED_LEN])
{
	struct bcc bcc = { .cipher = &gen->cipher, .chains = blocks_in(seed_len(gen)) };
	size_t key_len = gen->algorithm->key_len;
	const u8 *previous = bcc.chain + key_len;
	u8 fixed_key[FR_MAX_KEY_SIZE];
	int err;

	for (size_t i = 0; i < sizeof(fixed_key); i++)
		fixed_key[i] = (u8)i;
	bcc.err = fr_cipher_set_key(&gen->cipher, fixed_key, key_len);
	bcc_run(&bcc, inputs, count, seed_len(gen));

	err = bcc.err ? bcc.err : fr_cipher_set_key(&gen->cipher, bcc.chain, key_len);
	for (size_t n = 0; n < bcc.chains && !err; n++) {
		err = fr_cipher_keystream(&gen->cipher, previous, seed + n * BLOCK, BLOCK);
		previous = seed + n * BLOCK;
	}
	fr_wipe(&bcc, sizeof(bcc));
	return err;
}

/* Without a derivation function, the inputs are padded with zeros and XORed. */
static int combine(const struct fr_generator *gen, const struct fr_span *inputs, size_t count,
		   u8 seed[MAX_SEED_LEN])
{
	for (size_t n = 0; n < count; n++) {
		if (inputs[n].len > seed_len(gen))
			return -EINVAL;
		for (size_t i = 0; i < inputs[n].len; i++)
			seed[i] ^= inputs[n].data[i];
	}
	return 0;
}

/* Updates the state with the inputs, and leaves their seed material in the zeroed @seed. */
static int mix_in(struct fr_generator *gen, const struct fr_span *inputs, size_t count,
		  u8 seed[MAX_SEED_LEN])
{
	int err = gen->algorithm->construction == &fr_ctr_drbg ? derive(gen, inputs, count, seed) :
								 combine(gen, inputs, count, seed);

	if (!err)
		err = load_key(gen);
	return err ? err : output_and_update(gen, NULL, 0, seed);
}

static int seed_from(struct fr_generator *gen, const struct fr_span *inputs, size_t count)
{
	u8 seed[MAX_SEED_LEN] = { 0 };
	int err = mix_in(gen, inputs, count, seed);

	fr_wipe(seed, sizeof(seed));
	return err;
}

/* 10.2.1.3 */
static int instantiate(struct fr_generator *gen, struct fr_span entropy, struct fr_span nonce,
		       struct fr_span personalization)
{
	const struct fr_span inputs[] = { entropy, nonce, personalization };

	return seed_from(gen, inputs, FR_ARRAY_SIZE(inputs));
}

/* 10.2.1.4 */
static int reseed(struct fr_generator *gen, struct fr_span entropy, struct fr_span additional)
{
	const struct fr_span inputs[] = { entropy, additional };

	return seed_from(gen, inputs, FR_ARRAY_SIZE(inputs));
}

static FR_NOINLINE int generate_with_input(struct fr_generator *gen, u8 *out, size_t len,
					   struct fr_span additional)
{
	u8 seed[MAX_SEED_LEN] = { 0 };
	int err = mix_in(gen, &additional, 1, seed);

	if (!err)
		err = output_and_update(gen, out, len, seed);
	fr_wipe(seed, sizeof(seed));
	return err;
}

/* 10.2.1.5 */
static int generate(struct fr_generator *gen, u8 *out, size_t len, struct fr_span additional)
{
	return additional.len ? generate_with_input(gen, out, len, additional) :
				output_and_update(gen, out, len, NULL);
}

static void pass_output(struct fr_generator *gen, size_t len)
{
	add_to_counter(gen->v, gen->v, blocks_in(len));
}

FR_DATA const struct fr_construction fr_ctr_drbg = {
	.instantiate = instantiate,
	.reseed = reseed,
	.generate = generate,
	.pass_output = pass_output,
};

FR_DATA const struct fr_construction fr_ctr_drbg_no_df = {
	.instantiate = instantiate,
	.reseed = reseed,
	.generate = generate,
	.pass_output = pass_output,
};
