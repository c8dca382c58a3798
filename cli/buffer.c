// SPDX-License-Identifier: MIT
#include "cli/buffer.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "cli/message.h"

#define GRAIN ((size_t)64 << 10) /* a whole number of pages everywhere */
#define HUGE_PAGES_FROM ((size_t)4 << 20)

static struct buffer *all_buffers;

void buffer_clear(struct buffer *buffer)
{
	if (buffer->len)
		explicit_bzero(buffer->data, buffer->len);
	buffer->len = 0;
}

static void clear_all(void)
{
	for (struct buffer *buffer = all_buffers; buffer; buffer = buffer->next)
		buffer_clear(buffer);
}

static void *map_first(struct buffer *buffer, size_t capacity)
{
	void *data =
		mmap(NULL, capacity, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (data == MAP_FAILED)
		return data;
	madvise(data, capacity, MADV_DONTDUMP);
	if (!all_buffers)
		atexit(clear_all);
	buffer->next = all_buffers;
	all_buffers = buffer;
	return data;
}

void buffer_reserve(struct buffer *buffer, size_t extra)
{
	size_t capacity;
	void *data;

	if (buffer->data && extra <= buffer->capacity - buffer->len)
		return;
	/* Growing by half as much again keeps the total cost linear. */
	if (__builtin_add_overflow(buffer->len, extra, &capacity) ||
	    __builtin_add_overflow(capacity, buffer->len / 2 + GRAIN, &capacity))
		fail("out of memory");
	capacity -= capacity % GRAIN;
	data = buffer->data ? mremap(buffer->data, buffer->capacity, capacity, MREMAP_MAYMOVE) :
			      map_first(buffer, capacity);
	if (data == MAP_FAILED)
		fail("out of memory: %zu bytes are needed", capacity);
	/* A shuffle visits its input in random order, and would miss the TLB at every line. */
	if (capacity >= HUGE_PAGES_FROM)
		madvise(data, capacity, MADV_HUGEPAGE);
	buffer->data = data;
	buffer->capacity = capacity;
}

void *buffer_extend(struct buffer *buffer, size_t extra)
{
	buffer_reserve(buffer, extra);
	buffer->len += extra;
	return buffer->data + buffer->len - extra;
}
