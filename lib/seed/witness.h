/* SPDX-License-Identifier: MIT */
/* A witness is a word of memory that someone else changes when the state may have been copied. */
#ifndef FR_WITNESS_H
#define FR_WITNESS_H

#include "device.h"
#include "tick.h"

/* For every thread's generator, beside the flags of struct fastrand_options. */
#define FR_STRICT_SANDBOX (1ULL << 63)

struct fr_witnesses {
	/* The module's generation or else the kernel's; and vmclock's word or else the tick's guard. */
	const volatile u64 *words[2];
	const volatile struct fr_tick *tick;
	const volatile struct fastrand_page *page;
};

/* These stand in for witnesses that the machine lacks. */
FR_EXTERN const u64 fr_still_word;
FR_EXTERN const struct fr_tick fr_still_tick;
#define FR_NO_WITNESSES \
	((struct fr_witnesses){ { &fr_still_word, &fr_still_word }, &fr_still_tick, &fr_no_page })

/* Both words count upwards from 1, so their sum changes whenever either does, and is never 0. */
FR_INLINE u64 fr_epoch(const struct fr_witnesses *witnesses)
{
	return *witnesses->words[0] + *witnesses->words[1];
}

/* In place if it can be, and so only after the epoch has been compared. 0 or -ETIME. */
static inline int fr_witnessed_tick(const struct fr_witnesses *witnesses, u64 *tick)
{
	*tick = fr_tick_value(witnesses->tick);
	return *tick ? 0 : fr_read_tick(tick);
}

static inline bool fr_watches_module(const struct fr_witnesses *witnesses)
{
	return witnesses->page != &fr_no_page;
}

static inline bool fr_watches_vmclock(const struct fr_witnesses *witnesses)
{
	return witnesses->words[1] == fr_vmclock_word();
}

/* These two can tell of a clone while the kernel's generator is still the same in every copy. */
static inline bool fr_watches_a_device(const struct fr_witnesses *witnesses)
{
	return fr_watches_module(witnesses) || fr_watches_vmclock(witnesses);
}

/* Those that the devices have given so far, or all that there are, as far as @flags allow. */
FR_PRIVATE struct fr_witnesses fr_device_witnesses(u64 flags);
FR_PRIVATE struct fr_witnesses fr_best_witnesses(u64 flags);
/* Whether the devices now offer others than these. */
FR_PRIVATE bool fr_devices_changed(const struct fr_witnesses *witnesses, u64 flags);

/* Whether sysfs showed the kernel's vmgenid driver bound to a device when the library was loaded. */
FR_PRIVATE bool fr_kernel_reports_clones(void);

#endif
