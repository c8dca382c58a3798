/* SPDX-License-Identifier: MIT */
/*
 * The library's side of core/policy.h, for use within an attempt. Both calls return 0 or a negative
 * errno. -EAGAIN means that a fork overlapped the work, so that a child may hold its key.
 */
#ifndef FR_REQUEST_H
#define FR_REQUEST_H

#include "rng.h"

#define FR_MAX_INPUT (1U << 30)

static inline bool fr_input_is_good(const void *data, size_t len)
{
	return (data || !len) && len <= FR_MAX_INPUT;
}

/* One request, of at most fr_request_len(). */
int fr_request(struct fr_call *call, u8 *out, size_t len, struct fr_span additional);
int fr_request_reseed(struct fr_call *call, struct fr_span additional);

#endif
