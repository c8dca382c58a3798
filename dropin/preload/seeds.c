// SPDX-License-Identifier: MIT
#include "dropin/preload/seeds.h"

#include <errno.h>
#include <pthread.h>

#include "dropin/preload/objects.h"
#include "dropin/preload/openssl.h"
#include "dropin/preload/routes.h"
#include "dropin/preload/stack.h"
#include "dropin/tally.h"

/* The first caller that was an OpenSSL, and the last that was none. */
static const void *_Atomic openssl_caller, *_Atomic other_caller;

static bool loader_may_be_locked;

extern char __libc_single_threaded __attribute__((weak));

/* A thread that vanished in the fork may have held the lock of the loader's list. */
static void note_fork(void)
{
	loader_may_be_locked = !&__libc_single_threaded || !__libc_single_threaded;
}

void seeds_watch_forks(void)
{
	pthread_atfork(NULL, NULL, note_fork);
}

static bool inspect(const void *caller)
{
	const void *none = NULL;
	struct object object;

	/* Its self-tests take a seed before OpenSSL lists it, and in any library context. */
	if (any_object_is_named("fips")) {
		stop_serving();
		tally_reason(REASON_FIPS);
		return false;
	}
	if (!find_object(caller, &object))
		return false;
	if (!find_function(&object, "RAND_bytes")) {
		other_caller = caller;
		return true;
	}
	if (serves_openssl && atomic_compare_exchange_strong(&openssl_caller, &none, caller))
		openssl_add_provider(&object);
	else if (caller != openssl_caller)
		openssl_note_reseed();
	return false;
}

bool may_serve_seed(const void *caller)
{
	int saved_errno;
	bool may_serve;

	if (caller == openssl_caller)
		openssl_note_reseed();
	if ((!serves_libc && !serves_openssl) || !stack_has_room())
		return false;
	if (caller == other_caller)
		return true;
	if (loader_may_be_locked)
		return false;
	saved_errno = errno;
	may_serve = inspect(caller);
	errno = saved_errno;
	return may_serve;
}
