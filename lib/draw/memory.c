// SPDX-License-Identifier: MIT
#include "memory.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "forks.h"

#define CACHE_LINE 64
#define NO_SUCH_ADVICE (-1)
/* The library locks at most one part in so many of RLIMIT_MEMLOCK. The rest is the program's. */
#define LOCK_SHARE 8
#define round_up(size, unit) (((size) + (unit)-1) & ~(size_t)((unit)-1))
#define state_offset(buffer_size) round_up(buffer_size, CACHE_LINE)
#define memory_of(state, buffer_size) ((u8 *)(state)-state_offset(buffer_size))

_Static_assert(FR_DEFAULT_BUFFER_SIZE + sizeof(struct fr_state) <= 8192, "a thread takes 8 KiB");

static atomic_size_t locked_bytes;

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

int fr_map_secret(u8 **memory, size_t size, bool wipe_on_fork)
{
	static atomic_bool fork_cannot_wipe;
	int err;

	if (wipe_on_fork && fork_cannot_wipe)
		return -ENOTSUP;
	*memory = fr_map_zeros(size);
	if (!*memory)
		return -ENOMEM;
	err = wipe_on_fork ? make_fork_wipe(*memory, size) : 0;
	if (err) {
		if (err == -ENOTSUP)
			fork_cannot_wipe = true;
		munmap(*memory, size);
		return err;
	}
	madvise(*memory, size, MADV_DONTDUMP);
	return 0;
}

size_t fr_state_size(size_t buffer_size)
{
	return round_up(state_offset(buffer_size) + sizeof(struct fr_state), getpagesize());
}

struct fr_state *fr_state_in(u8 *memory, size_t buffer_size)
{
	return (struct fr_state *)(memory + state_offset(buffer_size));
}

static bool lock_within_share(void *memory, size_t size)
{
	size_t total = atomic_fetch_add(&locked_bytes, size) + size;
	struct rlimit limit;

	if (!getrlimit(RLIMIT_MEMLOCK, &limit) && total <= limit.rlim_cur / LOCK_SHARE &&
	    !mlock(memory, size))
		return true;
	locked_bytes -= size;
	return false;
}

bool fr_state_is_locked(const struct fr_state *state)
{
	return state->locked_in == fr_process_number();
}

void fr_state_wipe(struct fr_state *state, size_t buffer_size)
{
	fr_wipe(memory_of(state, buffer_size),
		state_offset(buffer_size) + offsetof(struct fr_state, locked_in));
}

void fr_state_reset(struct fr_state *state, const struct fr_settings *settings)
{
	size_t buffer_size = settings->buffer_size;

	fr_state_wipe(state, buffer_size);
	if (!fr_state_is_locked(state) && !(settings->sources.flags & FASTRAND_SANDBOXED) &&
	    lock_within_share(memory_of(state, buffer_size), fr_state_size(buffer_size)))
		state->locked_in = fr_process_number();
}

/* Here and below: the kernel clears a page when it is next used, not when it is freed. */
void fr_state_discard(struct fr_state *state, size_t buffer_size)
{
	fr_state_wipe(state, buffer_size);
	if (!fr_state_is_locked(state))
		madvise(memory_of(state, buffer_size), fr_state_size(buffer_size), MADV_DONTNEED);
}

void fr_state_unmap(struct fr_state *state, size_t buffer_size)
{
	size_t size = fr_state_size(buffer_size);

	fr_state_wipe(state, buffer_size);
	if (fr_state_is_locked(state))
		locked_bytes -= size;
	munmap(memory_of(state, buffer_size), size);
}

void fr_state_renew_wipe_on_fork(struct fr_state *state, size_t buffer_size)
{
	madvise(memory_of(state, buffer_size), fr_state_size(buffer_size), MADV_WIPEONFORK);
}

static void forget_parents_locks(void)
{
	locked_bytes = 0;
}

FR_AT_LOAD static void watch_for_lost_locks(void)
{
	pthread_atfork(NULL, NULL, forget_parents_locks);
}
