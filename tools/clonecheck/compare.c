// SPDX-License-Identifier: MIT
/*
 * Up to the snapshot two logs are the same, their times included. So the first round whose time
 * differs marks the restore, whatever the hypervisor offers.
 */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "log.h"

struct log {
	struct header header;
	struct round *rounds;
	size_t count;
};

static const char *const source_names[SOURCES] = {
	[CONTROL] = "private generator", [GETRANDOM] = "getrandom", [URANDOM] = "/dev/urandom",
	[DEVICE] = "/dev/fastrand",	 [LIBRARY] = "libfastrand",
};

static struct log read_log(const char *path)
{
	FILE *file = fopen(path, "r");
	struct stat about;
	struct log log;

	if (!file || fstat(fileno(file), &about))
		err(1, "cannot read %s", path);
	if (fread(&log.header, sizeof(log.header), 1, file) != 1 ||
	    memcmp(log.header.magic, LOG_MAGIC, sizeof(log.header.magic)) != 0)
		errx(1, "%s is not a log that `record` has finished", path);
	if (about.st_size <= (off_t)sizeof(log.header) ||
	    (about.st_size - sizeof(log.header)) % sizeof(*log.rounds))
		errx(1, "%s is cut short, or was changed on its way here: copy it as binary", path);
	log.count = (about.st_size - sizeof(log.header)) / sizeof(*log.rounds);
	log.rounds = calloc(log.count, sizeof(*log.rounds));
	if (!log.rounds || fread(log.rounds, sizeof(*log.rounds), log.count, file) != log.count)
		err(1, "cannot read %s", path);
	fclose(file);
	return log;
}

static int compare_words(const void *a, const void *b)
{
	uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;

	return (x > y) - (x < y);
}

/* Other programs draw from the kernel too, so a repeat need not come in the same round. */
static void print_source(enum source source, const struct round *first, const struct round *second,
			 size_t count)
{
	uint64_t *others = calloc(count, sizeof(*others)), until_ns = 0;
	size_t repeats = 0;

	if (!others)
		errx(1, "out of memory");
	for (size_t i = 0; i < count; i++)
		others[i] = second[i].draws[source];
	qsort(others, count, sizeof(*others), compare_words);
	for (size_t i = 0; i < count; i++) {
		if (bsearch(&first[i].draws[source], others, count, sizeof(*others),
			    compare_words)) {
			repeats++;
			until_ns = first[i].started_ns - first->started_ns + ROUND_NS;
		}
	}
	free(others);

	printf("%-18s %9zu   ", source_names[source], repeats);
	if (!repeats || repeats == count)
		puts(repeats ? "throughout" : "never");
	else
		printf("for %.1f ms\n", (double)until_ns / 1e6);
}

void compare(const char *first_path, const char *second_path)
{
	struct log first = read_log(first_path), second = read_log(second_path);
	size_t end = first.count < second.count ? first.count : second.count, start = 0;

	if (first.header.run != second.header.run)
		errx(1, "the logs are of two runs; start `record` once, before the snapshot");
	while (start < end && first.rounds[start].started_ns == second.rounds[start].started_ns)
		start++;
	if (start == end)
		errx(1,
		     "the logs never part: they are of one clone, or `record` ended before the snapshot");

	printf("%zu draws from each source, in the %.0f ms after the restore:\n\n", end - start,
	       (double)(first.rounds[end - 1].started_ns - first.rounds[start].started_ns) / 1e6);
	printf("%-18s %9s   %s\n", "Source", "Repeats", "Repeated");
	for (enum source source = 0; source < SOURCES; source++)
		if (first.rounds[start].draws[source])
			print_source(source, first.rounds + start, second.rounds + start,
				     end - start);
	free(first.rounds);
	free(second.rounds);
}
