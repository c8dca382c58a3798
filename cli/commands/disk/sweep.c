// SPDX-License-Identifier: MIT
#include "cli/commands/disk/sweep.h"

#include <pthread.h>
#include <string.h>

#include "cli/buffer.h"
#include "cli/clock.h"
#include "cli/commands/disk/interrupt.h"
#include "cli/output.h"

#define SEEK_STEP (UINT64_C(1) << 30)

static struct sweep *current;
static uint64_t claimed, limit;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t turn_changed = PTHREAD_COND_INITIALIZER;

int stream_seek(struct stream *stream, uint64_t position)
{
	while (!interrupted()) {
		uint64_t next = next_boundary(stream->position, SEEK_STEP, position);

		if (stream->position == position)
			return 0;
		fastrand_rng_skip(stream->rng, next - stream->position);
		stream->position = next;
	}
	return -EINTR;
}

void stream_read(struct stream *stream, uint8_t *out, size_t len)
{
	fastrand_rng_bytes(stream->rng, out, len);
	stream->position += len;
}

static bool claim_chunk(struct chunk *chunk)
{
	bool found;

	pthread_mutex_lock(&lock);
	found = !current->error && claimed < limit;
	chunk->start = claimed;
	chunk->end = claimed = next_boundary(claimed, CHUNK_SIZE, limit);
	pthread_mutex_unlock(&lock);
	return found;
}

/* Returns false if an earlier chunk has ended the sweep. */
static bool await_turn(const struct chunk *chunk)
{
	bool ended;

	pthread_mutex_lock(&lock);
	while (!current->error && current->reached != chunk->start)
		pthread_cond_wait(&turn_changed, &lock);
	ended = current->error;
	pthread_mutex_unlock(&lock);
	return !ended;
}

static void pass_turn(const struct chunk *chunk, int error)
{
	if (!error)
		progress_add(chunk->end - chunk->start);
	pthread_mutex_lock(&lock);
	current->error = error;
	current->reached = error ? chunk->start : chunk->end;
	pthread_mutex_unlock(&lock);
	pthread_cond_broadcast(&turn_changed);
}

static void *work_on_chunks(void *argument)
{
	struct sweep_worker *worker = argument;
	struct chunk *chunk = &worker->chunk;

	while (claim_chunk(chunk)) {
		int error = stream_seek(worker->stream, chunk->start);

		if (!error)
			error = current->prepare(worker);
		if (await_turn(chunk))
			pass_turn(chunk, error ? error : current->complete(worker));
	}
	return NULL;
}

void sweep_begin(struct sweep *sweep, const char *label, uint64_t start, uint64_t expected_end)
{
	sweep->reached = start;
	sweep->began_ns = clock_ns(CLOCK_MONOTONIC);
	progress_start_stage(label, (double)expected_end - (double)start, quiet_flag.value);
}

void sweep_to(struct sweep *sweep, uint64_t end)
{
	static struct sweep_worker workers[SWEEP_WORKERS];
	static struct buffer memory; /* aligned to a page, which is enough for direct I/O */
	pthread_t threads[SWEEP_WORKERS];
	size_t started = 1;

	if (!memory.data)
		buffer_extend(&memory, SWEEP_WORKERS * CHUNK_SIZE);
	for (size_t i = 0; i < SWEEP_WORKERS; i++) {
		workers[i].index = i;
		workers[i].stream = &sweep->streams[i];
		workers[i].chunk.data = memory.data + i * CHUNK_SIZE;
	}
	current = sweep;
	claimed = sweep->reached;
	limit = end;
	/* If the system refuses a thread, one does all the work. */
	while (started < SWEEP_WORKERS &&
	       !pthread_create(&threads[started], NULL, work_on_chunks, &workers[started]))
		started++;
	work_on_chunks(&workers[0]);
	while (--started)
		pthread_join(threads[started], NULL);
	current = NULL;
}

void sweep_end(struct sweep *sweep)
{
	progress_erase();
	sweep->seconds = (double)(clock_ns(CLOCK_MONOTONIC) - sweep->began_ns) / NS_PER_SECOND;
}

const char *sweep_problem(int error)
{
	if (error == -EINTR)
		return "interrupted";
	return error == -ENODEV ? "the target has gone, or has shrunk" : strerror(-error);
}
