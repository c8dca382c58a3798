/* SPDX-License-Identifier: MIT */
/* The files that a run reads, checked against each other and against its output. */
#ifndef CLI_INPUT_H
#define CLI_INPUT_H

#include <stdbool.h>
#include <stddef.h>

#include "cli/buffer.h"

/* Has static storage, since each later input is compared with it. Set @role first. */
struct input {
	const char *role; /* for messages: "the seed file" */
	const char *path; /* NULL for standard input */
	const char *name; /* for messages */
	int fd;
	struct input *earlier;
};

/*
 * Chooses the file, where NULL and "-" are standard input, but opens nothing yet. Exits if it is a
 * stream that another input has too: the one read second would seem empty.
 */
void input_claim(struct input *input, const char *path);
/* Exits if -o names this input. */
void input_protect(const struct input *input);

/* These exit on an error. */
void input_open(struct input *input);
/* Returns 0 only at the end. */
size_t input_read(const struct input *input, void *out, size_t size);
/* Opens, appends everything to @buffer, and closes. A @max_mib of 0 sets no limit. */
void input_load(struct input *input, struct buffer *buffer, size_t max_mib);
void input_close(const struct input *input);
/* Exits if the input, which begins with these bytes, has the byte order mark of UTF-16 or UTF-32. */
void input_refuse_wide_text(const struct input *input, const uint8_t *start, size_t len);

#endif
