// SPDX-License-Identifier: MIT
/* Copies of a process, and processes that are short of something. */
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#include "support.h"

/* Children and grandchildren, each made while the buffer is full. */
static void draw_in_family(struct fastrand_rng *rng, pid_t (*copy)(void), int generations)
{
	draw_and_record(rng, 16);
	for (int i = 0; generations && i < 3; i++) {
		pid_t child = copy();

		if (!child) {
			draw_in_family(rng, copy, generations - 1);
			_exit(0);
		}
		require_success_of(child);
	}
	draw_and_record(rng, 256);
	draw_and_record(rng, 4096);
}

static void fork_repeats_nothing(void)
{
	draw_in_family(NULL, fork, 2);
	draw_in_family(new_instance(0), fork, 2);
	draw_in_family(new_instance(65536), fork, 2);
}

static void raw_clone_repeats_nothing(void)
{
	draw_in_family(NULL, raw_clone, 2);
	draw_in_family(new_instance(0), raw_clone, 2);
}

static void require_safe_without_state(void)
{
	raw_clone_repeats_nothing();
	require(status_of(NULL).flags & FASTRAND_STATUS_STATELESS);
	require(status_of(new_instance(0)).flags & FASTRAND_STATUS_STATELESS);
}

static void wipe_on_fork_is_refused(void)
{
	refuse_system_call(SYS_madvise, EINVAL);
	require_safe_without_state();
}

static void wipe_on_fork_is_silently_ignored(void)
{
	refuse_system_call(SYS_madvise, 0);
	require_safe_without_state();
}

static void shuffle_33(int signal)
{
	uint8_t items[33] = { 0 };

	(void)signal;
	fastrand_rng_shuffle(new_seeded(), items, sizeof(items), 1);
}

/* The positions are too small for the search of residue.c. A handler has a stack of its own. */
static void a_shuffle_leaves_no_positions_on_the_stack(void)
{
	static uint8_t memory[1 << 16];
	stack_t stack = { .ss_sp = memory, .ss_size = sizeof(memory) };
	struct sigaction action = { .sa_handler = shuffle_33, .sa_flags = SA_ONSTACK };
	struct fastrand_rng *twin = new_seeded();
	uint64_t positions[8];

	require(!sigaltstack(&stack, NULL) && !sigaction(SIGUSR1, &action, NULL) &&
		!raise(SIGUSR1));
	for (size_t i = 0; i < 8; i++)
		positions[i] = fastrand_rng_below(twin, 33 - i);
	require(!memmem(memory, sizeof(memory), positions, sizeof(positions)));
}

static void a_seeded_instance_carries_on_in_a_child(void)
{
	struct fastrand_rng *rng = new_seeded(), *twin;
	pid_t child;

	require(fastrand_rng_u64(rng) == 0xcc425fbbc07a4f19);
	child = fork();
	if (!child) {
		twin = new_seeded();
		require(!fastrand_rng_skip(twin, 8));
		for (int i = 0; i < 10000; i++)
			require(fastrand_rng_u64(rng) == fastrand_rng_u64(twin));
		_exit(0);
	}
	require_success_of(child);
}

static void *draw_without_memory(void *unused)
{
	struct rlimit usual, none;
	struct fastrand_rng *rng;
	char error[FASTRAND_ERROR_SIZE];

	require(!getrlimit(RLIMIT_AS, &usual));
	none = (struct rlimit){ 0, usual.rlim_max };
	require(!setrlimit(RLIMIT_AS, &none));
	errno = EDOM;
	draw_and_record(NULL, 16);
	require(errno == EDOM);
	draw_in_family(NULL, raw_clone, 1);
	require(status_of(NULL).flags & FASTRAND_STATUS_STATELESS);
	require(fastrand_rng_new(&rng, NULL, error, sizeof(error)) == -ENOMEM);
	require(!rng && !strcmp(error, "out of memory"));

	require(!setrlimit(RLIMIT_AS, &usual));
	require(!(status_of(NULL).flags & FASTRAND_STATUS_STATELESS));
	return unused;
}

static void no_memory_for_the_first_slot(void)
{
	run_thread(draw_without_memory, NULL);
}

static void no_descriptor_is_free(void)
{
	struct rlimit limit = { 0, 0 };

	require(!setrlimit(RLIMIT_NOFILE, &limit));
	draw_in_family(NULL, fork, 1);
}

static void errno_is_kept(void)
{
	refuse_system_call(SYS_mlock, EPERM);
	errno = EDOM;
	use_every_call(NULL);
	fastrand_rng_free(new_instance(0));
	require(errno == EDOM);
}

static void *draw_and_wait(void *barrier)
{
	draw_and_record(NULL, 8);
	pthread_barrier_wait(barrier);
	pthread_barrier_wait(barrier);
	return NULL;
}

/* The limit falls after the library is loaded, and privilege would lift it. */
static void an_eighth_of_the_lock_limit_is_taken(void)
{
	const long limit_kib = 64 * (sysconf(_SC_PAGESIZE) / 1024);
	const struct rlimit limit = { limit_kib << 10, limit_kib << 10 };
	pthread_barrier_t barrier;
	pthread_t threads[64];

	if (setrlimit(RLIMIT_MEMLOCK, &limit) || (!getuid() && setuid(65534)))
		skipped("the lock limit cannot be set here");
	for (int round = 0; round < 2; round++) {
		struct fastrand_rng *instance = new_instance(65536);

		pthread_barrier_init(&barrier, NULL, 65);
		for (size_t i = 0; i < 64; i++)
			threads[i] = start_thread(draw_and_wait, &barrier);
		pthread_barrier_wait(&barrier);
		require(!(status_of(instance).flags & FASTRAND_STATUS_MEMORY_LOCKED));
		require(status_kib("VmLck:") > 0 && status_kib("VmLck:") <= limit_kib / 8);
		pthread_barrier_wait(&barrier);
		for (size_t i = 0; i < 64; i++)
			pthread_join(threads[i], NULL);
		fastrand_rng_free(instance);
	}
}

static bool heap_is_forbidden;

#define GUARD(name, parameters, arguments)                               \
	void *__libc_##name parameters;                                  \
	__attribute__((__visibility__("default"))) void *name parameters \
	{                                                                \
		require(!heap_is_forbidden);                             \
		return __libc_##name arguments;                          \
	}
GUARD(malloc, (size_t size), (size))
GUARD(calloc, (size_t count, size_t size), (count, size))

static void only_the_first_call_maps_memory(void)
{
	long before, page_kib = sysconf(_SC_PAGESIZE) / 1024;

	heap_is_forbidden = true;
	before = status_kib("VmData:");
	fastrand_u32();
	require(status_kib("VmData:") - before == 128 * (page_kib > 8 ? page_kib : 8));
	heap_is_forbidden = false;

	/* So that even a short-lived mapping shows. */
	refuse_system_call(SYS_munmap, EPERM);
	heap_is_forbidden = true;
	before = status_kib("VmData:");
	use_every_call(NULL);
	require(status_kib("VmData:") == before);
	heap_is_forbidden = false;
}

static void state_is_locked_and_not_dumped(void)
{
	static char probe[8192];
	pid_t child;

	if (mlock(probe, sizeof(probe)) || munlock(probe, sizeof(probe)))
		skipped("no memory may be locked here");
	require(count_states(" lo") == 0);
	require(status_of(NULL).flags & FASTRAND_STATUS_MEMORY_LOCKED);
	require(count_states(" lo") == 1);
	child = fork();
	if (!child) {
		require(count_states(" lo") == 0);
		fastrand_u32();
		require(count_states(" lo") == 1);
		_exit(0);
	}
	require_success_of(child);
}

static void a_refused_lock_is_reported(void)
{
	refuse_system_call(SYS_mlock, ENOMEM);
	draw_and_record(NULL, 16);
	require(!(status_of(NULL).flags & FASTRAND_STATUS_MEMORY_LOCKED));
	require(strstr(status_of(NULL).caveats, "swap"));
	require(count_states(" rd") == 1);
}

static void freed_instances_leave_nothing(void)
{
	long before;

	fastrand_rng_free(new_instance(0));
	before = status_kib("VmData:");
	for (size_t size = 64; size <= 65536; size += 331) {
		struct fastrand_rng *rng = new_instance(size);

		draw_and_record(rng, 16);
		fastrand_rng_free(rng);
	}
	require(status_kib("VmData:") <= before);
}

/* One small file is mapped over and over, so that this needs little memory. */
static void a_call_may_be_over_4_gib(void)
{
	const uint64_t window = 1 << 24, body = 1ULL << 32, tail = 4096;
	const int access = PROT_READ | PROT_WRITE;
	int file = memfd_create("window", 0);
	uint8_t *out;

	if (sizeof(size_t) < 8)
		skipped("addresses have 32 bits");
	out = mmap(NULL, (size_t)(body + tail), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	require(out != MAP_FAILED && !ftruncate(file, window) &&
		!mprotect(out + body, tail, access));
	for (uint64_t at = 0; at < body; at += window)
		require(mmap(out + at, window, access, MAP_SHARED | MAP_FIXED | MAP_POPULATE, file,
			     0) == out + at);
	fastrand_bytes(out, (size_t)(body + tail));
	record(out + body - tail, 2 * tail);
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		SCENARIO(fork_repeats_nothing),
		SCENARIO(raw_clone_repeats_nothing),
		SCENARIO(wipe_on_fork_is_refused),
		SCENARIO(wipe_on_fork_is_silently_ignored),
		SCENARIO(a_seeded_instance_carries_on_in_a_child),
		SCENARIO(no_memory_for_the_first_slot),
		SCENARIO(no_descriptor_is_free),
		SCENARIO(errno_is_kept),
		SCENARIO(only_the_first_call_maps_memory),
		SCENARIO(state_is_locked_and_not_dumped),
		SCENARIO(an_eighth_of_the_lock_limit_is_taken),
		SCENARIO(a_refused_lock_is_reported),
		SCENARIO(freed_instances_leave_nothing),
		SCENARIO(a_call_may_be_over_4_gib),
		SCENARIO(a_shuffle_leaves_no_positions_on_the_stack),
		{ 0 },
	};

	return run_scenario(scenarios, argc, argv);
}
