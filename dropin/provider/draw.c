// SPDX-License-Identifier: MIT
/*
 * RAND_add() in one thread must reach the output of all, and of every child. So a reseed leaves
 * output that depends on its input in `carry`, and each other generator takes that in when it next
 * draws. Nothing waits, and a fork can come at any point.
 */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "dropin/provider/provider.h"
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

__attribute__((constructor)) static void load(void)
{
	fastrand_enter_sandbox();
	tally_attach(PART_PROVIDER);
	pthread_atfork(NULL, NULL, forget_epoch);
}

static int outcome(const struct provider *provider, int error)
{
	switch (error) {
	case 0:
		return 1;
	case -ENOSYS:
	case -EPERM:
		return raise_error(provider, "the getrandom system call is missing or refused");
	case -ETIME:
		return raise_error(provider, "the clock cannot be read");
	case -EBADMSG:
		return raise_error(provider, "a cipher failed its self-test");
	default:
		return raise_error(provider, "a buffer is missing, or an input is over 1 GiB");
	}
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

int check_strength(const struct provider *provider, unsigned int strength)
{
	return strength <= LEAST_STRENGTH || strength <= generator_strength() ||
	       raise_error(provider, "the generator is weaker than the strength asked for");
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

int draw_bytes(const struct provider *provider, void *out, size_t len, bool prediction_resistance,
	       const void *additional, size_t additional_len)
{
	uint64_t flags = prediction_resistance ? FASTRAND_PREDICTION_RESISTANCE : 0;
	unsigned int current = epoch;
	int error = current && current != seen_epoch ? take_in_carry(current) : 0;

	if (!error && (flags || (additional && additional_len)))
		error = fastrand_rng_request(NULL, out, len, additional,
					     additional ? additional_len : 0, flags);
	else if (!error)
		error = fastrand_fill(out, len);
	if (error)
		return outcome(provider, error);
	tally_add(ROUTE_OPENSSL, len);
	return 1;
}

int reseed_every_thread(const struct provider *provider, const void *input, size_t len)
{
	uint32_t digest[CARRY_WORDS];
	int error = fastrand_rng_reseed(NULL, input, input ? len : 0);

	if (!error)
		error = fastrand_fill(digest, sizeof(digest));
	if (error)
		return outcome(provider, error);
	for (size_t i = 0; i < CARRY_WORDS; i++)
		carry[i] ^= digest[i];
	explicit_bzero(digest, sizeof(digest));
	while (!++epoch) /* 0 stands for no reseed at all */
		;
	return 1;
}

unsigned int reseed_count(void)
{
	return epoch;
}
