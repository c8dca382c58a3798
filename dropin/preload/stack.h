/* SPDX-License-Identifier: MIT */
/*
 * A refill needs a few KiB of stack, and the system call none. A signal stack or a coroutine may
 * have no such room, and its size cannot be learnt. So a call is served only on its thread's own
 * stack, well away from the end.
 */
#ifndef PRELOAD_STACK_H
#define PRELOAD_STACK_H

#include <stdbool.h>
#include <stdint.h>

/* The addresses from which this thread may be served. Empty until it first asks. */
extern __attribute__((visibility("hidden"), tls_model("initial-exec"))) _Thread_local struct room {
	uintptr_t start, size;
} room;

/* Call it at load, in the main thread. */
void learn_stack_layout(void);
/* Sets `room`, and returns whether @address is in it. Makes no system call. */
bool find_room(uintptr_t address);
bool is_in_own_stack(const void *address);

static inline __attribute__((always_inline)) bool stack_has_room(void)
{
	uintptr_t here = (uintptr_t)__builtin_frame_address(0);

	return __builtin_expect(here - room.start < room.size, 1) ||
	       (!room.size && find_room(here));
}

#endif
