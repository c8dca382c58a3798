/* SPDX-License-Identifier: MIT */
/*
 * Sectors that hold what was written elsewhere. A drive that lies about its size often maps many
 * offsets to one place, where the last write wins: its early sectors then hold later parts of the
 * stream. So a sample of the corrupted sectors is kept, and sought in the stream as it goes by.
 */
#ifndef CLI_DISK_STRAYS_H
#define CLI_DISK_STRAYS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The range is cut into so many cells. Each has one sample at most, and one mark on the map. */
#define CELLS 128
#define STRAY_FILTER_SIZE 16384

struct stray {
	uint64_t first_word, offset;
	uint64_t written_to; /* 0 until it is found */
};

struct strays {
	struct stray samples[CELLS];
	size_t count, found, next_cell;
	bool filter[STRAY_FILTER_SIZE]; /* by a word's low bits, to spare most searches */
};

/* Offers the corrupted sector at @offset as its cell's sample. */
void strays_sample(struct strays *strays, size_t cell, uint64_t first_word, uint64_t offset);
/* Notes that the stream's sector at @offset begins with @first_word. */
void strays_match(struct strays *strays, uint64_t first_word, uint64_t offset);
/* The first sample that was found, or NULL. */
const struct stray *strays_example(const struct strays *strays);

#endif
