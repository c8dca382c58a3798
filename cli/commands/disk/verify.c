// SPDX-License-Identifier: MIT
#include "cli/commands/disk/verify.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/buffer.h"
#include "cli/commands/disk/interrupt.h"
#include "cli/commands/disk/open.h"
#include "cli/commands/disk/paths.h"
#include "cli/commands/disk/record_store.h"
#include "cli/commands/disk/report.h"
#include "cli/message.h"

/* One request of the stream. It is compared while it is still in the cache. */
#define SLICE_SIZE ((size_t)65536)
/* After so much without a match, say that the seed may be wrong: the rest can take hours. */
#define DOUBT_SEED_AFTER (UINT64_C(64) << 20)

/* What a worker has found in its chunk. */
struct comparison {
	uint8_t *expected; /* a slice */
	bool is_intact, proves_seed;
	uint8_t states[CHUNK_SECTORS];
	uint64_t first_words[CHUNK_SECTORS]; /* of the stream's sectors */
};

static struct target *target;
static struct comparison comparisons[SWEEP_WORKERS];
static struct findings findings;

static uint64_t load_word(const uint8_t *bytes)
{
	uint64_t word;

	memcpy(&word, bytes, sizeof(word));
	return word;
}

static bool share_a_word(const uint8_t *one, const uint8_t *other, size_t len)
{
	for (size_t at = 0; at + sizeof(uint64_t) <= len; at += sizeof(uint64_t)) {
		if (load_word(one + at) == load_word(other + at))
			return true;
	}
	return false;
}

static enum state judge_sector(const uint8_t *found, const uint8_t *expected, size_t len)
{
	static const uint8_t zeros[SECTOR_SIZE];

	if (!memcmp(found, expected, len))
		return GOOD;
	return memcmp(found, zeros, len) ? CORRUPTED : ZEROED;
}

static void compare_slice(struct comparison *result, const struct chunk *chunk, uint64_t start,
			  uint64_t end)
{
	bool is_intact = !chunk->has_failures && !memcmp(chunk_bytes(chunk, start),
							 result->expected, (size_t)(end - start));

	result->is_intact &= is_intact;
	for (uint64_t at = start, next; at < end; at = next) {
		const uint8_t *found = chunk_bytes(chunk, at);
		const uint8_t *expected = result->expected + (at - start);
		size_t sector = chunk_sector(at), len;

		next = next_boundary(at, SECTOR_SIZE, end);
		len = (size_t)(next - at);
		result->first_words[sector] = len == SECTOR_SIZE ? load_word(expected) : 0;
		if (chunk->failures[sector]) {
			result->states[sector] = UNREADABLE;
			continue;
		}
		result->states[sector] = is_intact ? GOOD : judge_sector(found, expected, len);
		if (!result->proves_seed)
			result->proves_seed = share_a_word(found, expected, len);
	}
}

static int compare_chunk(struct sweep_worker *worker)
{
	struct comparison *result = &comparisons[worker->index];
	struct chunk *chunk = &worker->chunk;
	int error = chunk_read(chunk, target);

	result->is_intact = true;
	for (uint64_t at = chunk->start, next; at < chunk->end && !error; at = next) {
		next = next_boundary(at, SLICE_SIZE, chunk->end);
		stream_read(worker->stream, result->expected, (size_t)(next - at));
		compare_slice(result, chunk, at, next);
	}
	return error;
}

static void record_sectors(const struct comparison *result, const struct chunk *chunk)
{
	for (uint64_t at = chunk->start, next; at < chunk->end; at = next) {
		size_t sector = chunk_sector(at);

		next = next_boundary(at, SECTOR_SIZE, chunk->end);
		findings_add(&findings, result->states[sector], next);
		if (next - at < SECTOR_SIZE)
			continue;
		strays_match(&findings.strays, result->first_words[sector], at);
		if (result->states[sector] == CORRUPTED)
			strays_sample(&findings.strays, findings_cell(&findings, at),
				      load_word(chunk_bytes(chunk, at)), at);
	}
}

static int record_chunk(struct sweep_worker *worker)
{
	const struct comparison *result = &comparisons[worker->index];
	const struct chunk *chunk = &worker->chunk;
	static bool doubted;

	findings.seed_is_proven |= result->proves_seed;
	if (result->is_intact && findings.strays.found == findings.strays.count)
		findings_add(&findings, GOOD, chunk->end);
	else
		record_sectors(result, chunk);
	if (!doubted && !findings.seed_is_proven && !findings.fill_is_known &&
	    findings.bytes[CORRUPTED] >= DOUBT_SEED_AFTER) {
		warning("nothing matches so far: the seed is wrong, or the drive wraps round; reading on");
		doubted = true;
	}
	return 0;
}

/* Reads the file in which the sweep stands, and notes what it lacks, up to @end at most. */
static void read_next_file(struct sweep *sweep, uint64_t end)
{
	int error = target_select_file(target, sweep->reached, false);

	if (sweep->reached < target->size)
		end = target_file_limit(target, sweep->reached, end);
	if (!error) {
		if (!target->direct)
			target_empty_cache(target);
		sweep_to(sweep, end < target->file_end ? end : target->file_end);
	} else if (error != -ENOENT && !is_medium_error(error)) {
		sweep->error = error;
	}
	if (sweep->error)
		return;
	findings_add(&findings, is_medium_error(error) ? UNREADABLE : MISSING, end);
	sweep->reached = end;
}

/* A fill that stopped within the range left the rest as it was, so there is nothing to judge. */
static uint64_t end_to_judge(const struct job *job, const struct record *record)
{
	if (record && job->start <= record->reached && record->reached < job->end &&
	    job->end <= record->end)
		return record->reached;
	return job->end;
}

bool verify_job(struct job *job, const struct record *record)
{
	static struct buffer slices;
	struct sweep sweep = {
		.streams = job->to_verify,
		.prepare = compare_chunk,
		.complete = record_chunk,
	};
	uint64_t end = end_to_judge(job, record);

	target = &job->target;
	buffer_reserve(&slices, SWEEP_WORKERS * SLICE_SIZE);
	for (size_t i = 0; i < SWEEP_WORKERS; i++)
		comparisons[i].expected = buffer_extend(&slices, SLICE_SIZE);
	findings_begin(&findings, job->start, end, disk_json_flag.value);
	findings.fill_is_known = record && record->personalization && record->start <= job->start &&
				 end <= record->reached;
	findings.fill_is_unfinished = end < job->end;
	sweep_begin(&sweep, "Verifying", job->start, end < target->size ? end : target->size);
	while (!sweep.error && sweep.reached < end)
		read_next_file(&sweep, end);
	sweep_end(&sweep);
	findings_end(&findings);

	if (disk_json_flag.value)
		report_as_json(job, record, &findings);
	else
		report_as_text(job, record, &findings, sweep.seconds);
	fflush(stdout);
	if (sweep.error) {
		warning("stopped reading '%s' at byte %" PRIu64 ": %s; to resume:", target->path,
			sweep.reached, sweep_problem(sweep.error));
		job_print_command(stderr, job, "verify", sweep.reached, "");
	} else if (record && findings_verdict(&findings) == UNFINISHED) {
		warning("to resume the fill:");
		job->end = record->end;
		job_print_resume_command(job, record->start, record->reached, true, false);
	}
	return findings_verdict(&findings) == INTACT;
}

void exit_after_report(void)
{
	if (fflush(stdout) || ferror(stdout))
		fail("cannot write to standard output: %s", strerror(errno));
	exit(EXIT_FAILURE);
}

/* The record supplies what the options leave open. */
static void choose_range(struct job *job, const struct record *record)
{
	if (record && !disk_size_flag.value && !disk_offset_flag.value)
		job->start = record->start;
	/* For a folder --size is only a limit, since the volume may have been full before it. */
	if (record && job->start < record->end &&
	    (!disk_size_flag.value || (job->target.is_folder && job->end > record->end)))
		job->end = record->end;
	else
		job_fit_range(job);
}

static void run_verify(char *const operands[])
{
	static struct job job;
	static struct record found;
	const struct record *record;

	job_begin(&job);
	open_to_read(&job.target, operands[0]);
	if (!generator_is_seeded()) {
		seed_file_flag.value = default_seed_path(&job.target);
		if (access(seed_file_flag.value, F_OK))
			fail_usage(
				"there is no '%s' here; give the seed of the fill, as with --seed-file",
				seed_file_flag.value);
	}
	job_load_seed(&job);
	record = record_find(&found, &job, true) ? &found : NULL;
	if (record)
		record_supply_options(record);
	job_open_streams(&job);
	if (record && !record_has_stream(record, &job)) {
		warning("'%s' is not used: it records another --algorithm or --personalization",
			record->path);
		record = NULL;
	}
	choose_range(&job, record);
	interrupt_defer();
	if (!verify_job(&job, record))
		exit_after_report();
}

const struct command verify_command = {
	.name = "verify",
	.operands = " TARGET",
	.min_operands = 1,
	.max_operands = 1,
	.summary = "Check a disk, file or folder against what fill wrote",
	.details =
		"It only reads. With no seed it takes ./NAME.seed, where NAME is the last part of\n"
		"TARGET. NAME.fill.json, beside the seed, tells it what was written. The exit\n"
		"status is 1 if anything is damaged, or the fill is unfinished.\n",
	.examples = "  fastrand verify /dev/sdX\n"
		    "  fastrand verify /mnt/card --json\n",
	.flags = FLAGS(JOB_FLAGS),
	.run = run_verify,
};
