// SPDX-License-Identifier: MIT
/* For a guest with the module: a timer's handler jumps out of seeds, which hold the device open. */
#include <fcntl.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/time.h>

#include "fastrand_ioctl.h"
#include "support.h"

static sigjmp_buf way_out;
static volatile bool finished;

static void jump_out(int signal)
{
	(void)signal;
	siglongjmp(way_out, 1);
}

static int count_descriptors(void)
{
	int count = 0;

	for (int fd = 0; fd < 1024; fd++)
		count += fcntl(fd, F_GETFD) >= 0;
	return count;
}

/* Were its descriptor closed under it, it would see -EBADF or -ENODEV. */
static void *reseed_undisturbed(void *unused)
{
	while (!finished) {
		require(!fastrand_rng_reseed(NULL, NULL, 0));
		require(!status_of(NULL).device_error);
	}
	return unused;
}

static void reseed_until_the_timer(struct fastrand_rng *rng, int round)
{
	setitimer(ITIMER_REAL, &(struct itimerval){ { 0, 0 }, { 0, 1000 + round } }, NULL);
	for (;;)
		require(!fastrand_rng_reseed(rng, NULL, 0));
}

static void jump_out_of_a_thousand_seeds(bool beside_a_thread)
{
	static int own, before, jumps;
	static pthread_t thread;
	sigset_t alarm;

	own = open(FASTRAND_DEVICE_PATH, O_RDONLY | O_ASYNC);
	require(own >= 0 && status_of(NULL).flags & FASTRAND_STATUS_DEVICE);
	before = count_descriptors();
	require(!sigemptyset(&alarm) && !sigaddset(&alarm, SIGALRM));
	require(!pthread_sigmask(SIG_BLOCK, &alarm, NULL));
	if (beside_a_thread)
		thread = start_thread(reseed_undisturbed, NULL);
	require(!pthread_sigmask(SIG_UNBLOCK, &alarm, NULL) &&
		signal(SIGALRM, jump_out) != SIG_ERR);
	sigsetjmp(way_out, 1);
	if (jumps++ < 1000)
		reseed_until_the_timer(NULL, jumps);
	finished = true;
	require(!thread || !pthread_join(thread, NULL));
	require(count_descriptors() == before && read(own, &jumps, 1) == 1);
}

static void alone(void)
{
	jump_out_of_a_thousand_seeds(false);
}

static void beside_a_thread(void)
{
	jump_out_of_a_thousand_seeds(true);
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = { SCENARIO(alone),
						     SCENARIO(beside_a_thread),
						     { 0 } };

	return run_scenario(scenarios, argc, argv);
}
