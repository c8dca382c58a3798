// SPDX-License-Identifier: MIT
/* NanoIDs and tokens. How each uses the stream is a stored format: see libfastrand(3). */
#include <limits.h>
#include <stdlib.h>

#include "core/compiler.h"
#include "failure.h"
#include "lib/sanitizers.h"
#include "utf8.h"

struct character {
	char bytes[4];
	u8 len;
};

struct fastrand_alphabet {
	u32 count;
	u32 widest;
	/* The bytes drawn for each try at a character, and how many of their values are rejected. */
	u32 word_size;
	u32 rejected;
	struct character characters[];
};

/* Each within one cache line, so the cache does not show which characters a secret holds. */
static _Alignas(64) const
	char url_safe[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
static _Alignas(64) const char base32[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";

/* @seen has a zeroed bit for each code point. */
static int parse(struct fastrand_alphabet *alphabet, const char *text, u8 *seen, char *error,
		 size_t error_size)
{
	for (size_t at = 0, len; text[at]; at += len) {
		struct character *character;
		u32 code;

		len = utf8_decode(text + at, &code);
		if (!len)
			return fr_refuse(-EILSEQ, error, error_size,
					 "alphabet: bad UTF-8 at byte %zu", at + 1);
		if (seen[code / 8] & 1 << code % 8)
			return fr_refuse(-EINVAL, error, error_size,
					 "alphabet: '%.*s' (U+%04X) is repeated", (int)len,
					 text + at, code);
		seen[code / 8] |= 1 << code % 8;
		character = &alphabet->characters[alphabet->count++];
		memcpy(character->bytes, text + at, len);
		character->len = (u8)len;
		if (len > alphabet->widest)
			alphabet->widest = (u32)len;
	}
	if (alphabet->count < 2)
		return fr_refuse(-EINVAL, error, error_size,
				 "alphabet: it needs at least two characters");
	alphabet->word_size = alphabet->count <= 256 ? 1 : 4;
	alphabet->rejected = (1ULL << 8 * alphabet->word_size) % alphabet->count;
	return 0;
}

int fastrand_alphabet_new(struct fastrand_alphabet **alphabet, const char *characters, char *error,
			  size_t error_size)
{
	const char *text = characters ? characters : "";
	size_t most = strnlen(text, UTF8_MAX_CODE_POINT);
	int saved_errno = errno, err;
	struct fastrand_alphabet *made = calloc(1, sizeof(*made) + most * sizeof(struct character));
	u8 *seen = calloc(UTF8_MAX_CODE_POINT / 8 + 1, 1);

	if (made && seen)
		err = parse(made, text, seen, error, error_size);
	else
		err = fr_refuse(-ENOMEM, error, error_size, "out of memory");
	*alphabet = err ? NULL : made;
	fr_announce_write(alphabet, sizeof(void *));
	if (err)
		free(made);
	free(seen);
	errno = saved_errno;
	return err;
}

void fastrand_alphabet_free(struct fastrand_alphabet *alphabet)
{
	int saved_errno = errno;

	free(alphabet);
	errno = saved_errno;
}

/* Ends the text, which a failure leaves empty. Returns its length, or @err. */
FR_INLINE ssize_t finish_text(char *out, size_t len, int err)
{
	if (fr_unlikely(err))
		fr_wipe(out, len);
	out[len] = '\0';
	fr_announce_write(out, len + 1);
	return err ? err : (ssize_t)len;
}

/* For 2^@bits ASCII characters no byte is rejected, so each turns into its character in place. */
FR_INLINE ssize_t spell_in_place(struct fastrand_rng *rng, char *out, size_t length,
				 const char *characters, unsigned int bits)
{
	int err = fastrand_rng_fill(rng, out, length);

#ifndef FR_OLD_GCC
#pragma GCC unroll 4
#endif
	for (size_t i = 0; i < length; i++)
		out[i] = characters[(u8)out[i] >> (8 - bits)];
	return finish_text(out, length, err);
}

/* Lemire's method on short words. A batch never draws one that a character at a time would not. */
FR_INLINE ssize_t spell(struct fastrand_rng *rng, char *out, size_t length,
			const struct fastrand_alphabet *alphabet, size_t word_size, size_t widest)
{
	const u32 count = alphabet->count, rejected = alphabet->rejected;
	u8 batch[64];
	size_t written = 0;
	int err = 0;

	while (length) {
		size_t words = fr_min(length, sizeof(batch) / word_size);

		err = fastrand_rng_fill(rng, batch, words * word_size);
		if (err)
			break;
		for (size_t i = 0; i < words; i++) {
			u64 word = word_size == 1 ? batch[i] : fr_load_le32(batch + 4 * i);
			u64 product = word * count;
			const struct character *character =
				&alphabet->characters[product >> 8 * word_size];
			bool kept = (word_size == 1 ? (u8)product : (u32)product) >= rejected;

			/* Written either way, since a branch on this cannot be predicted. */
			for (size_t n = 0; n < widest; n++)
				out[written + n] = character->bytes[n];
			written += character->len & -(size_t)kept;
			length -= kept;
		}
	}
	fr_wipe(batch, sizeof(batch));
	return finish_text(out, written, err);
}

FR_LEAVES_NO_TRACE ssize_t fastrand_rng_nanoid(struct fastrand_rng *rng, char *out, size_t size,
					       const struct fastrand_alphabet *alphabet,
					       size_t length)
{
	size_t longest;

	if (__builtin_mul_overflow(length, alphabet ? alphabet->widest : 1, &longest) ||
	    longest >= size || longest > SSIZE_MAX)
		return -ERANGE;
	if (!alphabet)
		return spell_in_place(rng, out, length, url_safe, 6);
	if (alphabet->widest == 1)
		return spell(rng, out, length, alphabet, 1, 1);
	return spell(rng, out, length, alphabet, alphabet->word_size, alphabet->widest);
}

size_t fastrand_nanoid_size(size_t length)
{
	return length < SIZE_MAX / 4 ? FASTRAND_NANOID_SIZE(length) : SIZE_MAX;
}

ssize_t fastrand_nanoid(char *out, size_t size, const struct fastrand_alphabet *alphabet,
			size_t length)
{
	return fastrand_rng_nanoid(NULL, out, size, alphabet, length);
}

FR_LEAVES_NO_TRACE int fastrand_rng_token(struct fastrand_rng *rng, char *out, size_t size)
{
	ssize_t len;

	if (size < FASTRAND_TOKEN_SIZE)
		return -ERANGE;
	len = spell_in_place(rng, out, size - 1, base32, 5);
	return len < 0 ? (int)len : 0;
}

int fastrand_token(char *out, size_t size)
{
	return fastrand_rng_token(NULL, out, size);
}
