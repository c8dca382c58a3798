// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "generator.h"
#include "construction.h"
#include "stack.h"

/* The derivation function encodes its input's length in 32 bits. */
#define MAX_TOTAL_INPUT 0xffffffffULL

void fr_generator_init(struct fr_generator *gen, const struct fr_algorithm *algorithm,
		       const struct fr_cipher_ops *ops, void *cipher_context)
{
	memset(gen, 0, sizeof(*gen));
	gen->algorithm = algorithm;
	gen->cipher.ops = ops;
	gen->cipher.context = cipher_context;
}

void fr_generator_wipe(struct fr_generator *gen)
{
	gen->seeded = false;
	fr_wipe(gen->key, sizeof(gen->key));
	fr_wipe(gen->v, sizeof(gen->v));
	/* The only way to reach a key that the cipher keeps elsewhere. */
	fr_cipher_set_key(&gen->cipher, gen->key, gen->algorithm->key_len);
	fr_wipe(gen->cipher.schedule, sizeof(gen->cipher.schedule));
}

static bool inputs_fit(u64 first, u64 second, u64 third)
{
	return (first | second | third) <= MAX_TOTAL_INPUT &&
	       first + second + third <= MAX_TOTAL_INPUT;
}

/* stack.h asserts that both depths which come here can be wiped. */
static int finish(struct fr_generator *gen, int err, size_t stack_depth)
{
	if (err)
		fr_generator_wipe(gen);
	fr_wipe_stack_unchecked(stack_depth);
	return err;
}

static int finish_seeding(struct fr_generator *gen, int err)
{
	gen->seeded = true;
	gen->requests = 0;
	gen->bytes = 0;
	return finish(gen, err, FR_STACK_ALL);
}

int fr_generator_instantiate(struct fr_generator *gen, struct fr_span entropy, struct fr_span nonce,
			     struct fr_span personalization)
{
	const struct fr_construction *construction = gen->algorithm->construction;

	if (entropy.len < gen->algorithm->key_len ||
	    !inputs_fit(entropy.len, nonce.len, personalization.len))
		return -EINVAL;
	memset(gen->key, 0, sizeof(gen->key));
	memset(gen->v, 0, sizeof(gen->v));
	return finish_seeding(gen, construction->instantiate(gen, entropy, nonce, personalization));
}

int fr_generator_start_from_key(struct fr_generator *gen, const u8 key[FR_MAX_KEY_SIZE])
{
	if (gen->algorithm->construction != &fr_key_erasure)
		return -EINVAL;
	memcpy(gen->key, key, sizeof(gen->key));
	return finish_seeding(gen, fr_cipher_set_key(&gen->cipher, gen->key, sizeof(gen->key)));
}

int fr_generator_reseed(struct fr_generator *gen, struct fr_span entropy, struct fr_span additional)
{
	if (!gen->seeded)
		return -ENOKEY;
	if (entropy.len < gen->algorithm->key_len || !inputs_fit(entropy.len, additional.len, 0))
		return -EINVAL;
	return finish_seeding(gen, gen->algorithm->construction->reseed(gen, entropy, additional));
}

int fr_generator_generate(struct fr_generator *gen, u8 *out, size_t len, struct fr_span additional)
{
	size_t depth = FR_REQUEST_STACK_DEPTH + gen->cipher.ops->stack_depth;
	int err;

	if (!gen->seeded || gen->requests >= FR_MAX_REQUESTS_PER_SEED)
		return -ENOKEY;
	if (len > FR_MAX_REQUEST || !inputs_fit(additional.len, 0, 0))
		return -EINVAL;
	gen->requests++;
	gen->bytes += len;
	err = gen->algorithm->construction->generate(gen, out, len, additional);
	if (err)
		fr_wipe(out, len);
	return finish(gen, err, additional.len ? FR_STACK_ALL : depth);
}

int fr_generator_skip(struct fr_generator *gen, size_t len)
{
	const struct fr_construction *construction = gen->algorithm->construction;
	u8 nowhere;

	if (len > FR_MAX_REQUEST)
		return -EINVAL;
	if (construction->pass_output)
		construction->pass_output(gen, len);
	gen->bytes += len;
	return fr_generator_generate(gen, &nowhere, 0, FR_NO_INPUT);
}
