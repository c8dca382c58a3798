// SPDX-License-Identifier: MIT
/* The library under a seccomp filter that kills for any system call which ALLOWED does not name. */
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#include "support.h"

/* clang-format off */
#define CALL(name) { #name, SYS_##name }
static const struct {
	const char *name;
	int number;
} calls[] = {
	CALL(getrandom), CALL(mmap), CALL(munmap), CALL(madvise), CALL(mlock), CALL(getpid),
	CALL(openat), CALL(ioctl), CALL(read), CALL(close), CALL(clock_gettime), CALL(write),
	CALL(membarrier), CALL(prlimit64), CALL(rt_sigprocmask),
	{ "stat", SYS_newfstatat }, { "stat", SYS_fstat },
	/* The test's own way out. */
	{ "", SYS_exit_group },
};
/* clang-format on */

#define CALLS (sizeof(calls) / sizeof(*calls))

static void enter_sandbox(void)
{
	struct sock_filter filter[2 * CALLS + 2] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
	};
	struct sock_fprog program = { 1, filter };
	const char *allowed = getenv("ALLOWED");

	require(allowed && !setrlimit(RLIMIT_CORE, &(struct rlimit){ 0, 0 }));
	for (size_t i = 0; i < CALLS; i++) {
		if (!strstr(allowed, calls[i].name))
			continue;
		filter[program.len++] = (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K,
								     calls[i].number, 0, 1);
		filter[program.len++] = (struct sock_filter)BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW);
	}
	filter[program.len++] = (struct sock_filter)BPF_STMT(BPF_RET, SECCOMP_RET_KILL_PROCESS);
	if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
	    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program))
		skipped("no seccomp filter can be set here");
}

static void *draw_and_stay(void *drawn)
{
	use_every_call(NULL);
	*(volatile bool *)drawn = true;
	for (;;)
		pause();
	return NULL;
}

/* Each leaves by exit, so that the library's destructor runs under the filter too. */
static void default_generator(void)
{
	enter_sandbox();
	/* Into further ticks, each of which has work of its own. */
	for (int i = 0; i < 200; i++)
		use_every_call(NULL);
	exit(0);
}

static void default_generator_beside_a_thread(void)
{
	static volatile bool drawn;

	start_thread(draw_and_stay, (void *)&drawn);
	while (!drawn)
		usleep(1000);
	default_generator();
}

static void default_generator_without_state(void)
{
	refuse_system_call(SYS_madvise, EINVAL);
	default_generator();
}

static void sandboxed_threads(void)
{
	fastrand_enter_sandbox();
	default_generator();
}

static void sandboxed_threads_beside_a_thread(void)
{
	fastrand_enter_sandbox();
	default_generator_beside_a_thread();
}

static void strictly_sandboxed_threads(void)
{
	fastrand_enter_strict_sandbox();
	default_generator_beside_a_thread();
}

static void failure(void)
{
	enter_sandbox();
	fastrand_bytes(NULL, 1000);
}

static void sandboxed_instances(void)
{
	struct fastrand_options options = FASTRAND_OPTIONS_INIT;
	struct fastrand_reserve *reserve;
	struct fastrand_rng *rng;

	options.flags = FASTRAND_SANDBOXED;
	require(!fastrand_rng_new(&rng, &options, NULL, 0));
	require(!fastrand_reserve_new(&reserve, rng));
	enter_sandbox();
	for (int i = 0; i < 10000; i++)
		require(fastrand_reserve_u64(reserve));
	require(!fastrand_rng_new(&rng, &options, NULL, 0));
	use_every_call(rng);
	fastrand_rng_free(rng);

	options.seed = "example";
	options.seed_len = 7;
	require(!fastrand_rng_new(&rng, &options, NULL, 0));
	require(fastrand_rng_u64(rng) == 0xcc425fbbc07a4f19);
	fastrand_rng_free(rng);
	exit(0);
}

static void sandboxed_instances_without_state(void)
{
	refuse_system_call(SYS_madvise, EINVAL);
	sandboxed_instances();
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		SCENARIO(default_generator),
		SCENARIO(default_generator_beside_a_thread),
		SCENARIO(default_generator_without_state),
		SCENARIO(failure),
		SCENARIO(sandboxed_threads),
		SCENARIO(sandboxed_threads_beside_a_thread),
		SCENARIO(strictly_sandboxed_threads),
		SCENARIO(sandboxed_instances),
		SCENARIO(sandboxed_instances_without_state),
		{ 0 },
	};

	return run_scenario(scenarios, argc, argv);
}
