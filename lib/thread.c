// SPDX-License-Identifier: MIT
/* The life of a thread's handle. Nothing here waits, since a first call may come from a handler. */
#include "thread.h"

#include <stdatomic.h>
#include <sys/mman.h>

#include "claim.h"
#include "device.h"
#include "memory.h"
#include "sanitizers.h"

#define HANDLES_A_MAPPING 32
/* The end of the list. A handle that is not yet on it has NULL. */
#define LIST_END (&list_end)
#define for_each_handle(handle)                                                  \
	for (struct fr_thread_handle * (handle) = handles; (handle) != LIST_END; \
	     (handle) = (handle)->next)

struct fr_thread_handle fr_homes[1 << FR_HOME_BITS];
struct fastrand_rng fr_spare_rng = { .owner = FR_OWNED_FOR_GOOD };

static struct fr_thread_handle list_end;
static struct fr_thread_handle *_Atomic handles = LIST_END;

/* Holds each thread's handle, and calls detach() when the thread ends. */
static pthread_key_t handle_key;
static atomic_bool have_key;

static void enlist(struct fr_thread_handle *handle)
{
	handle->next = handles;
	while (!atomic_compare_exchange_weak(&handles, &handle->next, handle))
		;
}

/* A handle may be this thread's already: in a child, a thread can get a vanished one's pointer. */
static bool occupy(struct fastrand_rng *rng, uintptr_t thread)
{
	uintptr_t holder = fr_peek(rng->thread);

	if (holder)
		return holder == thread;
	return __atomic_compare_exchange_n(&rng->thread, &holder, thread, false, __ATOMIC_ACQUIRE,
					   __ATOMIC_RELAXED);
}

/* They are never unmapped, since at exit other threads may still be using them. */
static struct fastrand_rng *occupy_new_handle(uintptr_t thread)
{
	struct fr_thread_handle *fresh = fr_map_zeros(HANDLES_A_MAPPING * sizeof(*fresh));

	if (!fresh)
		return &fr_spare_rng;
	fr_announce_lock_free(fresh, HANDLES_A_MAPPING * sizeof(*fresh));
	fresh->rng.thread = thread;
	for (size_t i = 0; i < HANDLES_A_MAPPING; i++)
		enlist(fresh + i);
	return &fresh->rng;
}

static struct fastrand_rng *occupy_any_handle(uintptr_t thread)
{
	struct fr_thread_handle *home = (struct fr_thread_handle *)fr_home_of(thread);

	if (occupy(&home->rng, thread)) {
		struct fr_thread_handle *unlisted = NULL;

		/* In one step, or a signal handler could enlist it a second time. */
		if (__atomic_compare_exchange_n(&home->next, &unlisted, LIST_END, false,
						__ATOMIC_RELAXED, __ATOMIC_RELAXED))
			enlist(home);
		return &home->rng;
	}
	for_each_handle(handle) if (occupy(&handle->rng, thread)) return &handle->rng;
	return occupy_new_handle(thread);
}

/* For the owner. */
static void forget_secrets(struct fastrand_rng *rng)
{
	struct fr_state *state = rng->state;

	fr_announce_claim(rng);
	fr_poke(rng->ready, NULL);
	rng->state = NULL;
	fr_barrier();
	if (state)
		fr_state_unmap(state, FR_DEFAULT_BUFFER_SIZE);
	for (size_t i = 0; i < FR_DEFERRED_WORDS; i++)
		rng->deferred_input[i] = 0;
}

/* A call that is unfinished when its thread ends will never go on, so any frame is replaced. */
static void vacate(struct fastrand_rng *rng)
{
	uintptr_t owner = fr_peek(rng->owner);

	if (owner == FR_OWNED_FOR_GOOD || !fr_claim(rng, owner, fr_frame()))
		return;
	if (owner)
		fr_devices_forget_user(rng);
	forget_secrets(rng);
	rng->last_uuid7 = 0;
	fr_release(rng);
	__atomic_store_n(&rng->thread, 0, __ATOMIC_RELEASE);
}

struct fastrand_rng *fr_thread_rng(void)
{
	struct fastrand_rng *rng = have_key ? pthread_getspecific(handle_key) : &fr_spare_rng;
	int saved_errno;

	if (fr_likely(rng))
		return rng;
	saved_errno = errno;
	rng = occupy_any_handle(fr_this_thread());
	if (rng != &fr_spare_rng && pthread_setspecific(handle_key, rng))
		rng = &fr_spare_rng;
	errno = saved_errno;
	return rng;
}

static FR_NOINLINE void vacate_own_handles(void)
{
	/* A handler that interrupted the thread's first call may have taken a second one. */
	for_each_handle(handle) if (fr_peek(handle->rng.thread) == fr_this_thread())
		vacate(&handle->rng);
}

/* It runs in every round of destructors, the last of them after ThreadSanitizer's own. */
__attribute__((__no_sanitize_thread__)) static void detach(void *rng)
{
	/* A later destructor may still draw, and nothing would free a second state. */
	pthread_setspecific(handle_key, &fr_spare_rng);
	if (rng != &fr_spare_rng)
		vacate_own_handles();
}

/* Other threads' calls do not go on in a child, and a new thread may inherit their handles. */
static void end_vanished_calls(void)
{
	for_each_handle(handle)
	{
		struct fastrand_rng *rng = &handle->rng;

		if (rng->owner > FR_OWNED_FOR_GOOD && rng->thread != fr_this_thread()) {
			fr_devices_forget_user(rng);
			fr_release(rng);
		}
	}
}

/* Early, because glibc stores the first 32 keys without malloc, which a handler may not call. */
FR_AT_LOAD static void make_key(void)
{
	fr_announce_lock_free(fr_homes, sizeof(fr_homes));
	have_key = !pthread_key_create(&handle_key, detach);
	pthread_atfork(NULL, NULL, end_vanished_calls);
}

/*
 * Unmapping a page in use interrupts every CPU that runs this process. Whichever instruction each
 * was in has then finished, and its stores can be seen. membarrier would be a new system call.
 */
static bool interrupt_other_threads(void)
{
	volatile u8 *page = fr_map_zeros(1);

	if (!page)
		return false;
	*page = 1;
	return !munmap((void *)page, 1);
}

/*
 * Runs when a plug-in that holds the archive is unloaded, and at exit. The two cannot be told
 * apart, and at exit other threads may be drawing. So a state is freed only by its owner, and its
 * thread is served without one from then on.
 */
FR_AT_UNLOAD static void free_every_state(void)
{
	bool others = false;

	if (atomic_exchange(&have_key, false))
		pthread_key_delete(handle_key);
	for_each_handle(handle)
	{
		uintptr_t thread = fr_peek(handle->rng.thread);

		/* No call of this thread's will go on, whatever a longjmp has left in the owner. */
		if (thread == fr_this_thread())
			fr_poke(handle->rng.owner, FR_OWNED_FOR_GOOD);
		else if (thread && fr_claim(&handle->rng, 0, FR_OWNED_FOR_GOOD))
			others = true;
	}
	/* fr_claim_locally() takes no lock, and so may yet overwrite a claim made from here. */
	if (others && !interrupt_other_threads())
		return;
	for_each_handle(handle) if (__atomic_load_n(&handle->rng.owner, __ATOMIC_ACQUIRE) ==
				    FR_OWNED_FOR_GOOD) forget_secrets(&handle->rng);
}
