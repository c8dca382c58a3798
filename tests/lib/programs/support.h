/* SPDX-License-Identifier: MIT */
/* What the library's test programs share. Each runs one scenario in a process of its own. */
#ifndef TESTS_LIB_SUPPORT_H
#define TESTS_LIB_SUPPORT_H

#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "fastrand.h"

#define require(condition) ((condition) ? (void)0 : failed(__FILE__, __LINE__, #condition))
__attribute__((__noreturn__)) void failed(const char *file, int line, const char *condition);
__attribute__((__noreturn__)) void skipped(const char *reason);

struct scenario {
	const char *name;
	void (*run)(void);
};

/* clang-format off */
#define SCENARIO(function) { #function, function }
/* clang-format on */

/* "PROGRAM NAME" runs a scenario, and "PROGRAM --list" names them. The list ends with zeros. */
int run_scenario(const struct scenario *scenarios, int argc, char **argv);

/*
 * Records output, from any thread, signal handler or child. After the scenario, no 8 bytes that
 * were recorded may be zero or come twice. @len is a multiple of 8.
 */
void record(const void *output, size_t len);

pthread_t start_thread(void *(*run)(void *), void *argument);
void run_thread(void *(*run)(void *), void *argument);
void require_success_of(pid_t child);
/* No handler of pthread_atfork runs, and libc does not know. */
pid_t raw_clone(void);

/* From now on the system call gives @error, or does nothing if that is 0. */
void refuse_system_call(int number, int error);

/* A figure of /proc/self/status, such as "VmSize:". */
long status_kib(const char *name);

/* How many mappings have all of the kernel's flags "wf" (wipe on fork), "dd" and @flag. */
int count_states(const char *flag);

/* Inline, since one program only loads the library. */
static inline void draw_and_record(struct fastrand_rng *rng, size_t len)
{
	uint8_t output[4096] = { 0 };

	require(len <= sizeof(output));
	fastrand_rng_bytes(rng, output, len);
	record(output, len);
}

static inline struct fastrand_status status_of(struct fastrand_rng *rng)
{
	struct fastrand_status status = FASTRAND_STATUS_INIT;

	require(!fastrand_rng_get_status(rng, &status));
	return status;
}

static inline struct fastrand_rng *new_instance(size_t buffer_size)
{
	struct fastrand_options options = FASTRAND_OPTIONS_INIT;
	struct fastrand_rng *rng;

	options.buffer_size = buffer_size;
	require(!fastrand_rng_new(&rng, &options, NULL, 0));
	return rng;
}

static inline struct fastrand_rng *new_seeded(void)
{
	struct fastrand_options options = FASTRAND_OPTIONS_INIT;
	struct fastrand_rng *rng;

	options.seed = "example";
	options.seed_len = 7;
	require(!fastrand_rng_new(&rng, &options, NULL, 0));
	return rng;
}

static inline void use_every_call(struct fastrand_rng *rng)
{
	static uint8_t big[100000];
	struct fastrand_witnesses witnesses = { .size = sizeof(witnesses) };
	char text[FASTRAND_NANOID_SIZE(21)];
	int err;

	for (size_t len = 0; len < sizeof(big); len = len * 2 + 1)
		fastrand_rng_bytes(rng, big, len);
	for (int i = 0; i < 2000; i++)
		fastrand_rng_below(rng, 1000);
	fastrand_rng_shuffle(rng, big, 1000, 3);
	fastrand_rng_uuid7(rng, big);
	require(fastrand_rng_nanoid(rng, text, sizeof(text), NULL, 21) == 21);
	require(!fastrand_rng_token(rng, text, FASTRAND_TOKEN_SIZE));
	require(!fastrand_rng_request(rng, big, 16, "more", 4, FASTRAND_PREDICTION_RESISTANCE));
	require(!fastrand_rng_reseed(rng, "more", 4));
	err = fastrand_rng_get_witnesses(rng, &witnesses);
	require(err == -ENOTSUP || (!err && !(status_of(rng).flags & FASTRAND_STATUS_STATELESS)));
}

#endif
