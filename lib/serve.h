/* SPDX-License-Identifier: MIT */
#ifndef FR_SERVE_H
#define FR_SERVE_H

#include "rng.h"

/* Up to here, the kernel makes the bytes sooner than a new generator can be seeded. */
#define FR_MAX_FROM_KERNEL 4096

struct fr_order {
	u8 *out;
	size_t len;
	struct fr_span additional;
};

/* Fills the order within a call on an unseeded generator. 0 or a negative errno. */
int fr_serve(struct fr_call *call, struct fr_order *order);

#endif
