// SPDX-License-Identifier: MIT
#include <fcntl.h>
#include <stdbool.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/random.h>
#include <unistd.h>

#include "cli/buffer.h"
#include "cli/clock.h"
#include "cli/command.h"
#include "cli/generator.h"
#include "cli/message.h"
#include "cli/output.h"
#include "fastrand.h"
#include "fastrand_ioctl.h"

#define SMALL 16
#define MEDIUM 4096
#define LARGE ((size_t)1 << 20)
#define MIN_BATCH_NS (2 * NS_PER_MS)
#define MEASURE_NS (100 * NS_PER_MS)
#define NAME_COLUMN "%-36s"

struct source {
	/* Makes @calls requests for @len bytes. Returns false if one fell short. */
	bool (*fill)(const struct source *source, void *out, size_t len, uint64_t calls);
	struct fastrand_rng *rng;
	int fd;
	char name[192];
};

static struct buffer scratch;

static bool fill_from_library(const struct source *source, void *out, size_t len, uint64_t calls)
{
	while (calls--) {
		if (source->rng)
			fastrand_rng_bytes(source->rng, out, len);
		else
			fastrand_bytes(out, len);
	}
	return true;
}

static bool fill_from_file(const struct source *source, void *out, size_t len, uint64_t calls)
{
	while (calls && read(source->fd, out, len) == (ssize_t)len)
		calls--;
	return !calls;
}

static bool fill_from_getrandom(const struct source *source, void *out, size_t len, uint64_t calls)
{
	(void)source;
	while (calls && getrandom(out, len, 0) == (ssize_t)len)
		calls--;
	return !calls;
}

/* The best batch counts, since whatever else the machine does can only slow one down. */
static double nanoseconds_a_call(const struct source *source, size_t len)
{
	int64_t deadline = clock_ns(CLOCK_MONOTONIC) + MEASURE_NS, end;
	uint64_t calls = 1;
	double best = 0;

	do {
		int64_t start = clock_ns(CLOCK_MONOTONIC);
		double each;

		errno = 0;
		if (!source->fill(source, scratch.data, len, calls))
			fail("cannot read from %s: %s", source->name,
			     errno ? strerror(errno) : "it gave too few bytes");
		end = clock_ns(CLOCK_MONOTONIC);
		each = (double)(end - start) / (double)calls;
		if (end - start < MIN_BATCH_NS)
			calls *= 2;
		else if (!best || each < best)
			best = each;
	} while (!best || end < deadline);
	return best;
}

static void print_row(const struct source *source)
{
	double small = nanoseconds_a_call(source, SMALL);
	double medium = MEDIUM / nanoseconds_a_call(source, MEDIUM);
	double large = LARGE / nanoseconds_a_call(source, LARGE);

	printf(NAME_COLUMN " %9.1f ns %8.2f GB/s %8.2f GB/s\n", source->name, small, medium, large);
	if (fflush(stdout))
		output_fail(-errno);
}

/* With no @algorithm, the thread's own generator, as fastrand_bytes() uses it. */
static void measure_library(const char *algorithm)
{
	struct fastrand_options options = FASTRAND_OPTIONS_INIT;
	struct fastrand_status status = FASTRAND_STATUS_INIT;
	struct source source = { .fill = fill_from_library };
	char message[FASTRAND_ERROR_SIZE];
	int error;

	options.algorithm = algorithm;
	if (algorithm && fastrand_rng_new(&source.rng, &options, message, sizeof(message)))
		fail("%s", message);
	error = fastrand_rng_get_status(source.rng, &status);
	if (error)
		fail("the library cannot draw: %s", fastrand_strerror(error));
	snprintf(source.name, sizeof(source.name), "library %s (%s)",
		 algorithm ? algorithm : "default",
		 algorithm ? status.implementation : status.algorithm);
	print_row(&source);
	fastrand_rng_free(source.rng);
}

static void measure_device(const char *path, bool is_the_modules)
{
	struct source source = { .fill = fill_from_file };
	struct fastrand_device_info info = { 0 };

	source.fd = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
	if (source.fd < 0) {
		printf(NAME_COLUMN " not measured: %s\n", path, strerror(errno));
		return;
	}
	if (!is_the_modules) {
		snprintf(source.name, sizeof(source.name), "%s", path);
		print_row(&source);
	} else if (!ioctl(source.fd, FASTRAND_IOC_GET_INFO, &info) &&
		   info.magic == FASTRAND_DEVICE_MAGIC) {
		snprintf(source.name, sizeof(source.name), "%s (%.*s)", path,
			 (int)sizeof(info.generator), info.generator);
		print_row(&source);
	} else {
		printf(NAME_COLUMN " not measured: it is not the module's device\n", path);
	}
	close(source.fd);
}

static void run_bench(char *const operands[])
{
	(void)operands;
	buffer_extend(&scratch, LARGE);
	printf(NAME_COLUMN " %12s %13s %13s\n", "One thread, by size of request", "16 B", "4 KiB",
	       "1 MiB");
	measure_library(NULL);
	for (size_t i = 0; fastrand_algorithm_name(i); i++)
		measure_library(fastrand_algorithm_name(i));
	measure_device(FASTRAND_DEVICE_PATH, true);
	measure_device("/dev/urandom", false);
	print_row(&(struct source){ .fill = fill_from_getrandom, .name = "getrandom" });
}

const struct command bench_command = {
	.name = "bench",
	.operands = "",
	.summary = "Compare this machine's sources of random bytes",
	.details =
		"Times the library, /dev/fastrand, /dev/urandom and getrandom for a few seconds.\n",
	.examples = "  fastrand bench\n",
	.flags = NO_FLAGS,
	.run = run_bench,
};
