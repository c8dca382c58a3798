/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * BLAKE3's three modes, with output of any length. The message is the @count spans joined. @out
 * may overlap the key. These use no vector register; the caller wipes the stack.
 */
#ifndef FR_BLAKE3_H
#define FR_BLAKE3_H

#include "platform.h"

#define FR_BLAKE3_KEY_SIZE 32

FR_PRIVATE void fr_blake3_hash(const struct fr_span *message, size_t count, u8 *out,
			       size_t out_len);
FR_PRIVATE void fr_blake3_keyed(const u8 key[FR_BLAKE3_KEY_SIZE], const struct fr_span *message,
				size_t count, u8 *out, size_t out_len);
FR_PRIVATE void fr_blake3_derive_key(const char *context, const struct fr_span *message,
				     size_t count, u8 *out, size_t out_len);

#endif
