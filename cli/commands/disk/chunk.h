/* SPDX-License-Identifier: MIT */
/* A piece of the target in memory, and reading or writing it past I/O errors. */
#ifndef CLI_DISK_CHUNK_H
#define CLI_DISK_CHUNK_H

#include <stddef.h>

#include "cli/commands/disk/target.h"

/* The unit in which damage is reported, whatever the disk's own sector. */
#define SECTOR_SIZE 512
#define CHUNK_SIZE ((size_t)1 << 20)
#define CHUNK_SECTORS (CHUNK_SIZE / SECTOR_SIZE)

/* It never crosses a multiple of CHUNK_SIZE, and its arrays begin at the multiple before it. */
struct chunk {
	uint64_t start, end; /* in the target, and so in the stream */
	uint8_t *data;
	bool has_failures;
	uint8_t failures[CHUNK_SECTORS]; /* each sector's errno, or 0 */
};

static inline uint8_t *chunk_bytes(const struct chunk *chunk, uint64_t position)
{
	return chunk->data + position % CHUNK_SIZE;
}

static inline size_t chunk_sector(uint64_t position)
{
	return (size_t)(position % CHUNK_SIZE / SECTOR_SIZE);
}

/* How the block layer and the file systems report a bad place, as against a bad request. */
bool is_medium_error(int error);

/*
 * Errors of the medium go into the chunk's failures. These return 0, or else the negative errno of
 * what ends the run: -EINTR for a signal, -ENODEV if the target has gone or shrunk, and so on.
 */
int chunk_read(struct chunk *chunk, const struct target *target);
/* For one thread at a time. */
int chunk_write(struct chunk *chunk, const struct target *target);

#endif
