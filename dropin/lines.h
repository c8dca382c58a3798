/* SPDX-License-Identifier: MIT */
/* Reading a text file without malloc, which a program may replace and set up only in main(). */
#ifndef DROPIN_LINES_H
#define DROPIN_LINES_H

#include <stdbool.h>

/* Calls @visit for each line, cut to 511 bytes. Returns false if the file cannot be read. */
bool for_each_line(const char *path, void (*visit)(char *line, void *context), void *context);

#endif
