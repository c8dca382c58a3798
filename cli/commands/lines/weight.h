/* SPDX-License-Identifier: MIT */
/* The weight that a field of each line gives it. */
#ifndef CLI_WEIGHT_H
#define CLI_WEIGHT_H

#include "cli/command.h"
#include "cli/commands/lines/lines.h"

extern struct flag weight_flag, delimiter_flag;

/* Checks the two options. Call it first. */
void weights_begin(void);
/* 1 without --weight-field, and 0 for a blank line. Exits, naming the line, if it has no weight. */
double weigh_line(struct line line, const struct input *input, uint64_t number);

#endif
