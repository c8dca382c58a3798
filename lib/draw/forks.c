// SPDX-License-Identifier: MIT
#include "forks.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

#include "fastrand.h"
#include "lib/compiler.h"

static atomic_ulong begun, ended, process_number = 1;

unsigned long fr_forks_ended(void)
{
	return ended;
}

bool fr_forked_since(unsigned long ended_then)
{
	return begun != ended_then;
}

unsigned long fr_process_number(void)
{
	return process_number;
}

u64 fr_process_identity(u64 flags)
{
	return (u64)process_number << 32 | (flags & FASTRAND_SANDBOXED ? 0 : (u32)getpid());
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
