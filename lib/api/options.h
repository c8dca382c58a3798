/* SPDX-License-Identifier: MIT */
#ifndef FR_OPTIONS_H
#define FR_OPTIONS_H

#include "lib/draw/state.h"

/* The bound on the size of any structure that a program passes in. */
#define FR_MAX_STRUCTURE_SIZE 4096

/*
 * Checks @given, which may be NULL or of any release, and copies it to @options. Returns 0 and the
 * @settings that it means, or writes a line that names the cause and returns a negative errno.
 */
FR_PRIVATE int fr_read_options(const struct fastrand_options *given,
			       struct fastrand_options *options, struct fr_settings *settings,
			       char *error, size_t error_size);

#endif
