// SPDX-License-Identifier: MIT
/* Draws from each source in turn, without sleeping, so that a snapshot finds it busy. */
#include <err.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "fastrand.h"
#include "fastrand_ioctl.h"
#include "log.h"

#define NS_PER_SECOND 1000000000

static volatile sig_atomic_t is_stopped;

static void stop(int signal)
{
	is_stopped = signal;
}

static uint64_t now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (uint64_t)now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

static void read_word(int fd, uint64_t *word)
{
	if (fd >= 0 && read(fd, word, sizeof(*word)) != sizeof(*word))
		err(1, "cannot read a random device");
}

/* It stands for a program's private generator, which is seeded once. */
static struct fastrand_rng *new_control(const uint64_t *seed)
{
	struct fastrand_options options = FASTRAND_OPTIONS_INIT;
	struct fastrand_rng *control;
	char error[200];

	options.seed = seed;
	options.seed_len = sizeof(*seed);
	if (fastrand_rng_new(&control, &options, error, sizeof(error)))
		errx(1, "%s", error);
	return control;
}

static size_t draw_rounds(struct round *rounds, size_t most, struct fastrand_rng *control)
{
	int urandom = open("/dev/urandom", O_RDONLY), device = open(FASTRAND_DEVICE_PATH, O_RDONLY);
	uint64_t due = 0;
	size_t count;

	for (count = 0; count < most && !is_stopped; count++) {
		struct round *round = &rounds[count];

		do
			round->started_ns = now_ns();
		while (round->started_ns < due);
		due = round->started_ns + ROUND_NS;
		round->draws[CONTROL] = fastrand_rng_u64(control);
		if (syscall(SYS_getrandom, &round->draws[GETRANDOM], sizeof(uint64_t), 0) < 0)
			err(1, "getrandom failed");
		round->draws[LIBRARY] = fastrand_u64();
		read_word(urandom, &round->draws[URANDOM]);
		read_word(device, &round->draws[DEVICE]);
	}
	return count;
}

static FILE *create(const char *path)
{
	FILE *log = fopen(path, "a");

	if (!log)
		err(1, "cannot write %s", path);
	if (ftell(log) > 0)
		errx(1, "%s exists; remove it, or choose another name", path);
	return log;
}

void record(const char *path, unsigned int seconds)
{
	struct header header = { .magic = LOG_MAGIC, .run = fastrand_u64() };
	size_t most = (size_t)seconds * (NS_PER_SECOND / ROUND_NS), count;
	struct round *rounds = calloc(most, sizeof(*rounds));
	FILE *log;

	if (!rounds)
		errx(1, "out of memory: give fewer SECONDS");
	/* Now to fail early, and again later, since a clone may have another disk. */
	fclose(create(path));
	signal(SIGINT, stop);
	signal(SIGTERM, stop);
	fprintf(stderr, "Drawing for %u s. Take the snapshot now.\n", seconds);
	count = draw_rounds(rounds, most, new_control(&header.run));

	log = create(path);
	if (fwrite(&header, sizeof(header), 1, log) != 1 ||
	    fwrite(rounds, sizeof(*rounds), count, log) != count || fclose(log))
		err(1, "cannot write %s", path);
	free(rounds);
}
