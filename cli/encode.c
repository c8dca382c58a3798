// SPDX-License-Identifier: MIT
/* Eight characters at a time, one in each byte of a word, the first in the highest. */
#include "cli/encode.h"

#include <endian.h>
#include <string.h>

#define EACH(byte) (UINT64_C(0x0101010101010101) * (byte))

/* The first @len bytes of a big-endian word whose others are zero. */
static inline uint64_t load(const uint8_t *in, size_t len)
{
	uint64_t word = 0;

	memcpy(&word, in, len);
	return be64toh(word);
}

static inline void store(uint8_t *out, uint64_t word, size_t len)
{
	word = htobe64(word);
	memcpy(out, &word, len);
}

/* 1 in each byte that is @limit or more. No byte may exceed 127. */
static inline uint64_t at_least(uint64_t bytes, unsigned int limit)
{
	return (bytes + EACH(128 - limit)) >> 7 & EACH(1);
}

/* Gives each of the first eight groups of @bits bits a byte of its own. */
static inline uint64_t spread(uint64_t word, unsigned int bits)
{
	uint64_t fours = (UINT64_C(1) << 4 * bits) - 1;
	uint64_t twos = ((UINT64_C(1) << 2 * bits) - 1) * UINT64_C(0x0000000100000001);
	uint64_t ones = ((UINT64_C(1) << bits) - 1) * UINT64_C(0x0001000100010001);

	word >>= 64 - 8 * bits;
	word = (word >> 4 * bits) << 32 | (word & fours);
	word = (word >> 2 * bits & twos) << 16 | (word & twos);
	return (word >> bits & ones) << 8 | (word & ones);
}

static inline uint64_t hex_digits(uint64_t word)
{
	uint64_t values = spread(word, 4);

	return values + EACH('0') + at_least(values, 10) * ('a' - '9' - 1);
}

static inline uint64_t base32_digits(uint64_t word)
{
	uint64_t values = spread(word, 5);

	return values + EACH('A') - at_least(values, 26) * ('Z' + 1 - '2');
}

/* The last two digits differ between the alphabets. @digit62 comes before both '0' and @digit63. */
static inline uint64_t base64_digits(uint64_t word, char digit62, char digit63)
{
	uint64_t values = spread(word, 6);

	return values + EACH('A') + at_least(values, 26) * ('a' - 'Z' - 1) -
	       at_least(values, 52) * ('z' + 1 - '0') - at_least(values, 62) * ('9' + 1 - digit62) +
	       at_least(values, 63) * (digit63 - digit62 - 1);
}

size_t encode_hex(uint8_t *out, const uint8_t *in, size_t len)
{
	size_t done = 0;

	for (; len - done >= 4; done += 4)
		store(out + 2 * done, hex_digits(load(in + done, 4)), 8);
	store(out + 2 * done, hex_digits(load(in + done, len - done)), 2 * (len - done));
	return 2 * len;
}

static inline size_t encode_unpadded(uint8_t *out, const uint8_t *in, size_t len, char digit62,
				     char digit63)
{
	size_t written = 0;

	/* A whole word loads faster than the six bytes that are used of it. */
	for (; len >= 8; in += 6, len -= 6, written += 8)
		store(out + written, base64_digits(load(in, 8), digit62, digit63), 8);
	while (len) {
		size_t taken = len < 3 ? len : 3;

		store(out + written, base64_digits(load(in, taken), digit62, digit63), taken + 1);
		in += taken;
		len -= taken;
		written += taken + 1;
	}
	return written;
}

static size_t pad(uint8_t *out, size_t written, size_t multiple)
{
	while (written % multiple)
		out[written++] = '=';
	return written;
}

size_t encode_base64(uint8_t *out, const uint8_t *in, size_t len)
{
	return pad(out, encode_unpadded(out, in, len, '+', '/'), 4);
}

size_t encode_base64url(uint8_t *out, const uint8_t *in, size_t len)
{
	return encode_unpadded(out, in, len, '-', '_');
}

size_t encode_base32(uint8_t *out, const uint8_t *in, size_t len)
{
	size_t written = 0;

	for (; len >= 8; in += 5, len -= 5, written += 8)
		store(out + written, base32_digits(load(in, 8)), 8);
	while (len) {
		size_t taken = len < 5 ? len : 5, digits = (8 * taken + 4) / 5;

		store(out + written, base32_digits(load(in, taken)), digits);
		in += taken;
		len -= taken;
		written += digits;
	}
	return pad(out, written, 8);
}

size_t encode_binary(uint8_t *out, const uint8_t *in, size_t len)
{
	for (size_t i = 0; i < len; i++)
		store(out + 8 * i, spread(load(in + i, 1), 1) + EACH('0'), 8);
	return 8 * len;
}
