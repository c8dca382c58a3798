// SPDX-License-Identifier: MIT
#include "memory.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "forks.h"
#include "vdso.h"

#define THREAD_MEMORY 8192
#define CACHE_LINE 64
#define NO_SUCH_ADVICE (-1)
/* The library locks at most one part in so many of RLIMIT_MEMLOCK. The rest is the program's. */
#define LOCK_SHARE 8
#define round_up(size, unit) (((size) + (unit)-1) / (unit) * (unit))
#define state_offset(buffer_size) round_up(buffer_size, CACHE_LINE)
#define mapping_size(buffer_size)                                                            \
	(round_up(state_offset(buffer_size) + sizeof(struct fr_state), FR_VDSO_STATE_SIZE) + \
	 FR_VDSO_STATE_SIZE)

_Static_assert(mapping_size(FR_DEFAULT_BUFFER_SIZE) <= THREAD_MEMORY, "a thread takes 8 KiB");

static atomic_size_t locked_bytes;
static size_t lock_limit_at_load = SIZE_MAX;

void *fr_map_zeros(size_t size)
{
	void *mapping =
		mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	return mapping == MAP_FAILED ? NULL : mapping;
}

static int make_fork_wipe(void *mapping, size_t size)
{
	/* An emulator that accepts any advice, as qemu-user 7 does, follows none. */
	if (!madvise(mapping, size, NO_SUCH_ADVICE))
		return -ENOTSUP;
	if (!madvise(mapping, size, MADV_WIPEONFORK))
		return 0;
	return errno == ENOMEM || errno == EAGAIN ? -ENOMEM : -ENOTSUP;
}

int fr_state_map(struct fr_state **state, size_t buffer_size, bool wipe_on_fork)
{
	static atomic_bool fork_cannot_wipe;
	size_t size = mapping_size(buffer_size);
	u8 *mapping;
	int err;

	if (wipe_on_fork && fork_cannot_wipe)
		return -ENOTSUP;
	mapping = fr_map_zeros(size);
	if (!mapping)
		return -ENOMEM;
	err = wipe_on_fork ? make_fork_wipe(mapping, size) : 0;
	if (err) {
		if (err == -ENOTSUP)
			fork_cannot_wipe = true;
		munmap(mapping, size);
		return err;
	}
	madvise(mapping, size, MADV_DONTDUMP);
	*state = (struct fr_state *)(mapping + state_offset(buffer_size));
	return 0;
}

void *fr_vdso_state_of(struct fr_state *state)
{
	uintptr_t end = (uintptr_t)(state + 1);

	return (u8 *)(state + 1) + (round_up(end, FR_VDSO_STATE_SIZE) - end);
}

/*
 * The program may have lowered its limit since the load, and its seccomp filter may kill for
 * getrlimit. mmap tells instead: it checks the limit (EAGAIN) before it sees that this mapping is
 * neither private nor shared (EINVAL). So nothing is mapped or locked.
 */
static bool may_lock(size_t size)
{
	void *mapping = mmap(NULL, size, PROT_NONE, MAP_ANONYMOUS | MAP_LOCKED, -1, 0);

	return mapping == MAP_FAILED ? errno == EINVAL : !munmap(mapping, size);
}

static size_t in_whole_pages(size_t size)
{
	return round_up(size, (size_t)getpagesize());
}

static bool lock_within_share(void *mapping, size_t size)
{
	size_t more = in_whole_pages(size), total = atomic_fetch_add(&locked_bytes, more) + more;

	if (total <= lock_limit_at_load / LOCK_SHARE && may_lock(LOCK_SHARE * total) &&
	    !mlock(mapping, size))
		return true;
	locked_bytes -= more;
	return false;
}

bool fr_state_is_locked(const struct fr_state *state)
{
	return state->locked_in == fr_process_number();
}

void fr_state_reset(struct fr_state *state, const struct fr_settings *settings)
{
	u8 *mapping = (u8 *)state - state_offset(settings->buffer_size);
	size_t size = mapping_size(settings->buffer_size);
	u8 *lock = (u8 *)&state->locked_in, *after_lock = lock + sizeof(state->locked_in);

	/* Around the record of the lock, which has to outlast a longjmp from here. */
	fr_wipe(mapping, lock - mapping);
	fr_wipe(after_lock, mapping + size - after_lock);
	if (!fr_state_is_locked(state) && !(settings->flags & FASTRAND_SANDBOXED) &&
	    lock_within_share(mapping, size))
		state->locked_in = fr_process_number();
}

void fr_state_unmap(struct fr_state *state, size_t buffer_size)
{
	u8 *mapping = (u8 *)state - state_offset(buffer_size);
	size_t size = mapping_size(buffer_size);
	bool was_locked = fr_state_is_locked(state);

	/* The kernel clears a page when it is next used, not when it is freed. */
	fr_wipe(mapping, size);
	munmap(mapping, size);
	if (was_locked)
		locked_bytes -= in_whole_pages(size);
}

static void forget_parents_locks(void)
{
	locked_bytes = 0;
}

/* A privileged process may lock past its limit, and there may_lock() tells nothing. */
FR_AT_LOAD static void note_lock_limit(void)
{
	struct rlimit limit;

	if (!getrlimit(RLIMIT_MEMLOCK, &limit) && limit.rlim_cur < SIZE_MAX)
		lock_limit_at_load = (size_t)limit.rlim_cur;
	pthread_atfork(NULL, NULL, forget_parents_locks);
}
