/* SPDX-License-Identifier: MIT */
/* A binary heap over an array, with its least entry first. */
#ifndef CLI_HEAP_H
#define CLI_HEAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Ordered by key, and then by slot, so that no two are equal. */
struct heap_entry {
	uint64_t key;
	size_t slot;
};

static inline bool heap_is_less(struct heap_entry a, struct heap_entry b)
{
	return a.key < b.key || (a.key == b.key && a.slot < b.slot);
}

/* Restores the order after the entry at @at has been added as the last. */
static inline void heap_raise(struct heap_entry *heap, size_t at)
{
	struct heap_entry moving = heap[at];

	for (; at && heap_is_less(moving, heap[(at - 1) / 2]); at = (at - 1) / 2)
		heap[at] = heap[(at - 1) / 2];
	heap[at] = moving;
}

/* Puts @entry in the place of the least. */
static inline void heap_replace_least(struct heap_entry *heap, size_t count,
				      struct heap_entry entry)
{
	size_t at = 0;

	for (size_t child; (child = 2 * at + 1) < count; at = child) {
		child += child + 1 < count && heap_is_less(heap[child + 1], heap[child]);
		if (!heap_is_less(heap[child], entry))
			break;
		heap[at] = heap[child];
	}
	heap[at] = entry;
}

/* Leaves the greatest first. */
static inline void heap_sort(struct heap_entry *heap, size_t count)
{
	while (count > 1) {
		struct heap_entry least = heap[0];

		count--;
		heap_replace_least(heap, count, heap[count]);
		heap[count] = least;
	}
}

#endif
