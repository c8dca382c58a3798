/* SPDX-License-Identifier: MIT */
/* Errors travel up as negative errno values. Only a public call turns one into words. */
#ifndef FR_FAILURE_H
#define FR_FAILURE_H

#include "lib/draw/draw.h"

/* For a call with no way to report @err: names the cause on standard error, and aborts. */
FR_PRIVATE __attribute__((__noreturn__, __cold__)) void fr_abort_for(int err);
FR_PRIVATE void fr_draw_slowly(struct fastrand_rng *rng, void *out, size_t len);

/* Fills, or aborts. */
FR_INLINE void fr_draw(struct fastrand_rng *rng, void *out, size_t len)
{
	if (!fr_try_draw(rng, out, len))
		fr_draw_slowly(rng, out, len);
}

/* Writes the message, if there is room for one, and returns @err. Not for signal handlers. */
FR_PRIVATE __attribute__((__format__(__printf__, 4, 5))) int
fr_refuse(int err, char *error, size_t error_size, const char *format, ...);

#endif
