// SPDX-License-Identifier: MIT
#include "dropin/preload/watch.h"

#include <errno.h>
#include <signal.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#include "dropin/preload/objects.h"
#include "dropin/preload/routes.h"
#include "dropin/preload/stack.h"
#include "dropin/tally.h"

/* glibc has it only from 2.34. NOLINTNEXTLINE(readability-redundant-declaration) */
EXPORTED pid_t _Fork(void);

static int kernel_sigaltstack(const stack_t *stack, stack_t *old)
{
	return (int)syscall(SYS_sigaltstack, stack, old);
}

static int missing(void)
{
	errno = ENOSYS;
	return -1;
}

static __typeof__(&sigaltstack) next_sigaltstack = kernel_sigaltstack;
static __typeof__(&setcontext) next_setcontext;
static __typeof__(&swapcontext) next_swapcontext;
static __typeof__(&_Fork) next_fork;

void find_watched_calls(void)
{
	struct object object;

	next_sigaltstack = find_next_function("sigaltstack", &object) ?: (void *)kernel_sigaltstack;
	next_setcontext = find_next_function("setcontext", &object);
	next_swapcontext = find_next_function("swapcontext", &object);
	next_fork = find_next_function("_Fork", &object);
}

/* Another library's constructor may call before this one's has run. */
#define HAVE(function) ((function) || (find_watched_calls(), (function)))

/* A stack that is a local array lies within the thread's own, and would pass for having room. */
static void note_stack(const stack_t *stack)
{
	if (serves_libc && is_in_own_stack(stack->ss_sp)) {
		serves_libc = false;
		tally_reason(REASON_STACK);
	}
}

EXPORTED int sigaltstack(const stack_t *stack, stack_t *old)
{
	int result = next_sigaltstack(stack, old);

	if (!result && stack && !(stack->ss_flags & SS_DISABLE))
		note_stack(stack);
	return result;
}

EXPORTED int setcontext(const ucontext_t *context)
{
	note_stack(&context->uc_stack);
	return HAVE(next_setcontext) ? next_setcontext(context) : missing();
}

/* It ends in a tail call, so the context that is saved is the caller's own. */
EXPORTED int swapcontext(ucontext_t *old, const ucontext_t *context)
{
	note_stack(&context->uc_stack);
	return HAVE(next_swapcontext) ? next_swapcontext(old, context) : missing();
}

/* _Fork() runs no atfork handler, and a process that CRIU restored has lost MADV_WIPEONFORK. */
pid_t _Fork(void)
{
	pid_t child = HAVE(next_fork) ? next_fork() : missing();

	if (!child)
		stop_serving();
	return child;
}
