/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * One front for both constructions. Callers lock, and policy.h decides when to seed.
 *
 * Each call returns 0 or a negative errno. When it returns, neither the generator nor the stack
 * below the caller can reproduce earlier output. A cipher error leaves the generator unseeded, so
 * it yields nothing until it is instantiated again.
 */
#ifndef FR_GENERATOR_H
#define FR_GENERATOR_H

#include "cipher.h"

#define FR_MAX_REQUEST 65536
/* SP 800-90A's longest reseed interval. */
#define FR_MAX_REQUESTS_PER_SEED (1ULL << 48)
#define FR_NO_INPUT ((struct fr_span){ NULL, 0 })

struct fr_construction;

struct fr_algorithm {
	const char *name;
	const struct fr_construction *construction;
	enum fr_cipher_kind cipher;
	unsigned int key_len;
};

struct fr_generator {
	const struct fr_algorithm *algorithm;
	bool seeded;
	/* Since the last seed. */
	u64 requests;
	u64 bytes;
	u8 key[FR_MAX_KEY_SIZE];
	u8 v[FR_IV_SIZE]; /* CTR_DRBG only */
	struct fr_cipher cipher;
};

/* Binds an unseeded generator to a cipher of the algorithm's kind. */
FR_PRIVATE void fr_generator_init(struct fr_generator *gen, const struct fr_algorithm *algorithm,
				  const struct fr_cipher_ops *ops, void *cipher_context);

/* -EINVAL: less entropy than the key is long, or inputs that total 4 GiB. */
FR_PRIVATE int fr_generator_instantiate(struct fr_generator *gen, struct fr_span entropy,
					struct fr_span nonce, struct fr_span personalization);
FR_PRIVATE int fr_generator_reseed(struct fr_generator *gen, struct fr_span entropy,
				   struct fr_span additional);

/* One request of at most FR_MAX_REQUEST bytes. -ENOKEY: unseeded, or the seed is used up. */
FR_PRIVATE int fr_generator_generate(struct fr_generator *gen, u8 *out, size_t len,
				     struct fr_span additional);

/* Leaves the generator as a request of @len bytes would, without making them. */
FR_PRIVATE int fr_generator_skip(struct fr_generator *gen, size_t len);

/* Starts a key-erasure generator from its first key, as seeded streams do. */
FR_PRIVATE int fr_generator_start_from_key(struct fr_generator *gen, const u8 key[FR_MAX_KEY_SIZE]);

/* Forgets every secret and leaves the generator unseeded. */
FR_PRIVATE void fr_generator_wipe(struct fr_generator *gen);

#endif
