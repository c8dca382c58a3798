// SPDX-License-Identifier: MIT
#include "dropin/preload/stack.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/auxv.h>
#include <sys/resource.h>

/* For a refill, a signal that arrives during it, and OpenSSL's loading of the provider. */
#define MARGIN (32UL << 10)
/* The kernel keeps other mappings at least twice as far from the main stack's top. */
#define MOST_MAIN_STACK (64UL << 20)
/* glibc's thread descriptor is at least this long, and has the stack's bounds within it. */
#define DESCRIPTOR_WORDS 220

extern void *__libc_stack_end __attribute__((weak));

_Thread_local struct room room;

static struct room main_stack;
static pthread_t main_thread;
/* Where a descriptor holds its stack's size, between the start and the guard's size; or 0. */
static size_t size_word;

static const uintptr_t *own_descriptor(void)
{
	return (const uintptr_t *)pthread_self(); /* NOLINT(performance-no-int-to-ptr) */
}

/*
 * pthread_getattr_np() would make system calls and call malloc. The fields that it reads are found
 * by value: for the main thread, glibc records a stack that runs from 0 to __libc_stack_end.
 */
void learn_stack_layout(void)
{
	const uintptr_t *descriptor = own_descriptor();
	uintptr_t top = getauxval(AT_EXECFN);
	struct rlimit limit;

	main_thread = pthread_self();
	if (top && !getrlimit(RLIMIT_STACK, &limit)) {
		main_stack.size =
			limit.rlim_cur < MOST_MAIN_STACK ? limit.rlim_cur : MOST_MAIN_STACK;
		main_stack.start = top - main_stack.size;
	}
	for (size_t i = 1; &__libc_stack_end && i < DESCRIPTOR_WORDS && !size_word; i++)
		if (!descriptor[i - 1] && descriptor[i] == (uintptr_t)__libc_stack_end)
			size_word = i;
}

static struct room own_stack(void)
{
	const uintptr_t *descriptor = own_descriptor();
	uintptr_t start, size, guard;

	if (pthread_equal(pthread_self(), main_thread))
		return main_stack;
	if (!size_word)
		return (struct room){ 0, 0 };
	start = descriptor[size_word - 1];
	size = descriptor[size_word];
	guard = descriptor[size_word + 1];
	/* The descriptor lies at the top of that block, unless these are other fields. */
	if (!start || guard >= size || (uintptr_t)descriptor - start >= size)
		return (struct room){ 0, 0 };
	return (struct room){ start + guard, size - guard };
}

bool is_in_own_stack(const void *address)
{
	struct room stack = own_stack();

	return (uintptr_t)address - stack.start < stack.size;
}

bool find_room(uintptr_t address)
{
	struct room stack = own_stack();

	if (stack.size <= MARGIN)
		return false;
	room.start = stack.start + MARGIN;
	/* A signal handler that sees the size must see the start. */
	atomic_signal_fence(memory_order_seq_cst);
	room.size = stack.size - MARGIN;
	return address - room.start < room.size;
}
