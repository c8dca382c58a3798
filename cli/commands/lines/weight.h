/* SPDX-License-Identifier: MIT */
/* The weight that a field of each line gives it. */
#ifndef CLI_WEIGHT_H
#define CLI_WEIGHT_H

#include "cli/command.h"
#include "cli/commands/lines/lines.h"

extern struct flag weight_flag;

/* Checks the option. Call it first. @is_csv lets quotes hold tabs too. */
void weights_begin(bool is_csv);
/* 1 without --weight-field, and 0 for a blank line. Exits, naming the line, if it has no weight. */
double weigh_line(const struct line *line, const struct input *input);

#endif
