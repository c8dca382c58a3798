/* SPDX-License-Identifier: MIT */
/* Reading a file of lines, whole or in passing. Each line keeps its bytes and its ending. */
#ifndef CLI_LINES_H
#define CLI_LINES_H

#include "cli/input.h"

struct line {
	const uint8_t *bytes;
	size_t len; /* with the ending, which a last line is given if it lacks one */
};

/* Reads all of @input into @text, and returns where the first line begins: after any mark. */
size_t lines_load(struct input *input, struct buffer *text);

/* Opens @input, and returns its byte order mark, or "". */
const char *lines_open(struct input *input);
/* False at the end. A line lasts until the next call. */
bool lines_next(struct line *line);

#endif
