// SPDX-License-Identifier: MIT
#include "thread.h"

#include <stdatomic.h>

#include "arena.h"
#include "claim.h"
#include "lib/sanitizers.h"

FR_DATA struct fastrand_rng *fr_slot_cache[1 << FR_CACHE_BITS];
FR_DATA struct fastrand_rng fr_spare_rng = { .owner = FR_LOCKED_FOR_EVER };

static pthread_key_t slot_key;
static atomic_bool have_key;
static _Alignas(8) _Atomic u64 added_flags;

u64 fr_thread_flags(void)
{
	return (fr_devices_are_off() ? FASTRAND_NO_DEVICE : 0) | added_flags;
}

void fr_add_thread_flags(u64 flags)
{
	added_flags |= flags;
}

struct fastrand_rng *fr_existing_thread_rng(void)
{
	return have_key ? pthread_getspecific(slot_key) : &fr_spare_rng;
}

static FR_NOINLINE struct fastrand_rng *take_slot(void)
{
	int saved_errno = errno;
	u64 flags = fr_thread_flags();
	struct fastrand_rng *rng = fr_arena_take(fr_this_thread(), flags);

	/* A signal handler may have taken one meanwhile. */
	if (rng && (fr_existing_thread_rng() || pthread_setspecific(slot_key, rng)))
		fr_arena_give_back(rng, flags);
	errno = saved_errno;
	rng = fr_existing_thread_rng();
	return rng ? rng : &fr_spare_rng;
}

struct fastrand_rng *fr_thread_rng(void)
{
	struct fastrand_rng **entry = fr_cache_entry(fr_this_thread());
	struct fastrand_rng *cached = fr_peek(*entry), *rng = fr_existing_thread_rng();
	uintptr_t holder;

	if (fr_unlikely(!rng))
		rng = take_slot();
	if (fr_likely(rng == cached) || rng == &fr_spare_rng)
		return rng;
	/* Two living threads that took one entry from each other would both be slow. */
	holder = cached ? fr_peek(cached->thread) : 0;
	if (!holder || holder == fr_this_thread() || fr_cache_entry(holder) != entry)
		fr_poke(*entry, rng);
	return rng;
}

/* It runs in every round of destructors, the last of them after ThreadSanitizer's own. */
__attribute__((__no_sanitize_thread__)) static void end_thread(void *rng)
{
	/* A later destructor may still draw, and nothing would free a second slot. */
	pthread_setspecific(slot_key, &fr_spare_rng);
	if (rng != &fr_spare_rng)
		fr_arena_give_back(rng, added_flags);
}

static void free_vanished_threads(void)
{
	fr_arena_after_fork(fr_this_thread());
}

/* Early, because glibc stores the first 32 keys without malloc, which a handler may not call. */
FR_AT_LOAD static void make_key(void)
{
	fr_announce_lock_free(fr_slot_cache, sizeof(fr_slot_cache));
	have_key = !pthread_key_create(&slot_key, end_thread);
	pthread_atfork(NULL, NULL, free_vanished_threads);
}

/*
 * Runs when a plug-in that holds the archive is unloaded, and at exit. The two cannot be told
 * apart, and at exit other threads may be drawing. They take the fallback from then on.
 */
FR_AT_UNLOAD static void free_every_state(void)
{
	if (atomic_exchange(&have_key, false))
		pthread_key_delete(slot_key);
	if (!(added_flags & FR_STRICT_SANDBOX))
		fr_arena_close(fr_this_thread(), added_flags);
}
