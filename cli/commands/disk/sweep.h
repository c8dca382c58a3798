/* SPDX-License-Identifier: MIT */
/*
 * One pass over a range of the target. Each worker claims the next chunk, prepares it while the
 * other does its I/O, and then waits for its turn, so chunks are completed strictly in order.
 */
#ifndef CLI_DISK_SWEEP_H
#define CLI_DISK_SWEEP_H

#include "cli/commands/disk/chunk.h"
#include "fastrand.h"

#define SWEEP_WORKERS 2

/* A seeded instance and its place in the stream, which only moves forward. */
struct stream {
	struct fastrand_rng *rng;
	uint64_t position;
};

/* Terabytes take seconds, so it gives way to a signal. Returns 0 or -EINTR. */
int stream_seek(struct stream *stream, uint64_t position);
void stream_read(struct stream *stream, uint8_t *out, size_t len);

struct sweep_worker {
	size_t index;
	struct stream *stream; /* at the chunk's start when prepare() is called */
	struct chunk chunk;
};

struct sweep {
	struct stream *streams; /* SWEEP_WORKERS of them, none past @reached */
	/* Each returns 0, or a negative errno that ends the sweep before this chunk. */
	int (*prepare)(struct sweep_worker *worker);
	int (*complete)(struct sweep_worker *worker);

	uint64_t reached; /* every chunk before this is complete */
	int error;
	int64_t began_ns;
	double seconds;
};

/* The progress line shows @label, and counts up to @expected_end. */
void sweep_begin(struct sweep *sweep, const char *label, uint64_t start, uint64_t expected_end);
/* Goes on up to @end, within the target's selected file. No thread outlives the call. */
void sweep_to(struct sweep *sweep, uint64_t end);
void sweep_end(struct sweep *sweep);
/* What the error of a sweep means. */
const char *sweep_problem(int error);

#endif
