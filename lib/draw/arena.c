// SPDX-License-Identifier: MIT
#include "arena.h"

#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "claim.h"
#include "lib/sanitizers.h"
#include "memory.h"

#define SLOTS_A_BLOCK 128
#define MAX_BLOCKS 2048
#define BUFFER FR_DEFAULT_BUFFER_SIZE
/* Stands for the thread and the owner of a reserve's slot. No thread or frame has this address. */
#define HELD_BY_RESERVE ((uintptr_t)2)
/* membarrier's commands, whose header not every C library brings. */
#define BARRIER_IN_PROCESS (1 << 3)
#define REGISTER_FOR_BARRIER (1 << 4)

/* Aligned so that no two threads write to one cache line. */
struct slot {
	_Alignas(128) struct fastrand_rng rng;
	/* Numbers begin at 1, so that 0 ends the free list. */
	u32 number;
	_Atomic u32 next_free;
};

/* Never unmapped, since at exit other threads may still be using their handles. */
struct block {
	u8 *_Atomic states;
	_Alignas(8) _Atomic u64 advised_in_tick;
	struct slot slots[SLOTS_A_BLOCK];
};

/* Static, so that a plug-in which is loaded again and again leaks none. */
static struct block first_block;
static struct block *_Atomic arena_blocks[MAX_BLOCKS] = { &first_block };
static _Atomic u32 slots_used;
/* The number of the first free slot, below a count of changes that rules out the ABA problem. */
static _Alignas(8) _Atomic u64 free_list;

extern FR_IF_LINKED char __libc_single_threaded;

static size_t states_size(void)
{
	return SLOTS_A_BLOCK * fr_state_size(BUFFER);
}

static struct block *block_of(u32 number)
{
	return arena_blocks[(number - 1) / SLOTS_A_BLOCK];
}

static struct slot *slot_of(u32 number)
{
	return &block_of(number)->slots[(number - 1) % SLOTS_A_BLOCK];
}

/* Threads that race each map the memory, and the losers unmap theirs. */
static bool map_block(size_t index)
{
	struct block *block, *no_block = NULL;
	u8 *states, *no_states = NULL;

	if (!arena_blocks[index]) {
		block = fr_map_zeros(sizeof(*block));
		if (!block)
			return false;
		if (!atomic_compare_exchange_strong(&arena_blocks[index], &no_block, block))
			munmap(block, sizeof(*block));
	}
	block = arena_blocks[index];
	if (block->states)
		return true;
	fr_announce_lock_free(block, sizeof(*block));
	if (fr_map_secret(&states, states_size(), true))
		return false;
	fr_announce_lock_free(states, states_size());
	if (!atomic_compare_exchange_strong(&block->states, &no_states, states))
		munmap(states, states_size());
	return true;
}

void fr_arena_prepare(size_t slots)
{
	for (size_t index = 0; index * SLOTS_A_BLOCK < slots; index++)
		map_block(index);
}

static u64 list_from(u64 old_list, u32 first)
{
	return ((old_list >> 32) + 1) << 32 | first;
}

static u32 pop_free(void)
{
	u64 list = free_list;

	while ((u32)list &&
	       !atomic_compare_exchange_weak(&free_list, &list,
					     list_from(list, slot_of((u32)list)->next_free)))
		;
	return (u32)list;
}

static void push_free(struct slot *slot)
{
	u64 list = free_list;

	do
		slot->next_free = (u32)list;
	while (!atomic_compare_exchange_weak(&free_list, &list, list_from(list, slot->number)));
}

static u32 take_unused(u64 flags)
{
	u32 used = slots_used;

	/* For fr_arena_close(). Once there are other threads, registering takes milliseconds. */
	if (!used && !(flags & FASTRAND_SANDBOXED) && &__libc_single_threaded &&
	    __libc_single_threaded)
		syscall(SYS_membarrier, REGISTER_FOR_BARRIER, 0, 0);
	do {
		size_t index = used / SLOTS_A_BLOCK;
		const struct block *block = index < MAX_BLOCKS ? arena_blocks[index] : NULL;

		if (!(block && block->states) &&
		    (index == MAX_BLOCKS || flags & FR_STRICT_SANDBOX || !map_block(index)))
			return 0;
	} while (!atomic_compare_exchange_weak(&slots_used, &used, used + 1));
	return used + 1;
}

struct fastrand_rng *fr_arena_take(uintptr_t thread, u64 flags)
{
	u32 number = pop_free();
	struct slot *slot;
	u8 *memory;

	if (!number)
		number = take_unused(flags);
	if (!number)
		return NULL;
	slot = slot_of(number);
	memory = block_of(number)->states + (number - 1) % SLOTS_A_BLOCK * fr_state_size(BUFFER);
	slot->number = number;
	slot->rng.witnesses = FR_NO_WITNESSES;
	slot->rng.state = fr_state_in(memory, BUFFER);
	__atomic_store_n(&slot->rng.thread, thread, __ATOMIC_RELEASE);
	return &slot->rng;
}

struct fastrand_rng *fr_arena_take_for_reserve(u64 flags)
{
	struct fastrand_rng *rng = fr_arena_take(HELD_BY_RESERVE, flags);

	return rng && fr_claim(rng, 0, HELD_BY_RESERVE) ? rng : NULL;
}

/* For the owner, once the state is zero. */
static void free_slot(struct fastrand_rng *rng)
{
	fr_poke(rng->ready, NULL);
	fr_poke(rng->thread, 0);
	rng->last_uuid7 = 0;
	for (size_t i = 0; i < FR_DEFERRED_WORDS; i++)
		rng->deferred_input[i] = 0;
	fr_announce_release(rng);
	fr_release(rng);
	push_free((struct slot *)rng);
}

void fr_arena_give_back(struct fastrand_rng *rng, u64 flags)
{
	uintptr_t owner = fr_peek(rng->owner);

	if (owner == FR_LOCKED_FOR_EVER || !fr_claim(rng, owner, fr_frame()))
		return;
	if (flags & FR_STRICT_SANDBOX)
		fr_state_wipe(rng->state, BUFFER);
	else
		fr_state_discard(rng->state, BUFFER);
	free_slot(rng);
}

void fr_arena_renew_wipe_on_fork(struct fastrand_rng *rng, u64 tick)
{
	struct block *block = block_of(((struct slot *)rng)->number);

	if (block->advised_in_tick == tick)
		return;
	madvise(block->states, states_size(), MADV_WIPEONFORK);
	block->advised_in_tick = tick;
}

void fr_arena_after_fork(uintptr_t thread)
{
	for (u32 number = slots_used; number; number--) {
		struct fastrand_rng *rng = &slot_of(number)->rng;

		if (!rng->thread || rng->owner == FR_LOCKED_FOR_EVER)
			continue;
		/* The kernel has done this, unless CRIU dropped the advice since it was renewed. */
		if (rng->state->epoch)
			fr_state_wipe(rng->state, BUFFER);
		if (rng->thread != thread && rng->thread != HELD_BY_RESERVE)
			free_slot(rng);
	}
}

/* Returns whether another thread had one of the slots. */
static bool lock_slots(struct block *block, uintptr_t thread)
{
	bool others = false;

	for (struct slot *slot = block->slots; slot < block->slots + SLOTS_A_BLOCK; slot++) {
		uintptr_t holder = fr_peek(slot->rng.thread);

		/* No call of this thread's will go on, whatever a longjmp has left in the owner. */
		if (holder == thread)
			fr_poke(slot->rng.owner, FR_LOCKED_FOR_EVER);
		else
			fr_claim(&slot->rng, 0, FR_LOCKED_FOR_EVER);
		holder = __atomic_load_n(&slot->rng.thread, __ATOMIC_SEQ_CST);
		others |= holder && holder != thread && holder != HELD_BY_RESERVE;
	}
	return others;
}

static void free_locked_states(struct block *block)
{
	size_t locked = 0;

	for (struct slot *slot = block->slots; slot < block->slots + SLOTS_A_BLOCK; slot++) {
		struct fastrand_rng *rng = &slot->rng;

		if (__atomic_load_n(&rng->owner, __ATOMIC_ACQUIRE) != FR_LOCKED_FOR_EVER)
			continue;
		locked++;
		fr_announce_claim(rng);
		if (__atomic_load_n(&rng->thread, __ATOMIC_ACQUIRE))
			fr_state_wipe(rng->state, BUFFER);
	}
	if (locked == SLOTS_A_BLOCK)
		munmap(block->states, states_size());
}

void fr_arena_close(uintptr_t thread, u64 flags)
{
	size_t count = 0;
	bool others = false;

	while (count < MAX_BLOCKS && arena_blocks[count] && arena_blocks[count]->states)
		others |= lock_slots(arena_blocks[count++], thread);
	/* fr_claim_locally() takes no lock, and so may yet overwrite a claim made from here. */
	if (others &&
	    (flags & FASTRAND_SANDBOXED || syscall(SYS_membarrier, REGISTER_FOR_BARRIER, 0, 0) ||
	     syscall(SYS_membarrier, BARRIER_IN_PROCESS, 0, 0)))
		return;
	while (count)
		free_locked_states(arena_blocks[--count]);
}
