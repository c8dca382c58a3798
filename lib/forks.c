// SPDX-License-Identifier: MIT
#include "forks.h"

#include <pthread.h>
#include <stdatomic.h>

#include "compiler.h"

static atomic_ulong begun, ended, process_number = 1;

unsigned long fr_forks_mark(void)
{
	return ended;
}

bool fr_forked_since(unsigned long mark)
{
	return begun != mark;
}

unsigned long fr_process_number(void)
{
	return process_number;
}

static void before_fork(void)
{
	begun++;
}

static void in_parent(void)
{
	ended++;
}

/* Other threads' forks do not go on in the child. */
static void in_child(void)
{
	ended = begun;
	process_number++;
}

FR_AT_LOAD static void watch_forks(void)
{
	/* Without the handlers, any request may have overlapped a fork. */
	if (pthread_atfork(before_fork, in_parent, in_child))
		before_fork();
}
