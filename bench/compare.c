// SPDX-License-Identifier: MIT
/*
 * Usage: compare OLD.so NEW.so
 * Times two builds of the library in one process, in turns, so that noise falls on both alike.
 */
#include <dlfcn.h>
#include <err.h>
#include <fastrand.h>
#include <stdio.h>
#include <stdlib.h>

#define TURNS 201

struct build {
	__typeof__(fastrand_bytes) *bytes;
	__typeof__(fastrand_u64) *u64;
	__typeof__(fastrand_rng_bytes) *rng_bytes;
	struct fastrand_rng *rng;
};

static const struct work {
	const char *name;
	enum {
		BYTES,
		U64,
		INSTANCE
	} call;
	size_t len;
} works[] = {
	{ "8 B", BYTES, 8 },	  { "16 B", BYTES, 16 },
	{ "32 B", BYTES, 32 },	  { "256 B", BYTES, 256 },
	{ "4 KiB", BYTES, 4096 }, { "64 KiB", BYTES, 65536 },
	{ "u64", U64, 8 },	  { "16 B, instance", INSTANCE, 16 },
};

static struct build load_build(const char *path)
{
	void *library = dlopen(path, RTLD_NOW);
	__typeof__(fastrand_rng_new) *rng_new = library ? dlsym(library, "fastrand_rng_new") : NULL;
	struct build build;

	if (!rng_new)
		errx(1, "%s", dlerror());
	build.bytes = dlsym(library, "fastrand_bytes");
	build.u64 = dlsym(library, "fastrand_u64");
	build.rng_bytes = dlsym(library, "fastrand_rng_bytes");
	if (rng_new(&build.rng, NULL, NULL, 0))
		errx(1, "%s makes no instance", path);
	return build;
}

static double cpu_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static double ns_a_call(const struct build *build, const struct work *work)
{
	static _Alignas(64) uint8_t out[65536];
	const size_t len = work->len, calls = (4 << 20) / (len + 64);
	double start = cpu_ns();

	if (work->call == BYTES)
		for (size_t i = 0; i < calls; i++)
			build->bytes(out, len);
	else if (work->call == U64)
		for (size_t i = 0; i < calls; i++)
			build->u64();
	else
		for (size_t i = 0; i < calls; i++)
			build->rng_bytes(build->rng, out, len);
	return (cpu_ns() - start) / (double)calls;
}

static int by_value(const void *a, const void *b)
{
	return (*(const double *)a > *(const double *)b) -
	       (*(const double *)a < *(const double *)b);
}

static double median(double values[TURNS])
{
	qsort(values, TURNS, sizeof(*values), by_value);
	return values[TURNS / 2];
}

int main(int argc, char **argv)
{
	struct build old, new;

	if (argc != 3)
		errx(2, "usage: compare OLD.so NEW.so");
	old = load_build(argv[1]);
	new = load_build(argv[2]);
	printf("%-16s%10s%10s%8s\n", "Call", "Old, ns", "New, ns", "Ratio");
	for (size_t i = 0; i < sizeof(works) / sizeof(*works); i++) {
		double before[TURNS], after[TURNS], ratios[TURNS];

		for (size_t turn = 0; turn < TURNS; turn++) {
			before[turn] = ns_a_call(&old, works + i);
			after[turn] = ns_a_call(&new, works + i);
			ratios[turn] = after[turn] / before[turn];
		}
		printf("%-16s%10.1f%10.1f%8.2f\n", works[i].name, median(before), median(after),
		       median(ratios));
	}
	return 0;
}
