// SPDX-License-Identifier: MIT
/* Prints how much stack a signal handler needs for its deepest calls, self-tests included. */
#include <fastrand.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#define PAINT 0xa5

static uint8_t painted[1 << 17], input[1 << 14];
static uintptr_t handler_frame;

static void make_calls(int signal)
{
	static char text[FASTRAND_TOKEN_SIZE];

	(void)signal;
	handler_frame = (uintptr_t)__builtin_frame_address(0);
	fastrand_shuffle(text, sizeof(text), 1);
	if (fastrand_token(text, sizeof(text)) || fastrand_rng_reseed(NULL, input, sizeof(input)) ||
	    fastrand_selftest(NULL, NULL))
		abort();
}

int main(void)
{
	stack_t stack = { .ss_sp = painted, .ss_size = sizeof(painted) };
	struct sigaction action = { .sa_handler = make_calls, .sa_flags = SA_ONSTACK };
	const uint8_t *lowest = painted;
	struct rlimit usual;

	memset(painted, PAINT, sizeof(painted));
	/* With no memory to be had, the first round takes the deeper, stateless way. */
	if (sigaltstack(&stack, NULL) || sigaction(SIGUSR1, &action, NULL) ||
	    getrlimit(RLIMIT_AS, &usual) ||
	    setrlimit(RLIMIT_AS, &(struct rlimit){ 0, usual.rlim_max }) || raise(SIGUSR1) ||
	    setrlimit(RLIMIT_AS, &usual) || raise(SIGUSR1))
		return 1;
	while (*lowest == PAINT)
		lowest++;
	printf("%zu\n", (size_t)(handler_frame - (uintptr_t)lowest));
	return 0;
}
