// SPDX-License-Identifier: MIT
/*
 * Runs the loop of a long read, as kmod/read.c has it, in a process: request, copy, and wipe. Prints
 * "NAME CHUNK_SIZE GB/s" for each builtin cipher that this CPU runs, and for /dev/urandom.
 */
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "core/builtin.h"
#include "core/choice.h"

#define READ_SIZE (1 << 20)
#define LONGEST_RUN (256 << 10)
#define ROUNDS 40

static _Alignas(4096) u8 scratch[FR_MAX_REQUEST], destination[READ_SIZE];
static int urandom;

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
	return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

static void read_device(struct fr_generator *generator, size_t chunk)
{
	for (size_t done = 0; done < READ_SIZE;) {
		if (fr_generator_generate(generator, scratch, chunk, FR_NO_INPUT))
			errx(1, "a request failed");
		memcpy(destination + done, scratch, chunk);
		done += chunk;
		if (done % LONGEST_RUN == 0)
			fr_wipe(scratch, chunk);
	}
	__asm__ __volatile__("" : : "r"(destination) : "memory");
}

/* With no @generator it reads /dev/urandom. */
static void report(const char *name, struct fr_generator *generator, size_t chunk)
{
	double best = 1e18;

	for (int round = 0; round < ROUNDS; round++) {
		double start = now(), time;

		if (generator)
			read_device(generator, chunk);
		else if (read(urandom, destination, READ_SIZE) != READ_SIZE)
			err(1, "cannot read /dev/urandom");
		time = now() - start;
		best = time < best ? time : best;
	}
	printf("%s %zu %.3f\n", name, chunk, READ_SIZE / best);
}

int main(void)
{
	static const enum fr_algorithm_id algorithms[] = { FR_AES256, FR_CHACHA20, FR_BLAKE3 };
	const struct fr_span seed = { destination, FR_MAX_KEY_SIZE };
	struct fr_generator generator;

	urandom = open("/dev/urandom", O_RDONLY);
	report("/dev/urandom", NULL, 0);
	for (const struct fr_builtin *builtin = fr_builtins; builtin->ops; builtin++) {
		if (!fr_builtin_runs_on(builtin, fr_cpu_features()) || !builtin->needs)
			continue;
		fr_generator_init(&generator, &fr_algorithms[algorithms[builtin->ops->kind]],
				  builtin->ops, NULL);
		if (fr_generator_instantiate(&generator, seed, FR_NO_INPUT, FR_NO_INPUT))
			errx(1, "cannot seed");
		for (size_t chunk = 8192; chunk <= FR_MAX_REQUEST; chunk *= 2)
			report(builtin->ops->name, &generator, chunk);
	}
	return 0;
}
