/* SPDX-License-Identifier: MIT */
/* The counters behind `fastrand run --report`, which all of a program's processes share. */
#ifndef DROPIN_TALLY_H
#define DROPIN_TALLY_H

#include <fcntl.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

/* Names a memory file of exactly one struct tally, which has these seals. */
#define TALLY_VARIABLE "FASTRAND_REPORT"
#define TALLY_SEALS (F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL)

enum route {
	ROUTE_GETRANDOM,
	ROUTE_GETENTROPY,
	ROUTE_ARC4RANDOM,
	ROUTE_OPENSSL,
	ROUTE_KERNEL, /* calls of the first three that were passed on */
	ROUTES
};

/* Why a process, or its OpenSSL, was left alone. */
enum reason {
	REASON_FIPS,
	REASON_INTERPOSED,
	REASON_STACK,
	REASON_CONFIGURATION,
	REASON_PROVIDERS,
	REASON_OLD_OPENSSL,
	REASONS
};

struct tally {
	_Atomic uint64_t reasons[REASONS];
	struct {
		_Atomic uint64_t calls, bytes;
	} routes[ROUTES];
};

/* NULL unless a report was asked for. */
extern __attribute__((visibility("hidden"))) struct tally *tally;

/* Call it as the part is loaded: later a system-call filter may forbid opening a file. */
void tally_attach(void);

static inline void tally_reason(enum reason reason)
{
	if (tally)
		tally->reasons[reason]++;
}

static inline void tally_add(enum route route, size_t bytes)
{
	if (__builtin_expect(!tally, 1))
		return;
	atomic_fetch_add_explicit(&tally->routes[route].calls, 1, memory_order_relaxed);
	atomic_fetch_add_explicit(&tally->routes[route].bytes, bytes, memory_order_relaxed);
}

#endif
