// SPDX-License-Identifier: MIT
/* Threads, from their first call to their end. Also built with ThreadSanitizer. */
#include "support.h"

#define THREADS 8

static pthread_barrier_t all_started;

static void *draw_much(void *alphabet)
{
	struct fastrand_rng *rng;
	uint8_t uuid[FASTRAND_UUID_SIZE];
	char text[16];

	pthread_barrier_wait(&all_started);
	draw_and_record(NULL, 16);
	rng = new_instance(0);
	for (size_t i = 0; i < 1000; i++) {
		draw_and_record(i % 2 ? rng : NULL, i % 101 ? 16 : 4096);
		require(fastrand_nanoid(text, sizeof(text), alphabet, 15) == 15);
		fastrand_uuid7(uuid);
	}
	require(!fastrand_rng_reseed(NULL, NULL, 0) && !fastrand_selftest(NULL, NULL));
	require(!(status_of(NULL).flags & FASTRAND_STATUS_STATELESS));
	fastrand_rng_free(rng);
	return NULL;
}

static void threads_that_race_from_the_start_repeat_nothing(void)
{
	struct fastrand_alphabet *alphabet;
	pthread_t threads[THREADS];

	require(!fastrand_alphabet_new(&alphabet, "abc", NULL, 0));
	pthread_barrier_init(&all_started, NULL, THREADS);
	for (size_t i = 0; i < THREADS; i++)
		threads[i] = start_thread(draw_much, alphabet);
	for (size_t i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);
	fastrand_alphabet_free(alphabet);
}

static void *draw_from_shared(void *rng)
{
	uint8_t previous[FASTRAND_UUID_SIZE] = { 0 }, uuid[FASTRAND_UUID_SIZE];

	pthread_barrier_wait(&all_started);
	for (size_t i = 0; i < 100000; i++) {
		draw_and_record(rng, i % 1001 ? 16 : 2048);
		if (i % 10007 == 0)
			require(!fastrand_rng_reseed(rng, &i, sizeof(i)));
		if (i % 16)
			continue;
		/* The first 8 bytes and the next 10 bits are the time and the counter. */
		fastrand_rng_uuid7(rng, uuid);
		require(memcmp(previous, uuid, 10) < 0);
		memcpy(previous, uuid, sizeof(uuid));
	}
	return NULL;
}

static void run_together(void *(*run)(void *), void *argument)
{
	pthread_t other;

	pthread_barrier_init(&all_started, NULL, 2);
	other = start_thread(run, argument);
	run(argument);
	pthread_join(other, NULL);
}

static void threads_that_share_an_instance_repeat_nothing(void)
{
	struct fastrand_rng *rng = new_instance(0);

	run_together(draw_from_shared, rng);
	fastrand_rng_free(rng);
}

#define SHARED_WORDS 200000
static _Atomic uint64_t sum_of_words;

static void *draw_from_seeded(void *rng)
{
	pthread_barrier_wait(&all_started);
	for (size_t got = 0; got < SHARED_WORDS;) {
		uint64_t word = 1;
		int err = fastrand_rng_fill(rng, &word, sizeof(word));

		require(!err || (err == -EBUSY && !word));
		if (!err)
			record(&word, sizeof(word));
		sum_of_words += word;
		got += !err;
	}
	return NULL;
}

static void a_shared_seeded_instance_gives_each_word_once(void)
{
	struct fastrand_rng *twin = new_seeded();

	run_together(draw_from_seeded, new_seeded());
	for (size_t i = 0; i < 2 * (size_t)SHARED_WORDS; i++)
		sum_of_words -= fastrand_rng_u64(twin);
	require(sum_of_words == 0);
}

static void *draw_for_ever(void *unused)
{
	pthread_barrier_wait(&all_started);
	for (;;)
		require(fastrand_u64());
	return unused;
}

/* At exit the library's destructor frees the states, under the feet of threads that still run. */
static void exit_leaves_other_threads_drawing(void)
{
	for (int i = 0; i < 40; i++) {
		pid_t child = fork();

		if (!child) {
			pthread_barrier_init(&all_started, NULL, 4);
			for (int thread = 0; thread < 3; thread++)
				start_thread(draw_for_ever, NULL);
			pthread_barrier_wait(&all_started);
			usleep(1000);
			exit(0);
		}
		require_success_of(child);
	}
}

static pthread_key_t late_key;

/* Sets its key again, so as to run in every round of destructors. */
static void draw_in_destructor(void *value)
{
	draw_and_record(NULL, 16);
	pthread_setspecific(late_key, value);
}

static void *draw_once(void *late_value)
{
	draw_and_record(NULL, 16);
	if (late_value)
		pthread_setspecific(late_key, late_value);
	return NULL;
}

static void require_no_leak(void *late_value)
{
	long before, locked;

	run_thread(draw_once, late_value);
	before = status_kib("VmData:");
	locked = status_kib("VmLck:");
	for (int i = 0; i < 300; i++)
		run_thread(draw_once, late_value);
	require(status_kib("VmData:") == before);
	require(status_kib("VmLck:") == locked);
}

static void thread_churn_leaks_nothing(void)
{
	require_no_leak(NULL);
}

static void a_later_destructor_may_draw(void)
{
	require(!pthread_key_create(&late_key, draw_in_destructor));
	require_no_leak(&late_key);
}

static void *draw_while_cancelled(void *finished)
{
	pthread_cancel(pthread_self());
	draw_and_record(NULL, 16);
	draw_and_record(NULL, 4096);
	fastrand_rng_reseed(NULL, NULL, 0);
	*(bool *)finished = true;
	pthread_testcancel();
	require(!"cancelled");
	return NULL;
}

static void no_call_is_a_cancellation_point(void)
{
	bool finished = false;

	run_thread(draw_while_cancelled, &finished);
	require(finished);
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		SCENARIO(threads_that_race_from_the_start_repeat_nothing),
		SCENARIO(threads_that_share_an_instance_repeat_nothing),
		SCENARIO(a_shared_seeded_instance_gives_each_word_once),
		SCENARIO(exit_leaves_other_threads_drawing),
		SCENARIO(thread_churn_leaks_nothing),
		SCENARIO(a_later_destructor_may_draw),
		SCENARIO(no_call_is_a_cancellation_point),
		{ 0 },
	};

	return run_scenario(scenarios, argc, argv);
}
