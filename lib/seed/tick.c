// SPDX-License-Identifier: MIT
/* The layout of the vDSO's data is no ABI, so the tick is found there by its value. */
#include "tick.h"

#include <time.h>

#include "vdso.h"

#define MOST_DATA_PAGES 8
#define WORDS_TO_SEARCH 128
/* What the first data page has in a time namespace, in place of a sequence count and clock mode. */
#define IN_NAMESPACE 0x7fffffff00000001
/* The clock may move between two readings. */
#define TRIES 3

static const volatile struct fr_tick *_Atomic tick_outside, *_Atomic tick_in_namespace;
static const volatile u64 *_Atomic namespace_marker;

int fr_read_tick(u64 *value)
{
	int saved_errno = errno;
	struct timespec now;

	if (clock_gettime(CLOCK_REALTIME_COARSE, &now)) {
		errno = saved_errno;
		return -ETIME;
	}
	*value = (u64)now.tv_sec << 32 | (u32)now.tv_nsec;
	return 0;
}

int fr_read_real_time_ns(u64 *ns)
{
	struct timespec now;

	if (clock_gettime(CLOCK_REALTIME, &now))
		return -ETIME;
	*ns = (u64)now.tv_sec * 1000000000 + (u32)now.tv_nsec;
	return 0;
}

/* The first of @count places, a word apart, that agrees with the clock. */
static const volatile struct fr_tick *match_clock(const volatile u64 *words, size_t count)
{
	u64 now;

	for (int try = 0; words && try < TRIES && !fr_read_tick(&now); try++)
		for (size_t i = 0; i < count; i++)
			if (words[i] == now >> 32 && words[i + 1] == (u32)now)
				return (const volatile struct fr_tick *)(words + i);
	return NULL;
}

FR_AT_LOAD static void search_data_pages(void)
{
	const volatile struct fr_tick *tick = NULL;
	const volatile u64 *marker = NULL;
	int saved_errno = errno;

	for (size_t below = 1; below <= MOST_DATA_PAGES; below++) {
		const volatile u64 *words;

		if (!fr_vdso_data_page(below, &words))
			break;
		if (!tick)
			tick = match_clock(words, WORDS_TO_SEARCH);
		for (size_t i = 0; words && i < WORDS_TO_SEARCH; i++)
			if (words[i] == IN_NAMESPACE)
				marker = words + i;
	}
	if (marker) {
		namespace_marker = marker;
		tick_in_namespace = tick;
	} else {
		tick_outside = tick;
	}
	errno = saved_errno;
}

static const volatile struct fr_tick *confirm_tick(const volatile u64 **guard)
{
	const volatile u64 *marker = namespace_marker;

	*guard = marker && *marker == IN_NAMESPACE ? marker : NULL;
	return match_clock((const volatile u64 *)(*guard ? tick_in_namespace : tick_outside), 1);
}

const volatile struct fr_tick *fr_find_tick(const volatile u64 **guard, bool may_search)
{
	const volatile struct fr_tick *tick = confirm_tick(guard);

	if (tick || !may_search)
		return tick;
	/* A fork or a restore may have put the process into a time namespace. */
	search_data_pages();
	return confirm_tick(guard);
}
