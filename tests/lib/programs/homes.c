// SPDX-License-Identifier: MIT
/* Threads that cannot have their home in the table of handles. */
#include "lib/claim.h"
#include "lib/thread.h"
#include "support.h"

#define THREADS 100

static pthread_barrier_t all_drawn;

static void *draw_with_state(void *unused)
{
	for (int i = 0; i < 1000; i++)
		draw_and_record(NULL, 16);
	require(!(status_of(NULL).flags & FASTRAND_STATUS_STATELESS));
	pthread_barrier_wait(&all_drawn);
	return unused;
}

static void every_home_is_taken(void)
{
	pthread_t threads[THREADS];
	long settled = 0;

	for (size_t i = 0; i < FR_ARRAY_SIZE(fr_homes); i++)
		fr_homes[i].rng.thread = 1;
	pthread_barrier_init(&all_drawn, NULL, THREADS);
	for (int round = 0; round < 3; round++) {
		for (size_t i = 0; i < THREADS; i++)
			threads[i] = start_thread(draw_with_state, NULL);
		for (size_t i = 0; i < THREADS; i++)
			pthread_join(threads[i], NULL);
		require(count_states(" rd") == 0);
		require(round < 2 || status_kib("VmData:") == settled);
		settled = status_kib("VmData:");
	}
}

static void *stop_in_mid_call(void *unused)
{
	draw_and_record(NULL, 16);
	/* A frame on some other stack. */
	require(fr_claim(fr_thread_rng(), 0, (uintptr_t)&all_drawn));
	pthread_barrier_wait(&all_drawn);
	for (;;)
		pause();
	return unused;
}

/* libc gives the child's new thread the stack, and so the pointer, of the one that vanished. */
static void a_child_reuses_a_vanished_threads_home(void)
{
	pid_t child;

	pthread_barrier_init(&all_drawn, NULL, 2);
	start_thread(stop_in_mid_call, NULL);
	pthread_barrier_wait(&all_drawn);
	child = fork();
	if (!child) {
		pthread_barrier_init(&all_drawn, NULL, 1);
		run_thread(draw_with_state, NULL);
		require(status_kib("VmLck:") == 0);
		_exit(0);
	}
	require_success_of(child);
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		SCENARIO(every_home_is_taken),
		SCENARIO(a_child_reuses_a_vanished_threads_home),
		{ 0 },
	};

	return run_scenario(scenarios, argc, argv);
}
