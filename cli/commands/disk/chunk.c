// SPDX-License-Identifier: MIT
#include "cli/commands/disk/chunk.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "cli/commands/disk/interrupt.h"

/* A dying disk can take seconds over each failure, so few steps lead from a chunk to a block. */
#define PIECES_PER_RETRY 16

typedef int transfer(const struct chunk *chunk, const struct target *target, uint64_t start,
		     uint64_t end);

/* Takes in whole blocks, as direct I/O must. The last block of a file may come short. */
static int read_span(const struct chunk *chunk, const struct target *target, uint64_t start,
		     uint64_t end)
{
	uint64_t limit = next_boundary(end - 1, target->block_size, UINT64_MAX);

	start -= start % target->block_size;
	while (start < end) {
		ssize_t got = pread(target->fd, chunk_bytes(chunk, start), (size_t)(limit - start),
				    (off_t)(start - target->file_start));

		if (got <= 0)
			return got ? -errno : -ENODEV;
		start += (uint64_t)got;
	}
	return 0;
}

static int write_span(const struct chunk *chunk, const struct target *target, uint64_t start,
		      uint64_t end)
{
	while (start < end) {
		ssize_t written =
			pwrite(target->fd, chunk_bytes(chunk, start), (size_t)(end - start),
			       (off_t)(start - target->file_start));

		if (written <= 0)
			return written ? -errno : -ENOSPC;
		start += (uint64_t)written;
	}
	return 0;
}

/* The cache supplies the rest of the block. It is emptied first, or that rest could be stale. */
static int write_part_of_block(const struct chunk *chunk, const struct target *target,
			       uint64_t start, uint64_t end)
{
	int error = target_empty_cache(target);

	target_set_direct(target, false);
	if (!error)
		error = write_span(chunk, target, start, end);
	target_set_direct(target, target->direct);
	return error ? error : target_empty_cache(target);
}

bool is_medium_error(int error)
{
	return error == -EIO || error == -ENODATA || error == -EILSEQ || error == -EREMOTEIO ||
	       error == -ETIMEDOUT || error == -EBADMSG || error == -EUCLEAN;
}

static void mark_failed(struct chunk *chunk, uint64_t start, uint64_t end, int error)
{
	size_t first = chunk_sector(start);

	memset(chunk->failures + first, -error, chunk_sector(end - 1) - first + 1);
	chunk->has_failures = true;
}

/* Moves the span in pieces of @piece_size, and each piece that fails in smaller ones. */
/* NOLINTNEXTLINE(misc-no-recursion): at most four deep */
static int move_in_pieces(transfer *move, struct chunk *chunk, const struct target *target,
			  uint64_t start, uint64_t end, size_t piece_size)
{
	if (piece_size < target->block_size)
		piece_size = target->block_size;
	for (uint64_t next; start < end; start = next) {
		int error;

		next = next_boundary(start, piece_size, end);
		error = move(chunk, target, start, next);
		if (error && piece_size == CHUNK_SIZE && target_is_gone(target))
			return -ENODEV;
		if (is_medium_error(error)) {
			if (interrupted())
				return -EINTR;
			if (piece_size == target->block_size) {
				mark_failed(chunk, start, next, error);
				continue;
			}
			error = move_in_pieces(move, chunk, target, start, next,
					       piece_size / PIECES_PER_RETRY);
		}
		if (error)
			return error;
	}
	return 0;
}

static void clear_failures(struct chunk *chunk)
{
	memset(chunk->failures, 0, sizeof(chunk->failures));
	chunk->has_failures = false;
}

int chunk_read(struct chunk *chunk, const struct target *target)
{
	clear_failures(chunk);
	return move_in_pieces(read_span, chunk, target, chunk->start, chunk->end, CHUNK_SIZE);
}

int chunk_write(struct chunk *chunk, const struct target *target)
{
	uint64_t start = chunk->start, end = chunk->end, block = target->block_size;
	uint64_t body = start % block ? next_boundary(start, block, end) : start;
	uint64_t tail = body < end ? end - end % block : end;
	int error;

	clear_failures(chunk);
	error = move_in_pieces(write_part_of_block, chunk, target, start, body, CHUNK_SIZE);
	if (!error)
		error = move_in_pieces(write_span, chunk, target, body, tail, CHUNK_SIZE);
	if (!error)
		error = move_in_pieces(write_part_of_block, chunk, target, tail, end, CHUNK_SIZE);
	return error;
}
