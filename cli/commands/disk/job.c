// SPDX-License-Identifier: MIT
#include "cli/commands/disk/job.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "cli/buffer.h"
#include "cli/commands/disk/interrupt.h"
#include "cli/json.h"
#include "cli/descriptor.h"

struct flag disk_size_flag = { "size", 0, "SIZE", "Cover SIZE bytes, not all up to the end", NULL };
struct flag disk_offset_flag = { "offset", 0, "SIZE", "Start at this byte of target and stream",
				 NULL };
struct flag disk_json_flag = { "json", 0, NULL, "Print the verification as JSON, in full", NULL };

/* --seed or --seed-hex, kept for the command that resumes. */
static struct buffer seed_argument;

void job_begin(struct job *job)
{
	interrupt_prepare();
	progress_answer_sigusr1();
	if (disk_json_flag.value)
		require_jansson("verify --json");
	if (disk_offset_flag.value)
		job->start = size_argument("offset", disk_offset_flag.value, 0, INT64_MAX - 1);
	if (disk_size_flag.value)
		job->end = job->start +
			   size_argument("size", disk_size_flag.value, 1, INT64_MAX - job->start);
}

void job_fit_range(struct job *job)
{
	const struct target *target = &job->target;

	if (!job->end) {
		job->end = target->size;
		if (target->is_new)
			fail_usage("there is no '%s'; to make a new file, give --size",
				   target->path);
		if (!target->size && target->is_folder)
			fail_usage("the folder '%s' holds no files of a fill", target->path);
		if (!target->size)
			fail_usage("'%s' is empty%s", target->path,
				   target->is_disk ? "" : ", and no --size is given");
	}
	if (job->start >= job->end || (target->is_disk && job->end > target->size))
		fail_usage("the range passes the end of '%s', which has %" PRIu64 " bytes",
			   target->path, target->size);
}

static bool seed_is_target(const struct job *job)
{
	struct stat seed;

	if (!job->seed_path || job->target.is_new)
		return false;
	if (strcmp(job->seed_path, "-") ? stat(job->seed_path, &seed) : fstat(STDIN_FILENO, &seed))
		return false;
	return same_file(&seed, &job->target.file);
}

/* From a stream of its own, so that it tells nothing of the fill's. fastrand(1) defines it. */
static void identify_seed(struct job *job, const struct buffer *seed)
{
	struct fastrand_options options = FASTRAND_OPTIONS_INIT;
	char message[FASTRAND_ERROR_SIZE];
	uint8_t id[SEED_ID_SIZE / 2];
	struct fastrand_rng *rng;

	options.algorithm = "chacha20";
	options.personalization = "fill.json";
	options.personalization_len = strlen(options.personalization);
	options.seed = seed->data;
	options.seed_len = seed->len;
	if (fastrand_rng_new(&rng, &options, message, sizeof(message)))
		fail("%s", message);
	fastrand_rng_bytes(rng, id, sizeof(id));
	fastrand_rng_free(rng);
	for (size_t i = 0; i < sizeof(id); i++)
		snprintf(job->seed_id + 2 * i, 3, "%02x", id[i]);
}

void job_load_seed(struct job *job)
{
	const char *argument = seed_flag.value ? seed_flag.value : seed_hex_flag.value;

	job->seed_path = seed_file_flag.value;
	if (seed_is_target(job))
		fail_usage("the target '%s' is also the seed file", job->target.path);
	if (argument)
		memcpy(buffer_extend(&seed_argument, strlen(argument) + 1), argument,
		       strlen(argument) + 1);
	identify_seed(job, generator_seed());
}

void job_open_streams(struct job *job)
{
	struct fastrand_rng *const *instances = generator_open_many((size_t)2 * SWEEP_WORKERS);
	struct fastrand_status status = FASTRAND_STATUS_INIT;
	int error = fastrand_rng_get_status(instances[0], &status);

	if (error)
		fail("cannot start the generator: %s", fastrand_strerror(error));
	job->algorithm = status.algorithm;
	for (size_t i = 0; i < SWEEP_WORKERS; i++) {
		job->to_write[i].rng = instances[i];
		job->to_verify[i].rng = instances[SWEEP_WORKERS + i];
	}
}

static bool is_printable_ascii(unsigned char c)
{
	return c >= ' ' && c <= '~';
}

/* As one word for a shell, in printable ASCII, so that it survives a terminal and a paste. */
static void print_word(FILE *stream, const char *word)
{
	static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
				    "0123456789+,-./:@_";
	bool needs_escapes = false;

	if (word[0] && !word[strspn(word, plain)]) {
		fputs(word, stream);
		return;
	}
	for (const char *c = word; *c; c++)
		needs_escapes |= !is_printable_ascii((unsigned char)*c);
	fputs(needs_escapes ? "$'" : "'", stream);
	for (const unsigned char *c = (const unsigned char *)word; *c; c++) {
		if (needs_escapes && (!is_printable_ascii(*c) || *c == '\\' || *c == '\''))
			fprintf(stream, "\\%03o", *c);
		else if (*c == '\'')
			fputs("'\\''", stream);
		else
			fputc(*c, stream);
	}
	fputc('\'', stream);
}

/* Links stay as they are: a name in /dev/disk/by-id outlasts the one that it leads to. */
static void print_path(FILE *stream, const char *path)
{
	char folder[PATH_MAX], whole[2 * PATH_MAX];

	if (path[0] != '/' && strcmp(path, "-") != 0) {
		snprintf(whole, sizeof(whole), "%s/%s",
			 getcwd(folder, sizeof(folder)) ? folder + !folder[1] : ".", path);
		path = whole;
	}
	print_word(stream, path);
}

static void print_option(FILE *stream, const struct flag *flag, const char *value)
{
	if (!value)
		return;
	fprintf(stream, " --%s ", flag->name);
	(flag == &seed_file_flag ? print_path : print_word)(stream, value);
}

void job_print_command(FILE *stream, const struct job *job, const char *subcommand, uint64_t start,
		       const char *more_options)
{
	fputs("  ", stream);
	(strchr(program_invocation_name, '/') ? print_path : print_word)(stream,
									 program_invocation_name);
	fprintf(stream, " %s ", subcommand);
	print_path(stream, job->target.path);
	if (job->seed_path)
		print_option(stream, &seed_file_flag, job->seed_path);
	else
		print_option(stream, seed_flag.value ? &seed_flag : &seed_hex_flag,
			     (const char *)seed_argument.data);
	print_option(stream, &algorithm_flag, algorithm_flag.value);
	print_option(stream, &personalization_flag, personalization_flag.value);
	if (start)
		fprintf(stream, " --offset %" PRIu64, start);
	if (job->end != UNTIL_FULL)
		fprintf(stream, " --size %" PRIu64, job->end - start);
	fprintf(stream, "%s%s\n", more_options, disk_json_flag.value ? " --json" : "");
}

void job_print_resume_command(const struct job *job, uint64_t began, uint64_t flushed,
			      bool verifies, bool agreed)
{
	/* Consent carries over to a disk only where the resumed run can tell that it is this one. */
	bool is_checked = flushed - began >= SECTOR_SIZE;
	char options[64] = "";

	if (is_checked)
		snprintf(options, sizeof(options), " --began-at %" PRIu64, began);
	snprintf(options + strlen(options), sizeof(options) - strlen(options), "%s%s",
		 verifies ? " --verify" : "",
		 agreed && (is_checked || !job->target.is_disk) ? " --yes" : "");
	job_print_command(stderr, job, "fill", is_checked ? flushed : began, options);
}
