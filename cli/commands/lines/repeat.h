/* SPDX-License-Identifier: MIT */
/* Sampling with replacement, in one pass and with memory for @wanted lines at most. */
#ifndef CLI_REPEAT_H
#define CLI_REPEAT_H

#include "cli/commands/lines/lines.h"
#include "fastrand.h"

/* Reads the rest of the lines of @input. Exits if none can be chosen. */
void repeat_choose(struct fastrand_rng *rng, const struct input *input, uint64_t wanted);
void repeat_write(void);

#endif
