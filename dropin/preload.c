// SPDX-License-Identifier: MIT
/*
 * libc's five calls for random bytes, for LD_PRELOAD. Each runs the code behind fastrand_dropin.h,
 * unless the kernel would be the safer: then it makes the system call, as libc does.
 */
#include <pthread.h>
#include <stdbool.h>
#include <sys/syscall.h>

#include "dropin/tally.h"
#include "fastrand_dropin.h"

#undef getrandom
#undef getentropy
#undef arc4random
#undef arc4random_buf
#undef arc4random_uniform

#define EXPORTED __attribute__((visibility("default")))
#define MOST_ENTROPY 256
/* Asking the library again costs about as much as one system call. */
#define CALLS_BETWEEN_REVIEWS 4096

/* glibc has these only from 2.36. NOLINTBEGIN(readability-redundant-declaration) */
EXPORTED uint32_t arc4random(void);
EXPORTED void arc4random_buf(void *out, size_t len);
EXPORTED uint32_t arc4random_uniform(uint32_t bound);
/* NOLINTEND(readability-redundant-declaration) */

/* The library can fall behind the kernel only when a witness changes, as at a module's unload. */
static _Thread_local struct {
	volatile bool library_is_trusted;
	unsigned int calls_until_review;
	struct fastrand_witnesses witnesses;
} verdict __attribute__((tls_model("initial-exec")));

/* Other libraries' constructors may run first, and draw. */
static bool is_loaded;

__attribute__((constructor)) static void load(void)
{
	fastrand_enter_sandbox();
	tally_attach(PART_PRELOAD);
	is_loaded = true;
}

/* Early in boot the library would wait for the kernel's generator, which some callers forbid. */
static bool kernel_is_ready(void)
{
	int saved_errno = errno;
	char byte;
	bool ready = syscall(SYS_getrandom, &byte, 1, GRND_NONBLOCK) == 1;

	errno = saved_errno;
	return ready;
}

__attribute__((noinline)) static bool review_library(void)
{
	struct fastrand_witnesses witnesses = { .size = sizeof(witnesses) };
	struct fastrand_status status = FASTRAND_STATUS_INIT;

	verdict.library_is_trusted = false;
	if (!is_loaded || verdict.calls_until_review--)
		return false;
	verdict.calls_until_review = CALLS_BETWEEN_REVIEWS;
	if (!kernel_is_ready() || fastrand_get_witnesses(&witnesses) ||
	    fastrand_get_status(&status) || status.flags & FASTRAND_STATUS_BEHIND_KERNEL)
		return false;
	verdict.witnesses = witnesses;
	verdict.calls_until_review = 0;
	/* A signal handler that sees the flag must see the witnesses. */
	atomic_signal_fence(memory_order_seq_cst);
	verdict.library_is_trusted = true;
	return true;
}

static inline bool library_serves(void)
{
	const struct fastrand_witnesses *witnesses = &verdict.witnesses;

	return (verdict.library_is_trusted && *witnesses->words[0] == witnesses->values[0] &&
		*witnesses->words[1] == witnesses->values[1]) ||
	       review_library();
}

static int fill_from_kernel(void *out, size_t len)
{
	for (size_t done = 0; done < len;) {
		long got = syscall(SYS_getrandom, (char *)out + done, len - done, 0);

		if (got > 0)
			done += got;
		else if (errno != EINTR)
			return -1;
	}
	tally_add(ROUTE_KERNEL, len);
	return 0;
}

EXPORTED ssize_t getrandom(void *out, size_t len, unsigned int flags)
{
	bool served = library_serves();
	ssize_t got;

	pthread_testcancel(); /* of the five, only this is a cancellation point */
	got = served ? fastrand_dropin_getrandom(out, len, flags) :
		       syscall(SYS_getrandom, out, len, flags);
	if (got >= 0)
		tally_add(served ? ROUTE_GETRANDOM : ROUTE_KERNEL, got);
	return got;
}

EXPORTED int getentropy(void *out, size_t len)
{
	int result;

	if (len <= MOST_ENTROPY && !library_serves())
		return fill_from_kernel(out, len);
	result = fastrand_dropin_getentropy(out, len);
	if (!result)
		tally_add(ROUTE_GETENTROPY, len);
	return result;
}

static inline void fill_or_abort(void *out, size_t len)
{
	if (library_serves()) {
		fastrand_bytes(out, len);
		tally_add(ROUTE_ARC4RANDOM, len);
	} else if (fill_from_kernel(out, len)) {
		abort();
	}
}

void arc4random_buf(void *out, size_t len)
{
	fill_or_abort(out, len);
}

uint32_t arc4random(void)
{
	uint32_t word;

	fill_or_abort(&word, sizeof(word));
	return word;
}

uint32_t arc4random_uniform(uint32_t bound)
{
	uint32_t word;

	if (bound < 2)
		return 0;
	if (library_serves()) {
		tally_add(ROUTE_ARC4RANDOM, sizeof(word));
		return fastrand_dropin_arc4random_uniform(bound);
	}
	/* From 2^32 mod bound upwards, every remainder is equally common. */
	do
		fill_or_abort(&word, sizeof(word));
	while (word < -bound % bound);
	return word % bound;
}
