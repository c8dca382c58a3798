// SPDX-License-Identifier: MIT
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "cli/commands/disk/consent.h"
#include "cli/commands/disk/interrupt.h"
#include "cli/commands/disk/new_seed.h"
#include "cli/commands/disk/open.h"
#include "cli/commands/disk/paths.h"
#include "cli/commands/disk/record_store.h"
#include "cli/commands/disk/resume.h"
#include "cli/commands/disk/verify.h"
#include "cli/commands/disk/write.h"
#include "cli/message.h"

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
static struct record record;

static uint64_t requested_beginning(void)
{
	if (!began_flag.value)
		return job.start;
	if (!job.start || !generator_is_seeded())
		fail_usage("--began-at needs --offset, and the seed of the fill that it resumes");
	return size_argument("--began-at", began_flag.value, 0, job.start - 1);
}

/* Where to save the seed that fill makes, or NULL if it is given one. */
static char *new_seed_path(void)
{
	char *path = save_seed_flag.value;

	if (path && generator_is_seeded())
		fail_usage("--save-seed is for a new seed, and a seed is given");
	if (path && (!path[0] || !strcmp(path, "-")))
		fail_usage("--save-seed must name a file");
	if (generator_is_seeded())
		return NULL;
	return path ? path : default_seed_path(&job.target);
}

/* Takes back a file that this run has made, before it fails. */
static void remove_new_file(void)
{
	if (job.target.is_new)
		unlink(job.target.path);
}

/* At once, since to reach a far offset in the stream can take hours. */
static void require_room_in_file(void)
{
	struct rlimit limit;
	const char *cause;

	if (job.target.is_disk || job.target.is_folder)
		return;
	if (!getrlimit(RLIMIT_FSIZE, &limit) && job.end > limit.rlim_cur)
		cause = "the limit on file size (ulimit -f)";
	else if (lseek(job.target.fd, (off_t)job.end, SEEK_SET) < 0 && errno == EINVAL)
		cause = "its file system";
	else
		return;
	remove_new_file();
	fail("'%s' would have %" PRIu64
	     " bytes, which is more than %s allows; nothing was written. To fill a volume, name a folder",
	     job.target.path, job.end, cause);
}

static void choose_range(void)
{
	if (job.target.is_folder && !job.end)
		job.end = UNTIL_FULL;
	job_fit_range(&job);
	if (job.target.is_folder && job.start > job.target.size)
		fail_usage("the offset passes the end of the fill in '%s', which has %" PRIu64
			   " bytes",
			   job.target.path, job.target.size);
	if (!job.target.is_new)
		require_room_in_file();
}

static void create_files(const char *seed_path)
{
	int error;

	if (job.target.is_new) {
		open_new_file(&job.target);
		require_room_in_file();
		sync_folder_of(job.target.path);
	}
	if (!seed_path)
		return;
	error = new_seed_save(seed_path);
	if (error) {
		remove_new_file();
		fail("cannot save the seed in '%s': %s; nothing was written", seed_path,
		     strerror(-error));
	}
	job.seed_path = seed_path;
	warning("the seed is saved in '%s'", seed_path);
}

/* Whether the error would come again, whatever the user deletes to make room. */
static bool can_never_fit(int error)
{
	uint64_t volume_size = target_volume(&job.target).size;

	return error == -EFBIG || (error == -ENOSPC && !job.target.is_disk && volume_size &&
				   !job.target.is_folder && job.end - record.start > volume_size);
}

static _Noreturn void fail_with_next_step(const struct writing *writing, uint64_t began)
{
	bool lacks_room = writing->error == -ENOSPC || writing->error == -EDQUOT;
	const char *step = lacks_room ? "; once there is room, to resume:" : "; to resume:";
	bool can_resume = !can_never_fit(writing->error);

	if (!can_resume)
		step = writing->flushed > began ? "; the rest cannot fit. To verify what does:" :
						  "";
	warning("stopped writing '%s' at byte %" PRIu64 ": %s%s", job.target.path, writing->reached,
		sweep_problem(writing->error), step);
	if (can_resume) {
		job_print_resume_command(&job, began, writing->flushed, verify_flag.value,
					 yes_flag.value);
	} else if (writing->flushed > began) {
		job.end = writing->flushed;
		job_print_command(stderr, &job, "verify", began, "");
	}
	exit(EXIT_FAILURE);
}

static void print_summary(const struct writing *writing)
{
	FILE *summary = disk_json_flag.value ? stderr : stdout;
	double size = (double)(job.end - job.start);

	fprintf(summary, "Wrote %s in %s, %s/s", bytes_phrase(size).text,
		time_phrase(writing->seconds).text, bytes_phrase(size / writing->seconds).text);
	if (writing->bytes_in_doubt)
		fprintf(summary, ", with I/O ERRORS in %s",
			bytes_phrase((double)writing->bytes_in_doubt).text);
	fprintf(summary, ".%s\n", writing->filled_volume ? " The volume is full." : "");
	fflush(summary);
}

static void run_fill(char *const operands[])
{
	struct writing writing;
	bool is_resumed, intact;
	char *seed_path;
	uint64_t began;

	if (disk_json_flag.value && !verify_flag.value)
		fail_usage("--json needs --verify");
	job_begin(&job);
	began = requested_beginning();
	open_to_write(&job.target, operands[0]);
	seed_path = new_seed_path();
	choose_range();
	is_resumed = seed_path && resume_killed_fill(&job, &record, seed_path);
	if (is_resumed) {
		seed_path = NULL;
	} else {
		if (seed_path)
			new_seed_make(seed_path);
		job_load_seed(&job);
		job_open_streams(&job);
		resume_or_begin_record(&job, &record, began);
	}
	require_consent(&job, yes_flag.value);

	interrupt_defer();
	create_files(seed_path);
	intact = !(is_resumed && record.failed);
	record_keep(&record, &job, seed_path);
	writing = write_range(&job, &record);
	if (writing.error)
		fail_with_next_step(&writing, began);
	print_summary(&writing);
	job.start = began;
	if (job.target.size < job.end)
		job.target.size = job.end;
	if (verify_flag.value) {
		intact &= verify_job(&job, &record);
	} else if (seed_path || is_resumed) {
		puts("To verify it:");
		job_print_command(stdout, &job, "verify", job.start, "");
	}
	if (writing.bytes_in_doubt || !intact)
		exit_after_report();
}

const struct command fill_command = {
	.name = "fill",
	.operands = " TARGET",
	.min_operands = 1,
	.max_operands = 1,
	.summary = "Fill a disk, file or folder with a stream that verify can check",
	.details =
		"It asks before it overwrites, and refuses a disk that is in use. With no seed it\n"
		"makes one, and saves it in ./NAME.seed, where NAME is the last part of TARGET.\n"
		"NAME.fill.json records how far it has got, so the same command resumes a fill\n"
		"that was killed. A new file needs --size. A file is never shortened. A folder\n"
		"gets files of 1 GiB until its volume is full. SIGUSR1 prints the progress.\n",
	.examples = "  fastrand fill /dev/sdX --verify\n"
		    "  fastrand fill /mnt/card --verify\n",
	.flags = FLAGS(&verify_flag, &yes_flag, &save_seed_flag, &began_flag, JOB_FLAGS),
	.run = run_fill,
};
