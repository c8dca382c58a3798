// SPDX-License-Identifier: MIT
#include "cli/commands/disk/write.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "cli/commands/disk/record_store.h"
#include "cli/message.h"

/* What a kill or a power cut can cost. It doubles, so that a slow card is soon on record too. */
#define FIRST_FLUSH_INTERVAL (UINT64_C(16) << 20)
#define MAX_FLUSH_INTERVAL (UINT64_C(1) << 30)

static struct target *target;
static struct record *record;
static struct writing result;
static uint64_t flush_interval = FIRST_FLUSH_INTERVAL, failed_before, expected_end;
static uint64_t full_at; /* where a folder's volume took no more */

/* Neighbouring sectors that failed alike, and are not yet reported. */
static struct {
	uint64_t start, end;
	int error;
} failed;

static void report_failed_range(void)
{
	if (failed.end > failed.start)
		warning("cannot write %" PRIu64 " bytes at offset %" PRIu64 ": %s",
			failed.end - failed.start, failed.start, strerror(failed.error));
	result.bytes_in_doubt += failed.end - failed.start;
	failed.start = failed.end;
}

static void note_failures(const struct chunk *chunk)
{
	for (uint64_t at = chunk->start, next; at < chunk->end; at = next) {
		int error = chunk->failures[chunk_sector(at)];

		next = next_boundary(at, SECTOR_SIZE, chunk->end);
		if (error != failed.error) {
			report_failed_range();
			failed.start = failed.end = at;
			failed.error = error;
		}
		if (error)
			failed.end = next;
	}
}

/* Call it only once all before @position is flushed: the record must never run ahead. */
static void advance_record(uint64_t position)
{
	result.flushed = position;
	if (record->reached < position)
		record->reached = position;
	record->failed = failed_before + result.bytes_in_doubt + (failed.end - failed.start);
}

static void flush_up_to(uint64_t position)
{
	if (position > result.flushed && fdatasync(target->fd)) {
		warning("cannot flush %" PRIu64 " bytes at offset %" PRIu64 ": %s",
			position - result.flushed, result.flushed, strerror(errno));
		result.bytes_in_doubt += position - result.flushed;
	}
	advance_record(position);
}

static int generate_chunk(struct sweep_worker *worker)
{
	struct chunk *chunk = &worker->chunk;

	stream_read(worker->stream, chunk_bytes(chunk, chunk->start),
		    (size_t)(chunk->end - chunk->start));
	return 0;
}

static bool fills_volume(int error)
{
	return target->is_folder && (error == -ENOSPC || error == -EDQUOT);
}

/* Some file systems refuse a whole write of which only a part fits. Returns where it got to. */
static uint64_t write_what_fits(struct chunk *chunk)
{
	uint64_t end = chunk->end;

	for (; chunk->start < end; chunk->start = chunk->end) {
		chunk->end = next_boundary(chunk->start, target->block_size, end);
		if (chunk_write(chunk, target) || chunk->has_failures)
			break;
	}
	return chunk->start;
}

static int write_chunk(struct sweep_worker *worker)
{
	struct chunk *chunk = &worker->chunk;
	int error;

	if (chunk->start - result.flushed >= flush_interval) {
		flush_up_to(chunk->start);
		/* After a failure the old record stays, and claims less. The last save reports it. */
		record_save(record);
		if (flush_interval < MAX_FLUSH_INTERVAL)
			flush_interval *= 2;
	}
	error = chunk_write(chunk, target);
	if (fills_volume(error))
		full_at = write_what_fits(
			&(struct chunk){ chunk->start, chunk->end, .data = chunk->data });
	/* A volume that fails every write never fills up. */
	if (!error && chunk->has_failures && chunk->end > expected_end)
		return -EIO;
	if (!error && (chunk->has_failures || failed.error))
		note_failures(chunk);
	return error;
}

static void write_files(struct sweep *sweep, uint64_t end)
{
	while (sweep->reached < end) {
		sweep->error = target_select_file(target, sweep->reached, true);
		if (!sweep->error)
			sweep_to(sweep, target_file_limit(target, sweep->reached, end));
		if (sweep->error)
			return;
		report_failed_range();
		flush_up_to(sweep->reached);
		if (sweep->reached < end)
			record_save(record);
	}
}

struct writing write_range(struct job *job, struct record *job_record)
{
	struct sweep sweep = {
		.streams = job->to_write,
		.prepare = generate_chunk,
		.complete = write_chunk,
	};

	target = &job->target;
	record = job_record;
	failed_before = record->failed;
	result.flushed = job->start;
	expected_end = job->end;
	if (target->is_folder && target->size + target_volume(target).free < expected_end)
		expected_end = target->size + target_volume(target).free;

	sweep_begin(&sweep, "Writing", job->start, expected_end);
	write_files(&sweep, job->end);
	sweep_end(&sweep);
	report_failed_range();
	result.reached = full_at > sweep.reached ? full_at : sweep.reached;
	result.seconds = sweep.seconds;
	result.filled_volume = fills_volume(sweep.error) && result.reached > record->start;
	if (result.filled_volume) {
		flush_up_to(result.reached);
		job->end = result.reached;
		record->end = record->reached;
	} else if (sweep.error) {
		result.error = sweep.error;
		if (sweep.error != -ENODEV && !fdatasync(target->fd))
			advance_record(result.reached);
	}
	record_close(record);
	return result;
}
