/* SPDX-License-Identifier: MIT */
/* Bytes as text. No branch or table index depends on the bytes, which may become keys. */
#ifndef CLI_ENCODE_H
#define CLI_ENCODE_H

#include <stddef.h>
#include <stdint.h>

/* Each returns the number of characters written, and adds no NUL. */
typedef size_t encoder(uint8_t *out, const uint8_t *in, size_t len);

/* Lower case. */
size_t encode_hex(uint8_t *out, const uint8_t *in, size_t len);
/* RFC 4648, section 4. It pads, so all pieces of a stream but the last are multiples of 3. */
size_t encode_base64(uint8_t *out, const uint8_t *in, size_t len);
/* Section 5, with '-' and '_', and without padding. Pieces are multiples of 3 likewise. */
size_t encode_base64url(uint8_t *out, const uint8_t *in, size_t len);
/* Section 6. It pads, so all pieces of a stream but the last are multiples of 5. */
size_t encode_base32(uint8_t *out, const uint8_t *in, size_t len);
/* Eight of '0' and '1' a byte, highest bit first. */
size_t encode_binary(uint8_t *out, const uint8_t *in, size_t len);

#endif
