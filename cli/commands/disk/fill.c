// SPDX-License-Identifier: MIT
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/commands/disk/consent.h"
#include "cli/commands/disk/interrupt.h"
#include "cli/commands/disk/new_seed.h"
#include "cli/commands/disk/verify.h"
#include "cli/message.h"

/* The most that a drive's own cache can lose when it is unplugged, and so that is written twice. */
#define FLUSH_INTERVAL (UINT64_C(1) << 30)

static struct flag verify_flag = { "verify", 0, NULL, "Then read it all back, as verify does",
				   NULL };
static struct flag yes_flag = { "yes", 'y', NULL, "Overwrite without asking", NULL };
static struct flag save_seed_flag = { "save-seed", 0, "FILE",
				      "Save the new seed here, not in ./NAME.seed", NULL };
static struct flag began_flag = { "began-at", 0, "SIZE",
				  "Resume a fill that began at this byte: refuse\n"
				  "a target that lacks what it wrote",
				  NULL };

static struct job job;
static uint64_t flushed; /* all before this has reached the medium, or been reported */
static uint64_t bytes_in_doubt;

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
	bytes_in_doubt += failed.end - failed.start;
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

static void flush_up_to(uint64_t position)
{
	if (position > flushed && fdatasync(job.target.fd)) {
		warning("cannot flush %" PRIu64 " bytes at offset %" PRIu64 ": %s",
			position - flushed, flushed, strerror(errno));
		bytes_in_doubt += position - flushed;
	}
	flushed = position;
}

static int generate_chunk(struct sweep_worker *worker)
{
	struct chunk *chunk = &worker->chunk;

	stream_read(worker->stream, chunk_bytes(chunk, chunk->start),
		    (size_t)(chunk->end - chunk->start));
	return 0;
}

static int write_chunk(struct sweep_worker *worker)
{
	struct chunk *chunk = &worker->chunk;
	int error;

	if (chunk->start - flushed >= FLUSH_INTERVAL)
		flush_up_to(chunk->start);
	error = chunk_write(chunk, &job.target);
	if (!error && (chunk->has_failures || failed.error))
		note_failures(chunk);
	return error;
}

static _Noreturn void fail_with_resume_command(const struct sweep *sweep, uint64_t began)
{
	char options[64] = "";
	bool is_checked;

	if (sweep->error != -ENODEV && !fdatasync(job.target.fd))
		flushed = sweep->reached;
	/* Consent carries over to a disk only where the resumed run can tell that it is this one. */
	is_checked = flushed - began >= SECTOR_SIZE;
	if (is_checked)
		snprintf(options, sizeof(options), " --began-at %" PRIu64, began);
	snprintf(options + strlen(options), sizeof(options) - strlen(options), "%s%s",
		 verify_flag.value ? " --verify" : "",
		 yes_flag.value && (is_checked || !job.target.is_disk) ? " --yes" : "");
	warning("stopped writing '%s' at byte %" PRIu64 ": %s; to resume:", job.target.path,
		sweep->reached, sweep_problem(sweep->error));
	job_print_command(stderr, &job, "fill", is_checked ? flushed : began, options);
	exit(EXIT_FAILURE);
}

static void write_range(uint64_t began)
{
	struct sweep sweep = {
		.start = job.start,
		.end = job.end,
		.streams = job.to_write,
		.label = "Writing",
		.prepare = generate_chunk,
		.complete = write_chunk,
	};
	FILE *summary = disk_json_flag.value ? stderr : stdout;
	double size = (double)(job.end - job.start);

	flushed = job.start;
	sweep_run(&sweep);
	report_failed_range();
	if (sweep.error)
		fail_with_resume_command(&sweep, began);
	flush_up_to(job.end);
	fprintf(summary, "Wrote %s in %s, %s/s", bytes_phrase(size).text,
		time_phrase(sweep.seconds).text, bytes_phrase(size / sweep.seconds).text);
	if (bytes_in_doubt)
		fprintf(summary, ", with I/O ERRORS in %s",
			bytes_phrase((double)bytes_in_doubt).text);
	fputs(".\n", summary);
	fflush(summary);
}

static uint64_t requested_beginning(void)
{
	if (!began_flag.value)
		return job.start;
	if (!job.start || !generator_is_seeded())
		fail_usage("--began-at needs --offset, and the seed of the fill that it resumes");
	return size_argument("--began-at", began_flag.value, 0, job.start - 1);
}

/* Where to save the seed that fill makes, or NULL if it is given one. */
static const char *new_seed_path(const char *target_path)
{
	const char *path = save_seed_flag.value;

	if (path && generator_is_seeded())
		fail_usage("--save-seed is for a new seed, and a seed is given");
	if (path && (!path[0] || !strcmp(path, "-")))
		fail_usage("--save-seed must name a file");
	if (generator_is_seeded())
		return NULL;
	return path ? path : default_seed_path(target_path);
}

static void create_files(const char *seed_path)
{
	bool is_new = job.target.fd < 0;
	int error;

	if (is_new)
		target_create(&job.target);
	if (!seed_path)
		return;
	error = new_seed_save(seed_path);
	if (error && is_new)
		unlink(job.target.path);
	if (error)
		fail("cannot save the seed in '%s': %s; nothing was written", seed_path,
		     strerror(-error));
	job.seed_path = seed_path;
	warning("the seed is saved in '%s'", seed_path);
}

static void run_fill(char *const operands[])
{
	const char *seed_path = new_seed_path(operands[0]);
	uint64_t began;
	bool intact = true;

	if (disk_json_flag.value && !verify_flag.value)
		fail_usage("--json needs --verify");
	job_begin(&job);
	began = requested_beginning();
	target_open_to_write(&job.target, operands[0]);
	job_fit_range(&job);
	if (seed_path)
		new_seed_make(seed_path);
	job_open_streams(&job);
	if (began_flag.value)
		require_earlier_fill(&job, began);
	require_consent(&job, yes_flag.value);

	interrupt_defer();
	create_files(seed_path);
	write_range(began);
	job.start = began;
	if (job.target.size < job.end)
		job.target.size = job.end;
	if (verify_flag.value) {
		intact = verify_job(&job, true);
	} else if (seed_path) {
		puts("To verify it:");
		job_print_command(stdout, &job, "verify", job.start, "");
	}
	if (bytes_in_doubt || !intact)
		exit_after_report();
}

const struct command fill_command = {
	.name = "fill",
	.operands = " TARGET",
	.min_operands = 1,
	.max_operands = 1,
	.summary = "Overwrite a disk or file with a stream that verify can check",
	.details =
		"It asks before it overwrites, and refuses a disk that is in use. With no seed it\n"
		"makes one, and saves it in ./NAME.seed, where NAME is the last part of TARGET.\n"
		"A new file needs --size. A file is never shortened.\n",
	.examples = "  fastrand fill /dev/sdX --verify\n"
		    "  fastrand fill /mnt/card/test.bin --size 30G\n",
	.flags = FLAGS(&verify_flag, &yes_flag, &save_seed_flag, &began_flag, JOB_FLAGS),
	.run = run_fill,
};
