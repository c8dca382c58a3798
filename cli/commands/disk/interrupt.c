// SPDX-License-Identifier: MIT
#include "cli/commands/disk/interrupt.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

static atomic_int caught;

static void note_signal(int number)
{
	caught = number;
}

/* After an ordinary exit, a shell's loop would go on to overwrite its next disk. */
static void die_of_caught_signal(void)
{
	if (!caught)
		return;
	fflush(stdout);
	signal(caught, SIG_DFL);
	raise(caught);
}

void interrupt_prepare(void)
{
	atexit(die_of_caught_signal);
}

void interrupt_defer(void)
{
	static const int numbers[] = { SIGHUP, SIGINT, SIGTERM };
	struct sigaction noting = { .sa_handler = note_signal, .sa_flags = SA_RESTART }, before;

	for (size_t i = 0; i < sizeof(numbers) / sizeof(*numbers); i++) {
		/* What nohup has ignored stays ignored. */
		if (!sigaction(numbers[i], NULL, &before) && before.sa_handler != SIG_IGN)
			sigaction(numbers[i], &noting, NULL);
	}
}

bool interrupted(void)
{
	return caught;
}
