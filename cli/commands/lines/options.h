/* SPDX-License-Identifier: MIT */
/* The options that shuffle and sample share. Those that shuf has too behave as its do. */
#ifndef CLI_LINES_OPTIONS_H
#define CLI_LINES_OPTIONS_H

#include "cli/command.h"

extern struct flag header_flag, csv_flag, lines_flag, delimiter_flag;

#define RECORD_FLAGS &header_flag, &csv_flag, &lines_flag

/* Reads the value of -n. One that overflows is the highest count there is. */
uint64_t line_count_argument(const char *text);
/* For a command's choose_value(): the least -n counts, and -o may name one file again. */
char *choose_as_shuf_does(const struct flag *flag, char *again);

/*
 * The bytes that may part the cells of the file at @path, which is NULL for standard input. NULL if
 * the file is to be read as plain lines.
 */
const char *requested_delimiters(const char *path);

#endif
