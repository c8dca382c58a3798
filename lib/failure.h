/* SPDX-License-Identifier: MIT */
/* Errors travel up as negative errno values. Only a public call turns one into words. */
#ifndef FR_FAILURE_H
#define FR_FAILURE_H

#include "core/platform.h"

/* For a call with no way to report @err: names the cause on standard error, and aborts. */
__attribute__((__noreturn__, __cold__)) void fr_abort_for(int err);

/* Writes the message, if there is room for one, and returns @err. Not for signal handlers. */
__attribute__((__format__(__printf__, 4, 5))) int fr_refuse(int err, char *error, size_t error_size,
							    const char *format, ...);

#endif
