// SPDX-License-Identifier: MIT
/* What the inline takes of a reserve call when they miss. */
#include "failure.h"

void fastrand_internal_reserve_bytes(struct fastrand_reserve *reserve, void *out, size_t len)
{
	int err = fastrand_reserve_fill(reserve, out, len);

	if (err)
		fr_abort_for(err);
}

FR_LEAVES_NO_TRACE uint64_t fastrand_internal_reserve_word(struct fastrand_reserve *reserve,
							   size_t size)
{
	u8 bytes[sizeof(u64)] = { 0 };
	u64 word;

	fastrand_internal_reserve_bytes(reserve, bytes, fr_min(size, sizeof(bytes)));
	word = fr_load_le64(bytes);
	fr_wipe(bytes, sizeof(bytes));
	return word;
}
