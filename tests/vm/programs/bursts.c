// SPDX-License-Identifier: MIT
/*
 * Usage: bursts SOURCE [time-namespace]
 * Draws until SOURCE has bytes buffered, prints its process ID, and stops itself. When it is
 * continued it makes a burst of draws, of which the first are lone ones, and prints them in hex.
 */
#include <err.h>
#include <fcntl.h>
#include <inttypes.h>
#include <openssl/rand.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <fastrand_ioctl.h>

#define WARM_UP_DRAWS 1000
#define BURST_DRAWS 100

static bool draw_from_device(uint64_t *out)
{
	static int fd = -1;

	if (fd < 0)
		fd = open(FASTRAND_DEVICE_PATH, O_RDONLY);
	return read(fd, out, sizeof(*out)) == sizeof(*out);
}

static bool draw_from_system_call(uint64_t *out)
{
	return syscall(SYS_getrandom, out, sizeof(*out), 0) == sizeof(*out);
}

static bool draw_from_libc(uint64_t *out)
{
	return getrandom(out, sizeof(*out), 0) == sizeof(*out);
}

static bool draw_from_openssl(uint64_t *out)
{
	return RAND_bytes((uint8_t *)out, sizeof(*out)) == 1;
}

/* From here on, getrandom is the library's. */
#include <fastrand_dropin.h>

static bool draw_from_header(uint64_t *out)
{
	return getrandom(out, sizeof(*out), 0) == sizeof(*out);
}

static bool draw_from_thread(uint64_t *out)
{
	return !fastrand_fill(out, sizeof(*out));
}

static bool draw_from_instance(uint64_t *out)
{
	static struct fastrand_rng *rng;

	return (rng || !fastrand_rng_new(&rng, NULL, NULL, 0)) &&
	       !fastrand_rng_fill(rng, out, sizeof(*out));
}

static bool draw_from_reserve(uint64_t *out)
{
	static struct fastrand_reserve *reserve;

	if (!reserve && fastrand_reserve_new(&reserve, NULL))
		return false;
	*out = fastrand_reserve_u64(reserve);
	return true;
}

static const struct source {
	const char *name;
	bool (*draw)(uint64_t *out);
} sources[] = {
	{ "device", draw_from_device },	    { "getrandom", draw_from_system_call },
	{ "libc", draw_from_libc },	    { "openssl", draw_from_openssl },
	{ "header", draw_from_header },	    { "thread", draw_from_thread },
	{ "instance", draw_from_instance }, { "reserve", draw_from_reserve },
};

static const struct source *find_source(const char *name)
{
	for (size_t i = 0; i < sizeof(sources) / sizeof(*sources); i++)
		if (!strcmp(name, sources[i].name))
			return &sources[i];
	errx(2, "no source is called %s", name);
}

static void draw(const struct source *source, uint64_t *out, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (!source->draw(&out[i]))
			err(1, "a draw from %s failed", source->name);
}

/* Only a child enters it. */
static void enter_time_namespace(void)
{
	pid_t child = unshare(CLONE_NEWTIME) ? -1 : fork();

	if (child < 0)
		err(1, "cannot enter a time namespace");
	if (child)
		_exit(0);
}

int main(int argc, char **argv)
{
	static uint64_t draws[WARM_UP_DRAWS];
	const struct source *source;

	if (argc < 2)
		errx(2, "usage: bursts SOURCE [time-namespace]");
	source = find_source(argv[1]);
	if (argc > 2)
		enter_time_namespace();
	draw(source, draws, WARM_UP_DRAWS);
	printf("%d\n", getpid());
	fflush(stdout);
	raise(SIGSTOP);

	draw(source, draws, BURST_DRAWS);
	for (size_t i = 0; i < BURST_DRAWS; i++)
		printf("%016" PRIx64 "\n", draws[i]);
	return 0;
}
