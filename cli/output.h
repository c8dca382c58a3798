/* SPDX-License-Identifier: MIT */
/* Where generated data goes: standard output, or the file that -o names. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include <stdbool.h>
#include <stddef.h>

#include "cli/command.h"
#include "cli/progress.h"

enum output_kind {
	OUTPUT_TEXT, /* replaces a regular file only once it is complete */
	OUTPUT_ENDLESS_TEXT, /* is never complete, so it empties the file first */
	OUTPUT_BINARY, /* refused on a terminal; replaces a file if small, and else empties it */
};

extern struct flag output_flag, quiet_flag, zero_flag;

/* LF, or NUL with -z. */
static inline char line_ending(void)
{
	return zero_flag.value ? '\0' : '\n';
}

/* What -o names, or NULL for standard output. */
const char *output_path(void);
/* This may empty a file: check every argument first. @total and @unit are progress_start()'s. */
void output_open(enum output_kind kind, double total, enum progress_unit unit);
/* The same for @count lines. The highest count there is stands for no end. */
void output_open_lines(uint64_t count);
/* Writes out what is buffered, and completes the file. Harmless if nothing was opened. */
void output_close(void);

/* Buffered. They exit on an error. */
void output_write(const void *data, size_t len);
void output_flush(void);

/* Not buffered, and for any thread. Returns 0, or a negative errno for output_fail(). */
int output_write_direct(const void *data, size_t len);
/* Likewise, for one thread, a pipe, and memory from fresh_take() alone. */
int output_give(const void *data, size_t len);
bool output_is_pipe(void);
/* Exits: quietly if the reader has gone, else with a message. */
_Noreturn void output_fail(int error);

#endif
