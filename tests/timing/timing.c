// SPDX-License-Identifier: MIT
/*
 * Does the time taken depend on the secret? After Reparaz, Balasch and Verbauwhede's dudect: runs
 * with one fixed secret and with random ones are timed in random order, and Welch's t-test compares
 * the two, with the slowest runs cut off at several points. A control that leaks must be caught,
 * or the machine was too noisy for the rest to mean anything.
 */
#include <err.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include <fastrand.h>
#include "core/choice.h"

#define BATCH 10000
/* dudect's line for a definite leak. */
#define THRESHOLD 10

/* The shares of the fastest runs that each test keeps. */
static const double kept_shares[] = { 0.1, 0.25, 0.5, 0.75, 0.9, 0.99 };
#define TESTS FR_ARRAY_SIZE(kept_shares)

struct secret {
	u8 key[FR_MAX_KEY_SIZE];
	u8 iv[FR_IV_SIZE];
};

struct moments {
	double count, mean, squares;
};

typedef void operation_fn(struct fr_generator *gen, const struct secret *secret);

/* Whole groups of blocks, then a part of one. A longer run would only add noise. */
#define VECTOR_LEN (1024 + 85)
#define PORTABLE_LEN 85

static u8 out[VECTOR_LEN];
static size_t out_len;

static void run_cipher(struct fr_generator *gen, const struct secret *secret)
{
	fr_cipher_set_key(&gen->cipher, secret->key, gen->algorithm->key_len);
	fr_cipher_keystream(&gen->cipher, secret->iv, out, out_len);
}

static void run_generator(struct fr_generator *gen, const struct secret *secret)
{
	const struct fr_span key = { secret->key, sizeof(secret->key) };
	const struct fr_span iv = { secret->iv, sizeof(secret->iv) };

	if (fr_generator_instantiate(gen, key, iv, FR_NO_INPUT) ||
	    fr_generator_generate(gen, out, 64, FR_NO_INPUT))
		errx(2, "the generator failed");
}

/* The textbook increment of a counter, which stops when the carry does. */
static void run_leaky_cipher(struct fr_generator *gen, const struct secret *secret)
{
	static volatile u8 incremented;

	for (int i = FR_IV_SIZE - 1; i >= 0; i--) {
		incremented = secret->iv[i] + 1;
		if (incremented)
			break;
	}
	run_cipher(gen, secret);
}

static double now_ns(void)
{
	static time_t start;
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	start = start ?: now.tv_sec;
	return (double)(now.tv_sec - start) * 1e9 + (double)now.tv_nsec;
}

/* The fixed secret is the extreme one: a key of zeros, and a counter about to wrap. */
static void time_batch(struct fr_generator *gen, operation_fn *operation, u8 *fixed, double *times)
{
	static struct secret secrets[BATCH];

	fastrand_bytes(secrets, sizeof(secrets));
	fastrand_bytes(fixed, BATCH);
	for (size_t i = 0; i < BATCH; i++) {
		/* Masks, since a branch would treat the two classes' memory differently. */
		u8 mask = -(fixed[i] &= 1);

		for (size_t n = 0; n < sizeof(secrets->key); n++)
			secrets[i].key[n] &= ~mask;
		for (size_t n = 0; n < sizeof(secrets->iv); n++)
			secrets[i].iv[n] |= mask;
	}
	for (size_t i = 0; i < BATCH; i++) {
		double start = now_ns();

		operation(gen, &secrets[i]);
		times[i] = now_ns() - start;
	}
}

static void add_sample(struct moments *moments, double value)
{
	double distance = value - moments->mean;

	moments->mean += distance / ++moments->count;
	moments->squares += distance * (value - moments->mean);
}

static double welch_t(const struct moments *a, const struct moments *b)
{
	double variance =
		a->squares / (a->count - 1) / a->count + b->squares / (b->count - 1) / b->count;

	return fabs(a->mean - b->mean) / sqrt(variance);
}

static int ascending(const void *a, const void *b)
{
	return (*(const double *)a > *(const double *)b) -
	       (*(const double *)a < *(const double *)b);
}

/* Each batch has its own cutoffs and baseline, since a machine's speed drifts. */
static double largest_t(struct fr_generator *gen, operation_fn *operation, long batches)
{
	static double times[BATCH], sorted[BATCH];
	struct moments moments[TESTS][2] = { 0 };
	static u8 fixed[BATCH];
	double largest = 0;

	while (batches--) {
		time_batch(gen, operation, fixed, times);
		qsort(memcpy(sorted, times, sizeof(times)), BATCH, sizeof(*sorted), ascending);
		for (size_t test = 0; test < TESTS; test++) {
			double cutoff = sorted[(size_t)(kept_shares[test] * BATCH)];

			for (size_t i = 0; i < BATCH; i++)
				if (times[i] <= cutoff)
					add_sample(&moments[test][fixed[i]], times[i] - cutoff);
		}
	}
	for (size_t test = 0; test < TESTS; test++)
		largest = fmax(largest, welch_t(&moments[test][0], &moments[test][1]));
	return largest;
}

static bool check(const struct fr_builtin *builtin, long batches)
{
	static const char *const names[FR_CIPHER_KINDS] = {
		[FR_CIPHER_AES] = "aes256",
		[FR_CIPHER_CHACHA20] = "chacha20",
		[FR_CIPHER_BLAKE3] = "blake3",
	};
	double cipher, generator, control;
	struct fr_generator gen;
	const char *failure;
	int retries = 2;

	out_len = builtin->needs ? VECTOR_LEN : PORTABLE_LEN;
	fr_generator_init(&gen, fr_algorithm_find(names[builtin->ops->kind]), builtin->ops, NULL);
	/* Noise can hide the control. The real tests get as many runs as it took to show it. */
	while ((control = largest_t(&gen, run_leaky_cipher, batches)) <= THRESHOLD && retries--)
		batches *= 3;
	cipher = largest_t(&gen, run_cipher, batches);
	generator = largest_t(&gen, run_generator, batches);
	failure = fmax(cipher, generator) > THRESHOLD ? "LEAKS" :
		  control <= THRESHOLD		      ? "INCONCLUSIVE: the control was missed" :
							NULL;
	printf("%-20s %8.1f %10.1f %14.1f  %s\n", builtin->ops->name, cipher, generator, control,
	       failure ?: "no leak seen");
	fflush(stdout);
	return !failure;
}

int main(int argc, char **argv)
{
	long batches = argc == 2 ? strtol(argv[1], NULL, 10) / BATCH : 0;
	bool passed = true;

	if (batches < 1)
		errx(2, "give the number of runs for each figure, at least %d", BATCH);
	printf("Largest |t| in %ld runs or more; over %d is a leak\n", batches * BATCH, THRESHOLD);
	printf("%-20s %8s %10s %14s\n", "Implementation", "Cipher", "Generator", "Leaky control");
	for (const struct fr_builtin *builtin = fr_builtins; builtin->ops; builtin++) {
		if (fr_builtin_runs_on(builtin, fr_cpu_features()))
			passed &= check(builtin, batches);
		else
			printf("%-20s skipped: this CPU cannot run it\n", builtin->ops->name);
	}
	return !passed;
}
