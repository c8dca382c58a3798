/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What a generator needs from a cipher: set a key, write keystream. */
#ifndef FR_CIPHER_H
#define FR_CIPHER_H

#include "platform.h"

#define FR_IV_SIZE 16
#define FR_MAX_KEY_SIZE 32

/* The comments give the meaning of the IV. */
enum fr_cipher_kind {
	FR_CIPHER_AES, /* the first counter block: big-endian, wrapping at 2^128 */
	FR_CIPHER_CHACHA20, /* a 32-bit little-endian block number, then the 96-bit nonce */
	FR_CIPHER_BLAKE3, /* a 64-bit little-endian block number of the keyed XOF, then zeros */
	FR_CIPHER_KINDS
};

struct fr_cipher;

/* Both operations return 0 or a negative errno. The builtin ciphers never fail. */
struct fr_cipher_ops {
	const char *name;
	enum fr_cipher_kind kind;
	/* How far below its caller an operation may leave secrets: see FR_STACK_DEPTH(). */
	unsigned int stack_depth;
	/* Leaves nothing of the previous key of that length in the cipher. */
	int (*set_key)(struct fr_cipher *cipher, const u8 *key, size_t key_len);
	/* Any length and alignment. Never reads @out, which another thread may be changing. */
	int (*keystream)(struct fr_cipher *cipher, const u8 iv[FR_IV_SIZE], u8 *out, size_t len);
};

struct fr_cipher {
	const struct fr_cipher_ops *ops;
	/* For a cipher that keeps its state elsewhere, such as the kernel's. */
	void *context;
	/* For the builtin ciphers, each in its own layout. */
	u32 schedule[60];
	u32 rounds;
};

static inline int fr_cipher_set_key(struct fr_cipher *cipher, const u8 *key, size_t key_len)
{
	return cipher->ops->set_key(cipher, key, key_len);
}

static inline int fr_cipher_keystream(struct fr_cipher *cipher, const u8 iv[FR_IV_SIZE], u8 *out,
				      size_t len)
{
	return cipher->ops->keystream(cipher, iv, out, len);
}

#endif
