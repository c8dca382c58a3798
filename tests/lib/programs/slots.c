// SPDX-License-Identifier: MIT
/* The threads' slots: their cache and arena, a lost MADV_WIPEONFORK, and the tick's place. */
#include <fcntl.h>
#include <linux/sched.h>
#include <sched.h>
#include <signal.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include "lib/draw/claim.h"
#include "lib/draw/memory.h"
#include "lib/draw/thread.h"
#include "mock.h"
#include "support.h"

#define THREADS 600
#define KEEP_ON_FORK 19 /* MADV_KEEPONFORK */

static pthread_barrier_t all_drawn, counted;
static _Atomic int stateless_threads;

static void *draw_and_wait(void *unused)
{
	for (int i = 0; i < 20; i++)
		draw_and_record(NULL, 16);
	stateless_threads += !!(status_of(NULL).flags & FASTRAND_STATUS_STATELESS);
	pthread_barrier_wait(&all_drawn);
	pthread_barrier_wait(&counted);
	return unused;
}

/* Returns how many mappings held the states while all were alive. */
static int run_threads_together(size_t count)
{
	static pthread_t threads[THREADS];
	int mappings;

	pthread_barrier_init(&all_drawn, NULL, count + 1);
	pthread_barrier_init(&counted, NULL, count + 1);
	for (size_t i = 0; i < count; i++) {
		pthread_attr_t small;

		require(!pthread_attr_init(&small) && !pthread_attr_setstacksize(&small, 1 << 17));
		require(!pthread_create(threads + i, &small, draw_and_wait, NULL));
	}
	pthread_barrier_wait(&all_drawn);
	mappings = count_states(" rd");
	pthread_barrier_wait(&counted);
	for (size_t i = 0; i < count; i++)
		pthread_join(threads[i], NULL);
	return mappings;
}

static void every_entry_of_the_cache_is_taken(void)
{
	static struct fastrand_rng others[FR_ARRAY_SIZE(fr_slot_cache)];

	for (uintptr_t thread = 1; thread < 100000; thread++) {
		struct fastrand_rng **entry = fr_cache_entry(thread);

		*entry = &others[entry - fr_slot_cache];
		(*entry)->thread = thread;
	}
	run_threads_together(100);
	require(!stateless_threads);
	for (size_t i = 0; i < FR_ARRAY_SIZE(fr_slot_cache); i++)
		require(fr_slot_cache[i] == &others[i]);
}

static void a_thread_costs_no_mapping_and_slots_are_reused(void)
{
	long settled;

	refuse_system_call(SYS_mlock, EPERM);
	require(run_threads_together(THREADS) <= 5);
	settled = status_kib("VmData:");
	require(run_threads_together(THREADS) <= 5);
	require(status_kib("VmData:") <= settled && !stateless_threads);
}

static void beyond_a_strict_sandboxs_slots_the_kernel_serves(void)
{
	fastrand_enter_strict_sandbox();
	run_threads_together(THREADS);
	require(stateless_threads == THREADS - 256);
}

static void in_a_sandbox_only_a_busy_thread_takes_a_slot(void)
{
	fastrand_enter_sandbox();
	for (mock.seconds = 1; mock.seconds < 100; mock.seconds++)
		draw_and_record(NULL, 16);
	require(!fr_existing_thread_rng());
	for (int i = 0; i < 20; i++)
		draw_and_record(NULL, 16);
	require(fr_existing_thread_rng()->state->seeds == 1);
}

static struct fastrand_rng *vanished;

static void *stop_in_mid_call(void *unused)
{
	draw_and_record(NULL, 16);
	vanished = fr_thread_rng();
	/* A frame on some other stack. */
	require(fr_claim(vanished, 0, (uintptr_t)&all_drawn));
	pthread_barrier_wait(&all_drawn);
	for (;;)
		pause();
	return unused;
}

static void *draw_from_the_vanished_threads_slot(void *unused)
{
	draw_and_record(NULL, 16);
	require(fr_thread_rng() == vanished);
	require(!(status_of(NULL).flags & FASTRAND_STATUS_STATELESS));
	return unused;
}

static void a_child_reuses_a_vanished_threads_slot(void)
{
	pid_t child;

	pthread_barrier_init(&all_drawn, NULL, 2);
	start_thread(stop_in_mid_call, NULL);
	pthread_barrier_wait(&all_drawn);
	child = fork();
	if (!child) {
		run_thread(draw_from_the_vanished_threads_slot, NULL);
		_exit(0);
	}
	require_success_of(child);
}

/* What CRIU's restore does to a process, as far as the library can see. */
static void restore(struct fastrand_rng *rng)
{
	const struct fastrand_rng *handle = rng ? rng : fr_thread_rng();

	require(!madvise((u8 *)handle->state - FR_DEFAULT_BUFFER_SIZE,
			 fr_state_size(FR_DEFAULT_BUFFER_SIZE), KEEP_ON_FORK));
	mock.seconds++;
}

static void copy_after_a_restore(struct fastrand_rng *rng, pid_t (*copy)(void))
{
	static const int draws_between[] = { 0, 1, 100 };

	mock.seconds++;
	for (size_t i = 0; i < FR_ARRAY_SIZE(draws_between); i++) {
		pid_t child;

		for (int draws = 0; draws < 100; draws++)
			draw_and_record(rng, 16);
		restore(rng);
		for (int draws = 0; draws < draws_between[i]; draws++)
			draw_and_record(rng, 16);
		child = copy();
		for (int draws = 0; draws < 100; draws++)
			draw_and_record(rng, 16);
		if (!child)
			_exit(0);
		require_success_of(child);
	}
}

static int ask_kernel(void *context, void *out, size_t len)
{
	(void)context;
	return syscall(SYS_getrandom, out, len, 0) != (long)len;
}

static void a_restored_process_repeats_nothing_in_a_raw_clone(void)
{
	struct fastrand_options options = FASTRAND_OPTIONS_INIT;
	struct fastrand_rng *with_callback;

	options.entropy = ask_kernel;
	require(!fastrand_rng_new(&with_callback, &options, NULL, 0));
	copy_after_a_restore(NULL, raw_clone);
	copy_after_a_restore(new_instance(0), raw_clone);
	copy_after_a_restore(with_callback, raw_clone);
	fastrand_enter_sandbox();
	copy_after_a_restore(NULL, raw_clone);
}

static void in_a_strict_sandbox_a_restored_process_repeats_nothing_in_a_fork(void)
{
	fastrand_enter_strict_sandbox();
	copy_after_a_restore(NULL, fork);
}

static void require_tick_in_place(bool with_guard)
{
	const struct fr_witnesses *witnesses = &fr_thread_rng()->witnesses;
	u64 before, after;

	usleep(20000);
	draw_and_record(NULL, 4096);
	require(witnesses->tick != &fr_still_tick);
	require(fr_watches_vmclock(witnesses) ||
		(witnesses->words[1] != &fr_still_word) == with_guard);
	require(!fr_read_tick(&before));
	usleep(20000);
	after = fr_tick_value(witnesses->tick);
	require(after > before && !fr_read_tick(&before) && after <= before);
}

static void the_tick_is_found_in_and_out_of_a_time_namespace(void)
{
	int outside = open("/proc/self/ns/time", O_RDONLY);
	pid_t child;

	if (!getauxval(AT_SYSINFO_EHDR) || unshare(CLONE_NEWTIME))
		skipped("there is no vDSO, or no time namespace can be made here");
	require_tick_in_place(false);
	child = fork();
	if (!child) {
		require_tick_in_place(true);
		draw_and_record(NULL, 16);
		require(!setns(outside, CLONE_NEWTIME));
		draw_and_record(NULL, 16);
		require_tick_in_place(false);
		_exit(0);
	}
	require_success_of(child);
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		SCENARIO(every_entry_of_the_cache_is_taken),
		SCENARIO(a_thread_costs_no_mapping_and_slots_are_reused),
		SCENARIO(beyond_a_strict_sandboxs_slots_the_kernel_serves),
		SCENARIO(in_a_sandbox_only_a_busy_thread_takes_a_slot),
		SCENARIO(a_child_reuses_a_vanished_threads_slot),
		SCENARIO(a_restored_process_repeats_nothing_in_a_raw_clone),
		SCENARIO(in_a_strict_sandbox_a_restored_process_repeats_nothing_in_a_fork),
		SCENARIO(the_tick_is_found_in_and_out_of_a_time_namespace),
		{ 0 },
	};

	return run_scenario(scenarios, argc, argv);
}
