// SPDX-License-Identifier: MIT
#include "cli/commands/disk/resume.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "cli/buffer.h"
#include "cli/commands/disk/paths.h"
#include "cli/commands/disk/record_store.h"
#include "cli/message.h"

#define PROOF_SIZE 16 /* so many bytes never match by chance */

enum match {
	MATCHES_NOT,
	MATCHES_PARTLY,
	MATCHES_WHOLLY
};

static enum match compare_chunk(struct job *job, uint64_t start, uint64_t end)
{
	static struct buffer memory;
	struct chunk chunk = { .start = start, .end = end };
	struct stream *stream = &job->to_write[0];
	size_t len = (size_t)(end - start);
	const uint8_t *found;
	uint8_t *expected;

	buffer_clear(&memory);
	chunk.data = buffer_extend(&memory, 2 * CHUNK_SIZE);
	found = chunk_bytes(&chunk, start);
	expected = chunk.data + CHUNK_SIZE;
	if (target_select_file(&job->target, start, false) || chunk_read(&chunk, &job->target) ||
	    stream_seek(stream, start))
		return MATCHES_NOT;
	stream_read(stream, expected, len);
	if (!memcmp(found, expected, len))
		return MATCHES_WHOLLY;
	for (size_t at = 0; at + PROOF_SIZE <= len; at += PROOF_SIZE) {
		if (!memcmp(found + at, expected + at, PROOF_SIZE))
			return MATCHES_PARTLY;
	}
	return MATCHES_NOT;
}

/* Compares the first and the last chunk between @began and the job's start. */
static enum match compare_earlier_fill(struct job *job, uint64_t began)
{
	uint64_t first_end = next_boundary(began, CHUNK_SIZE, job->start);
	uint64_t last_start = (job->start - 1) - (job->start - 1) % CHUNK_SIZE;
	enum match first, last;

	if (job->target.size < job->start)
		return MATCHES_NOT;
	first = compare_chunk(job, began, first_end);
	last = last_start >= first_end ? compare_chunk(job, last_start, job->start) : first;
	return first == last ? first : MATCHES_PARTLY;
}

/* With no --size, a file that was to grow ends short of its record. */
static bool is_unfinished_fill_of(const struct record *record, const struct job *job)
{
	bool may_grow = !disk_size_flag.value && !job->target.is_disk && !job->target.is_folder;

	return record->reached < record->end && record->start == job->start &&
	       (record->end == job->end || (may_grow && record->end > job->end));
}

/* The seed's flag may be left set on a false return: the seed exists, so no new fill can follow. */
static bool find_killed_fill(struct job *job, struct record *record, char *seed_path)
{
	char path[PATH_MAX];

	record_path_by_seed(path, &job->target, seed_path);
	if (access(seed_path, R_OK) || access(path, R_OK))
		return false;
	seed_file_flag.value = seed_path;
	job_load_seed(job);
	if (!record_find(record, job, false) || !is_unfinished_fill_of(record, job) ||
	    !record->personalization)
		return false;
	record_supply_options(record);
	job_open_streams(job);
	return record_has_stream(record, job);
}

bool resume_killed_fill(struct job *job, struct record *record, char *seed_path)
{
	if (!find_killed_fill(job, record, seed_path))
		return false;
	job->start = record->reached;
	job->end = record->end;
	/* Nobody has asked for a part to be skipped, so any sign of use since then forbids it. */
	if (job->start > record->start &&
	    compare_earlier_fill(job, record->start) != MATCHES_WHOLLY)
		fail("'%s' does not hold what '%s' records: it is another one, or has been changed; to start again give --seed-file or --save-seed",
		     job->target.path, record->path);
	warning("resuming the fill in '%s' at byte %" PRIu64, record->path, job->start);
	if (record->failed)
		warning("it has met I/O errors in %" PRIu64 " bytes before that", record->failed);
	return true;
}

static bool holds_earlier_fill(struct job *job, const struct record *record, uint64_t began)
{
	/* A bad drive may have lost either end of what was written, so a part is enough. */
	if (began < job->start && compare_earlier_fill(job, began) == MATCHES_NOT)
		fail("'%s' does not hold the fill that is to be resumed: it is another disk or file, or the seed differs; nothing was written",
		     job->target.path);
	if (!record || began < record->start || began > record->reached)
		return false;
	return began < job->start || (record->start < job->start &&
				      compare_earlier_fill(job, record->start) == MATCHES_WHOLLY);
}

void resume_or_begin_record(struct job *job, struct record *record, uint64_t began)
{
	bool has_earlier = record_find(record, job, false) && record_has_stream(record, job);

	if (holds_earlier_fill(job, has_earlier ? record : NULL, began)) {
		/* To write a later part of a fill again must not narrow what verify judges. */
		bool is_later_part = record->start < began;

		if (!is_later_part || record->reached < job->start)
			record->reached = job->start;
		if (!is_later_part || record->end < job->end)
			record->end = job->end;
		return;
	}
	*record = (struct record){
		.seed_id = job->seed_id,
		.algorithm = job->algorithm,
		.personalization = personalization_flag.value ? personalization_flag.value : "",
		.start = began,
		.reached = job->start,
		.end = job->end,
	};
}
