// SPDX-License-Identifier: MIT
/*
 * RAND_add() in one thread must reach the output of all, and of every child. So a reseed leaves
 * output that depends on its input in `carry`, and each other generator takes that in when it next
 * draws. Nothing waits, and a fork can come at any point.
 */
#include "dropin/provider/draw.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "dropin/tally.h"
#include "fastrand.h"

#define CARRY_WORDS 8
#define LEAST_STRENGTH 128
#define MOST_STRENGTH 256

static _Atomic uint32_t carry[CARRY_WORDS];
/* Rises after `carry` has changed. A thread's generator is up to date if it has seen this value. */
static atomic_uint epoch;
static _Thread_local unsigned int seen_epoch;

/* The child's generator starts afresh, without what its parent was given. */
static void forget_epoch(void)
{
	if (epoch)
		seen_epoch = 0;
}

void draw_watch_forks(void)
{
	pthread_atfork(NULL, NULL, forget_epoch);
}

/* The library can choose its algorithm from the environment, and AES has three key sizes. */
unsigned int generator_strength(void)
{
	static atomic_uint known;
	struct fastrand_status status = FASTRAND_STATUS_INIT;

	if (!known && !fastrand_get_status(&status))
		known = strncmp(status.algorithm, "aes", 3) ? MOST_STRENGTH :
							      atoi(status.algorithm + 3);
	return known ? known : LEAST_STRENGTH;
}

int check_strength(unsigned int strength)
{
	return strength <= LEAST_STRENGTH || strength <= generator_strength() ? 0 : -ERANGE;
}

__attribute__((noinline)) static int take_in_carry(unsigned int current)
{
	uint32_t input[CARRY_WORDS];
	int error;

	for (size_t i = 0; i < CARRY_WORDS; i++)
		input[i] = carry[i];
	error = fastrand_rng_reseed(NULL, input, sizeof(input));
	explicit_bzero(input, sizeof(input));
	if (!error)
		seen_epoch = current;
	return error;
}

int draw_bytes(const struct request *request)
{
	uint64_t flags = request->prediction_resistance ? FASTRAND_PREDICTION_RESISTANCE : 0;
	size_t additional_len = request->additional ? request->additional_len : 0;
	unsigned int current = epoch;
	int error = check_strength(request->strength);

	if (!error && current && current != seen_epoch)
		error = take_in_carry(current);
	if (!error && (flags || additional_len))
		error = fastrand_rng_request(NULL, request->out, request->len, request->additional,
					     additional_len, flags);
	else if (!error)
		error = fastrand_fill(request->out, request->len);
	if (!error)
		tally_add(ROUTE_OPENSSL, request->len);
	return error;
}

int reseed_every_thread(const void *input, size_t len)
{
	uint32_t digest[CARRY_WORDS];
	int error = fastrand_rng_reseed(NULL, input, input ? len : 0);

	if (!error)
		error = fastrand_fill(digest, sizeof(digest));
	if (error)
		return error;
	for (size_t i = 0; i < CARRY_WORDS; i++)
		carry[i] ^= digest[i];
	explicit_bzero(digest, sizeof(digest));
	while (!++epoch) /* 0 stands for no reseed at all */
		;
	return 0;
}

unsigned int reseed_count(void)
{
	return epoch;
}
