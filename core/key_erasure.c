// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Fast key erasure over a cipher with 64-byte blocks. A request's block 0 gives the next key and
 * is never output; output starts at block 1.
 */
#include "blake3.h"
#include "construction.h"

#define KEY_SIZE 32
#define MAX_INPUTS 3

enum label {
	LABEL_INSTANTIATE,
	LABEL_RESEED,
	LABEL_ADDITIONAL
};

/* key = BLAKE3, keyed with the old key, of the label and each input behind its length. */
static int hash_into_key(struct fr_generator *gen, u8 label, const struct fr_span *inputs,
			 size_t count)
{
	struct fr_span message[1 + 2 * MAX_INPUTS] = { { &label, 1 } };
	u8 lengths[MAX_INPUTS][8];

	for (size_t i = 0; i < count; i++) {
		fr_store_le64(lengths[i], inputs[i].len);
		message[1 + 2 * i] = (struct fr_span){ lengths[i], sizeof(lengths[i]) };
		message[2 + 2 * i] = inputs[i];
	}
	fr_blake3_keyed(gen->key, message, 1 + 2 * count, gen->key, KEY_SIZE);
	return fr_cipher_set_key(&gen->cipher, gen->key, KEY_SIZE);
}

static int erasure_instantiate(struct fr_generator *gen, struct fr_span entropy,
			       struct fr_span nonce, struct fr_span personalization)
{
	const struct fr_span inputs[] = { entropy, nonce, personalization };

	return hash_into_key(gen, LABEL_INSTANTIATE, inputs, FR_ARRAY_SIZE(inputs));
}

static int erasure_reseed(struct fr_generator *gen, struct fr_span entropy,
			  struct fr_span additional)
{
	const struct fr_span inputs[] = { entropy, additional };

	return hash_into_key(gen, LABEL_RESEED, inputs, FR_ARRAY_SIZE(inputs));
}

static int erasure_generate(struct fr_generator *gen, u8 *out, size_t len,
			    struct fr_span additional)
{
	static const u8 block_0[FR_IV_SIZE] = { 0 }, block_1[FR_IV_SIZE] = { 1 };
	int err = additional.len ? hash_into_key(gen, LABEL_ADDITIONAL, &additional, 1) : 0;

	if (!err && len)
		err = fr_cipher_keystream(&gen->cipher, block_1, out, len);
	if (!err)
		err = fr_cipher_keystream(&gen->cipher, block_0, gen->key, KEY_SIZE);
	return err ? err : fr_cipher_set_key(&gen->cipher, gen->key, KEY_SIZE);
}

FR_DATA const struct fr_construction fr_key_erasure = {
	.instantiate = erasure_instantiate,
	.reseed = erasure_reseed,
	.generate = erasure_generate,
};
