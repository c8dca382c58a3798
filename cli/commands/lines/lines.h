/* SPDX-License-Identifier: MIT */
/* Reading one file of lines or of CSV records. Each keeps its bytes and its ending. */
#ifndef CLI_LINES_H
#define CLI_LINES_H

#include "cli/input.h"

/* A line, or the lines of one record. */
struct line {
	const uint8_t *bytes;
	size_t len; /* with the ending, which a last line is given if it lacks one */
	uint64_t number; /* of its first line, from 1 */
};

/*
 * Opens @input, and returns its byte order mark, or "". With @delimiters, a cell that begins with a
 * quote runs on to the closing quote, over any line endings.
 */
const char *lines_open(struct input *input, const char *delimiters);
/* The same, but it reads everything at once, so that every line lasts until exit. */
const char *lines_load(struct input *input, const char *delimiters);
/* False at the end. A line lasts until the next call. Exits if a quote never closes. */
bool lines_next(struct line *line);

#endif
