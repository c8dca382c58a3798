/* SPDX-License-Identifier: MIT */
/* Memory for seeds and output: left out of core dumps, and wiped when the process exits. */
#ifndef CLI_BUFFER_H
#define CLI_BUFFER_H

#include <stddef.h>
#include <stdint.h>

/* Starts zeroed, and has static storage, since it is wiped after main() has returned. */
struct buffer {
	uint8_t *data;
	size_t len; /* in use: only this much is wiped, so spare pages are never touched */
	size_t capacity;
	struct buffer *next;
};

/* Makes room for @extra bytes after those in use. The data may move, but leaves no copy. */
void buffer_reserve(struct buffer *buffer, size_t extra);
/* Puts @extra more bytes in use, and returns them. */
void *buffer_extend(struct buffer *buffer, size_t extra);
/* Wipes and empties. */
void buffer_clear(struct buffer *buffer);

#endif
